package views

import (
	"slices"
	"strconv"
	"strings"

	"refit/internal/kube/release"
	"refit/internal/text/textdiff"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
)

// sideBySide is the width from which a diff has two columns.
const sideBySide = 130

// Diff shows the changes to some objects. One object gets as much context as fills the height, and with no change shows as the vendor has it.
func Diff(v *editing.View, objects []*release.Object, width, height int) look.Text {
	changed := slices.CompactFunc(slices.DeleteFunc(slices.Clone(objects), func(o *release.Object) bool { return !v.IsChanged(o) }),
		func(a, b *release.Object) bool { return a.Document == b.Document })
	switch {
	case len(changed) == 0 && len(objects) == 1:
		return joined(Notice("no change here yet; this is the vendor's text", width), YAML(editing.Object{View: v, Object: objects[0]}.Text(), width))
	case len(changed) == 0:
		return Notice("no change here yet", width)
	case len(objects) == 1:
		return changes(v.DiffFilling(objects[0], height), width)
	}
	return blocks(len(changed), func(i int) look.Text {
		text := changes(v.DiffOf(changed[i]), width)
		return joined(Lines(append(make([]look.Line, min(i, 1)), look.Strong.Of(" "+changed[i].ID.Kind+" "+changed[i].ID.Name))...), text)
	})
}

// Change returns what a line of a diff adds or removes, whatever its number and indentation, or "".
func Change(l look.Line) string { return strings.ReplaceAll(l.Only(look.Good, look.Bad), " ", "") }

// diffStyle is what all lines of one diff share.
type diffStyle struct{ indent, digits, width int }

// changes leaves out the indentation that all lines share.
func changes(diff []textdiff.Line, width int) look.Text {
	style := diffStyle{indent: width, digits: 3, width: width}
	for _, l := range diff {
		if text := strings.TrimLeft(l.Text, " "); text != "" {
			style.indent = min(style.indent, len(l.Text)-len(text))
		}
		style.digits = max(style.digits, len(strconv.Itoa(max(l.OldNumber, l.NewNumber))))
	}
	if width < sideBySide {
		return blocks(len(diff), func(i int) look.Text { return Lines(style.draw(diff[i], diff[i].Kind == textdiff.Removed)...) })
	}
	style.width = (width - 1) / 2
	pairs := paired(diff)
	return blocks(len(pairs), func(i int) look.Text {
		var sides [2][]look.Line
		for side, l := range pairs[i] {
			if l != nil {
				sides[side] = style.draw(*l, side == 0)
			}
		}
		right := make([]look.Line, max(len(sides[0]), len(sides[1])))
		copy(right, sides[1])
		for j := range right {
			right[j] = look.Join(look.Faint.Of("│"), right[j])
		}
		return Lines(look.Beside(sides[0], style.width, right)...)
	})
}

// paired sets each run of removed lines beside the added ones that follow it.
func paired(diff []textdiff.Line) (pairs [][2]*textdiff.Line) {
	free := 0
	for i := range diff {
		switch l := &diff[i]; {
		case l.Kind == textdiff.Removed:
			pairs = append(pairs, [2]*textdiff.Line{l, nil})
			continue
		case l.Kind == textdiff.Added && free < len(pairs):
			pairs[free][1] = l
			free++
			continue
		case l.Kind == textdiff.Added:
			pairs = append(pairs, [2]*textdiff.Line{nil, l})
		default:
			pairs = append(pairs, [2]*textdiff.Line{l, l})
		}
		free = len(pairs)
	}
	return pairs
}

func (s diffStyle) draw(l textdiff.Line, isOld bool) []look.Line {
	number, sign, key, value := l.NewNumber, look.Spaces(2), look.Key, look.Plain
	switch l.Kind {
	case textdiff.Gap:
		return []look.Line{look.Faint.Of("┆").Right(s.digits + 1)}
	case textdiff.Added:
		sign, key, value = look.Good.Of("+ "), look.Good, look.Good
	case textdiff.Removed:
		sign, key, value = look.Bad.Of("- "), look.Bad, look.Bad
	}
	if isOld {
		number = l.OldNumber
	}
	gutter := look.Join(look.Faint.F(" %*d ", s.digits, number), sign)
	return look.Hanging(gutter, folded(l.Text[min(s.indent, len(l.Text)):], key, value, s.width-gutter.Width()))
}
