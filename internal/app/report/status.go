package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
)

// mostProfileColumns is how many profiles fit side by side. With more, each has a row.
const mostProfileColumns = 6

// Status is what refit status has to say.
type Status struct {
	Overlays []OverlayStatus
	Shared   []SharedFile
	// Profile, unless "", is the one choice of profiles that was checked.
	Profile string
	// Verbose lists the overlays' notes too, which are otherwise only counted.
	Verbose bool
}

// OverlayStatus is one overlay under all its profiles.
type OverlayStatus struct {
	Path string
	// Profiles has the base first, or else just [Status.Profile]. It is empty for an overlay that was not checked.
	Profiles []ProfileStatus
	// Findings has once what profiles inherit from the base.
	Findings  []finding.Finding
	Namesakes kube.Namesakes
}

// ProfileStatus counts all that a profile has, inherited findings included. Its Name is "" for the base.
type ProfileStatus struct {
	Name string `json:"name"`
	Counts
}

// SharedFile is an overlay that others extend, with what shows only across all of those.
type SharedFile struct {
	Path     string
	Findings []finding.Finding
}

func (c Counts) cell() string {
	switch {
	case c == Counts{}:
		return "ok"
	case c.Errors+c.Warnings == 0:
		return "ok, " + c.String()
	}
	return c.String()
}

// Findings returns those of every file.
func (s Status) Findings() (all []finding.Finding) {
	for _, part := range s.parts(true) {
		all = append(all, part.Findings...)
	}
	return all
}

// ProfileNames returns "" for the base, and then every overlay's profiles; or else the one that was chosen.
func (s Status) ProfileNames() []string {
	names := []string{s.Profile}
	for _, overlay := range s.Overlays {
		for _, profile := range overlay.Profiles {
			if !slices.Contains(names, profile.Name) {
				names = append(names, profile.Name)
			}
		}
	}
	return names
}

// parts returns each file that has findings to list.
func (s Status) parts(withNotes bool) (parts []OverlayStatus) {
	for _, overlay := range s.Overlays {
		if !withNotes && len(overlay.Profiles) > 0 {
			overlay.Findings = slices.DeleteFunc(slices.Clone(overlay.Findings), func(f finding.Finding) bool { return f.Severity == finding.Note })
		}
		parts = append(parts, overlay)
	}
	for _, file := range s.Shared {
		parts = append(parts, OverlayStatus{Path: file.Path, Findings: file.Findings})
	}
	return slices.DeleteFunc(parts, func(part OverlayStatus) bool { return len(part.Findings) == 0 })
}

// Write returns the report in a format.
func (s Status) Write(format Format) string {
	switch format {
	case JSON:
		return s.json()
	case Markdown:
		return s.markdown()
	case GitHub:
		return s.github()
	}
	var blocks []string
	for _, part := range s.parts(s.Verbose) {
		blocks = append(blocks, "== "+textfmt.Printable(part.Path)+"\n"+Findings(part.Findings, part.Namesakes))
	}
	if t := s.table(); len(t.rows) > 0 {
		blocks = append(blocks, columns(append([][]string{t.columns}, t.rows...)))
	}
	return strings.Join(append(blocks, s.summary()+"\n"), "\n")
}

func (s Status) table() table {
	names := s.ProfileNames()
	isWide := len(names) <= mostProfileColumns
	t := table{title: "Overlays", columns: []string{"overlay", "profile", "status"}}
	if isWide {
		t.columns = append([]string{"overlay", cmp.Or(s.Profile, "base")}, names[1:]...)
	}
	for _, overlay := range s.Overlays {
		cells := map[string]string{s.Profile: "not checked"}
		if CountsOf(overlay.Findings).Errors > 0 {
			cells[s.Profile] = "error: unreadable"
		}
		for _, profile := range overlay.Profiles {
			cells[profile.Name] = profile.cell()
		}
		if isWide {
			t.rows = append(t.rows, append([]string{overlay.Path}, each(names, func(name string) string { return cmp.Or(cells[name], "-") })...))
			continue
		}
		for _, name := range names {
			if cells[name] != "" {
				t.rows = append(t.rows, []string{overlay.Path, cmp.Or(name, "base"), cells[name]})
			}
		}
	}
	return t
}

func (s Status) summary() string {
	if len(s.Overlays) == 0 {
		return noOverlay
	}
	files := textfmt.Count(len(s.Overlays), "overlay")
	if len(s.Shared) > 0 {
		files += " and " + textfmt.Count(len(s.Shared), "shared file")
	}
	summary := fmt.Sprintf("%s: %s.", files, Summary(s.Findings()))
	hasNotes := func(overlay OverlayStatus) bool {
		return len(overlay.Profiles) > 0 && CountsOf(overlay.Findings).Notes > 0
	}
	if !s.Verbose && slices.ContainsFunc(s.Overlays, hasNotes) {
		summary += " -v lists the notes."
	}
	return summary
}

func (s Status) markdown() string {
	findings := table{title: "Findings", columns: append([]string{"overlay"}, findingColumns...)}
	for _, g := range s.worstFirst() {
		findings.rows = append(findings.rows, append([]string{g.overlay}, g.cells()...))
	}
	return tablesMarkdown("status", s.summary(), s.table(), findings)
}

func (s Status) github() string {
	var out strings.Builder
	for _, g := range s.worstFirst() {
		about := g.subject()
		if filepath.Clean(g.overlay) != filepath.Clean(g.Location.File) {
			about = strings.TrimSuffix(g.overlay+": "+about, ": ")
		}
		out.WriteString(g.annotation(about))
	}
	return out.String()
}

// overlayGroup is alike findings of one overlay.
type overlayGroup struct {
	*group
	overlay string
}

// worstFirst is the order for where only the first few are shown.
func (s Status) worstFirst() (all []overlayGroup) {
	for _, part := range s.parts(s.Verbose) {
		for _, g := range groupFindings(part.Findings, part.Namesakes) {
			all = append(all, overlayGroup{g, part.Path})
		}
	}
	order := []finding.Severity{finding.Error, finding.Warning, finding.Note}
	slices.SortStableFunc(all, func(a, b overlayGroup) int { return slices.Index(order, a.Severity) - slices.Index(order, b.Severity) })
	return all
}

// These types are a public format too, with [ProfileStatus] and [Counts].
type (
	jsonStatus struct {
		Overlays []jsonOverlayStatus `json:"overlays"`
		Shared   []string            `json:"shared"`
		Findings []jsonStatusFinding `json:"findings"`
	}
	jsonOverlayStatus struct {
		Path string `json:"path"`
		Counts
		Profiles []ProfileStatus `json:"profiles"`
	}
	jsonStatusFinding struct {
		Overlay string `json:"overlay"`
		jsonFinding
	}
)

func (s Status) json() string {
	out := jsonStatus{Shared: each(s.Shared, func(file SharedFile) string { return filepath.ToSlash(file.Path) }), Findings: []jsonStatusFinding{}}
	out.Overlays = each(s.Overlays, func(o OverlayStatus) jsonOverlayStatus {
		return jsonOverlayStatus{filepath.ToSlash(o.Path), CountsOf(o.Findings), append([]ProfileStatus{}, o.Profiles...)}
	})
	for _, part := range s.parts(true) {
		var r Report
		r.Namesakes = part.Namesakes
		for _, f := range part.Findings {
			out.Findings = append(out.Findings, jsonStatusFinding{filepath.ToSlash(part.Path), r.jsonFinding(f)})
		}
	}
	return Encode(out)
}
