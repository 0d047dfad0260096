package views

import (
	"cmp"
	"slices"

	"refit/internal/app/report"
	"refit/internal/app/workspace"
	"refit/internal/external/source"
	"refit/internal/finding"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
)

// Overlay is one overlay on the home screen, with as much as is known of it.
type Overlay struct {
	workspace.Found
	Versions report.OverlayVersions
	// Status is nil until it has been checked.
	Status *report.OverlayStatus
}

// Overlays is the table of them. It holds the widths of the columns.
type Overlays struct{ path, version int }

// NewOverlays shares out a width.
func NewOverlays(all []*Overlay, width int) Overlays {
	t := Overlays{path: 10, version: 9}
	for _, o := range all {
		t.path, t.version = max(t.path, len(o.Path)+1), min(max(t.version, len(o.Versions.Current)+2, len(o.Versions.Latest)+4), width/5)
	}
	t.path = min(t.path, width-2*t.version-14)
	return t
}

// Head names the columns.
func (t Overlays) Head() look.Line {
	return look.Join(look.Spaces(3), look.Faint.Of("overlay").Fit(t.path+2), look.Faint.Of("version").Fit(t.version), look.Faint.Of("newest").Fit(t.version), look.Faint.Of("findings"))
}

// Row draws one overlay, with waiting in place of what has yet to come.
func (t Overlays) Row(o *Overlay, cursor look.Cursor, waiting look.Line) look.Line {
	newest, found := waiting, waiting
	switch v := o.Versions; {
	case v.IsOutdated():
		newest = look.Join(look.Warning.Of("↑ "), look.Plain.Of(v.Latest)).Bold()
	case v.Latest != "":
		newest = look.Faint.Of(v.Latest)
	case v.Err != nil:
		newest = look.Bad.Of("unknown")
	case v.Path != "" || o.Err != nil:
		newest = look.Faint.Of("–")
	}
	if o.Err != nil {
		found = look.Bad.Of("✗1")
	} else if o.Status != nil {
		if found = Counts(o.Status.Findings); found == nil {
			found = look.Good.Of("✓")
		}
	}
	current := look.Plain.Of(cmp.Or(o.Versions.Current, "–"))
	return cursor.Point(look.Spaces(1), look.Plain.Of(o.Path).Column(t.path), look.Join(look.Spaces(1), current.Fit(t.version), newest.Fit(t.version), found))
}

// AboutOverlay gives an overlay's source, what is wrong with it, and its text.
func AboutOverlay(o *Overlay, width int) []look.Line {
	if o.Err != nil {
		return look.Bad.Wrapped(o.Err.Error(), width)
	}
	var sources, found []look.Line
	for _, location := range o.Overlay.Sources {
		sources = append(sources, look.Faint.Of(source.Redact(location)).Shortened(width))
	}
	if o.Versions.IsOutdated() {
		sources = append(sources, KeyLine("V", "move to "+o.Versions.Latest+", and review it", width)...)
	} else if o.Versions.Err != nil {
		sources = append(sources, look.Bad.Wrapped(o.Versions.Err.Error(), width)...)
	}
	if o.Status != nil {
		news := slices.DeleteFunc(slices.Clone(o.Status.Findings), func(f finding.Finding) bool { return f.Severity == finding.Note })
		for _, f := range news[:min(len(news), 4)] {
			found = append(append(found, FindingHead(editing.Alike{f}, look.Off, 0, width)), look.Indented(4, look.AtMost(Advice(f, width-4), 3))...)
		}
	}
	// The source has been given above, without any credentials.
	rest, err := o.Overlay.WithSource()
	if err != nil {
		return look.Spaced(sources, found)
	}
	return look.Spaced(sources, found, Snippet(rest.Text()[:min(len(rest.Text()), 8<<10)], width))
}
