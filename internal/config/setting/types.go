package setting

import (
	"maps"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"refit/internal/kube/apitypes"
)

// The types below describe the values that Kubernetes has no type for.
type (
	controlPlane    string
	availability    string
	perNode         string
	trustingProgram string
	securityLevel   string
	strategyType    string

	// CommaList is a list of strings that may also be written as one, with commas.
	CommaList []string

	// strategy covers Deployments, DaemonSets and StatefulSets.
	strategy struct {
		Type          strategyType   `json:"type"`
		RollingUpdate *rollingUpdate `json:"rollingUpdate"`
	}
	rollingUpdate struct {
		MaxUnavailable *intstr.IntOrString `json:"maxUnavailable"`
		MaxSurge       *intstr.IntOrString `json:"maxSurge"`
		Partition      *int32              `json:"partition"`
	}
	imageParts struct {
		Repository string `json:"repository"`
		Tag        string `json:"tag"`
		Digest     string `json:"digest"`
	}
	proxy struct {
		HTTP          string    `json:"http"`
		HTTPS         string    `json:"https"`
		NoProxy       CommaList `json:"noProxy"`
		ExemptCluster bool      `json:"exemptCluster"`
	}
	caBundle struct {
		ConfigMap string            `json:"configMap"`
		Key       string            `json:"key"`
		MountPath string            `json:"mountPath"`
		Trust     []trustingProgram `json:"trust"`
	}
)

func (strategy) SwaggerDoc() map[string]string {
	return map[string]string{
		"type":          "RollingUpdate; or Recreate for a Deployment, and OnDelete for a DaemonSet or StatefulSet.",
		"rollingUpdate": "The pace of a rolling update.",
	}
}

func (rollingUpdate) SwaggerDoc() map[string]string {
	return map[string]string{
		"maxUnavailable": "How many pods may be down during an update, as a number or a percentage.",
		"maxSurge":       "How many extra pods may run during an update, as a number or a percentage. Not for a StatefulSet.",
		"partition":      "The lowest ordinal of a StatefulSet that an update reaches.",
	}
}

func (imageParts) SwaggerDoc() map[string]string {
	return map[string]string{
		"repository": "The registry and name, without a tag.",
		"tag":        "The tag. A new one drops the vendor's digest.",
		"digest":     "The digest, starting with sha256:.",
	}
}

func (proxy) SwaggerDoc() map[string]string {
	return map[string]string{
		"http":          "The value of HTTP_PROXY and http_proxy.",
		"https":         "The value of HTTPS_PROXY and https_proxy.",
		"noProxy":       "Entries for NO_PROXY and no_proxy, as a list or with commas.",
		"exemptCluster": "Adds the API server, localhost, .svc, .cluster.local and the release's Services to noProxy.",
	}
}

func (caBundle) SwaggerDoc() map[string]string {
	return map[string]string{
		"configMap": "The ConfigMap that holds the certificates.",
		"key":       "Its key; " + defaultBundleKey + " if left out.",
		"mountPath": "A file or folder in the container; " + defaultBundlePath + " if left out.",
		"trust":     "The programs to point at the bundle, of curl, go, node and python. Python's requests then trusts nothing else.",
	}
}

// OwnChoices returns the only words that a type of refit's own may hold, or nil.
func OwnChoices(t reflect.Type) []string {
	switch t {
	case reflect.TypeFor[controlPlane]():
		return []string{"portable", "pin", "unpin"}
	case reflect.TypeFor[availability]():
		return []string{"high", "single"}
	case reflect.TypeFor[securityLevel]():
		return []string{"baseline", "restricted"}
	case reflect.TypeFor[perNode]():
		return []string{"per-node"}
	case reflect.TypeFor[trustingProgram]():
		return slices.Sorted(maps.Keys(trustVariables))
	}
	return nil
}

// Choices returns the words that an enumeration may hold, or nil for any other type.
func Choices(t reflect.Type) []string {
	if t.Kind() == reflect.Bool {
		return []string{"true", "false"}
	}
	if own := OwnChoices(t); own != nil {
		return own
	}
	profiles := []string{"RuntimeDefault", "Localhost", "Unconfined"}
	return map[reflect.Type][]string{
		reflect.TypeFor[strategyType]():                         {"RollingUpdate", "Recreate", "OnDelete"},
		reflect.TypeFor[corev1.TolerationOperator]():            {"Equal", "Exists"},
		reflect.TypeFor[corev1.TaintEffect]():                   {"NoSchedule", "NoExecute", "PreferNoSchedule"},
		reflect.TypeFor[corev1.NodeSelectorOperator]():          {"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"},
		reflect.TypeFor[metav1.LabelSelectorOperator]():         {"In", "NotIn", "Exists", "DoesNotExist"},
		reflect.TypeFor[corev1.UnsatisfiableConstraintAction](): {"DoNotSchedule", "ScheduleAnyway"},
		reflect.TypeFor[corev1.NodeInclusionPolicy]():           {"Honor", "Ignore"},
		reflect.TypeFor[corev1.PreemptionPolicy]():              {"PreemptLowerPriority", "Never"},
		reflect.TypeFor[corev1.PullPolicy]():                    {"IfNotPresent", "Always", "Never"},
		reflect.TypeFor[corev1.SeccompProfileType]():            profiles,
		reflect.TypeFor[corev1.AppArmorProfileType]():           profiles,
		reflect.TypeFor[corev1.ProcMountType]():                 {"Default", "Unmasked"},
		reflect.TypeFor[corev1.PodFSGroupChangePolicy]():        {"OnRootMismatch", "Always"},
		reflect.TypeFor[corev1.SupplementalGroupsPolicy]():      {"Merge", "Strict"},
		reflect.TypeFor[corev1.PodSELinuxChangePolicy]():        {"Recursive", "MountOption"},
	}[t]
}

// NeedsText reports whether the fields of type t mean nothing, or something dangerous, when empty.
func NeedsText(t reflect.Type) bool {
	return t == reflect.TypeFor[imageParts]() || t == reflect.TypeFor[caBundle]()
}

// RequiredFields returns the fields without which a value of type t means nothing to refit.
func RequiredFields(t reflect.Type) []string {
	switch t {
	case reflect.TypeFor[caBundle]():
		return []string{"configMap"}
	case reflect.TypeFor[corev1.EnvVar](), reflect.TypeFor[corev1.LocalObjectReference]():
		return []string{"name"}
	}
	return nil
}

func isStruct(t reflect.Type) bool { return len(apitypes.Fields(t)) > 0 }
