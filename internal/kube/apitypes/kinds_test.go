package apitypes_test

import (
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

func qualifiedName(t reflect.Type) string {
	if t == nil {
		return ""
	}
	return path.Join(strings.TrimPrefix(t.PkgPath(), "k8s.io/api/"), t.Name())
}

func TestTypeOfGoesByGroupVersionAndKind(t *testing.T) {
	for _, c := range []struct{ apiVersion, kind, want string }{
		{"v1", "Service", "core/v1/Service"},
		{"serving.knative.dev/v1", "Service", ""},
		{"batch/v1", "Job", "batch/v1/Job"},
		{"batch.volcano.sh/v1alpha1", "Job", ""},
		{"autoscaling/v1", "HorizontalPodAutoscaler", "autoscaling/v1/HorizontalPodAutoscaler"},
		{"autoscaling/v2beta2", "HorizontalPodAutoscaler", "autoscaling/v2/HorizontalPodAutoscaler"},
		{"autoscaling/v2beta1", "HorizontalPodAutoscaler", ""},
		{"rbac.authorization.k8s.io/v1beta1", "Role", "rbac/v1/Role"},
		{"networking.k8s.io/v1beta1", "Ingress", ""},
		{"", "", ""},
	} {
		if got := qualifiedName(apitypes.TypeOf(tree.NewStringMap("apiVersion", c.apiVersion, "kind", c.kind))); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.apiVersion, c.kind, got, c.want)
		}
	}
}

func TestTypeOfKindGivesTheCurrentVersion(t *testing.T) {
	for kind, want := range map[string]string{
		"HorizontalPodAutoscaler": "autoscaling/v2/HorizontalPodAutoscaler",
		"Deployment":              "apps/v1/Deployment",
		"Rollout":                 "",
	} {
		if got := qualifiedName(apitypes.TypeOfKind(kind)); got != want {
			t.Errorf("%s: got %q, want %q", kind, got, want)
		}
	}
}

func TestWorkloadKindsOfRealReleasesHaveTypes(t *testing.T) {
	notInTheAPIModule := []string{"CustomResourceDefinition", "PodSecurityPolicy"}
	for _, file := range testenv.SharedGlob(t, "releases/[gilmv]*/*.yaml") {
		for _, object := range testenv.Objects(t, testenv.Read(t, file)) {
			group, id := kube.GroupOf(object), kube.IDOf(object)
			isBuiltin := !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io")
			if isBuiltin && apitypes.TypeOf(object) == nil && !slices.Contains(notInTheAPIModule, id.Kind) {
				t.Errorf("%s: no type for %s", file, id)
			}
		}
	}
}
