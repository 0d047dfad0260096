// Package report writes the engine's results as text, JSON, Markdown or GitHub annotations.
package report

import (
	"slices"
	"strings"

	"refit/internal/engine/assess"
	"refit/internal/engine/upgrade"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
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

// Report is what check or upgrade has to say.
type Report struct {
	Release string
	assess.Assessment
	// Upgrade is set by upgrade, and Outcome then says what was written.
	Upgrade *upgrade.Upgrade
	Outcome string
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

// Summary counts findings, as "1 error, 2 notes".
func Summary(findings []finding.Finding) string {
	var counts []string
	for _, severity := range []finding.Severity{finding.Error, finding.Warning, finding.Note} {
		if n := finding.Count(findings, severity); n > 0 {
			counts = append(counts, textfmt.Count(n, string(severity)))
		}
	}
	if len(counts) == 0 {
		return "no findings"
	}
	return strings.Join(counts, ", ")
}

// group is findings that differ only in their target, as those of a glob rule do.
type group struct {
	finding.Finding
	message string
	targets []string
}

func groupFindings(findings []finding.Finding, namesakes kube.Namesakes) []*group {
	type key struct {
		code                      finding.Code
		severity                  finding.Severity
		setting, message, profile string
		location                  finding.Location
	}
	var groups []*group
	index := map[key]*group{}
	for _, f := range findings {
		k := key{f.Code, f.Severity, f.Setting, f.Message(), f.Profile, f.Location}
		if index[k] == nil {
			index[k] = &group{Finding: f, message: k.message}
			groups = append(groups, index[k])
		}
		if target := namesakes.Name(f.Target); target != "" {
			index[k].targets = append(index[k].targets, target)
		}
	}
	return groups
}

// subject says what a group is about.
func (g *group) subject() string {
	subject := strings.TrimSpace(textfmt.Join(slices.Compact(g.targets), "and", 3) + " " + g.Setting)
	return strings.TrimSpace(inProfile(subject, g.Profile))
}

func inProfile(subject, profile string) string {
	if profile == "" {
		return subject
	}
	return subject + " (profile " + profile + ")"
}
