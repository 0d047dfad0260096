package editing

import (
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/text/textdiff"
)

// diffContext is how many equal lines stand around a change.
const diffContext = 2

// View is the release under one state. It works out what it is asked for once, and serves one goroutine.
type View struct {
	State
	*engine.Result
	// Cluster is nil without a node list.
	Cluster *engine.Cluster

	memos      memos
	cache      *engine.Cache
	byWorkload map[kube.ID][]finding.Finding
	pending    *[]finding.Finding
}

// memo is what has been worked out about one workload. All but vendor holds while its document's text is body.
type memo struct {
	vendor kube.Workload
	body   string
	result kube.Workload
	diff   []textdiff.Line
	demand *Demand
}

type memos map[*release.Object]*memo

func (v *View) memo(object *release.Object) *memo {
	m := v.memos[object]
	if m == nil {
		m = &memo{}
		v.memos[object] = m
	}
	if body := v.Body(object.Document); body != m.body {
		*m = memo{vendor: m.vendor, body: body}
	}
	return m
}

func (v *View) vendor(object *release.Object) kube.Workload {
	m := v.memo(object)
	if m.vendor.Value == nil {
		m.vendor = object.Workload()
	}
	return m.vendor
}

func (v *View) result(object *release.Object) kube.Workload {
	if !v.Outcome(object).Changed {
		return v.vendor(object)
	}
	m := v.memo(object)
	if m.result.Value == nil {
		m.result = object.As(v.Value(object))
	}
	return m.result
}

// DiffOf returns the changes to the document that holds an object.
func (v *View) DiffOf(object *release.Object) []textdiff.Line {
	m := v.memo(object)
	if m.diff == nil {
		m.diff = textdiff.Lines(object.Document.Body, m.body, diffContext)
	}
	return m.diff
}

// FindingsAbout returns the findings about an object and its containers, worst first. For nil there are none.
func (v *View) FindingsAbout(object *release.Object) []finding.Finding {
	if object == nil {
		return nil
	}
	if v.byWorkload == nil {
		v.byWorkload = map[kube.ID][]finding.Finding{}
		for _, f := range v.Findings {
			v.byWorkload[f.Target.In("")] = append(v.byWorkload[f.Target.In("")], f)
		}
	}
	return v.byWorkload[object.ID]
}

// FindingsSince returns the errors and warnings that an earlier view did not have.
func (v *View) FindingsSince(earlier *View) []finding.Finding {
	// A verdict's wording changes with every count, and a rename's as the renames around it are settled.
	key := func(f finding.Finding) string {
		if f.Code == finding.Unschedulable || f.Code == finding.Renamed {
			return f.Target.String() + string(f.Code)
		}
		return f.Target.String() + f.Message
	}
	known := map[string]bool{}
	for _, f := range earlier.Findings {
		known[key(f)] = true
	}
	return slices.DeleteFunc(slices.Clone(v.Findings), func(f finding.Finding) bool { return f.Severity == finding.Note || known[key(f)] })
}

// Workload returns the workload that id names or lies in, or nil.
func (v *View) Workload(id kube.ID) *release.Object {
	workloads := v.Release.Workloads()
	if i := slices.IndexFunc(workloads, func(o *release.Object) bool { return o.ID == id.In("") }); i >= 0 {
		return workloads[i]
	}
	return nil
}

// SourceOf says whose rule is the closest to reach a workload.
func (v *View) SourceOf(object *release.Object) Source {
	applied := v.Rules(object)
	switch {
	case slices.ContainsFunc(applied, func(r *rules.Rule) bool { return !r.Name.IsGlob() && v.isInProfile(r) }):
		return Own
	case len(applied) > 0 || v.IsPatched(object):
		return Inherited
	}
	return Vendor
}

// isInProfile reports whether a rule that applies is in the section being edited.
func (v *View) isInProfile(r *rules.Rule) bool { return v.Profile == "" || r.Path[0].Key == "profiles" }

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
	overlay, err := rules.Parse(v.Overlay.Name, text)
	if err != nil {
		return Edit{}, err
	}
	return v.withOverlay(overlay, "edit the overlay as text"), nil
}

// Advice returns a finding's message with short names, and without the fixes that are for the command line.
func Advice(f finding.Finding) string {
	message := strings.TrimSuffix(f.Message, ", then run refit upgrade")
	if f.Code == finding.Renamed {
		message = strings.Replace(message, f.Former.String(), formerName(f), 1)
	}
	clauses := strings.Split(message, "; ")
	hints := slices.DeleteFunc(clauses[1:], func(clause string) bool { return strings.Contains(clause, "refit upgrade") })
	return strings.Join(clauses[:1+len(hints)], "; ")
}

// formerName is as much of a renamed target's old identity as has changed.
func formerName(f finding.Finding) string {
	switch was := f.Former; {
	case was.Container != "":
		return was.Container
	case was.Kind == f.Target.Kind && was.Namespace == f.Target.Namespace:
		return was.Name
	}
	return f.Former.String()
}
