package ui

import (
	"path/filepath"
	"slices"

	"refit/internal/finding"
	"refit/ui/internal/editing"
)

// review lists what has changed since the lock, to be settled one key at a time.
type review struct {
	list
	// shown is what the last frame had in full. Nothing else may be accepted in bulk.
	shown []finding.Finding
}

func (*review) scope() scope                    { return inReview }
func (*review) floats()                         {}
func (r *review) entries(m *model) (*list, int) { return &r.list, len(m.shown().Pending()) }

// current returns the finding under the cursor. An undo can leave none.
func (r *review) current(m *model) finding.Finding {
	if pending := m.shown().Pending(); len(pending) > 0 {
		return pending[min(r.cursor, len(pending)-1)]
	}
	return finding.Finding{}
}

func (r *review) draw(m *model, width, height int) pane {
	pending := m.shown().Pending()
	entry := func(i int) []line {
		f := pending[i]
		head := join(findingHead(f, width-1), faint.of(textIf(f.Profile != "", "  profile "+f.Profile)))
		lines := append([]line{pointed(head, width, i == r.cursor, true)}, adviceLines(f, width)...)
		if i < len(pending)-1 {
			lines = append(lines, nil)
		}
		return lines
	}
	body := r.window(len(pending), height, entry)
	r.shown = nil
	for i, used := r.top, 0; i < r.top+r.page && i < len(pending); i++ {
		if used += len(entry(i)); used <= height {
			r.shown = append(r.shown, pending[i])
		}
	}
	title := join(heading("Review", true), plain.f(" %s: %d to settle", filepath.Base(m.shown().Release.Name()), len(pending)))
	corner := r.position(len(pending))
	if accepting := editing.Acceptance(r.current(m)); accepting != "" {
		corner = join(accent.of("enter"), plain.of(": "+accepting))
	}
	return pane{title: title, corner: corner, body: body}
}

// settle makes an edit, and closes the review once nothing is left.
func (r *review) settle(m *model, edit editing.Edit, err error) {
	if m.do(edit, err) && len(m.shown().Pending()) == 0 {
		m.close()
		m.status = join(good.of("✓ "), plain.of("all is reviewed; ^s saves, and x exports"))
	}
}

func (r *review) accept(m *model) {
	edit, err := m.shown().Accept(r.current(m))
	r.settle(m, edit, err)
}

func (r *review) acceptShown(m *model) {
	shown := r.shown
	r.shown = nil
	for _, seen := range shown {
		// Each settlement can reword the findings that remain, so they are looked up afresh.
		pending := m.shown().Pending()
		at := slices.IndexFunc(pending, func(f finding.Finding) bool {
			return f.Code == seen.Code && f.Target == seen.Target && f.Setting == seen.Setting && f.Profile == seen.Profile
		})
		if at >= 0 && editing.Acceptance(seen) != "" {
			edit, err := m.shown().Accept(pending[at])
			r.settle(m, edit, err)
		}
	}
}

func (r *review) takeVendors(m *model) {
	edit, err := m.shown().TakeVendors(r.current(m))
	r.settle(m, edit, err)
}

func (r *review) dropRule(m *model) {
	edit, err := m.shown().DropRule(r.current(m))
	r.settle(m, edit, err)
}

func (r *review) pickTarget(m *model) {
	f := r.current(m)
	var choices []choice
	for _, id := range m.shown().Targets(f) {
		choices = append(choices, choice{editing.ShortName(id), id.Kind + " " + id.Namespace, func(m *model) {
			edit, err := m.shown().Retarget(f, id)
			r.settle(m, edit, err)
		}})
	}
	m.pick("Point the rule for "+editing.ShortName(f.Target)+" at", choices)
}

func reviewed(m *model) finding.Finding { return m.dialog().(*review).current(m) }

func nothingPending(m *model) string {
	return textIf(len(m.shown().Pending()) == 0, "nothing awaits review")
}

func cannotAccept(m *model) string {
	if reason := nothingPending(m); reason != "" {
		return reason
	}
	return textIf(editing.Acceptance(reviewed(m)) == "", "this rule has no target; t picks one, and d drops the rule")
}

func cannotRetarget(m *model) string {
	return textIf(!editing.CanRetarget(reviewed(m)), "this is not about a rule's target")
}

func notAboutAValue(m *model) string {
	code := reviewed(m).Code
	return textIf(code != finding.VendorChanged && code != finding.Adopted, "this is not about a value of yours")
}

func notAboutARule(m *model) string {
	return textIf(reviewed(m).Origin == nil, "this is not about a rule")
}
