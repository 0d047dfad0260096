package validate

import (
	"slices"
	"testing"

	"refit/internal/kube"
	"refit/internal/test/testenv"
	"refit/internal/test/testenv/apiserver"
	"refit/internal/yaml/tree"
)

func isInvalid(problems []Problem) bool {
	return slices.ContainsFunc(problems, func(p Problem) bool { return p.Invalid })
}

// merge lays patch over value. Lists are appended to, but for items with a name that is there already.
func merge(value, patch *tree.Value) *tree.Value {
	if value.Kind() != patch.Kind() || patch.IsScalar() {
		return patch
	}
	for _, entry := range patch.Fields() {
		value = value.With(entry.Key, merge(value.Get(entry.Key), entry.Value))
	}
	for _, item := range patch.Items() {
		i := value.Find("name", item.Get("name").Text())
		value = value.WithItem(i, merge(value.Item(i), item))
	}
	return value
}

func withPatch(w kube.Workload, patch *tree.Value) kube.Workload {
	return w.Set(w.PodPath(), merge(w.Pod(), patch))
}

// withRule writes each setting of an overlay rule where it belongs, with none of the engine's care.
func withRule(w kube.Workload, rule *tree.Value) kube.Workload {
	paths := map[string]tree.Path{
		"replicas":           tree.Keys("spec", "replicas"),
		"strategy":           tree.Keys("spec", w.StrategyKey),
		"labels":             tree.Keys("metadata", "labels"),
		"annotations":        tree.Keys("metadata", "annotations"),
		"podLabels":          w.Template.Key("metadata", "labels"),
		"podAnnotations":     w.Template.Key("metadata", "annotations"),
		"podSecurityContext": w.PodPath("securityContext"),
	}
	for _, setting := range rule.Fields() {
		path, isElsewhere := paths[setting.Key]
		switch {
		case setting.Key == "strategy" && w.StrategyKey == "":
			continue
		case setting.Value.Item(0).Get("name").Text() == "setup":
			path = w.PodPath("initContainers")
		case !isElsewhere:
			path = w.PodPath(setting.Key)
		}
		w = w.Set(path, merge(w.Value.At(path), setting.Value))
	}
	return w
}

// format is a set of samples, and the way to apply one.
type format struct {
	apiserver.Samples
	apply func(kube.Workload, *tree.Value) kube.Workload
}

func formats(tb testing.TB) []format {
	return []format{{apiserver.Rules(tb), withRule}, {apiserver.PodPatches(tb), withPatch}}
}

func objectSamples(tb testing.TB) apiserver.Samples {
	lists := testenv.Value(tb, string(testenv.Read(tb, "testdata/objects.yaml")))
	return apiserver.Samples{Sound: lists.Get("sound").Items(), Faulty: lists.Get("faulty").Items()}
}

func TestSamples(t *testing.T) {
	deployment := apiserver.Workloads(t)[0]
	for _, f := range formats(t) {
		expectVerdicts(t, f.Samples, func(sample *tree.Value) []Problem { return Workload(f.apply(deployment, sample), nil) })
	}
	expectVerdicts(t, objectSamples(t), func(object *tree.Value) []Problem { return Object(object, nil) })
}

func expectVerdicts(t *testing.T, samples apiserver.Samples, judge func(*tree.Value) []Problem) {
	t.Helper()
	for _, sample := range slices.Concat(samples.Sound, samples.Faulty) {
		problems := judge(sample)
		if want := slices.Contains(samples.Faulty, sample); isInvalid(problems) != want {
			t.Errorf("%s: want invalid %v, got %+v", sample, want, problems)
		}
		for _, p := range problems {
			if len(p.Path) == 0 || p.Problem == "" || p.Hint == "" {
				t.Errorf("%s: %+v lacks a path, problem or hint", sample, p)
			}
		}
	}
}

// TestAnyValueAnywhere puts each kind of value in each place of the samples.
func TestAnyValueAnywhere(t *testing.T) {
	deployment := apiserver.Workloads(t)[0]
	odd := testenv.Value(t, `[null, "", 1, [null], {a: null}]`).Items()
	release := NewContext(testenv.Objects(t, testenv.Read(t, "testdata/cluster.yaml")))
	deployment.ID.Namespace = "restricted"
	for _, f := range formats(t) {
		for _, sample := range f.Sound {
			w := f.apply(deployment, sample)
			w.Value.Walk(func(path tree.Path, old *tree.Value) bool {
				for _, value := range odd {
					problems := Workload(w.Set(path, value), release)
					if value.Kind() == tree.List && old.Kind() == tree.Map && !isInvalid(problems) {
						t.Errorf("%s: a list at %s passes", sample, path)
					}
				}
				return old != deployment.Value.At(path)
			})
		}
	}
}
