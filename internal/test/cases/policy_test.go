package cases

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/test/testenv"
	"refit/internal/test/testenv/apiserver"
	"refit/internal/yaml/tree"
)

var exampleClusters = []string{"infra", "single", "airgap"}

// onRealAddOns is the example repository, with real releases for its made-up ones.
func onRealAddOns(t *testing.T) *Case {
	c := New(t, nil)
	for name, content := range Copy(t, testenv.Root("testdata", "examples")).Files() {
		if !strings.HasPrefix(name, "addons/") {
			c.Write(name, content)
		}
	}
	for file, own := range map[string]string{
		"releases/argo-cd/v3.5.0.yaml":         "namespace: argocd\nadd: [{apiVersion: v1, kind: Namespace, metadata: {name: argocd}}]",
		"releases/longhorn/v1.12.0.yaml":       "",
		"releases/ingress-nginx/v1.13.0.yaml":  "profiles: {infra: {workloads: [{name: ingress-nginx-controller, replicas: 2, disruptionBudget: {maxUnavailable: 1}}]}}",
		"releases/cloudnative-pg/v1.30.0.yaml": "",
		// The vendor's budget would let the one replica that is left never be evicted.
		"operators/kube-prometheus/v0.18.0.yaml": "profiles: {single: {objects: [{kind: PodDisruptionBudget, name: prometheus-adapter, drop: true}]}}",
	} {
		folder := "addons/" + filepath.Base(filepath.Dir(file))
		c.Write(folder+"/release.yaml", string(testenv.Read(t, testenv.Shared(t, file))))
		c.Write(folder+"/refit.yaml", Overlay("extends: [../../policy.yaml]\n"+own))
	}
	return c
}

func TestOnePolicyForTheExamples(t *testing.T) {
	checkPolicy(t, Copy(t, testenv.Root("testdata", "examples")), 3)
}

func TestOnePolicyForRealAddOns(t *testing.T) { checkPolicy(t, onRealAddOns(t), 5) }

func checkPolicy(t *testing.T, c *Case, addOns int) {
	overlays, _ := filepath.Glob(filepath.Join(c.Dir, "addons", "*", "refit.yaml"))
	if lines := strings.Count(c.Read("policy.yaml"), "\n"); lines > 40 || len(overlays) != addOns {
		t.Fatalf("the policy has %d lines, for %d overlays", lines, len(overlays))
	}
	c.Run("status", "--strict").WantStatus(0).WantNowhere("[lowered]")
	results := map[string]string{}
	for _, overlay := range overlays {
		if lines := strings.Count(string(testenv.Read(t, overlay)), "\n"); lines > 10 {
			t.Errorf("%s has %d lines", overlay, lines)
		}
		vendor := parseRelease(t, string(testenv.Read(t, filepath.Join(filepath.Dir(overlay), "release.yaml"))))
		for _, cluster := range exampleClusters {
			name := filepath.Base(filepath.Dir(overlay)) + "-" + cluster
			results[name] = c.Run("render", "-f", overlay, "-p", cluster, "--strict").WantStatus(0).Stdout
			result := parseRelease(t, results[name])
			checkResources(t, name, vendor, result)
			if cluster == "airgap" {
				checkMirrored(t, name, result)
			}
		}
	}
	t.Run("server", func(t *testing.T) { checkAccepted(t, results) })
}

