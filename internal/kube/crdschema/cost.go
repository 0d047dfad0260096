package crdschema

import (
	"regexp"
	"regexp/syntax"
)

// MaxSteps bounds the work of holding one object to its schema. A step is one character of a value
// against one instruction of a pattern, and all other work is counted in that unit.
const MaxSteps = 100_000_000

const (
	// stepsPerEntry is for each choice, required key and list key that a value is held to.
	stepsPerEntry       = 10
	stepsPerProblem     = 5_000
	stepsPerPatternByte = 1_000
	stepsPerInstruction = 200
)

// spend reports whether the limit leaves room for some work.
func (c *checker) spend(steps int) bool {
	c.steps += min(steps, MaxSteps+1)
	return c.steps <= MaxSteps
}

// spendOnHint is for comparing a word with each of the valid ones.
func (c *checker) spendOnHint(word string, valid []string) bool {
	for _, other := range valid {
		if !c.spend(stepsPerEntry*10 + min(len(word), 256)*len(other)) {
			return false
		}
	}
	return true
}

// pattern has no expression if Go cannot read it.
type pattern struct {
	expression   *regexp.Regexp
	instructions int
}

// breaks reports whether text is known not to match a pattern.
func (c *checker) breaks(source, text string) bool {
	if source == "" {
		return false
	}
	p, isKnown := c.patterns[source]
	if !isKnown && c.spend(stepsPerPatternByte*len(source)) {
		if parsed, err := syntax.Parse(source, syntax.Perl); err == nil {
			if p.instructions = instructionsOf(parsed); c.spend(stepsPerInstruction * p.instructions) {
				p.expression, _ = regexp.Compile(source)
			}
		}
		c.patterns[source] = p
	}
	return p.expression != nil && c.spend(len(source)+p.instructions*len(text)) && !p.expression.MatchString(text)
}

// instructionsOf estimates the size of a compiled expression, in which each repetition is written out.
func instructionsOf(e *syntax.Regexp) int {
	count := 1
	if e.Op == syntax.OpLiteral {
		count = len(e.Rune)
	}
	for _, part := range e.Sub {
		count += instructionsOf(part)
	}
	return count * max(e.Min, e.Max, 1)
}
