package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"refit/internal/text/textfmt"
)

// Outdated is what refit outdated has to say.
type Outdated []OverlayVersions

// OverlayVersions is the version of one overlay's release, and the newest. Each is a tag, or "" if it is unknown.
type OverlayVersions struct {
	Path, Current, Latest string
	// PassedOver holds the tags after Latest, which lack the file.
	PassedOver []string
	// NotLookedUp holds the URLs of source that are of another release, whose versions are not known.
	NotLookedUp []string
	// Note says why a version is unknown, where that is no fault. Err says it where it is.
	Note string
	Err  error
}

// IsOutdated reports whether there is a newer version to move to.
func (v OverlayVersions) IsOutdated() bool {
	return v.Current != "" && v.Latest != "" && v.Current != v.Latest
}

// HasErrors reports whether a lookup failed.
func (o Outdated) HasErrors() bool {
	return slices.ContainsFunc(o, func(v OverlayVersions) bool { return v.Err != nil })
}

// These types are a public format too.
type (
	jsonOutdated struct {
		Overlays []jsonVersions `json:"overlays"`
	}
	jsonVersions struct {
		Path        string   `json:"path"`
		Current     string   `json:"current"`
		Latest      string   `json:"latest"`
		Outdated    bool     `json:"outdated"`
		PassedOver  []string `json:"passedOver,omitempty"`
		NotLookedUp []string `json:"notLookedUp,omitempty"`
		Note        string   `json:"note,omitempty"`
		Error       string   `json:"error,omitempty"`
	}
)

func (v OverlayVersions) json() jsonVersions {
	out := jsonVersions{
		Path: filepath.ToSlash(v.Path), Current: v.Current, Latest: v.Latest, Outdated: v.IsOutdated(),
		PassedOver: v.PassedOver, NotLookedUp: v.NotLookedUp, Note: v.Note,
	}
	if v.Err != nil {
		out.Error = v.Err.Error()
	}
	return out
}

// Write returns the report as text, JSON or Markdown.
func (o Outdated) Write(format Format) string {
	if format == JSON {
		return Encode(jsonOutdated{each(o, OverlayVersions.json)})
	}
	heads := []string{"overlay", "current", "latest", "status"}
	rows := each(o, func(v OverlayVersions) []string {
		return []string{v.Path, cmp.Or(v.Current, "-"), cmp.Or(v.Latest, "-"), v.status()}
	})
	switch {
	case format == Markdown:
		return tablesMarkdown("outdated", o.summary(), table{title: "Overlays", columns: heads, rows: rows})
	case len(o) == 0:
		return o.summary() + "\n"
	}
	return columns(append([][]string{each(heads, strings.ToUpper)}, rows...)) + "\n" + o.summary() + "\n"
}

func (v OverlayVersions) status() string {
	status := "up to date"
	switch {
	case v.Err != nil:
		return "error: " + v.Err.Error()
	case v.Note != "":
		status = v.Note
	case v.IsOutdated():
		status = "outdated"
	case len(v.PassedOver) > 0:
		status = "the last version with this file"
	}
	if len(v.PassedOver) > 0 {
		status += "; the vendor has no such file in " + textfmt.Join(v.PassedOver, "or", 3)
	}
	if len(v.NotLookedUp) > 0 {
		status += "; not looked up: " + textfmt.Join(v.NotLookedUp, "and", 2)
	}
	return status
}

func (o Outdated) summary() string {
	if len(o) == 0 {
		return noOverlay
	}
	outdated, unknown := 0, 0
	for _, v := range o {
		if v.IsOutdated() {
			outdated++
		} else if v.Current == "" || v.Latest == "" {
			unknown++
		}
	}
	summary := fmt.Sprintf("%s: %d outdated", textfmt.Count(len(o), "overlay"), outdated)
	if unknown > 0 {
		summary += fmt.Sprintf(", %d not compared", unknown)
	}
	if outdated > 0 {
		return summary + ". Move one with: refit upgrade -f OVERLAY --to latest"
	}
	return summary + "."
}