func parseRelease(t *testing.T, text string) *release.Release {
	t.Helper()
	parsed, err := release.Parse(release.File{Name: "release.yaml", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// checkResources wants requests on every container, and each of the vendor's amounts and priorities as it was.
func checkResources(t *testing.T, name string, vendor, result *release.Release) {
	t.Helper()
	if len(vendor.Slots()) != len(result.Slots()) {
		t.Fatalf("%s has %d workloads, and its release %d", name, len(result.Slots()), len(vendor.Slots()))
	}
	for i, slot := range result.Slots() {
		was, is := vendor.Slots()[i].Parse(), slot.Parse()
		if old, now := was.Pod().Get("priorityClassName").Text(), is.Pod().Get("priorityClassName").Text(); now == "" || old != "" && old != now {
			t.Errorf("%s: the priority of %s was %q, and is %q", name, slot.ID, old, now)
		}
		for _, container := range is.Containers() {
			old, _ := was.Container(container.Name)
			had, has := was.Value.At(old.Path()).Get("resources"), is.Value.At(container.Path()).Get("resources")
			for _, resource := range []string{"cpu", "memory"} {
				request, limit := had.Get("requests", resource), had.Get("limits", resource)
				isKept := tree.Equal(has.Get("limits", resource), limit) && (request == nil && limit == nil || tree.Equal(has.Get("requests", resource), request))
				// Kubernetes takes a limit for the request that is left out.
				if !isKept || has.Get("requests", resource) == nil && limit == nil {
					t.Errorf("%s: the resources of %s were %s, and are %s", name, slot.ID.In(container.Name), had, has)
				}
			}
		}
	}
}

// checkMirrored goes by the text too, so that it does not rest on refit's own search for images.
func checkMirrored(t *testing.T, name string, result *release.Release) {
	t.Helper()
	for _, slot := range result.Slots() {
		for _, container := range slot.Parse().Containers() {
			if !strings.HasPrefix(container.Image(), "mirror.example.com/") {
				t.Errorf("%s: %s runs %q", name, slot.ID.In(container.Name), container.Image())
			}
		}
	}
	tagged := regexp.MustCompile(`[\w.-]+(/[\w.-]+)+:v?\d+\.\d+[\w.-]*`)
	for _, object := range result.Objects() {
		if object.ID.Kind == "CustomResourceDefinition" {
			continue
		}
		for _, reference := range tagged.FindAllString(object.Document.Body, -1) {
			if !strings.HasPrefix(reference, "mirror.example.com/") {
				t.Errorf("%s: %s names %s", name, object.ID, reference)
			}
		}
	}
}

// checkAccepted creates what other objects depend on, and has the server judge each version of all the rest.
func checkAccepted(t *testing.T, results map[string]string) {
	server, kubectl := apiserver.Start(t), testenv.Tool(t, "kubectl")
	var first, rest []string
	isSeen, isDefined, custom := map[string]bool{}, map[string]bool{}, map[string]kube.ID{}
	for _, text := range results {
		for _, object := range parseRelease(t, text).Objects() {
			id, body := object.ID, object.Document.Body
			if isSeen[body] {
				continue
			}
			if isSeen[body] = true; !slices.Contains([]string{"Namespace", "PriorityClass", "CustomResourceDefinition"}, id.Kind) {
				if rest = append(rest, body); !kube.IsBuiltinGroup(id.Group) {
					custom[id.GroupKind()] = id
				}
				continue
			}
			spec := object.Parse().Get("spec")
			first, isDefined[spec.Get("names", "kind").Text()+"."+spec.Get("group").Text()] = append(first, body), true
		}
	}
	// The corpus keeps only the CRDs of kinds that make pods.
	for kind, id := range custom {
		if plural := strings.ToLower(id.Kind) + "s"; !isDefined[kind] {
			first = append(first, fmt.Sprintf(openCRD, plural+"."+id.Group, id.Group, id.Kind, plural))
		}
	}
	c := New(t, Files{"first.yaml": Release(first...), "rest.yaml": Release(rest...)})
	run := func(args string) Result {
		return c.Shell(fmt.Sprintf("%s --kubeconfig %s %s", kubectl, server.Kubeconfig, args)).WantStatus(0)
	}
	run("create -f first.yaml")
	// kubectl wait fails on a CRD that has no conditions yet.
	run("wait --for jsonpath={.status.acceptedNames.kind} --timeout 2m crd --all")
	run("wait --for condition=established --timeout 2m crd --all")
	if accepted := strings.Count(run("apply --server-side --dry-run=server -f rest.yaml").Stdout, "serverside-applied"); accepted < len(rest) {
		t.Errorf("the server accepted %d of %d documents", accepted, len(rest))
	}
}

const openCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %s}
spec:
  group: %s
  scope: Namespaced
  names: {kind: %s, plural: %s}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]`

func TestWhatAPolicyAddsToEveryReleaseIsNoDuplicate(t *testing.T) {
	c := addOns(t, "add: [own]\nworkloads: [{name: '*', disruptionBudget: {maxUnavailable: 1}, replicas: 2}]", "api", "web")
	c.Write("own/class.yaml", "apiVersion: scheduling.k8s.io/v1\nkind: PriorityClass\nmetadata: {name: addons}\nvalue: 1\n")
	c.Run("render", "-f", "api/refit.yaml", "--strict").WantStatus(0).WantStdout("kind: PriorityClass", "kind: PodDisruptionBudget")
	c.Findings("status").WantNone(Finding{})
	c.Run("status", "-o", "own/class.yaml").WantStatus(2).WantStderr("is an input")
}
