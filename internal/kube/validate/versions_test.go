package validate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"refit/internal/kube"
	"refit/internal/test/testenv"
	"refit/internal/test/testenv/apiserver"
	"refit/internal/test/testenv/controlplane"
	"refit/internal/yaml/tree"
)

// serverVersion is that of the tests' kube-apiserver.
const serverVersion kube.Version = 34

type versionSample struct {
	text        string
	object      *tree.Value
	first, last kube.Version
	noGate      bool
}

func versionSamples(t *testing.T) (samples []versionSample) {
	workloads := apiserver.Workloads(t)
	for _, group := range testenv.Value(t, string(testenv.Read(t, "testdata/versions.yaml"))).Fields() {
		first, last, _ := strings.Cut(group.Key, " to ")
		for _, row := range group.Value.Items() {
			object := row.Get("object")
			if pod := row.Get("pod"); pod != nil {
				object = withPatch(workloads[0], pod).Value
			} else if object == nil {
				w := workloads[slices.IndexFunc(workloads, func(w kube.Workload) bool { return w.Builtin == row.Get("kind").Text() })]
				object = w.Value.With("spec", merge(w.Value.Get("spec"), row.Get("spec")))
			}
			samples = append(samples, versionSample{row.String(), object, kube.ParseVersion(first), kube.ParseVersion(last), row.Get("noGate").IsTrue()})
		}
	}
	return samples
}

func (s versionSample) problems(version kube.Version) []Problem {
	if w, isWorkload := kube.AsWorkload(s.object); isWorkload {
		return Workload(w, NewContext(nil).On(version))
	}
	return Object(s.object, NewContext(nil).On(version))
}

func TestSamplesInEachVersion(t *testing.T) {
	for _, s := range versionSamples(t) {
		for version := kube.OldestVersion; version <= kube.NewestVersion; version++ {
			problems := s.problems(version)
			if isSound := s.first <= version && version <= s.last; isSound != (len(problems) == 0) {
				t.Errorf("%s on %s: want sound %v, got %+v", s.text, version, isSound, problems)
			}
			namesTheWayOut := func(p Problem) bool { return strings.Contains(p.Hint, fmt.Sprintf("kubernetes: %q", s.first)) }
			if version == s.first-1 && !slices.ContainsFunc(problems, namesTheWayOut) {
				t.Errorf("%s on %s: no hint names %s: %+v", s.text, version, s.first, problems)
			}
		}
	}
}

func TestDefaultOfADroppedFieldIsNoLoss(t *testing.T) {
	patch := `{hostUsers: true, resources: {}, securityContext: {supplementalGroupsPolicy: Merge}, containers: [{name: main, securityContext: {procMount: Default}}]}`
	w := withPatch(apiserver.Workloads(t)[0], testenv.Value(t, patch))
	expect(t, Workload(w, NewContext(nil).On(32)))
}

func TestCustomResourceIsJudgedByVersion(t *testing.T) {
	w, _ := kube.AsWorkload(testenv.Value(t, `{apiVersion: example.com/v1, kind: Rollout, metadata: {name: a},
		spec: {resources: {any: thing}, template: {spec: {hostUsers: false, containers: [{name: a, image: a}]}}}}`))
	if problems := Workload(w, NewContext(nil).On(32)); len(problems) != 1 || problems[0].Path.String() != "spec.template.spec.hostUsers" {
		t.Errorf("got %+v", problems)
	}
}

// Pod Security has refused a probe's host since 1.34.
func TestPodSecurityFollowsTheVersion(t *testing.T) {
	release := releaseOf(t, `{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: baseline}}}`)
	w := withPatch(apiserver.Workloads(t)[0], testenv.Value(t, `{containers: [{name: main, livenessProbe: {tcpSocket: {port: 80, host: example.com}}}]}`))
	w.ID.Namespace = "shop"
	if before, since := Workload(w, release.On(33)), Workload(w, release.On(34)); len(before) != 0 || len(since) != 1 {
		t.Errorf("got %+v on 1.33, and %+v on 1.34", before, since)
	}
}

