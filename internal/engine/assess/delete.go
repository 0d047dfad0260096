package assess

import (
	"fmt"
	"strings"

	"refit/internal/engine/edit"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/rename"
	"refit/internal/text/textfmt"
)

// withDelete gives f the advice to delete a workload, whose identity is the one that it has in the cluster.
func withDelete(f finding.Finding, hint string, id kube.ID) finding.Finding {
	f.Hint = hint
	if id.IsBuiltin() && kube.BuiltinLayout(id.Group, id.Kind) == nil {
		// An older lock has no API groups, and to kubectl the bare kind means Kubernetes' own.
		f.Hint += fmt.Sprintf(" (it is a custom %s; kubectl api-resources shows its API group)", id.Kind)
		return f
	}
	f.Command = "kubectl delete " + textfmt.ShellWord(strings.ToLower(id.FullKind())+"/"+id.Name)
	if id.Namespace != "" {
		f.Command += " -n " + textfmt.ShellWord(id.Namespace)
	}
	return f
}

// WithOrphan gives f the advice to delete what a rename leaves behind, unless the overlay's
// namespaces make the old object and the new one the same.
func WithOrphan(f finding.Finding, renamed rename.Rename, moves edit.Moves) finding.Finding {
	old := moves.Apply(renamed.From)
	if old.Kind == "" || old.Container != "" || old == moves.Apply(renamed.To) {
		return f
	}
	return withDelete(f, "the old one stays in the cluster, so delete it", old)
}
