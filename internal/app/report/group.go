package report

import (
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
)

// mostNamed is how many targets or places a group names before it only counts the rest.
const mostNamed = 3

// group is findings that differ only in their target and their place in the release. Its Finding is the first of them.
type group struct {
	finding.Finding
	message string
	targets []string
	// otherPlaces are those that no further target stands for.
	otherPlaces []string
	// jobs are those that the findings' commands delete. The group's Command deletes them all.
	jobs []string
}

// likeness is what the findings of a group share.
type likeness struct {
	code                      finding.Code
	severity                  finding.Severity
	setting, message, profile string
	// rule is their place in the overlay, since each such place needs an edit of its own.
	rule finding.Location
}

func groupFindings(findings []finding.Finding, namesakes kube.Namesakes) []*group {
	type member struct {
		group  *group
		target string
		place  finding.Location
	}
	var groups []*group
	index, seen := map[likeness]*group{}, map[member]bool{}
	for _, f := range findings {
		key := likeness{code: f.Code, severity: f.Severity, setting: f.Setting, message: f.Message(), profile: f.Profile}
		if !f.Origin.IsZero() {
			key.rule = f.Location
		}
		job := deletedJob(f)
		if job != "" {
			key.message = strings.Replace(key.message, job, "", 1)
		}
		g, isKnown := index[key]
		if !isKnown {
			g = &group{Finding: f, message: f.Message()}
			groups, index[key] = append(groups, g), g
		}
		if job != "" && !slices.Contains(g.jobs, job) {
			g.jobs = append(g.jobs, job)
		}
		target := namesakes.Name(f.Target)
		named, placed := member{group: g, target: target}, member{g, target, f.Location}
		if target != "" && !seen[named] {
			g.targets = append(g.targets, target)
		} else if isKnown && !seen[placed] && f.Location != g.Location {
			g.otherPlaces = append(g.otherPlaces, f.Location.String())
		}
		seen[named], seen[placed] = true, true
	}
	for _, g := range groups {
		if len(g.jobs) > 1 {
			g.Command = strings.Replace(g.Command, g.jobs[0], strings.Join(g.jobs, " "), 1)
			g.message = g.Message()
		}
	}
	return groups
}

// deletedJob returns the word of f's command that names a Job, or "". Jobs are safe to delete together, unlike what serves or stores.
func deletedJob(f finding.Finding) string {
	if f.Command == "" || !f.Deletes.HasKind("Job.batch") {
		return ""
	}
	return textfmt.ShellWord("job/" + f.Deletes.Name)
}

// subject says what a group is about.
func (g *group) subject() string {
	subject := strings.TrimSpace(textfmt.Join(g.targets, "and", mostNamed) + " " + g.Setting)
	if len(g.otherPlaces) > 0 {
		subject += " (also at " + textfmt.Join(g.otherPlaces, "and", mostNamed) + ")"
	}
	return strings.TrimSpace(inProfile(subject, g.Profile))
}

var findingColumns = []string{"severity", "code", "where", "what", "message"}

// cells returns a group's row under [findingColumns].
func (g *group) cells() []string {
	return []string{string(g.Severity), string(g.Code), g.Location.String(), g.subject(), g.message}
}
