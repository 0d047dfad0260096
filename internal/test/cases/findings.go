package cases

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// Finding is a finding as the JSON reports give it. As a pattern, it matches the findings that have
// each field that it sets; its Message need only be a part of theirs, and Candidates and Fix are not compared.
type Finding struct {
	Code, Severity, Target, Setting, Message, Profile, File string
	Line                                                    int
	Candidates                                              []string
	Fix                                                     json.RawMessage
}

func (f Finding) String() string {
	return fmt.Sprintf("%s:%d: %s [%s] %s %s: %s", f.File, f.Line, f.Severity, f.Code, f.Target, f.Setting, f.Message)
}

func (f Finding) matches(pattern Finding) bool {
	return fits(f.Code, pattern.Code) && fits(f.Severity, pattern.Severity) && fits(f.Target, pattern.Target) &&
		fits(f.Setting, pattern.Setting) && fits(f.Profile, pattern.Profile) && fits(f.File, pattern.File) &&
		fits(f.Line, pattern.Line) && strings.Contains(f.Message, pattern.Message)
}

func fits[T comparable](value, pattern T) bool {
	var unset T
	return pattern == unset || value == pattern
}

// Findings is the findings of one report.
type Findings struct {
	List []Finding

	tb testing.TB
}

func (f Findings) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%d findings", len(f.List))
	for _, one := range f.List {
		fmt.Fprintf(&out, "\n  %s", one)
	}
	return out.String()
}

// Matching returns the findings that match a pattern.
func (f Findings) Matching(pattern Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(f.List), func(one Finding) bool { return !one.matches(pattern) })
}

// Want ends the test unless a finding matches the pattern and has each part in its message, and returns the first such.
func (f Findings) Want(pattern Finding, parts ...string) Finding {
	f.tb.Helper()
	for _, one := range f.Matching(pattern) {
		if !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(one.Message, part) }) {
			return one
		}
	}
	f.tb.Fatalf("want a finding like %s %q among %s", pattern, parts, f)
	return Finding{}
}

// WantCount fails the test unless just so many findings match the pattern.
func (f Findings) WantCount(count int, pattern Finding) {
	f.tb.Helper()
	if got := len(f.Matching(pattern)); got != count {
		f.tb.Errorf("want %d findings like %s, got %d among %s", count, pattern, got, f)
	}
}

// WantNone fails the test if a finding matches the pattern.
func (f Findings) WantNone(pattern Finding) {
	f.tb.Helper()
	f.WantCount(0, pattern)
}

// WantQuiet fails the test on any error or warning.
func (f Findings) WantQuiet() {
	f.tb.Helper()
	f.WantNone(Finding{Severity: "error"})
	f.WantNone(Finding{Severity: "warning"})
}
