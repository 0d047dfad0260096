package setting

import (
	"refit/internal/kube/images"
	"refit/internal/yaml/tree"
)

func applyMirrors(e *Editor, mine *tree.Value) {
	pod := e.Workload.PodPath()
	value, used := images.Mirrors{Own: mine, Others: e.Mirrors}.Apply(e.Workload.Value, e.vendor.Value, func(f images.Found) bool {
		return f.InPod && f.Path.HasPrefix(pod)
	})
	e.Workload = e.Workload.With(value)
	for _, prefix := range used {
		e.MirrorsUsed = append(e.MirrorsUsed, e.origin.Key(prefix))
	}
}
