package ui

import (
	"cmp"
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
	"refit/ui/internal/editing"
)

// settle makes an edit of the review, and goes on to the workloads once nothing is left.
func (m *model) settle(edit editing.Edit, err error) {
	if m.do(edit, err) && len(m.shown().Pending()) == 0 {
		m.show(workloadsScreen)
		m.status = done("all is reviewed; ^s saves, and x exports")
	}
}

func settleWith(action finding.Action) func(*model) {
	return func(m *model) { m.settleAll(m.review.current(m), action) }
}

func (m *model) settleAll(findings []finding.Finding, action finding.Action) {
	m.afterFrame("settling "+textfmt.Count(len(findings), "finding")+"…", func(m *model) { m.settle(m.shown().SettleAll(findings, action)) })
}

func (m *model) accept() {
	if m.review.current(m) == nil {
		m.show(workloadsScreen)
		return
	}
	settleWith("")(m)
}

// acceptableShown has only the entries of the last frame, since the user has seen no others.
func (r *reviewPane) acceptableShown(m *model) []editing.Alike {
	from, to := r.Shown()
	if r.rowsOf.view != m.shown() || to > len(r.Entries) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Entries[from:to]), func(alike editing.Alike) bool { return alike == nil || alike[0].Acceptance() == "" })
}

func (m *model) acceptShown() {
	if m.review.rowsOf.view != m.shown() {
		return
	}
	shown := slices.Concat(m.review.acceptableShown(m)...)
	if len(shown) == 0 {
		m.status = caution("nothing here can be accepted as it is; t picks a target, and d drops a rule")
		return
	}
	m.settleAll(shown, "")
}

func (m *model) takeApart() {
	m.review.apart, m.review.rowsOf = append(m.review.apart, editing.Likeness(m.review.current(m)[0])), listKey{}
}

// pickTarget first asks which rename is meant, where the entry has several.
func (m *model) pickTarget() {
	alike := m.review.current(m)
	if len(alike) == 1 {
		m.pickTargetOf(alike[0])
		return
	}
	var choices []choice
	for _, f := range alike {
		choices = append(choices, choice{editing.ShortName(f.Target), "was " + editing.FormerName(f), func(m *model) { m.pickTargetOf(f) }})
	}
	m.pick("Pick another target for", choices)
}

func (m *model) pickTargetOf(f finding.Finding) {
	targets := m.shown().Targets(f)
	var choices []choice
	for _, id := range targets {
		choices = append(choices, choice{text: editing.ShortName(id), note: id.Kind + " " + id.Namespace})
	}
	p := newPicker("Point the rule for "+editing.ShortName(f.Target)+" at", choices)
	p.takeSeveral = func(m *model, picked []int) {
		var ids []kube.ID
		for _, i := range picked {
			ids = append(ids, targets[i])
		}
		m.settle(m.shown().Retarget(f, ids))
	}
	m.open(p)
}

func (m *model) leaveReview() {
	switch {
	case m.clearFilter():
	case m.focus == &m.evidence:
		m.focusOn(&m.review)
	default:
		m.show(workloadsScreen)
	}
}

func nothingToReview(m *model) string {
	return textIf(len(m.shown().Pending()) == 0 && !m.shown().DiffersFromLock(), "nothing awaits review")
}

func nothingPending(m *model) string {
	return textIf(len(m.shown().Pending()) == 0, "nothing awaits review")
}

func cannotAccept(m *model) string {
	alike := m.review.current(m)
	return textIf(alike != nil && alike[0].Acceptance() == "", "this rule has no target; t picks one, and d drops the rule")
}

func unlessOffered(action finding.Action, reason string) func(*model) string {
	return func(m *model) string {
		alike := m.review.current(m)
		return cmp.Or(nothingPending(m), textIf(alike == nil || !alike[0].Offers(action), reason))
	}
}

func notAGroup(m *model) string {
	return textIf(len(m.review.current(m)) < 2, "this is one finding already")
}
