package look

import (
	"slices"
	"strings"
)

// Scroller is what the moving keys, the wheel and a filter act on.
type Scroller interface {
	Move(delta int)
	// Page is how far a page goes.
	Page() int
	Filter() string
	SetFilter(text string)
}

// List is a cursor over entries of any height, and the window that follows it. Bubbles' table cannot
// stand in: it counts a cell's escapes as text, and gives the selected row one style.
type List struct {
	Cursor int
	filter string

	count, top int
	// whole is how many entries the last window showed in full, and rows says whose each of its lines is.
	whole int
	rows  []int
}

// Holding tells the list how many entries there are, and returns it.
func (l *List) Holding(count int) *List {
	l.count, l.Cursor = count, max(min(l.Cursor, count-1), 0)
	return l
}

// Move stops at either end.
func (l *List) Move(delta int) { l.Cursor = max(min(l.Cursor+delta, l.count-1), 0) }

// Page keeps one entry in view.
func (l *List) Page() int { return max(l.whole-1, 1) }

// Filter returns what the entries are narrowed by.
func (l *List) Filter() string { return l.filter }

// SetFilter leaves the narrowing to [Filtered].
func (l *List) SetFilter(text string) { l.filter = text }

// Filtered returns the entries whose text holds each word of a filter, in any case. Those with more of them as whole words come first.
func Filtered[T any](filter string, entries []T, text func(T) string) []T {
	words := strings.Fields(strings.ToLower(filter))
	if len(words) == 0 {
		return entries
	}
	byRank := make([][]T, len(words)+1)
	for _, entry := range entries {
		lower, partial := " "+strings.ToLower(text(entry))+" ", 0
		if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(lower, word) }) {
			continue
		}
		for _, word := range words {
			if !strings.Contains(lower, " "+word+" ") {
				partial++
			}
		}
		byRank[partial] = append(byRank[partial], entry)
	}
	return slices.Concat(byRank...)
}

// Window returns at most height lines around the cursor. It draws only the entries near it.
func (l *List) Window(count, height int, draw func(i int) []Line) (lines []Line) {
	if l.whole, l.rows = 0, nil; l.Holding(count).count == 0 || height <= 0 {
		return nil
	}
	drawn := map[int][]Line{}
	linesOf := func(i int) []Line {
		if drawn[i] == nil {
			drawn[i] = draw(i)
		}
		return drawn[i]
	}
	firstThatFits := func(last int) int {
		first, used := last, len(linesOf(last))
		for ; first > 0; first-- {
			if used += len(linesOf(first - 1)); used > height {
				break
			}
		}
		return first
	}
	l.top = max(min(l.top, l.Cursor), firstThatFits(l.Cursor))
	if count-l.top < height {
		l.top = min(l.top, firstThatFits(count-1))
	}
	for i := l.top; i < count && len(lines) < height; i++ {
		lines, l.rows = append(lines, linesOf(i)...), append(l.rows, slices.Repeat([]int{i}, len(linesOf(i)))...)
		if len(lines) <= height {
			l.whole++
		}
	}
	return lines[:min(len(lines), height)]
}

// Shown returns the range of the entries that the last window had in full.
func (l *List) Shown() (from, to int) { return l.top, l.top + l.whole }

// Click moves the cursor to the entry on a line of the last window. It reports whether it was there already.
func (l *List) Click(row int) (isAgain bool) {
	if row < 0 || row >= len(l.rows) {
		return false
	}
	isAgain, l.Cursor = l.Cursor == l.rows[row], l.rows[row]
	return isAgain
}

// Position says how many entries are out of view, wholly or in part.
func (l *List) Position() Line { return position(l.top, l.count-l.top-l.whole) }

func position(above, below int) Line {
	var up, down Line
	if above > 0 {
		up = Faint.F("↑ %d", above)
	}
	if below > 0 {
		down = Faint.F("↓ %d more", below)
	}
	return Separated(Spaces(1), up, down)
}

// FilterNote shows an active filter with its count.
func (l *List) FilterNote(shown, all int) Line {
	if l.filter == "" {
		return nil
	}
	return Accent.F("/%s %d/%d", l.filter, shown, all)
}

// Rows is a [List] that holds its entries, so that the cursor stays on one when they change.
type Rows[T any] struct {
	List
	Entries []T
}

// Replace takes new entries. The cursor follows its own, if that is among them.
func (r *Rows[T]) Replace(entries []T, isSame func(a, b T) bool) {
	if old, has := r.Current(); has && (r.Cursor >= len(entries) || !isSame(old, entries[r.Cursor])) {
		if at := slices.IndexFunc(entries, func(entry T) bool { return isSame(old, entry) }); at >= 0 {
			r.Cursor = at
		}
	}
	r.Entries = entries
	r.Holding(len(entries))
}

// Current returns the entry under the cursor, if there is one.
func (r *Rows[T]) Current() (entry T, has bool) {
	if r.Cursor < 0 || r.Cursor >= len(r.Entries) {
		return entry, false
	}
	return r.Entries[r.Cursor], true
}

// Show moves the cursor to the first entry that fits, if there is one.
func (r *Rows[T]) Show(fits func(T) bool) {
	if at := slices.IndexFunc(r.Entries, fits); at >= 0 {
		r.Cursor = at
	}
}

// Cursor says how an entry stands to the cursor.
type Cursor uint8

// Resting is the cursor of a pane that lacks the focus.
const (
	Off Cursor = iota
	Resting
	On
)

// At returns how an entry stands to the list's cursor.
func (l *List) At(i int, hasFocus bool) Cursor {
	switch {
	case i != l.Cursor:
		return Off
	case hasFocus:
		return On
	}
	return Resting
}

// Point draws an entry's first line. Under the cursor only its name is in reverse, so that the rest keeps its colours.
func (c Cursor) Point(mark, name, rest Line) Line {
	pad := Spaces(1)
	switch c {
	case On:
		return Join(Accent.Of("▸"), mark, Join(pad, name, pad).As(Selected), rest.Bold())
	case Resting:
		return Join(Accent.Of("▸"), mark, pad, name.Bold(), pad, rest)
	}
	return Join(pad, mark, pad, name, pad, rest)
}

// PointWidth is what [Cursor.Point] adds.
const PointWidth = 3
