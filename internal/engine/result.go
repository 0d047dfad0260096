package engine

import (
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/placement"
	"refit/internal/kube/release"
	"refit/internal/kube/rename"
	"refit/internal/text/textdiff"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// Assessment is what refit has to say about a release under an overlay.
type Assessment struct {
	// Findings has the worst first.
	Findings []finding.Finding
	// Renames lists every locked workload or container that has a new identity.
	Renames    []rename.Rename
	Placements []Placement
}

// Placement is where one workload's pods can run.
type Placement struct {
	Target  kube.ID
	Profile string
	placement.Verdict
}

// Result is a release after an overlay. With an error among its findings, its text
// is good for a preview only.
type Result struct {
	Assessment
	Release *release.Release

	edits    map[*release.Document]*documentEdit
	matching *matching
}

// Outcome is what became of one object.
type Outcome struct {
	Changed, Dropped bool
	// Verdict is set for a workload that was judged against a node list, and Fix if
	// something is amiss that a change to the overlay would fix.
	Verdict *placement.Verdict
	Fix     *placement.Fix

	// listed is the new value of an item of a List.
	listed *tree.Value
	// moved is set if the object comes out under another identity.
	moved *move
}

// Outcome returns what became of an object of the release.
func (r *Result) Outcome(object *release.Object) Outcome {
	if edit := r.edits[object.Document]; edit != nil {
		return *edit.outcomes[object.Position]
	}
	return Outcome{}
}

// Value returns an object as it comes out, or nil if it is dropped.
func (r *Result) Value(object *release.Object) *tree.Value {
	outcome := r.Outcome(object)
	switch {
	case !outcome.Changed:
		return object.Value()
	case outcome.Dropped || outcome.listed != nil:
		return outcome.listed
	}
	parsed, _ := yamledit.Parse(r.Body(object.Document)) // the splicer has parsed this very text
	return parsed.Value()
}

// Text returns a document as it comes out, with its marker.
func (r *Result) Text(document *release.Document) string {
	if edit := r.edits[document]; edit != nil {
		return edit.text
	}
	return document.Text
}

// Body is [Result.Text] without the marker.
func (r *Result) Body(document *release.Document) string {
	if edit := r.edits[document]; edit != nil {
		return edit.text[edit.body:]
	}
	return document.Body
}

// Pieces returns the patched manifest in parts, so that it can be written without a copy.
func (r *Result) Pieces() []string { return r.Release.Join(r.Text) }

// Manifest returns the patched manifest.
func (r *Result) Manifest() string { return strings.Join(r.Pieces(), "") }

// Diff returns a unified diff of each file against its patched self, or "" if none changes.
func (r *Result) Diff() string {
	pieces := map[*release.File][]textdiff.Piece{}
	for _, document := range r.Release.Documents() {
		pieces[document.File] = append(pieces[document.File], textdiff.Piece{Old: document.Text, New: r.Text(document)})
	}
	var diff strings.Builder
	for _, file := range r.Release.Files() {
		diff.WriteString(textdiff.Unified(file.Name, file.Name, pieces[file]...))
	}
	return diff.String()
}

// Rules returns the workload rules that reach an object, in the order they apply.
func (r *Result) Rules(object *release.Object) []*rules.Rule { return r.matching.rulesOf[object] }

// IsPatched reports whether an objects rule reaches an object.
func (r *Result) IsPatched(object *release.Object) bool { return len(r.matching.patchesOf[object]) > 0 }

// Contribution is what one rule does to one workload or container.
type Contribution struct {
	Rule *rules.Rule
	rules.Edits
}

// Contributions returns what the overlay does to a workload or, if named, one of its containers, in order.
func (r *Result) Contributions(object *release.Object, container string) []Contribution {
	var all []Contribution
	for _, s := range r.matching.history.binder().plan(object.Workload(), r.Rules(object)) {
		for _, part := range slices.DeleteFunc(s.parts, func(p part) bool { return p.at != setting.ContainerName(container) }) {
			all = append(all, Contribution{s.rule, *part.Edits})
		}
	}
	return all
}
