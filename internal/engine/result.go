package engine

import (
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/engine/assess"
	"refit/internal/engine/match"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/text/textdiff"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// Result is a release after an overlay. With an error among its findings, its text
// is good for a preview only.
type Result struct {
	assess.Assessment
	// Release is the input's, read with the overlay's kinds.
	Release *release.Release
	Matches *match.Matches

	documents  map[*release.Document]*document
	placements map[*release.Workload]*assess.Placement
	baseline   *Baseline
	context    *assess.Context
	key        resultKey
}

// Outcome is what became of one object.
type Outcome struct{ Changed, Dropped bool }

// Outcome returns what became of an object of the release.
func (r *Result) Outcome(object *release.Object) Outcome {
	if d := r.documents[object.Document]; d != nil {
		summary := d.summaries[object.Position]
		return Outcome{summary.Changed, summary.Dropped}
	}
	return Outcome{}
}

// IDOf returns the identity that an object of the release comes out with, unless it is dropped.
func (r *Result) IDOf(object *release.Object) (id kube.ID, isKept bool) {
	if d := r.documents[object.Document]; d != nil {
		summary := d.summaries[object.Position]
		return summary.ResultID(), !summary.Dropped
	}
	return object.ID, true
}

// PlacementOf returns where a workload's pods can run, or nil if that was not worked out.
func (r *Result) PlacementOf(w *release.Workload) *assess.Placement { return r.placements[w] }

// Parse returns an object as it comes out, or nil if it is dropped.
func (r *Result) Parse(object *release.Object) *tree.Value {
	switch outcome := r.Outcome(object); {
	case !outcome.Changed:
		return object.Parse()
	case outcome.Dropped:
		return nil
	case r.documents[object.Document].items != nil:
		return r.documents[object.Document].items[object.Position]
	}
	parsed, _ := yamledit.Parse(r.Body(object.Document)) // the splicer has parsed this very text
	return parsed.Value()
}

// Text returns a document as it comes out, with its marker.
func (r *Result) Text(source *release.Document) string {
	if d := r.documents[source]; d != nil {
		return d.text
	}
	return source.Text
}

// Body is [Result.Text] without the marker.
func (r *Result) Body(source *release.Document) string {
	if d := r.documents[source]; d != nil {
		return d.body
	}
	return source.Body
}

// Pieces returns the patched manifest in parts, so that it can be written without a copy.
func (r *Result) Pieces() []string { return r.Release.Join(r.Text) }

// Manifest returns the patched manifest.
func (r *Result) Manifest() string { return strings.Join(r.Pieces(), "") }

// Diff returns a unified diff of each of the vendor's files against its patched self, or "" if none changes.
// An added object is new in the file that it comes out next to.
func (r *Result) Diff() string {
	files := r.Release.Vendor().Files()
	documents, host := map[*release.File][]*release.Document{}, files[0]
	for _, source := range r.Release.Documents() {
		if !source.File.Own {
			host = source.File
		}
		documents[host] = append(documents[host], source)
	}
	var diff strings.Builder
	for _, file := range files {
		diff.WriteString(textdiff.Unified(file.Name, file.Name, r.changesTo(documents[file])...))
	}
	return diff.String()
}

func (r *Result) changesTo(documents []*release.Document) []textdiff.Piece {
	texts := make([]string, len(documents))
	for i, source := range documents {
		texts[i] = r.Text(source)
	}
	if slices.ContainsFunc(documents, func(d *release.Document) bool { return d.File.Own }) {
		texts = release.SetApart(texts)
	}
	pieces := make([]textdiff.Piece, len(documents))
	for i, source := range documents {
		if pieces[i].New = texts[i]; !source.File.Own {
			pieces[i].Old = source.Text
		}
	}
	return pieces
}

// BudgetOf returns the PodDisruptionBudget that a workload's disruptionBudget adds or edits, or nil.
func (r *Result) BudgetOf(w *release.Workload) *release.Object {
	return r.Release.Find(r.context.Plan.Budgets.Of[w.ID])
}

// Contribution is what one rule does to one workload or container.
type Contribution struct {
	Rule *rules.Rule
	rules.Edits
}

// Contributions returns what the overlay does to a workload or, if named, one of its containers, in order.
// vendor is the vendor's value of the workload.
func (r *Result) Contributions(w *release.Workload, vendor kube.Workload, container string) (all []Contribution) {
	steps, _ := match.Steps(r.baseline.History, vendor, r.Matches.RulesOf(w))
	for _, step := range steps {
		for _, part := range step.Parts {
			if part.Container == setting.ContainerName(container) {
				all = append(all, Contribution{step.Rule, *part.Edits})
			}
		}
	}
	return all
}
