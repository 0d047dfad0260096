package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"refit/internal/config/lock"
	"refit/internal/engine"
	"refit/internal/engine/upgrade"
	"refit/internal/test/testenv"
)

const infraRule = "nodeSelector: {pool: infra}, tolerations: [{key: dedicated, value: infra, effect: NoSchedule}]"

func benchmarkRender(b *testing.B, text, name string) {
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		render(b, parseRelease(b, text), parseOverlay(b, fmt.Sprintf("workloads: [{name: %q, %s}]", name, infraRule))).Pieces()
	}
}

// controllers repeats the sample's Deployment, and gives every tenth name a suffix.
func controllers(b testing.TB, count int, suffix string) string {
	var text strings.Builder
	deployment := sample(b, "v1").Workloads()[0].Object.Document.Text
	for i := range count {
		name := fmt.Sprint("service-", i)
		text.WriteString(strings.NewReplacer("pebble-controller", name+map[bool]string{true: suffix}[i%10 == 0], "pebble/driver", name).Replace(deployment))
	}
	return text.String()
}

func BenchmarkRenderArgoCD(b *testing.B) {
	benchmarkRender(b, string(testenv.Read(b, testenv.Shared(b, "releases", "argo-cd", "v3.5.0.yaml"))), "argocd-server")
}

func BenchmarkRender1000Deployments(b *testing.B) { benchmarkRender(b, controllers(b, 1000, ""), "*") }

func BenchmarkRender1000CustomResources(b *testing.B) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, "---\napiVersion: ceph.rook.io/v1\nkind: CephCluster\nmetadata:\n  name: store-%d\nspec:\n  mon: {count: 3}\n", i)
	}
	b.ReportAllocs()
	for b.Loop() {
		render(b, parseRelease(b, text.String()), parseOverlay(b, `workloads: [{name: "*", kind: "*", `+infraRule+"}]")).Pieces()
	}
}

func BenchmarkUpgrade1000Deployments(b *testing.B) {
	overlay, text := parseOverlay(b, `workloads: [{name: "*", `+infraRule+"}]"), controllers(b, 1000, "-api")
	saved := upgrade.NewLock(parseRelease(b, controllers(b, 1000, "")), overlay).Text()
	b.ReportAllocs()
	for b.Loop() {
		locked, _ := lock.Parse("refit.lock", saved)
		plan(b, engine.Input{Release: parseRelease(b, text), Overlay: overlay, Lock: locked}).Lock.Text()
	}
}
