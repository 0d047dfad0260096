package ui

import (
	"fmt"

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
		groups := look.Filtered(r.Filter(), editing.Grouped(editing.DecisionsFirst(v.Pending()), r.apart), func(alike editing.Alike) (words string) {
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
	codeWidth := views.CodeWidth(v.Pending())
	p.Body = r.Window(len(entries), height, func(i int) []look.Line {
		if entries[i] == nil {
			return []look.Line{r.At(i, p.HasFocus).Point(look.Faint.Of(" ·"), look.Plain.Of("images, restarts and other changes"), nil)}
		}
		return []look.Line{views.FindingHead(entries[i], r.At(i, p.HasFocus), codeWidth, width)}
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
