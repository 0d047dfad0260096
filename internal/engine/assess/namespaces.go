package assess

import (
	"refit/internal/finding"
	"refit/internal/kube/relocate"
	"refit/internal/text/textfmt"
)

// checkNamespaceMentions reports text that still names a namespace which has moved.
func checkNamespaceMentions(c *Context, o *Object) (found []finding.Finding) {
	for _, old := range c.Plan.Moves.From() {
		moved := c.Plan.Moves.To(old)
		if moved == old {
			continue
		}
		for _, path := range relocate.Mentions(o.Unmoved, old) {
			f := finding.New(finding.NamespaceLeft, o.ID, "this still mentions %s", textfmt.Printable(old))
			f = f.WithHint("if it means the namespace, change it to %s with a setting or an objects patch", moved)
			found = append(found, f.In(path.String(), o.Locate(path)))
		}
	}
	return found
}
