package editing

import (
	"maps"
	"slices"

	"refit/internal/app/workspace"
	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/engine/assess"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/text/textdiff"
	"refit/internal/yaml/tree"
)

// diffContext is how many equal lines stand around a change.
const diffContext = 2

// View is the release under one state. It works out what it is asked for once, and serves one goroutine.
type View struct {
	State
	*engine.Result
	// Cluster is nil without a node list.
	Cluster *assess.Cluster

	session   *Session
	byTarget  map[kube.ID][]finding.Finding
	pending   *[]finding.Finding
	sums      *Sums
	stat      *DiffStat
	obstacles map[*release.Workload]string
	unpatched map[*release.Object]*tree.Value
	// lastRegistries holds those that were last offered, and lastChosen the workloads that they were for.
	lastRegistries []Option
	lastChosen     []*release.Workload
}

// memo is what has been worked out about one document. All but vendor holds while its text is body.
type memo struct {
	vendor, result map[*release.Workload]kube.Workload
	demand         map[*release.Workload]Demand
	body           string
	diff           []textdiff.Line
	stat           *DiffStat
}

type memos map[*release.Document]*memo

// keepOnly forgets the documents that none of the views has, since each key in a form for added objects makes new ones.
func (m memos) keepOnly(views ...*View) {
	isInUse := map[*release.Document]bool{}
	for _, v := range views {
		for _, document := range v.Release.Documents() {
			isInUse[document] = true
		}
	}
	maps.DeleteFunc(m, func(document *release.Document, _ *memo) bool { return !isInUse[document] })
}

func (v *View) memo(document *release.Document) *memo {
	m := v.session.memos[document]
	if m == nil {
		m = &memo{vendor: map[*release.Workload]kube.Workload{}}
		v.session.memos[document] = m
	}
	if body := v.Body(document); body != m.body || m.result == nil {
		*m = memo{vendor: m.vendor, result: map[*release.Workload]kube.Workload{}, demand: map[*release.Workload]Demand{}, body: body}
	}
	return m
}

func (v *View) vendor(w *release.Workload) kube.Workload {
	known := v.memo(w.Object.Document).vendor
	if known[w].Value == nil {
		known[w] = w.Parse()
	}
	return known[w]
}

func (v *View) result(w *release.Workload) kube.Workload {
	if outcome := v.Outcome(w.Object); !outcome.Changed || outcome.Dropped {
		return v.vendor(w)
	}
	known := v.memo(w.Object.Document).result
	if known[w].Value == nil {
		known[w] = w.In(v.Parse(w.Object))
	}
	return known[w]
}

// DiffOf returns the changes to the document that holds an object.
func (v *View) DiffOf(object *release.Object) []textdiff.Line {
	m := v.memo(object.Document)
	if m.diff == nil {
		vendor := object.Document.Body
		if object.IsOwn() {
			vendor = ""
		}
		m.diff = textdiff.Lines(vendor, m.body, diffContext)
	}
	return m.diff
}

// DiffFilling is [View.DiffOf] with as much context as fits a number of lines.
func (v *View) DiffFilling(object *release.Object, lines int) []textdiff.Line {
	diff := v.DiffOf(object)
	hunks := 1
	for _, l := range diff {
		if l.Kind == textdiff.Gap {
			hunks++
		}
	}
	more := (lines - len(diff)) / (2 * hunks)
	if more <= 0 || object.IsOwn() {
		return diff
	}
	diff = textdiff.Lines(object.Document.Body, v.Body(object.Document), diffContext+more)
	if spare := (lines - len(diff) - diffContext) / (2*hunks - 1); spare > 1 { // the document ends on one side
		return textdiff.Lines(object.Document.Body, v.Body(object.Document), diffContext+more+spare)
	}
	return diff
}

// FindingsAbout returns the findings about an object and its containers, worst first. For nil there are none.
func (v *View) FindingsAbout(object *release.Workload) []finding.Finding {
	if object == nil {
		return nil
	}
	return v.FindingsOn(object.ID)
}

