package views

import (
	"slices"
	"strings"

	"refit/ui/internal/editing"
	"refit/ui/internal/look"
)

// Settings draws rows of the vendor's values beside the user's. It holds the widths of the columns.
type Settings struct {
	label, vendor, yours int
}

const (
	marksWidth     = look.PointWidth + 1
	maxPhraseLines = 6
	addition       = "+ "
)

// NewSettings gives the vendor's values the whole width until the user has one. The two sides then share it by their longest values.
func NewSettings(rows []editing.Row, width int) Settings {
	t := Settings{label: 12}
	for _, r := range rows {
		t.label = max(t.label, look.Plain.Of(r.Label).Width()+1)
	}
	vendors, yours := 0, 0
	for _, r := range rows {
		vendors, yours = max(vendors, min(len(r.Vendor), width)), max(yours, min(len(r.Yours), width))
	}
	const tag = 8 // for an addition's sign and an origin
	switch {
	case len(rows) > 0 && rows[0].Group == "": // an object's fields, whose paths are long
		t.label = min(t.label, width/2)
	case yours == 0:
		t.label = min(t.label, max(width/3, 19))
	default:
		t.label = min(t.label, max(width/4, 19, width-marksWidth-vendors-yours-tag))
	}
	t.vendor = width - marksWidth - t.label
	if yours > 0 {
		t.yours = min(max(t.vendor*(yours+tag)/(vendors+yours+tag), t.vendor/3), t.vendor*3/5)
		t.vendor -= t.yours
	}
	return t
}

// Head names the columns.
func (t Settings) Head() look.Line {
	return look.Join(look.Spaces(marksWidth+t.label), look.Faint.Of("vendor").Fit(t.vendor), look.Faint.If(t.yours > 0, "yours"))
}

// Lines draws one row.
func (t Settings) Lines(r editing.Row, withLabel bool, cursor look.Cursor) []look.Line {
	label, found := look.Plain.If(withLabel, r.Label), look.Line(nil)
	if r.IsEmpty() && r.Container == "" {
		label = look.Faint.If(withLabel, r.Label)
	}
	if r.Finding != nil {
		found = look.Join(SeverityMark(r.Finding.Severity), look.Spaces(1))
	}
	values := t.values(r)
	lines := look.Indented(marksWidth+t.label, values)
	lines[0] = cursor.Point(SourceMark(r.Source), label.Column(t.label-found.Width()), look.Join(found, values[0]))
	return lines
}

// values keeps each side in its own column. It gives at least one line.
func (t Settings) values(r editing.Row) []look.Line {
	switch {
	case r.IsEmpty():
		return []look.Line{look.Faint.If(r.Container != "", "no requests or limits").Shortened(t.vendor - 1)}
	case r.Yours == "":
		return phrase(look.Plain, r.Vendor, t.vendor-1)
	}
	return look.Beside(phrase(look.Faint, r.Vendor, t.vendor-1), t.vendor, t.yoursLines(r))
}

// yoursLines marks an addition as one, and names a removed entry that the vendor's column does not.
func (t Settings) yoursLines(r editing.Row) []look.Line {
	text, tone := r.Yours, ToneOf(r.Source)
	switch {
	case r.Vendor != "" || r.Path.Setting == nil || r.Path.IsWhole():
	case r.Yours == editing.Removed:
		text = strings.TrimPrefix(r.Path.String(), r.Path.Key+".") + " " + text
	default:
		text = addition + text
	}
	if r.Yours == editing.Removed {
		tone = look.Bad
	}
	from := look.Faint.If(r.Source == editing.Inherited && r.From.Tag != "", " ‹"+r.From.Tag+"›") // the status line has it in full
	lines := phrase(tone, text, t.yours)
	if last := len(lines) - 1; lines[last].Width()+from.Width() <= t.yours {
		lines[last] = look.Join(lines[last], from)
	} else if from != nil {
		lines = append(lines, from)
	}
	return lines
}

// phrase wraps a value, and indents its further lines so that entries stand apart. It gives at least one line.
func phrase(t look.Tone, text string, width int) []look.Line {
	if whole := t.Of(text); whole.Width() <= width || strings.Contains(text, "\n") || whole.Width() > 2*maxPhraseLines*width {
		return []look.Line{whole.Shortened(width)}
	}
	first := look.Line(nil)
	if rest, isAddition := strings.CutPrefix(text, addition); isAddition {
		first, text = t.Of(addition), rest
	}
	lines := look.AtMost(t.Wrapped(text, width-len(addition)), maxPhraseLines)
	if lines == nil {
		return []look.Line{first}
	}
	for i := range lines {
		if lines[i], first = look.Join(first, lines[i]), look.Spaces(len(addition)); lines[i].Width() > width {
			lines[i] = lines[i].Fit(width)
		}
	}
	return lines
}

// AboutRow explains a row in full.
func AboutRow(row editing.Row, width int) []look.Line {
	lines := slices.Concat(look.Strong.Wrapped(row.Label, width), look.Plain.Marked(look.Faint.Of("vendor "), row.Vendor, width))
	if row.Yours != "" {
		lines = append(lines, ToneOf(row.Source).Marked(look.Faint.Of("yours  "), row.Yours+"\nfrom "+row.Origin(), width)...)
	}
	if row.Finding != nil {
		lines = look.Spaced(lines, FindingText(*row.Finding, width))
	}
	return look.Spaced(lines, look.Plain.Paragraphs(row.Help(), width))
}
