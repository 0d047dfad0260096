package views

import (
	"math"
	"slices"
	"strings"

	"refit/internal/text/lazy"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
)

// Settings draws rows of the vendor's values beside the user's. It holds the widths of the columns.
type Settings struct {
	label, vendor, yours int
	hasPaths             bool
}

const (
	marksWidth     = look.PointWidth + 1
	maxPhraseLines = 6
	addition       = "+ "
)

// NewSettings gives the vendor's values the whole width until the user has one. Each side then gets half, or what the other leaves.
func NewSettings(rows []editing.Row, width int) Settings {
	t := Settings{label: widestLabel(rows, math.MaxInt)}
	vendors, yours := len("vendor")+2, 0
	for _, r := range rows {
		if vendors = max(vendors, min(look.Plain.Of(r.Vendor).Width()+2, width)); r.Yours != "" {
			yours = max(yours, min(len(addition+r.Yours)+origin(r).Width(), width), width/6)
		}
	}
	spare := width - marksWidth - vendors - yours
	switch {
	case len(rows) > 0 && rows[0].Group == "": // an object's fields, whose paths are long
		t.label, t.hasPaths = min(t.label, max(width/2, spare)), true
	case yours == 0:
		t.label = min(t.label, max(width/3, 19, spare))
	default:
		t.label = min(t.label, max(width/4, 19, spare))
	}
	if !t.hasPaths {
		t.label = widestLabel(rows, t.label)
	}
	if t.vendor = width - marksWidth - t.label; yours > 0 {
		both := t.vendor
		t.vendor = min(max(vendors, both/3), max(both/2, both-yours))
		t.yours = both - t.vendor
	}
	return t
}

// widestLabel returns the width of a column for the labels that need no more than most.
func widestLabel(rows []editing.Row, most int) int {
	widest := 12
	for _, r := range rows {
		if width := look.Plain.Of(r.Label).Width() + 1; width <= most {
			widest = max(widest, width)
		}
	}
	return widest
}

var kubernetesDomain = lazy.Regexp(`[a-z.-]*kubernetes\.io/`)

// Brief returns a row for a summary: a value that would take several lines loses Kubernetes' own domains.
func (t Settings) Brief(r editing.Row) editing.Row {
	within := func(text string, width int) string {
		if len(text) <= width {
			return text
		}
		return kubernetesDomain().ReplaceAllString(text, "…/")
	}
	r.Vendor, r.Yours = within(r.Vendor, t.vendor-1), within(r.Yours, t.yours-len(addition))
	return r
}

// Head names the columns.
func (t Settings) Head() look.Line {
	return look.Join(look.Spaces(marksWidth+t.label), look.Faint.Of("vendor").Fit(t.vendor), look.Faint.If(t.yours > 0, "yours"))
}

// Lines draws one row. A label that is too long for its column gets a line of its own, and a path loses its start.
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
	room := t.label - 1 - found.Width()
	if t.hasPaths {
		label = endOfPath(label.String(), room)
	} else if label.Width() > room {
		head := cursor.Point(SourceMark(r.Source), label.Shortened(room+t.vendor), found)
		if values[0] == nil {
			return []look.Line{head}
		}
		return append([]look.Line{head}, lines...)
	}
	lines[0] = cursor.Point(SourceMark(r.Source), label.Column(room), look.Join(found, look.Spaces(1), values[0]))
	return lines
}

// endOfPath leaves out the first steps of a path until it fits, since an object's fields differ at the end.
func endOfPath(path string, width int) look.Line {
	l := look.Plain.Of(path)
	for l.Width() > width {
		_, rest, hasMore := strings.Cut(path, ".")
		if !hasMore {
			break
		}
		path, l = rest, look.Join(look.Faint.Of("…"), look.Plain.Of(rest))
	}
	return l
}

// origin says in a word where an inherited value is from. The status line has it in full.
func origin(r editing.Row) look.Line {
	return look.Faint.If(r.Source == editing.Inherited && r.From.Tag != "", " ‹"+r.From.Tag+"›")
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
	from := origin(r)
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
	if head, rest, isList := strings.Cut(text, ", "); isList && max(len(head), len(rest))+len(addition) <= width {
		return []look.Line{t.Of(head + ","), look.Join(look.Spaces(len(addition)), t.Of(rest))}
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
