package ui

import (
	"cmp"

	"refit/internal/engine/drift"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
	"refit/ui/internal/editing"
)

// news is the review of a release that leaves nothing to settle: it only tells what the vendor has changed.
type news struct {
	list
	changes  []drift.Change
	restarts []kube.ID
	length   int
}

func (m *model) openReview() {
	if len(m.shown().Pending()) > 0 {
		m.open(&review{})
		return
	}
	changes, restarts, err := m.shown().VendorsChanges()
	if err != nil {
		m.fail(err)
		return
	}
	m.open(&news{changes: changes, restarts: restarts})
}

func nothingToReview(m *model) string {
	return textIf(len(m.shown().Pending()) == 0 && !m.shown().DiffersFromLock(), "nothing awaits review")
}

func (*news) scope() scope                  { return inNews }
func (*news) floats()                       {}
func (n *news) entries(*model) (*list, int) { return &n.list, n.length }

func (n *news) draw(_ *model, width, height int) pane {
	lines := plain.wrapped("This release differs from the lock, and none of your rules needs a decision. Saving moves the lock to it.", width-1)
	if len(n.restarts) > 0 {
		names := make([]string, len(n.restarts))
		for i, id := range n.restarts {
			names[i] = editing.ShortName(id)
		}
		lines = append(append(lines, nil), plain.wrapped("Applying it restarts "+textfmt.Join(names, "and", 6)+".", width-1)...)
	}
	for i, change := range n.changes {
		if i == 0 || change.Target != n.changes[i-1].Target {
			lines = append(lines, nil, strong.of(editing.ShortName(change.Target)).shortened(width-1))
		}
		how := plain.wrapped(change.Setting+": "+cmp.Or(change.Old, "none")+" → "+cmp.Or(change.New, "none"), width-3)
		lines = append(lines, hanging(spaces(2), how)...)
	}
	n.length = len(lines)
	body := n.scroll(hanging(spaces(1), lines), height)
	return pane{title: join(heading("Review", true), plain.of(" nothing to settle")), corner: n.position(n.length), body: body}
}
