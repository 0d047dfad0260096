package report

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/config/setting"
	"refit/internal/engine"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/parallel"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// These types are a public format too.
type (
	jsonList struct {
		Workloads    []jsonWorkload    `json:"workloads"`
		EmbeddedPods []jsonEmbeddedPod `json:"embeddedPods"`
	}
	jsonWorkload struct {
		ID         string          `json:"id"`
		Settings   *tree.Value     `json:"settings"`
		Containers []jsonContainer `json:"containers"`
	}
	jsonContainer struct {
		Name     string      `json:"name"`
		Image    string      `json:"image"`
		Type     string      `json:"type"`
		Settings *tree.Value `json:"settings"`
	}
	jsonEmbeddedPod struct {
		ID   string `json:"id"`
		Path string `json:"path"`
	}
)

// List writes a result's workloads with their settings, as text or JSON.
func List(result *engine.Result, format Format) string {
	kept := slices.DeleteFunc(slices.Clone(result.Release.Workloads()), func(o *release.Workload) bool { return result.Outcome(o.Object).Dropped })
	view := func(o *release.Workload) kube.Workload {
		w := o.In(result.Parse(o.Object))
		w.ID = kube.IDOf(w.Value)
		return w
	}
	embedded := each(result.Release.Components(), func(c *release.Workload) jsonEmbeddedPod {
		return jsonEmbeddedPod{result.Namesakes.Name(c.Object.ID), c.ID.Component}
	})
	if format == JSON {
		return Encode(jsonList{parallel.Map(kept, func(o *release.Workload) jsonWorkload { return workloadJSON(view(o), result.Namesakes) }), embedded})
	}
	parts := parallel.Map(kept, func(o *release.Workload) string { return workloadText(view(o), result.Namesakes) })
	for _, pod := range embedded {
		parts = append(parts, textfmt.Printable(fmt.Sprintf("%s has a pod template at %s, which only an objects patch can reach", pod.ID, pod.Path))+"\n")
	}
	if len(kept) == 0 {
		parts = append(parts, "no workloads among "+textfmt.Count(len(result.Release.Objects()), "object")+"\n")
	}
	return strings.Join(parts, "\n")
}

func containerType(c kube.Container) string {
	switch {
	case c.IsSidecar():
		return "sidecar"
	case c.Init:
		return "init"
	}
	return "container"
}

func workloadJSON(w kube.Workload, namesakes kube.Namesakes) jsonWorkload {
	settings := func(at setting.ContainerName) *tree.Value {
		values := tree.NewMap()
		for _, s := range setting.All(at != "") {
			values = values.With(s.Key, s.Read(w, at))
		}
		return values
	}
	return jsonWorkload{namesakes.Name(w.ID), settings(""), each(w.Containers(), func(c kube.Container) jsonContainer {
		return jsonContainer{c.Name, c.Image(), containerType(c), settings(setting.ContainerName(c.Name)).With("image", nil)}
	})}
}

func workloadText(w kube.Workload, namesakes kube.Namesakes) string {
	var own, containers [][]string
	for _, s := range setting.All(false) {
		if !s.IsSchedulingOrResources() {
			continue
		}
		label := s.Key
		for _, phrase := range s.Describe(s.Read(w, "")) {
			own = append(own, []string{label, phrase})
			label = ""
		}
	}
	for _, c := range w.Containers() {
		resources := c.Value.Get("resources")
		containers = append(containers, []string{containerType(c) + " " + c.Name, c.Image(), amounts("requests", resources), amounts("limits", resources)})
	}
	return textfmt.Printable(namesakes.Name(w.ID)) + "\n" + columns(own) + columns(containers)
}

func amounts(side string, resources *tree.Value) string {
	if resources.Get(side).IsEmpty() {
		return ""
	}
	return side + " " + strings.Join(each(resources.Get(side).Fields(), func(f tree.Field) string { return f.Key + "=" + f.Value.Text() }), ",")
}
