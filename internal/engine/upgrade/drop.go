package upgrade

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/engine/match"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// drop deletes the rules and exceptions that name a workload or container which is gone.
// A container is named inside its current workload.
func drop(in state, id kube.ID) (*rules.Overlay, error) {
	m := in.matchAll()
	root := in.Overlay.Value()
	for _, section := range in.Overlay.Sections() {
		paths := mentionsOfWorkload(section, id)
		if id.Container != "" {
			paths = mentionsOfContainer(m, section, root, id)
		}
		for _, path := range slices.Backward(paths) {
			root = rules.Without(root, path)
		}
	}
	return in.Overlay.Change(root)
}

// appendMention adds the rule itself if it goes by name, or else its exception of that name.
func appendMention(paths []tree.Path, s rules.Selector, rule tree.Path, name string, isSamePlace bool) []tree.Path {
	if string(s.Name) == name && isSamePlace {
		return append(paths, rule)
	}
	if i := slices.Index(s.Except, rules.Pattern(name)); i >= 0 {
		return append(paths, rule.Key("except").Index(i))
	}
	return paths
}

func mentionsOfWorkload(section *rules.Section, id kube.ID) (paths []tree.Path) {
	for _, rule := range section.Workloads {
		paths = appendMention(paths, rule.Selector, rule.Origin.Path, id.Name, id.Kind == "" || rule.MatchesKindAndNamespace(id))
	}
	for _, rule := range section.Objects {
		isOfWorkloads := slices.ContainsFunc(rule.Kinds, func(kind string) bool { return slices.Contains(kube.WorkloadKinds(), kind) })
		paths = appendMention(paths, rule.Selector, rule.Origin.Path, id.Name, id.Kind == "" && isOfWorkloads || rule.MatchesKindAndNamespace(id))
	}
	return paths
}

func mentionsOfContainer(m *match.Matches, section *rules.Section, root *tree.Value, id kube.ID) (paths []tree.Path) {
	w := m.Release.FindWorkload(id)
	for _, rule := range section.Workloads {
		for _, inner := range rule.Containers {
			if slices.Contains(m.Targets(rule), w) {
				paths = appendMention(paths, inner.Selector, inner.Origin.Path, id.Container, true)
			}
		}
	}
	for _, rule := range section.Objects {
		changes := rule.Origin.Path.Key("patch")
		for _, path := range match.ContainersInPatch(root.At(changes), w.Object) {
			if slices.Contains(m.PatchesOf(w.Object), rule) && root.At(changes.Join(path)).Get("name").Text() == id.Container {
				paths = append(paths, changes.Join(path))
			}
		}
	}
	return paths
}
