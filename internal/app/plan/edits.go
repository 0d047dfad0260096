package plan

import "refit/internal/finding"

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
	const capture = "refit capture VENDOR --cluster writes the rules"
	add(finding.EditUndone, undone, "apply undoes hand edits", "to keep them, put them in the overlay: "+capture)
	add(finding.FieldConflict, conflicts, "a server-side apply stops at fields that another manager owns", "add --force-conflicts to take them over")
	add(finding.EditLingers, lingering, "apply keeps edits that a new install would lack", "undo them by hand, or put them in the overlay: "+capture)
	return found
}
