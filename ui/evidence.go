package ui

import (
	"refit/internal/app/workspace"
	"refit/ui/internal/look"
	"refit/ui/internal/views"
)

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
