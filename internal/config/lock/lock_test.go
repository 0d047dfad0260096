package lock

import (
	"strings"
	"testing"

	"sigs.k8s.io/randfill"

	"refit/internal/config/setting"
	"refit/internal/kube"
	"refit/internal/kube/rename"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

func sampleLock(t *testing.T) *Lock {
	t.Helper()
	l := &Lock{Digest: "sha256:" + strings.Repeat("0", 64)}
	for _, w := range testenv.Workloads(t, testenv.Read(t, testenv.Root("testdata", "driver-v1.yaml"))) {
		entry := Of(w, rename.Of(w))
		entry.Track(w, "driver", setting.Path{Setting: setting.Named("env")}.Entry("LOG_LEVEL"))
		l.Workloads = append(l.Workloads, entry)
	}
	l = l.WithFacts(factsByID{{Kind: "ConfigMap", Name: "c"}: {Data: "sha256:0000"}})
	return l.WithObject(kube.ID{Kind: "ConfigMap", Name: "c"}, Values{}.Record("data.a", tree.NewString("x\ny\n")).Record("data.b", nil))
}

func TestALockReadsBackAsWritten(t *testing.T) {
	text := sampleLock(t).Text()
	for name, saved := range map[string]string{
		"as written": text, "through git on Windows": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "with CR alone": strings.ReplaceAll(text, "\n", "\r"),
	} {
		read, err := Parse("refit.lock", saved)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if read.Text() != text {
			t.Errorf("%s: it reads back as:\n%s", name, read.Text())
		}
		env, node := setting.Path{Setting: setting.Named("env")}, read.Workloads[0]
		if value, recorded := node.Value("driver", env.Entry("LOG_LEVEL")); value != nil || !recorded {
			t.Errorf("%s: a variable that the vendor lacks is %s, recorded %v", name, value, recorded)
		}
		if _, recorded := node.Value("driver", env.Entry("NODE_NAME")); recorded {
			t.Errorf("%s: a variable that no rule touches is recorded", name)
		}
	}
}

func TestADamagedLockIsRefused(t *testing.T) {
	text := sampleLock(t).Text()
	for damaged, want := range map[string]string{
		strings.Replace(text, "refit/v1", "refit/v2", 1):                                "refit.lock:2: the lock is refit/v2, from a newer refit",
		strings.Replace(text, "workloads:\n", "<<<<<<< ours\nworkloads:\n=======\n", 1): "refit.lock:4: the lock is damaged: git conflict markers; take one side",
		strings.Replace(text, "serviceAccount:", "serviceAcount:", 1):                   `refit.lock:6: the lock is damaged: unknown field`,
		"": "the lock is damaged",
	} {
		if _, err := Parse("refit.lock", damaged); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for cut := range len(text) - 1 {
		if _, err := Parse("refit.lock", text[:cut]); err == nil {
			t.Fatalf("a lock cut off after %d of %d bytes passes", cut, len(text))
		}
	}
}

func TestPathFor(t *testing.T) {
	for overlay, want := range map[string]string{"a/refit.yaml": "a/refit.lock", "x.prod.yml": "x.prod.lock", "x.prod": "x.prod.lock", "x.lock": "x.lock.lock"} {
		if got := PathFor(overlay); got != want {
			t.Errorf("%s has its lock at %s, want %s", overlay, got, want)
		}
	}
}

func TestAFingerprintIsWrittenWithAllItsFields(t *testing.T) {
	filler := randfill.NewWithSeed(1).NilChance(0.3)
	for range 50 {
		var f rename.Fingerprint
		if filler.Fill(&f); fingerprintValue(f).String() != tree.From(f).String() {
			t.Fatalf("got %s, want %s", fingerprintValue(f), tree.From(f))
		}
	}
}
