package report

import (
	"slices"
	"strings"

	"refit/internal/config/setting"
	"refit/internal/engine"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/slot"
	"refit/internal/parallel"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// These types are a public format too.
type (
	jsonList struct {
		Workloads    []jsonWorkload    `json:"workloads"`
		Components   []jsonWorkload    `json:"components"`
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

// List writes a result's workloads and components with their settings, as text or JSON.
func List(result *engine.Result, format Format) string {
	if format == JSON {
		return Encode(jsonList{listed(result, result.Release.Workloads(), workloadJSON), listed(result, result.Release.Components(), workloadJSON), embeddedPods(result)})
	}
	parts := listed(result, result.Release.Slots(), workloadText)
	if len(parts) == 0 {
		return "no workloads among " + textfmt.Count(len(result.Release.Objects()), "object") + "\n"
	}
	return strings.Join(parts, "\n")
}

// listed shows the workloads that are not dropped, as they come out.
func listed[T any](result *engine.Result, workloads []*release.Workload, show func(kube.Workload, kube.Namesakes) T) []T {
	kept := slices.DeleteFunc(slices.Clone(workloads), func(w *release.Workload) bool {
		outcome := result.Outcome(w.Object)
		return outcome.Dropped || outcome.Changed && w.Slot.IsComponent() && !w.Slot.IsAmong(w.Object.SlotsIn(result.Parse(w.Object)))
	})
	return parallel.Map(kept, func(source *release.Workload) T {
		object := result.Parse(source.Object)
		w := source.In(object)
		w.ID = kube.IDOf(object)
		w.ID.Component = source.ID.Component
		return show(w, result.Namesakes)
	})
}

func embeddedPods(result *engine.Result) []jsonEmbeddedPod {
	pods := []jsonEmbeddedPod{}
	for _, object := range result.Release.Objects() {
		if object.MayListContainers() {
			for _, path := range slot.ContainerLists(object.Parse()) {
				pods = append(pods, jsonEmbeddedPod{result.Namesakes.Name(object.ID), path.String()})
			}
		}
	}
	return pods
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
