package ui

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"refit/internal/test/testenv"
)

func manyWorkloads(n int) string {
	var manifest strings.Builder
	for i := range n {
		fmt.Fprintf(&manifest, `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: service-%d
spec:
  selector:
    matchLabels: {app: service-%[1]d}
  template:
    metadata:
      labels: {app: service-%[1]d}
    spec:
      nodeSelector:
        kubernetes.io/os: linux
      containers:
        - name: main
          image: registry.example.com/service:v1
          resources:
            requests: {cpu: 10m, memory: 32Mi}
`, i)
	}
	return manifest.String()
}

// BenchmarkKeyToFrame times one key, from its message to the finished frame at 160x48, with a
// node list and a rule that changes every workload. A form's preview is a second frame, which is timed apart.
func BenchmarkKeyToFrame(b *testing.B) {
	releases := []struct {
		name string
		path func(*testing.B) string
	}{
		{"argo-cd", func(b *testing.B) string { return testenv.Shared(b, "releases", "argo-cd", "v3.5.0.yaml") }},
		{"1000-workloads", func(b *testing.B) string {
			return testenv.Write(b, filepath.Join(b.TempDir(), "release.yaml"), manyWorkloads(1000))
		}},
	}
	// The keys of a cycle lead back to where it began.
	actions := []struct{ name, setup, cycle string }{
		{"move", "", "j j j k k k"},
		{"move-onto-all", "", "k j"},
		{"move-in-settings", "enter", "j j j k k k"},
		{"type-in-form", "a replicas enter 1", "2 backspace"},
		{"type-in-grid", "c 1", "2 backspace"},
		{"edit", "enter j", "d r"},
		{"sort", "", "s"},
		{"filter", "/", "e backspace"},
		{"type-in-grid-of-all", "g c tab tab 5", "0 backspace"},
		{"switch-screen", "", "O w"},
		{"move-in-objects", "O", "j j j j k k k k"},
		{"type-in-field", "O G enter enter", "a backspace"},
		{"diff-of-all", "g", "1 5 esc"},
		{"scroll-diff", "g 1", "pgdown pgdown pgup pgup"},
	}
	for _, release := range releases {
		for _, action := range actions {
			b.Run(release.name+"/"+action.name, func(b *testing.B) {
				d := drive(b, Config{Release: []string{release.path(b)}, Nodes: sample("nodes.yaml")}, `workloads: [{name: "*", podLabels: {team: platform}}]`)
				d.resize(160, 48).keys(action.setup)
				cycle := strings.Fields(action.cycle)
				var previews time.Duration
				for i := 0; b.Loop(); i++ {
					d.update(keyNamed(cycle[i%len(cycle)]))
					d.view()
					if len(d.tasks) > 0 {
						b.StopTimer()
						began := time.Now()
						d.update(d.tasks[0]())
						d.view()
						d.tasks, previews = nil, previews+time.Since(began)
						b.StartTimer()
					}
				}
				b.ReportMetric(float64(previews)/float64(b.N), "preview-ns/op")
			})
		}
	}
}
