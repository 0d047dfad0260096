package plan

import (
	"slices"

	"refit/internal/finding"
	"refit/internal/kube/live"
)

// editFindings reports the hand edits of an object that an apply would undo, trip over, or keep.
// The plan itself shows each field, so their messages are alike for all objects, and fold into one.
func editFindings(o Object) (found []finding.Finding) {
	var undone, conflicts, lingering []string
	for _, c := range o.Changes {
		if c.IsHandEdit {
			undone = append(undone, c.Field)
		}
		if c.Conflicts {
			conflicts = append(conflicts, c.Field)
		}
	}
	for _, c := range o.Lingering {
		lingering = append(lingering, c.Field)
	}
	add := func(code finding.Code, fields []string, problem, hint string) {
		if len(fields) > 0 {
			f := finding.New(code, o.ID, "%s", problem)
			f.Items, f.Hint = fields, hint
			found = append(found, f)
		}
	}
	keep := "put them in the overlay: refit capture VENDOR --cluster writes the rules"
	if slices.ContainsFunc(o.Changes, func(c Change) bool { return c.IsSecret && c.IsHandEdit }) ||
		slices.ContainsFunc(o.Lingering, func(c live.Change) bool { return c.IsSecret }) {
		keep = "drop the Secret in the overlay and manage it elsewhere, since refit captures no Secret's data"
	}
	add(finding.EditUndone, undone, "apply undoes hand edits", "to keep them, "+keep)
	add(finding.FieldConflict, conflicts, "a server-side apply stops at fields that another manager owns", "add --force-conflicts to take them over")
	add(finding.EditLingers, lingering, "apply keeps edits that a new install would lack", "undo them by hand, or "+keep)
	return found
}
