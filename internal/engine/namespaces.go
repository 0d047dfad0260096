package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/relocate"
	"refit/internal/kube/rename"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// moves maps the vendor's namespaces to the user's.
type moves map[string]string

func movesOf(sections []*rules.Section) moves {
	all := moves{}
	for _, section := range sections {
		for _, move := range section.Namespaces.Fields() {
			all[move.Key] = move.Value.Text()
		}
	}
	return all
}

// deleteCommand removes a workload from the cluster, wherever the overlay has moved it.
func (m moves) deleteCommand(id kube.ID) string {
	command := "kubectl delete " + textfmt.ShellWord(strings.ToLower(id.Kind)+"/"+id.Name)
	if id.Namespace != "" {
		command += " -n " + textfmt.ShellWord(cmp.Or(m[id.Namespace], id.Namespace))
	}
	return command
}

// orphanAdvice says how to delete what a rename leaves behind, unless the overlay's
// namespaces make the old object and the new one the same.
func (m moves) orphanAdvice(renamed rename.Rename) string {
	if renamed.From.Container != "" || m.deleteCommand(renamed.From) == m.deleteCommand(renamed.To) {
		return ""
	}
	return "; the old one stays in the cluster, so delete it (" + m.deleteCommand(renamed.From) + ")"
}

// originOfMove returns the namespaces entry that counts: the profile's, or else the base's.
func (r *run) originOfMove(old string) tree.Path {
	section := r.sections[len(r.sections)-1]
	if section.Namespaces.Get(old) == nil {
		section = r.sections[0]
	}
	return section.Path.Key("namespaces", old)
}

func (e *objectEdit) moveNamespaces() {
	for _, old := range slices.Sorted(maps.Keys(e.namespaces)) {
		isUsed := relocate.Move(e.value, map[string]string{old: old + "-moved"}) != e.value
		e.attempts = append(e.attempts, attempt{purpose: toMove, origin: e.originOfMove(old), name: old, worked: isUsed})
		if e.namespaces[old] == old {
			continue
		}
		for _, path := range relocate.Mentions(e.value, old) {
			f := finding.New(finding.NamespaceLeft, e.object.ID, "this still mentions %s; "+
				"if it means the namespace, change it to %s with a setting or an objects patch", textfmt.Printable(old), e.namespaces[old])
			f.Setting, f.Location = path.String(), e.object.Location(path)
			e.add(f)
		}
	}
	if len(e.namespaces) > 0 {
		e.value = relocate.Move(e.value, e.namespaces)
	}
}
