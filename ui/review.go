package ui

import (
	"fmt"
	"path/filepath"
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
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
		if glob := m.shown().GlobOf(f); glob != "" {
			keys := textIf(f.Offers(finding.TakeVendors), "r or ") + "d"
			reach := fmt.Sprintf("%s changes only %s, not the rest of the rule for %s", keys, editing.ShortName(f.Target), glob)
			lines = append(lines, hanging(faint.of(" · "), faint.wrapped(reach, width-3))...)
		}
		if f.Origin.Shared && f.Offers(finding.TakeVendors) {
			here := "r or d leaves that file alone, and overrides the rule in " + filepath.Base(m.shown().Overlay.Name)
			lines = append(lines, hanging(faint.of(" · "), faint.wrapped(here, width-3))...)
		}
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
	if accepting := string(r.current(m).Acceptance()); accepting != "" {
		corner = join(accent.of("enter"), plain.of(": "+accepting))
	}
	return pane{title: title, corner: corner, body: body}
}

// settle carries out an action, and closes the review once nothing is left.
func (r *review) settle(m *model, f finding.Finding, action finding.Action, to kube.ID) {
	if m.do(m.shown().Settle(f, action, to)) && len(m.shown().Pending()) == 0 {
		m.close()
		m.status = join(good.of("✓ "), plain.of("all is reviewed; ^s saves, and x exports"))
	}
}

func (r *review) accept(m *model) {
	r.settle(m, r.current(m), r.current(m).Acceptance(), kube.ID{})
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
		if at >= 0 && seen.Acceptance() != "" {
			r.settle(m, pending[at], seen.Acceptance(), kube.ID{})
		}
	}
}

func (r *review) takeVendors(m *model) {
	r.settle(m, r.current(m), finding.TakeVendors, kube.ID{})
}

func (r *review) dropRule(m *model) {
	r.settle(m, r.current(m), finding.DropRule, kube.ID{})
}

func (r *review) pickTarget(m *model) {
	f := r.current(m)
	var choices []choice
	for _, id := range m.shown().Targets(f) {
		choices = append(choices, choice{editing.ShortName(id), id.Kind + " " + id.Namespace, func(m *model) {
			r.settle(m, f, finding.Retarget, id)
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
	return textIf(reviewed(m).Acceptance() == "", "this rule has no target; t picks one, and d drops the rule")
}

func cannotRetarget(m *model) string {
	return textIf(!reviewed(m).Offers(finding.Retarget), "this is not about a rule's target")
}

func notAboutAValue(m *model) string {
	return textIf(!reviewed(m).Offers(finding.TakeVendors), "this is not about a value of yours")
}

func notAboutARule(m *model) string {
	return textIf(!reviewed(m).Offers(finding.DropRule), "this is not about a rule")
}
