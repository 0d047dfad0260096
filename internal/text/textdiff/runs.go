package textdiff

import (
	"slices"
	"strings"
)

// run is one or more whole lines of the same kind.
type run struct {
	kind Kind
	text string
}

// runsOf compares a file piece by piece.
func runsOf(pieces []Piece) []run {
	var a aligner
	for _, piece := range pieces {
		if piece.Old == piece.New {
			a.addEqual(piece.Old)
		} else {
			a.add(piece.Old, piece.New)
		}
	}
	a.compare()
	return a.runs
}

// aligner holds pieces back until both sides reach the end of a line, and then compares them.
type aligner struct {
	before, after []string
	runs          []run
}

func (a *aligner) add(before, after string) {
	if before != "" {
		a.before = append(a.before, before)
	}
	if after != "" {
		a.after = append(a.after, after)
	}
	if endsLine(a.before) && endsLine(a.after) {
		a.compare()
	}
}

// addEqual compares only the first and last lines of text, which it may share with other pieces.
func (a *aligner) addEqual(text string) {
	start, end := strings.IndexByte(text, '\n')+1, lastLineStart(text)
	a.add(text[:start], text[:start])
	a.emit(Context, text[start:end])
	a.add(text[end:], text[end:])
}

func endsLine(texts []string) bool {
	return len(texts) == 0 || strings.HasSuffix(texts[len(texts)-1], "\n")
}

func (a *aligner) compare() {
	before, after := strings.Join(a.before, ""), strings.Join(a.after, "")
	a.before, a.after = a.before[:0], a.after[:0]
	if before == after {
		a.emit(Context, before)
		return
	}
	oldLines, newLines := splitLines(before), splitLines(after)
	done := 0
	for _, c := range changesBetween(oldLines, newLines) {
		a.emit(Context, before[:lengthOf(oldLines[done:c.oldStart])])
		before = before[lengthOf(oldLines[done:c.oldEnd]):]
		a.emit(Removed, strings.Join(oldLines[c.oldStart:c.oldEnd], ""))
		a.emit(Added, strings.Join(newLines[c.newStart:c.newEnd], ""))
		done = c.oldEnd
	}
	a.emit(Context, before)
}

func (a *aligner) emit(kind Kind, text string) {
	if text != "" {
		a.runs = append(a.runs, run{kind, text})
	}
}

func splitLines(text string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

func lengthOf(lines []string) int {
	length := 0
	for _, line := range lines {
		length += len(line)
	}
	return length
}
