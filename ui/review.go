package ui

import (
	"cmp"
	"fmt"
	"slices"

	"refit/internal/app/workspace"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
	"refit/ui/internal/views"
)

// reviewPane lists what has changed since the lock, with alike findings as one entry. The nil entry is the vendor's other changes.
type reviewPane struct {
	look.Rows[editing.Alike]
	// apart holds the likenesses of the groups that the user settles one by one.
	apart  []string
	rowsOf listKey
	// most is the most findings that have been pending at once.
	most int
}

func (*reviewPane) scopes() []scope { return []scope{inReview} }

func (r *reviewPane) scroller(m *model) look.Scroller { return r.Holding(len(r.visible(m))) }

func (r *reviewPane) visible(m *model) []editing.Alike {
	v := m.session.Now()
	if key := (listKey{view: v, filter: r.Filter()}); key != r.rowsOf {
		groups := look.Filtered(r.Filter(), v.Grouped(r.apart), func(alike editing.Alike) (words string) {
			for _, f := range alike {
				words += findingWords(f) + " "
			}
			return words
		})
		if v.DiffersFromLock() {
			groups = append(groups, nil)
		}
		// Once the last decision of the list is made, the cursor goes back to those that were passed over.
		r.Replace(groups, func(a, b editing.Alike) bool { return a != nil && b != nil && editing.IsSame(a[0], b[0]) })
		if current, has := r.Current(); has && current == nil {
			r.Move(-1)
		}
		r.rowsOf, r.most = key, max(r.most, len(v.Pending()))
	}
	return r.Entries
}

// current returns the findings under the cursor, or nil.
func (r *reviewPane) current(m *model) editing.Alike {
	r.visible(m)
	alike, _ := r.Current()
	return alike
}

func (r *reviewPane) draw(m *model, width, height int) look.Pane {
	entries, v, p := r.visible(m), m.shown(), look.Pane{HasFocus: m.hasFocus(r)}
	p.Body = r.Window(len(entries), height, func(i int) []look.Line {
		if entries[i] == nil {
			return []look.Line{r.At(i, p.HasFocus).Point(look.Faint.Of(" ·"), look.Plain.Of("images, restarts and other changes"), nil)}
		}
		return []look.Line{views.FindingHead(entries[i], r.At(i, p.HasFocus), width)}
	})
	progress := look.Good.Of("nothing to settle")
	if pending := len(v.Pending()); pending > 0 && pending < r.most {
		progress = look.Plain.F("%d of %d settled", r.most-pending, r.most)
	} else if pending > 0 {
		progress = look.Plain.F("%d to settle", pending)
	}
	p.Title, p.Corner = look.Separated(look.Spaces(2), r.FilterNote(len(entries), len(v.Pending())+1), progress), r.Position()
	return p
}

func (r *reviewPane) hint(m *model, hint string) string {
	alike := r.current(m)
	switch {
	case hint == "accept all shown":
		return textIf(len(r.acceptableShown(m)) == 0, hidden)
	case alike == nil:
		return textIf(hint == "accept", "go on")
	case hint == "drop rule" && m.shown().GlobThatStays(alike) != "":
		return "out of rule" + textIf(len(alike) > 1, fmt.Sprint(" ×", len(alike)))
	case hint == "drop rule" && m.shown().GlobOf(alike[0]) != "":
		return hint
	case hint == "accept":
		return string(alike[0].Acceptance()) + textIf(len(alike) > 1, fmt.Sprint(" ×", len(alike)))
	}
	return textIf(len(alike) > 1 && (hint == "vendor's" || hint == "drop rule"), fmt.Sprint(hint, " ×", len(alike)))
}

// evidencePane shows what the entry under the review's cursor rests on.
type evidencePane struct {
	pager  look.Pager
	textOf evidenceKey
}

// evidenceKey is all that the evidence depends on.
type evidenceKey struct {
	list                 listKey
	cursor, count, width int
}

func (*evidencePane) scopes() []scope                   { return []scope{inReview} }
func (e *evidencePane) scroller(*model) look.Scroller   { return &e.pager }
func (*evidencePane) hint(m *model, hint string) string { return m.review.hint(m, hint) }

func (e *evidencePane) draw(m *model, width, height int) look.Pane {
	v, alike := m.shown(), m.review.current(m)
	if key := (evidenceKey{m.review.rowsOf, m.review.Cursor, len(m.review.Entries), width}); key != e.textOf {
		e.textOf = key
		e.pager.GoTo(0)
		switch {
		case alike != nil:
			e.pager.Show(views.Evidence(v, alike, width))
		case v.DiffersFromLock():
			e.pager.Show(views.Changes(v, width))
		default:
			e.pager.Show(views.Notice("nothing here awaits review", width))
		}
	}
	p := look.Pane{HasFocus: m.hasFocus(e), Body: e.pager.View(width, height)}
	from, to := views.Versions(v)
	p.Title, p.Corner = look.Heading(from+" → "+to, p.HasFocus), look.Separated(look.Spaces(2), e.pager.FilterNote(), e.pager.Position())
	return p
}

// changesPane shows the vendor's other changes. They depend on the release, and so are worked out once for it.
type changesPane struct {
	pager look.Pager
	of    *workspace.Workspace
	width int
}

func (c *changesPane) scroller(*model) look.Scroller { return &c.pager }

func (c *changesPane) draw(m *model, width, height int) look.Pane {
	if c.of != m.session.Files() || c.width != width {
		c.of, c.width = m.session.Files(), width
		c.pager.Show(views.Changes(m.shown(), width))
	}
	body := c.pager.View(width, height)
	return look.Pane{Title: look.Strong.Of("Other changes"), Corner: c.pager.Position(), Body: body}
}

// settle makes an edit of the review, and goes on to the workloads once nothing is left.
func (m *model) settle(edit editing.Edit, err error) {
	if m.do(edit, err) && len(m.shown().Pending()) == 0 {
		m.show(workloadsScreen)
		m.status = done("all is reviewed; ^s saves, and x exports")
	}
}

func settleWith(action finding.Action) func(*model) {
	return func(m *model) { m.settle(m.shown().SettleAll(m.review.current(m), action)) }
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
		m.status = look.Warning.Of("nothing here can be accepted as it is; t picks a target, and d drops a rule")
		return
	}
	m.settle(m.shown().SettleAll(shown, ""))
}

func (m *model) takeApart() {
	m.review.apart, m.review.rowsOf = append(m.review.apart, editing.Likeness(m.review.current(m)[0])), listKey{}
}

func (m *model) pickTarget() {
	f := m.review.current(m)[0]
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
