// Package edit works out the value that each object should have under an overlay. It sees no
// text, and leaves it to package assess to say whether the result is any good.
package edit

import (
	"cmp"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/placement"
	"refit/internal/kube/release"
	"refit/internal/kube/validate"
	"refit/internal/yaml/tree"
)

// Plan is all that editing one object depends on. It is safe for concurrent use.
type Plan struct {
	Matches *match.Matches
	Moves   Moves
	// Nodes is nil without a node list.
	Nodes *placement.Nodes
	// Neighbours holds the finished objects that bear on workloads. It is nil until [Plan.Beside].
	Neighbours *validate.Context
	// Budgets is what [Plan.PlanBudgets] gave for the same rules.
	Budgets Budgets
}

// NewPlan returns the plan for some matched rules. nodes may be nil.
func NewPlan(matches *match.Matches, nodes *placement.Nodes) *Plan {
	return &Plan{Matches: matches, Moves: movesOf(matches), Nodes: nodes}
}

// Beside returns the plan for workloads whose neighbours are finished.
func (p *Plan) Beside(neighbours *validate.Context) *Plan {
	next := *p
	next.Neighbours = neighbours
	return &next
}

// Object is one object before and after the overlay.
type Object struct {
	Source *release.Object
	// Unmoved is Result before namespaces move. Both are nil if the object is dropped.
	Vendor, Unmoved, Result *tree.Value
	// Workloads has an entry for each of the object's pod slots.
	Workloads []*Workload
	// Findings says where an edit was refused, passed over, or needed a second change.
	Findings   []finding.Finding
	Attempts   []Attempt
	Containers []match.ContainerMatch
	// MirrorsUsed holds the prefixes of imageMirrors that reach one of its images.
	MirrorsUsed []finding.Origin
}

// Workload is one pod slot before and after the overlay.
type Workload struct {
	Source *release.Workload
	// Result has the name and namespace that it comes out with; the other two have the vendor's.
	Vendor, Unmoved, Result kube.Workload
	Steps                   []match.Step
	// Defaults holds those that filled a gap.
	Defaults []match.Touch
	// NarrowedBy is the first glob rule that takes a DaemonSet off nodes, or nil.
	NarrowedBy *rules.Rule
	Budget     setting.Budget
	// IsOff is set for a component that a patch takes out, or switches off.
	IsOff bool
}

// Attempt is a part of the overlay that has to take effect somewhere, tried on one target.
type Attempt struct {
	Kind   AttemptKind
	Origin finding.Origin
	// Name is the setting, field or namespace as the overlay spells it.
	Name   string
	Target kube.ID
	// Setting is the part of a workload that a removal names.
	Setting setting.Path
	// Nearest is a path of the target's that a failed removal may be a slip for.
	Nearest string
	Worked  bool
}

// AttemptKind is what an attempt tries to do.
type AttemptKind uint8

// The kinds of attempt.
const (
	Remove AttemptKind = iota
	Set
	MoveNamespace
	MoveHostPath
)

// Touches reports whether the plan could change an object, which spares parsing the others.
func (p *Plan) Touches(object *release.Object) bool {
	return p.Matches.Reaches(object) || len(p.Matches.MirrorsOfWhole(object)) > 0 || p.Moves.mayTouch(object) || p.Budgets.Edits[object.ID] != nil
}

// Object takes one object through the overlay: workload rules, objects rules, defaults, the settings
// that wait for all others, and then the namespaces.
func (p *Plan) Object(source *release.Object, vendor *tree.Value) *Object {
	o := &Object{Source: source, Vendor: vendor}
	mirrored := o.mirrorWhole(p.Matches, vendor)
	value := mirrored
	editors := make([]*setting.Editor, len(source.Workloads))
	var gaps []gap
	for i, slot := range source.Workloads {
		steps, containers := match.Steps(p.Matches.History, slot.In(vendor), p.Matches.RulesOf(slot))
		applied := applySteps(slot.In(value), steps, p.Nodes)
		editors[i], value = applied.editor, write(slot, value, applied.editor)
		o.Workloads = append(o.Workloads, &Workload{
			Source: slot, Vendor: slot.In(vendor), Steps: steps, NarrowedBy: applied.narrowedBy, Budget: applied.editor.Budget,
		})
		o.MirrorsUsed = append(o.MirrorsUsed, applied.editor.MirrorsUsed...)
		o.Attempts = append(o.Attempts, applied.attempts...)
		o.Containers = append(o.Containers, containers...)
		gaps = append(gaps, applied.gaps...)
	}
	value = p.inRuleOrder(o, mirrored, value)
	o.Findings = append(o.Findings, o.explainGaps(gaps)...)
	value = withLimit(value, p.Budgets.Edits[source.ID])
	ruled := value
	if value = o.applyPatches(p.Matches, value); value == nil {
		return o
	}
	o.noteOverridden(ruled, value)
	p.noteSwitched(o, value)
	for i, slot := range source.Workloads {
		if o.Workloads[i].IsOff {
			continue // a default would bring it back
		}
		editors[i].Workload = slot.In(value)
		p.applyDefaults(o.Workloads[i], editors[i])
		editors[i].Finish(p.settingContext())
		value = write(slot, value, editors[i])
		o.Findings = append(o.Findings, editors[i].Findings...)
	}
	o.Unmoved = value
	o.Result = o.moveNamespaces(p.Moves, value)

	id := kube.IDOf(o.Result)
	for _, w := range o.Workloads {
		w.Unmoved, w.Result = w.in(o.Unmoved), w.in(o.Result)
		w.Result.ID.Namespace, w.Result.ID.Name = id.Namespace, id.Name
	}
	return o
}

// in reads the workload from an edited object. Checks tell by the vendor's very value that there is no change.
func (w *Workload) in(object *tree.Value) kube.Workload {
	if edited := w.Source.In(object); !tree.Equal(edited.Value, w.Vendor.Value) {
		return edited
	}
	return w.Vendor
}

// IsDropped reports whether the object is left out of the result.
func (o *Object) IsDropped() bool { return o.Result == nil }

// IsChanged reports whether the object comes out otherwise than it went in.
func (o *Object) IsChanged() bool { return !tree.Equal(o.Vendor, o.Result) }

// IsEdited reports whether rules or patches change the workload. A namespace's move does not count.
func (w *Workload) IsEdited() bool { return !tree.Equal(w.Vendor.Value, w.Unmoved.Value) }

func (p *Plan) settingContext() setting.Context {
	context := setting.Context{
		Config: p.Config, ServiceHosts: p.serviceHosts, WithLimitRanges: p.withLimitRanges, Validate: p.problemsOf, Kubernetes: p.Neighbours.Version(),
	}
	if p.Nodes != nil {
		context.Eligible = func(w kube.Workload) int { return len(placement.Simulate(p.AsAdmitted(w), p.Nodes).Eligible) }
	}
	return context
}

// Config returns a ConfigMap or Secret after the rules, or nil. A manifest that states no namespace fits any,
// and an added one may state the namespace that the vendor's objects move to.
func (p *Plan) Config(id kube.ID) *tree.Value {
	object := cmp.Or(p.Matches.Release.Find(id), p.Matches.Release.Find(kube.ID{Kind: id.Kind, Name: id.Name}), p.Matches.Release.Find(p.Moves.Apply(id)))
	if object == nil {
		return nil
	}
	return p.Object(object, object.Parse()).Unmoved
}
