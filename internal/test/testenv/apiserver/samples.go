package apiserver

import (
	"math/rand/v2"
	"testing"

	"refit/internal/kube"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// Samples are fragments of one format. Laid alone over the Deployment of [Workloads], a sound
// one is accepted and a faulty one refused. On other kinds, and mixed, only the server knows.
type Samples struct {
	Sound, Faulty []*tree.Value
}

// Workloads returns a plain workload of each built-in kind, the Deployment first. Each is
// named "app", and has the pod label app=app, the container "main" and the init container "setup".
func Workloads(tb testing.TB) []kube.Workload {
	tb.Helper()
	return testenv.Workloads(tb, testenv.Read(tb, dataFile("workloads.yaml")))
}

// Rules returns the settings of overlay rules, which lack only a name.
func Rules(tb testing.TB) Samples {
	tb.Helper()
	return load(tb, "rules.yaml")
}

// PodPatches returns strategic merge patches of a pod's spec, for what no setting reaches.
func PodPatches(tb testing.TB) Samples {
	tb.Helper()
	return load(tb, "patches.yaml")
}

// Draw picks one to four samples, to be applied in order. In one draw of three the last is faulty.
func (s Samples) Draw(random *rand.Rand) []*tree.Value {
	drawn := make([]*tree.Value, 1+random.IntN(4))
	for i := range drawn {
		drawn[i] = s.Sound[random.IntN(len(s.Sound))]
	}
	if random.IntN(3) == 0 {
		drawn[len(drawn)-1] = s.Faulty[random.IntN(len(s.Faulty))]
	}
	return drawn
}

func dataFile(name string) string {
	return testenv.Root("internal", "test", "testenv", "apiserver", "testdata", name)
}

func load(tb testing.TB, name string) Samples {
	tb.Helper()
	lists := testenv.Value(tb, string(testenv.Read(tb, dataFile(name))))
	return Samples{Sound: lists.Get("sound").Items(), Faulty: lists.Get("faulty").Items()}
}
