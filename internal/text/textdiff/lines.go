// Package textdiff compares texts line by line, for people to read and for patch to apply.
package textdiff

import (
	"slices"
	"strings"
)

// Kind says what a line of a diff shows.
type Kind uint8

// The kinds of line. A Gap stands for the equal lines left out between two hunks.
const (
	Context Kind = iota
	Added
	Removed
	Gap
)

// Line is one line of a diff.
type Line struct {
	Kind Kind
	// Text has no line end.
	Text string
	// OldNumber and NewNumber count from 1. They are 0 on a side that lacks the line.
	OldNumber, NewNumber int
}

// Lines returns the lines that differ, with up to context equal lines around each. Equal texts give none.
func Lines(oldText, newText string, context int) []Line {
	var lines []Line
	for i, hunk := range hunksOf(runsOf([]Piece{{oldText, newText}}), max(context, 0)) {
		if i > 0 {
			lines = append(lines, Line{Kind: Gap})
		}
		for _, line := range hunk {
			if text, ended := strings.CutSuffix(line.Text, "\n"); ended {
				line.Text = strings.TrimSuffix(text, "\r")
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// hunk is a stretch of changes with its context. Its lines keep their line ends.
type hunk []Line

func hunksOf(runs []run, context int) []hunk {
	b := hunkBuilder{context: context}
	for _, run := range runs {
		if run.kind == Context {
			b.equal = append(b.equal, run.text)
			continue
		}
		b.bridge()
		b.add(run.kind, slices.Collect(strings.Lines(run.text)))
	}
	if len(b.hunks) > 0 {
		b.add(Context, firstLines(b.equal, context))
	}
	return b.hunks
}

type hunkBuilder struct {
	context int
	hunks   []hunk
	// equal holds the texts since the last change. They are split into lines only at their edges.
	equal              []string
	oldCount, newCount int
}

// bridge passes the equal lines before a change, and starts a new hunk if they are too many to show.
func (b *hunkBuilder) bridge() {
	left := 0
	for _, text := range b.equal {
		left += strings.Count(text, "\n")
	}
	if len(b.hunks) > 0 {
		trailing := firstLines(b.equal, b.context)
		b.add(Context, trailing)
		left -= len(trailing)
	}
	leading := lastLines(b.equal, min(left, b.context))
	if skipped := left - len(leading); skipped > 0 || len(b.hunks) == 0 {
		b.oldCount += skipped
		b.newCount += skipped
		b.hunks = append(b.hunks, nil)
	}
	b.add(Context, leading)
	b.equal = b.equal[:0]
}

func (b *hunkBuilder) add(kind Kind, texts []string) {
	last := &b.hunks[len(b.hunks)-1]
	for _, text := range texts {
		line := Line{Kind: kind, Text: text}
		if kind != Added {
			b.oldCount++
			line.OldNumber = b.oldCount
		}
		if kind != Removed {
			b.newCount++
			line.NewNumber = b.newCount
		}
		*last = append(*last, line)
	}
}

func firstLines(texts []string, n int) []string {
	var lines []string
	for _, text := range texts {
		for line := range strings.Lines(text) {
			if len(lines) == n {
				return lines
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func lastLines(texts []string, n int) []string {
	var lines []string
	for _, text := range slices.Backward(texts) {
		for text != "" && len(lines) < n {
			start := lastLineStart(text[:len(text)-1])
			text, lines = text[:start], append(lines, text[start:])
		}
	}
	slices.Reverse(lines)
	return lines
}

// lastLineStart returns the offset after the last line end in text.
func lastLineStart(text string) int { return strings.LastIndexByte(text, '\n') + 1 }
