// Package views turns what package editing knows into lines for the screen. It keeps no state, and takes no keys.
package views

import (
	"fmt"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube/release"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
)

// ToneOf is that of a value from a source other than the vendor.
func ToneOf(source editing.Source) look.Tone {
	if source == editing.Own {
		return look.Yours
	}
	return look.Inherited
}

// SourceMark takes one cell.
func SourceMark(source editing.Source) look.Line {
	return ToneOf(source).Of([...]string{editing.Vendor: " ", editing.Own: "●", editing.Inherited: "○", editing.Derived: "~"}[source])
}

func severityLook(severity finding.Severity) (look.Tone, string) {
	switch severity {
	case finding.Error:
		return look.Bad, "✗"
	case finding.Warning:
		return look.Warning, "!"
	}
	return look.Faint, "i"
}

// SeverityMark takes one cell.
func SeverityMark(severity finding.Severity) look.Line {
	tone, mark := severityLook(severity)
	return tone.Of(mark).Bold()
}

// Counts shows how many errors and warnings there are.
func Counts(findings []finding.Finding) (counts look.Line) {
	for _, severity := range []finding.Severity{finding.Error, finding.Warning} {
		if tone, mark := severityLook(severity); finding.Count(findings, severity) > 0 {
			counts = look.Separated(look.Spaces(1), counts, tone.F("%s%d", mark, finding.Count(findings, severity)))
		}
	}
	return counts
}

// Stat shows how many lines come and go.
func Stat(stat editing.DiffStat) look.Line {
	return look.Separated(look.Spaces(1), look.Good.If(stat.Added > 0, fmt.Sprint("+", stat.Added)), look.Bad.If(stat.Removed > 0, fmt.Sprint("−", stat.Removed)))
}

// Badge shows how many of a workload's pods fit. It is empty without a node list.
func Badge(v *editing.View, w *release.Workload) look.Line {
	placed := v.PlacementOf(w)
	switch {
	case placed == nil:
		return nil
	case v.Missing(w) > 0 && (placed.CouldStart != "" || placed.Fits == placed.Wanted):
		return look.Warning.F("%d/%d !", placed.Wanted-v.Missing(w), placed.Wanted)
	}
	return badge(placed.Wanted-v.Missing(w), placed.Wanted)
}

func badge(fit, wanted int) look.Line {
	switch {
	case wanted == 0:
		return look.Faint.Of("0/0 –")
	case fit < wanted:
		return look.Bad.F("%d/%d ✗", fit, wanted)
	}
	return look.Good.F("%d/%d ✓", fit, wanted)
}

// Legend explains the marks.
func Legend() []look.Line {
	return []look.Line{
		look.Join(SourceMark(editing.Own), look.Faint.Of(" set by this rule")),
		look.Join(SourceMark(editing.Inherited), look.Faint.Of(" from all, the base or a shared file")),
		look.Join(SourceMark(editing.Derived), look.Faint.Of(" changed by an intent, a default or a patch")),
		look.Join(look.Bad.Of("✗"), look.Faint.Of(" error  "), look.Warning.Of("!"), look.Faint.Of(" warning  "), look.Good.Of("2/2"), look.Faint.Of(" pods that fit/pods wanted")),
		look.Join(look.Bar(look.Key, 0.5, 1, 6), look.Faint.Of(" one pod's request, and on to its limit")),
	}
}

// FindingLine words a finding as one line. Details give way, from the last, so that the fix stays within a width.
func FindingLine(f finding.Finding, width int) look.Line {
	for {
		l := look.Join(SeverityMark(f.Severity), look.Plain.Of(" "+strings.Join(f.Clauses(), "; ")))
		if l.Width() <= width || len(f.Details) == 0 {
			return l
		}
		f.Details = f.Details[:len(f.Details)-1]
	}
}

// News words the findings that an edit has brought: the first with its target, and a count of the others.
func News(found []finding.Finding, width int) look.Line {
	f, more := found[0], look.Faint.If(len(found) > 1, fmt.Sprintf(" · %d more under Findings", len(found)-1))
	if name := editing.ShortName(f.Target); name != "" {
		f.Problem = name + ": " + f.Problem
	}
	return look.Join(FindingLine(f, width-more.Width()), more)
}

// FindingText words a finding in full.
func FindingText(f finding.Finding, width int) []look.Line {
	return look.Plain.Marked(look.Join(SeverityMark(f.Severity), look.Spaces(1)), strings.Join(f.Clauses(), "; "), width)
}

// PassedOver words the notes about an edit that has no effect, or less than it asks for.
func PassedOver(notes []finding.Finding) string {
	where := editing.ShortName(notes[0].Target)
	if len(notes) > 1 {
		where += fmt.Sprintf(" (and %d more, under Findings)", len(notes)-1)
	}
	return strings.TrimSpace("passed over "+where) + ": " + strings.Join(notes[0].Clauses(), "; ")
}

// CodeWidth is that of the longest code among findings.
func CodeWidth(findings []finding.Finding) (width int) {
	for _, f := range findings {
		width = max(width, len(f.Code))
	}
	return width
}

// FindingHead draws the line that a finding, or several alike, has in a list.
func FindingHead(alike editing.Alike, cursor look.Cursor, codeWidth, width int) look.Line {
	f := alike[0]
	code, name, about := look.Strong.Of(string(f.Code)).Fit(max(codeWidth, len(f.Code))), look.Plain.Of(editing.ShortName(f.Target)), f.Setting
	if len(alike) > 1 {
		name = look.Plain.F("×%-2d", len(alike))
	}
	for _, other := range alike {
		if other.Setting != f.Setting {
			about = ""
		}
	}
	if f.Profile != "" {
		about = strings.TrimSpace(about + " profile " + f.Profile)
	}
	room := width - code.Width() - look.PointWidth - 3
	setting := look.Faint.If(about != "", "  "+about).Shortened(max(room*2/5, room-name.Width()))
	rest := look.Join(look.Spaces(1), name.Shortened(room-setting.Width()), setting)
	if room -= rest.Width() + 1; len(alike) > 1 && about == "" && room > 12 {
		var names []look.Line
		for _, each := range alike {
			names = append(names, look.Faint.Of(editing.ShortName(each.Target)))
		}
		rest = look.Join(rest, look.Spaces(2), look.Listed(names, room))
	}
	return cursor.Point(look.Join(look.Spaces(1), SeverityMark(f.Severity)), code, rest)
}

// Advice starts each clause of a finding on a line of its own.
func Advice(f finding.Finding, width int) (lines []look.Line) {
	clauses := f.Clauses()
	if f.Origin.Shared {
		clauses = append(clauses, fmt.Sprintf("the rule is at %s:%d", f.Location.File, f.Location.Line))
	}
	for _, clause := range clauses {
		lines = append(lines, look.Plain.Marked(look.Faint.Of("· "), clause, width)...)
	}
	return lines
}

// KeyLine explains a key.
func KeyLine(key, meaning string, width int) []look.Line {
	return look.Plain.Marked(look.Accent.Of(key).Fit(7).Pressing(key), meaning, width)
}
