// Package report writes the engine's results as text, JSON, Markdown or GitHub annotations.
package report

import (
	"refit/internal/engine/assess"
	"refit/internal/engine/upgrade"
)

// Format is one of the ways to write a report.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "markdown"
	GitHub   Format = "github"
)

const noOverlay = "No overlay was found; make one with: refit edit RELEASE"

// Report is what check, upgrade or compare has to say.
type Report struct {
	// OldRelease is set by compare.
	Release, OldRelease string
	assess.Assessment
	// Upgrade is set by upgrade and compare. Outcome says what an upgrade wrote.
	Upgrade *upgrade.Upgrade
	Outcome string
	// Verbose has the text give each finding by itself, and the reasons of every placement.
	Verbose bool
	// CleansAll puts the leftovers that may hold data into the clean-up command too.
	CleansAll bool
}

// Write returns the report in a format.
func (r Report) Write(format Format) string {
	switch format {
	case JSON:
		return r.json()
	case Markdown:
		return r.markdown()
	case GitHub:
		return r.github()
	}
	return r.text()
}

func inProfile(subject, profile string) string {
	if profile == "" {
		return subject
	}
	return subject + " (profile " + profile + ")"
}
