package engine

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// drop deletes the rules and exceptions that name a workload or container which is gone.
// A container is named inside its current workload.
func drop(in Input, id kube.ID) (*rules.Overlay, error) {
	m := in.matchAll()
	root := in.Overlay.Value()
	for _, section := range in.Overlay.Sections() {
		paths := mentionsOfWorkload(section, id)
		if id.Container != "" {
			paths = m.mentionsOfContainer(section, root, id)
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
		paths = appendMention(paths, rule.Selector, rule.Path, id.Name, id.Kind == "" || rule.MatchesKindAndNamespace(id))
	}
	for _, rule := range section.Objects {
		isOfWorkloads := slices.ContainsFunc(rule.Kinds, func(kind string) bool { return slices.Contains(kube.BuiltinKinds(), kind) })
		paths = appendMention(paths, rule.Selector, rule.Path, id.Name, id.Kind == "" && isOfWorkloads || rule.MatchesKindAndNamespace(id))
	}
	return paths
}

func (m *matching) mentionsOfContainer(section *rules.Section, root *tree.Value, id kube.ID) (paths []tree.Path) {
	object := findWorkload(m.release, id)
	for _, rule := range section.Workloads {
		for _, inner := range rule.Containers {
			if slices.Contains(m.targets[rule], object) {
				paths = appendMention(paths, inner.Selector, inner.Path, id.Container, true)
			}
		}
	}
	for _, rule := range section.Objects {
		changes := rule.Path.Key("patch")
		for _, path := range containersIn(root.At(changes), object) {
			if slices.Contains(m.patchesOf[object], rule) && root.At(changes.Join(path)).Get("name").Text() == id.Container {
				paths = append(paths, changes.Join(path))
			}
		}
	}
	return paths
}