// FindingsOn is [View.FindingsAbout] for any object or component, by its identity.
func (v *View) FindingsOn(id kube.ID) []finding.Finding {
	if v.byTarget == nil {
		v.byTarget = map[kube.ID][]finding.Finding{}
		for _, f := range v.Findings {
			v.byTarget[f.Target.In("")] = append(v.byTarget[f.Target.In("")], f)
		}
	}
	return v.byTarget[id]
}

// Files returns those that the view is of.
func (v *View) Files() *workspace.Workspace { return v.files }

// FindingsSince returns the errors and warnings that an earlier view did not have.
func (v *View) FindingsSince(earlier *View) []finding.Finding {
	// A verdict's wording changes with every count, and a rename's as the renames around it are settled.
	key := func(f finding.Finding) string {
		if f.Code == finding.Unschedulable || f.Code == finding.Renamed {
			return f.Target.String() + string(f.Code)
		}
		return f.Target.String() + f.Message()
	}
	known := map[string]bool{}
	for _, f := range earlier.Findings {
		known[key(f)] = true
	}
	return slices.DeleteFunc(slices.Clone(v.Findings), func(f finding.Finding) bool { return f.Severity == finding.Note || known[key(f)] })
}

// PassedOverSince returns the notes that say where an edit since an earlier view has no effect.
func (v *View) PassedOverSince(earlier *View) []finding.Finding {
	// A note may stay word for word while the value that it is about changes.
	key := func(in *View, f finding.Finding) string {
		var value *tree.Value
		if !f.Origin.IsZero() && !f.Origin.Shared {
			value = in.Overlay.Value().At(f.Origin.Path)
		}
		return f.Target.String() + f.Message() + value.String()
	}
	isOther := func(f finding.Finding) bool { return f.Code != finding.PassedOver || f.Origin.IsZero() }
	known := map[string]bool{}
	for _, f := range earlier.Findings {
		if !isOther(f) {
			known[key(earlier, f)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(v.Findings), func(f finding.Finding) bool { return isOther(f) || known[key(v, f)] })
}

// Workload returns the workload that id names or lies in, or nil.
func (v *View) Workload(id kube.ID) *release.Workload {
	return v.Release.FindWorkload(id)
}

// SourceOf says whose rule is the closest to reach a workload.
func (v *View) SourceOf(object *release.Workload) Source {
	applied := v.Matches.RulesOf(object)
	switch {
	case slices.ContainsFunc(applied, func(r *rules.Rule) bool { return !r.Name.IsGlob() && v.isInProfile(r) }), len(Object{v, object.Object}.ownRules()) > 0:
		return Own
	case len(applied) > 0 || len(v.Matches.PatchesOf(object.Object)) > 0:
		return Inherited
	}
	return Vendor
}

// isInProfile reports whether a rule that applies is in the section being edited.
func (v *View) isInProfile(r *rules.Rule) bool {
	return !r.Origin.Shared && rules.ProfileOf(r.Origin) == v.EditedProfile()
}

// EditedProfile returns the profile that edits go to, which of several is the last.
func (v *View) EditedProfile() string { return v.Overlay.Section(v.Profile).Profile }

// withOverlay returns the edit that leads to another overlay, which may have lost the profile.
func (v *View) withOverlay(overlay *rules.Overlay, label string) Edit {
	edit := Edit{State: v.State, Label: label}
	if edit.Overlay = overlay; overlay.Section(v.Profile) == nil {
		edit.Profile = ""
	}
	return edit
}

// Rewrite returns the edit that replaces the overlay's text.
func (v *View) Rewrite(text string) (Edit, error) {
	overlay, err := v.Overlay.Reparse(text)
	if err != nil {
		return Edit{}, err
	}
	return v.withOverlay(overlay, "edit the overlay as text"), nil
}
