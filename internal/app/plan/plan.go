// Package plan says what applying a release would do to a cluster. It only reads.
package plan

import (
	"context"
	"slices"

	"refit/internal/app/installed"
	"refit/internal/engine"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/live"
	"refit/internal/kube/release"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// Action is what an apply does to an object.
type Action string

// The actions.
const (
	Create    Action = "create"
	Unchanged Action = "unchanged"
	Update    Action = "update"
	// Restart is an update that replaces pods.
	Restart Action = "restart"
	Refused Action = "refused"
	// Orphan is for an object that stays in the cluster, although the result lacks it.
	Orphan Action = "orphan"
)

// Plan is what applying a release would do. Its identities are those in the cluster.
type Plan struct {
	Release, Cluster string
	// Objects has the result's in order, and then the orphans. It is nil if the overlay does not render.
	Objects []Object
	// Unread holds the objects of the result that the user may not get.
	Unread []kube.ID
	// HasLock is false if there was no earlier release to look for orphans of.
	HasLock   bool
	Findings  []finding.Finding
	Namesakes kube.Namesakes
}

// Object is what becomes of one object.
type Object struct {
	ID      kube.ID
	Action  Action
	Changes []Change
	// Lingering holds what the object will still have otherwise than the result.
	Lingering []live.Change

	source *release.Object
	// current is the object in the cluster, and after what an apply would make of it. Either may be nil.
	current, after *tree.Value
	findings       []finding.Finding
}

// Change is one that the apply makes.
type Change struct {
	live.Change
	// Restarts is set if it is a reason to replace the pods.
	Restarts bool
}

// Count returns how many objects have an action.
func (p *Plan) Count(action Action) (n int) {
	for _, o := range p.Objects {
		if o.Action == action {
			n++
		}
	}
	return n
}

type planner struct {
	cluster *installed.Cluster
	result  *engine.Result
}

// Make holds a rendered release against a cluster.
func Make(ctx context.Context, cluster *installed.Cluster, in engine.Input, result *engine.Result) (*Plan, error) {
	plan := &Plan{Release: result.Release.Name(), Cluster: cluster.Name(), HasLock: in.Lock != nil, Namesakes: result.Namesakes}
	// The cluster itself shows what the lock can only predict, and notes are for check.
	plan.Findings = slices.DeleteFunc(slices.Clone(result.Findings), func(f finding.Finding) bool {
		return f.Severity == finding.Note || f.Code == finding.Immutable || f.Code == finding.Removed || f.Code == finding.Invalid && f.IsFromReview
	})
	if finding.Fails(plan.Findings, false) {
		return plan, nil
	}
	p := planner{cluster, result}
	applied := slices.DeleteFunc(slices.Clone(result.Release.Objects()), func(o *release.Object) bool { return result.Outcome(o).Dropped })
	objects, err := installed.Each(ctx, applied, p.planObject)
	if err != nil {
		return nil, err
	}
	objects = lastOfEach(objects)
	addNamespaces(plan.Findings, objects)
	if err := p.refuseByNamespace(ctx, objects); err != nil {
		return nil, err
	}
	orphans, err := p.orphans(ctx, objects)
	if err != nil {
		return nil, err
	}
	refuseTakenPorts(objects, orphans)
	plan.Objects = []Object{}
	for _, o := range slices.Concat(objects, orphans) {
		if o.Action == "" {
			plan.Unread = append(plan.Unread, o.ID)
		} else {
			plan.Objects = append(plan.Objects, o)
		}
		plan.Findings = append(plan.Findings, p.findingsOf(o)...)
	}
	gaps := cluster.Gaps()
	if result.Review != nil && !in.Lock.HasFacts() {
		f := finding.New(finding.PassedOver, kube.ID{}, "the lock records only workloads, so orphans of other kinds are not known")
		gaps = append(gaps, f.WithHint("refit compare OLD NEW lists them"))
	}
	plan.Findings = append(plan.Findings, slices.DeleteFunc(gaps, result.Matches.Allows)...)
	finding.Sort(plan.Findings)
	return plan, nil
}

// addNamespaces completes the command that deletes a renamed object, where the release states no namespace.
func addNamespaces(findings []finding.Finding, objects []Object) {
	for i, f := range findings {
		if f.Code != finding.Renamed || f.Command == "" || f.Deletes.Namespace != "" {
			continue
		}
		if j := slices.IndexFunc(objects, func(o Object) bool { return o.source.ID == f.Target }); j >= 0 && objects[j].ID.Namespace != "" {
			findings[i].Command += " -n " + textfmt.ShellWord(objects[j].ID.Namespace)
		}
	}
}

// lastOfEach keeps, of several objects with one identity, the one that stays in the cluster.
func lastOfEach(objects []Object) []Object {
	last := map[kube.ID]*release.Object{}
	for _, o := range objects {
		last[o.ID] = o.source
	}
	return slices.DeleteFunc(objects, func(o Object) bool { return last[o.ID] != o.source })
}

// findingsOf returns those of an object that the overlay does not allow, with their place in the release.
func (p planner) findingsOf(o Object) (found []finding.Finding) {
	for _, f := range o.findings {
		if o.source != nil {
			f.Target, f.Location = o.source.ID, o.source.Locate(o.source.Document.Parse(), nil)
		}
		if !p.result.Matches.Allows(f) {
			f.Target = o.ID
			found = append(found, f)
		}
	}
	return found
}

func (p planner) planObject(ctx context.Context, source *release.Object) (Object, error) {
	wanted := p.result.Parse(source)
	o := Object{ID: kube.IDOf(wanted), source: source}
	if !installed.IsNamed(wanted) {
		return o.refused(finding.New(finding.Invalid, o.ID, "kubectl apply refuses an object that has no name").WithHint("give it one, or use kubectl create for it")), nil
	}
	found, err := p.cluster.Find(ctx, source, wanted)
	o.ID, o.current = found.ID, found.Value
	switch {
	case err != nil || found.State == installed.Unknown:
		return o, err
	case found.State == installed.NotServed && !p.willServe(source):
		return o.refused(notServed(o.ID, source.APIVersion, p.cluster.Name())), nil
	case found.Value == nil:
		o.Action, o.after, o.findings = Create, wanted, creationFindings(o.ID, wanted)
		return o, nil
	}
	outcome := found.Apply(wanted)
	o.Action, o.after, o.Lingering = Unchanged, outcome.After, outcome.Lingering
	for _, c := range outcome.Changes {
		restarts := replacesPods(source, outcome, c)
		o.Changes = append(o.Changes, Change{c, restarts})
		if restarts {
			o.Action = Restart
		} else if o.Action == Unchanged {
			o.Action = Update
		}
	}
	o.findings = editFindings(o)
	return o.refused(refusals(o, wanted, outcome)...), nil
}

func (o Object) refused(reasons ...finding.Finding) Object {
	for _, f := range reasons {
		o.Action, o.findings = Refused, append(o.findings, f.As(finding.Error))
	}
	return o
}

// replacesPods reports whether a change gives the object's controller, or its operator, other pods to make at once.
func replacesPods(source *release.Object, outcome live.Outcome, c live.Change) bool {
	spec := outcome.After.Get("spec")
	if len(source.Workloads) == 0 || spec.Get("paused").IsTrue() || spec.Get("updateStrategy", "type").Text() == "OnDelete" {
		return false
	}
	changed := c.On(outcome.Before)
	return slices.ContainsFunc(source.Workloads, func(w *release.Workload) bool {
		old, now := w.In(outcome.Before), w.In(changed)
		switch old.Builtin {
		case "CronJob", "Job", "ReplicaSet", "ReplicationController":
			return false
		case "Pod":
			return !slices.EqualFunc(old.Containers(), now.Containers(), func(a, b kube.Container) bool { return a.Image() == b.Image() })
		}
		return !tree.Equal(old.Value.At(old.Template), now.Value.At(now.Template))
	})
}
