package ui

import (
	"strings"

	"refit/ui/internal/editing"
)

// settingsTable draws rows of settings. It holds the widths of the columns.
type settingsTable struct {
	label, vendor, yours int
}

const (
	// marksWidth is for the cursor, the source's mark and a space.
	marksWidth     = 3
	gutter         = 1
	maxPhraseLines = 6
	addition       = "+ "
)

func newSettingsTable(width int) settingsTable {
	label := 20
	if width >= 96 {
		label = 27
	}
	rest := width - marksWidth - label
	return settingsTable{label, rest / 2, rest - rest/2}
}

// originTag names the rule that a value is inherited from.
func originTag(r editing.Row) line {
	origin, _, _ := strings.Cut(r.From, " ") // the status line or the About pane has it in full
	return faint.of(textIf(r.Source == editing.Inherited, " ‹"+origin+"›"))
}

func (t settingsTable) head() line {
	return join(spaces(marksWidth+t.label), faint.of("vendor").fit(t.vendor), faint.of("yours"))
}

func (t settingsTable) lines(r editing.Row, withLabel bool) []line {
	label := plain.of(textIf(withLabel, r.Label))
	if r.IsEmpty() && r.Container == "" {
		return []line{join(spaces(2), label.as(faint), spaces(1), findingMark(r))}
	}
	if r.Finding != nil {
		label = join(label.shortened(t.label-3), spaces(1), findingMark(r))
	}
	return hanging(join(sourceMark(r.Source), spaces(1), label.column(t.label-1), spaces(1)), t.values(r))
}

func findingMark(r editing.Row) line {
	if r.Finding == nil {
		return nil
	}
	return markOf(r.Finding.Severity)
}

// values keeps the user's value in its column. The vendor's takes both if it stands alone.
func (t settingsTable) values(r editing.Row) []line {
	if r.IsEmpty() && r.Container != "" {
		return []line{faint.of("no requests or limits")}
	}
	if r.Yours == "" {
		return phrase(plain, r.Vendor, t.vendor+t.yours)
	}
	left, right := phrase(faint, r.Vendor, t.vendor-gutter), t.yoursLines(r)
	lines := make([]line, max(len(left), len(right)))
	copy(lines, left)
	for i := range right {
		lines[i] = join(lines[i].fit(t.vendor), right[i])
	}
	return lines
}

// yoursLines marks an addition as one, and names a removed entry that the vendor's column does not.
func (t settingsTable) yoursLines(r editing.Row) []line {
	text, from := r.Yours, originTag(r)
	switch {
	case r.Vendor != "" || r.Container != "" || r.Path.IsWhole():
	case r.Yours == editing.Removed:
		text = strings.TrimPrefix(r.Path.String(), r.Path.Key+".") + " " + text
	default:
		text = addition + text
	}
	lines := phrase(toneOf(r.Source), text, t.yours)
	if last := len(lines) - 1; lines[last].width()+from.width() <= t.yours {
		lines[last] = join(lines[last], from)
	} else if from != nil {
		lines = append(lines, from)
	}
	return lines
}

// phrase wraps a value, and indents its further lines so that entries stand apart. It gives at least one line.
func phrase(t tone, text string, width int) []line {
	if whole := t.of(text); whole.width() <= width || strings.Contains(text, "\n") {
		return []line{whole.shortened(width)}
	}
	first := line(nil)
	if rest, isAddition := strings.CutPrefix(text, addition); isAddition {
		first, text = t.of(addition), rest
	}
	lines := atMost(t.wrapped(text, width-len(addition)), maxPhraseLines)
	if lines == nil {
		return []line{first}
	}
	for i := range lines {
		if lines[i], first = join(first, lines[i]), spaces(len(addition)); lines[i].width() > width {
			lines[i] = lines[i].fit(width)
		}
	}
	return lines
}

func toneOf(source editing.Source) tone {
	if source == editing.Own {
		return yours
	}
	return inherited
}

func sourceMark(source editing.Source) line {
	return toneOf(source).of([...]string{editing.Vendor: " ", editing.Own: "●", editing.Inherited: "○", editing.Derived: "~"}[source])
}