func TestNotServed(t *testing.T) {
	for _, test := range []struct {
		apiVersion, kind string
		version          kube.Version
		want             string
	}{
		{"policy/v1beta1", "PodDisruptionBudget", 34, "removed in 1.25; take a release that uses policy/v1,"},
		{"policy/v1beta1", "PodDisruptionBudget", 24, ""},
		{"policy/v1beta1", "PodSecurityPolicy", 31, "Pod Security admission replaces it"},
		{"extensions/v1beta1", "Ingress", 34, "removed in 1.22; take a release that uses networking.k8s.io/v1,"},
		{"extensions/v1beta1", "DaemonSet", 34, "removed in 1.16; take a release that uses apps/v1,"},
		{"autoscaling/v2beta2", "HorizontalPodAutoscaler", 34, "uses autoscaling/v2,"},
		{"flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema", 31, ""},
		{"flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema", 32, "removed in 1.32"},
		{"admissionregistration.k8s.io/v1", "MutatingAdmissionPolicy", 35, `comes in 1.36`},
		{"admissionregistration.k8s.io/v1", "MutatingAdmissionPolicy", 36, ""},
		{"resource.k8s.io/v1beta1", "DeviceClass", 34, "--runtime-config turns it on; check that your cluster does, or move to resource.k8s.io/v1"},
		{"v1", "Deployment", 34, "uses apps/v1,"},
		{"apps/v2", "Deployment", 34, "uses apps/v1,"},
		{"apps/v2", "Deployment", 50, ""},
		{"serving.knative.dev/v1", "Service", 34, ""},
		{"policy.networking.k8s.io/v1alpha1", "NetworkPolicy", 34, ""},
		{"example.com/v1beta1", "Widget", 34, ""},
	} {
		got := ""
		if u := NotServed(test.apiVersion, test.kind, test.version); u != nil {
			got = u.Problem + "; " + u.Hint
		}
		if !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

// The server emulates each older version. It stands in for a newer one with the gates on that that has on.
func TestVersionsAgainstAPIServer(t *testing.T) {
	samples := versionSamples(t)
	for version := kube.OldestVersion; version <= kube.NewestVersion; version++ {
		t.Run(version.String(), func(t *testing.T) {
			server := apiserver.StartWith(t, controlplane.Options{APIServerFlags: flagsFor(version)})
			for _, s := range samples {
				if s.noGate && version != serverVersion {
					continue
				}
				verdict, problems := server.DryRun(t, s.object), s.problems(version)
				isWhole := verdict.Accepted && holds(verdict.Stored, s.object)
				// An emulating server drops what the real older one refuses as unknown.
				isEmulationsDrop := version < serverVersion && verdict.Accepted && !isWhole
				// And only the newest real one knows the newest fields, to drop them.
				isNewField := version == kube.NewestVersion && strings.Contains(verdict.Message, "unknown field")
				if isWhole != (len(problems) == 0) || verdict.Accepted == isInvalid(problems) && !isEmulationsDrop && !isNewField {
					t.Errorf("%s\nserver: accepted %v, whole %v: %s\nrefit:  %+v", s.text, verdict.Accepted, isWhole, verdict.Message, problems)
				}
			}
			if version <= serverVersion {
				compareDiscovery(t, server, version)
			}
		})
	}
}

func flagsFor(version kube.Version) []string {
	if version <= serverVersion {
		return []string{"--emulated-version=" + version.String()}
	}
	var gates []string
	for name, h := range features {
		if h.added <= serverVersion && serverVersion < h.on && h.on <= version {
			gates = append(gates, string(name)+"=true")
		}
	}
	return []string{"--feature-gates=" + strings.Join(gates, ",")}
}

// holds reports whether stored has every value of sent.
func holds(stored, sent *tree.Value) bool {
	isWhole := true
	sent.Walk(func(path tree.Path, value *tree.Value) bool {
		isWhole = isWhole && (!value.IsScalar() || tree.Equal(value, stored.At(path)))
		return isWhole
	})
	return isWhole
}

func compareDiscovery(t *testing.T, server *apiserver.Server, version kube.Version) {
	paths := []string{"/api/v1"}
	for _, group := range server.Get(t, "/apis").Get("groups").Items() {
		for _, v := range group.Get("versions").Items() {
			paths = append(paths, "/apis/"+v.Get("groupVersion").Text())
		}
	}
	served := map[string]bool{}
	for _, path := range paths {
		list := server.Get(t, path)
		for _, resource := range list.Get("resources").Items() {
			if !strings.Contains(resource.Get("name").Text(), "/") {
				served[list.Get("groupVersion").Text()+" "+resource.Get("kind").Text()] = true
			}
		}
	}
	for kind, versions := range apisOfKind() {
		for _, v := range versions {
			name := v.version + " " + kind
			// The binary has this API off even when it emulates 1.31, which had it on.
			isEmulated := v.version != "flowcontrol.apiserver.k8s.io/v1beta3" || version > 31
			if u := NotServed(v.version, kind, version); served[name] != (u == nil) && isEmulated {
				t.Errorf("%s: served %v, and refit says %+v", name, served[name], u)
			}
			delete(served, name)
		}
	}
	if len(served) > 0 {
		t.Errorf("the table lacks %v", served)
	}
}
