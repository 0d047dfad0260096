// Package engine is refit's pipeline. A release and an overlay, with a lock and a cluster where
// there are any, give new text and findings. It reads and writes no file.
//
//	release ─ drift ─ match ─┬─ edit ─ assess.Summarize ─ splice ─┬─ assess.Conclude
//	                         └────── for each document ───────────┘
package engine

import (
	"slices"

	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/engine/assess"
	"refit/internal/engine/drift"
	"refit/internal/engine/edit"
	"refit/internal/engine/match"
	"refit/internal/kube"
	"refit/internal/kube/placement"
	"refit/internal/kube/release"
	"refit/internal/kube/rename"
	"refit/internal/parallel"
	"refit/internal/yaml/tree"
)

// Input is everything that a result depends on. Only Release and Overlay are required.
type Input struct {
	Release *release.Release
	Overlay *rules.Overlay
	Profile string
	Lock    *lock.Lock
	Cluster *assess.Cluster
	// ReadAdded returns the files that a path under add names. Without it, only inline objects can be added.
	ReadAdded func(rules.Addition) ([]release.File, error)
	// CheckOrder reports where applying the documents one by one would fail on an empty cluster.
	CheckOrder bool
	// ValidateAll checks every workload, and not only those that a rule reaches.
	ValidateAll bool
	// Locked makes any release but the lock's an error.
	Locked bool
	// ByHelm is set for a post-renderer. Helm deletes what leaves a chart, and may keep hooks and CRDs from the input.
	ByHelm bool
	// Decided holds the renames that the user has settled by hand, which the overlay and the lock already follow.
	Decided []rename.Rename
	// Dropped holds what the lock has been made to forget, since the user has dropped the shared rules for it.
	Dropped []rename.Unmatched
	// Previous, if set, spares the work on all that is as it was in that result. It never changes the outcome.
	Previous *Result
	// AssumedVersion, if set, replaces the default where neither the overlay nor the cluster has a version.
	AssumedVersion kube.Version
}

// Apply lays the overlay over the release. The only errors are an unknown profile, and added objects that
// cannot be read: all else is a finding.
func Apply(in Input) (*Result, error) {
	results, err := run(in.Baseline(), []Input{in}, Options{})
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

// Baseline is what is known of a release and its lock before any overlay. Every profile shares it.
type Baseline struct {
	History *drift.History

	lock   *lock.Lock
	vendor *assess.Vendor
	// own is shared by the vendor's baseline and all that add objects to it.
	own *ownObjects
}

// Baseline relates the release to the lock, unless the previous result has done so.
func (in Input) Baseline() *Baseline {
	in.Release = in.Release.Vendor().WithKinds(in.Overlay.Kinds)
	if p := in.Previous; p != nil && p.Release.Vendor() == in.Release && p.baseline.lock == in.Lock {
		p.baseline.own.forgetUnjoined()
		return p.baseline.own.vendors
	}
	b := &Baseline{History: drift.Compare(in.Release, in.Lock), lock: in.Lock, vendor: assess.ReadVendor(in.Release)}
	b.own = &ownObjects{vendors: b}
	return b
}

// Options vary what a run makes besides findings.
type Options struct {
	// DryRun makes no text, so the results are good only for their findings and the user's own objects.
	DryRun bool
	// Visit, if set, is called for every object, from any goroutine. Its parse is shared with the run's own.
	Visit func(object *release.Object, parse func() *tree.Value)
}

// run takes one release through several inputs at once, so that each document is parsed only once.
func run(baseline *Baseline, inputs []Input, options Options) ([]*Result, error) {
	results := make([]*Result, len(inputs))
	for i, in := range inputs {
		var err error
		if results[i], err = start(baseline, in); err != nil {
			return nil, err
		}
	}
	documents, holders := documentsOf(results)
	finished := parallel.Map(documents, func(source *release.Document) []*document {
		vendor := &vendorDocument{source: source}
		defer vendor.close()
		versions := make([]*document, len(inputs))
		for i, result := range results {
			if source.File.Own && !slices.Contains(holders[source], result) {
				continue
			}
			if versions[i] = inputs[i].Previous.reusableBy(result, source); versions[i] == nil {
				versions[i] = finish(result.context, vendor, options.DryRun)
			}
		}
		vendor.visit(options.Visit)
		return versions
	})
	place := make(map[*release.Document]int, len(documents))
	for j, source := range documents {
		place[source] = j
	}
	for i, result := range results {
		result.documents = make(map[*release.Document]*document, len(documents))
		var summaries []*assess.Summary
		for _, source := range result.Release.Documents() {
			if d := finished[place[source]][i]; d != nil {
				result.documents[source], summaries = d, append(summaries, d.summaries...)
			}
		}
		var earlier assess.Assessment
		if previous := inputs[i].Previous; previous.isBasisFor(result) {
			earlier = previous.Assessment
		}
		result.Assessment = assess.Conclude(result.context, summaries, earlier)
		result.placements = make(map[*release.Workload]*assess.Placement, len(result.Placements))
		for j := range result.Placements {
			result.placements[result.Placements[j].Source] = &result.Placements[j]
		}
	}
	return results, nil
}

// documentsOf returns the vendor's documents and then the user's own, each once. holders says which results have each of the latter.
func documentsOf(results []*Result) (documents []*release.Document, holders map[*release.Document][]*Result) {
	documents, holders = slices.Clip(results[0].Release.Vendor().Documents()), map[*release.Document][]*Result{}
	for _, result := range results {
		for _, source := range result.Release.Documents() {
			if !source.File.Own {
				continue
			}
			if holders[source] = append(holders[source], result); len(holders[source]) == 1 {
				documents = append(documents, source)
			}
		}
	}
	return documents, holders
}

// start returns one profile's result before any document is finished. The user's objects have joined its
// release, and then the disruption budgets that its rules ask for.
func start(baseline *Baseline, in Input) (*Result, error) {
	sections, err := in.Overlay.Active(in.Profile)
	if err != nil {
		return nil, err
	}
	own, err := baseline.own.read(in, sections)
	if err != nil {
		return nil, err
	}
	baseline = baseline.own.join(own)
	context := contextFor(baseline, in, sections, edit.Budgets{})
	if budgets := context.Plan.PlanBudgets(); !budgets.IsZero() {
		made, err := baseline.own.parse(budgets.Files)
		if err != nil {
			return nil, err
		}
		baseline = baseline.own.join(append(own, made...))
		context = contextFor(baseline, in, sections, budgets)
	}
	return &Result{
		Release: context.Release, Matches: context.Matches,
		baseline: baseline, context: context, key: keyOf(in, context.Plan),
	}, nil
}

// contextFor matches one profile's rules, and finishes the objects that its workloads are checked against.
func contextFor(baseline *Baseline, in Input, sections []*rules.Section, budgets edit.Budgets) *assess.Context {
	var nodes *placement.Nodes
	if in.Cluster != nil {
		nodes = in.Cluster.Nodes
	}
	plan := edit.NewPlan(match.Rules(baseline.History, sections), nodes)
	plan.Budgets = budgets
	return assess.NewContext(baseline.vendor, plan, assess.Options{
		Overlay:        in.Overlay,
		Profile:        in.Profile,
		Cluster:        in.Cluster,
		AssumedVersion: in.AssumedVersion,
		ValidateAll:    in.ValidateAll,
		Locked:         in.Locked,
		Decided:        in.Decided,
		Dropped:        in.Dropped,
		CheckOrder:     in.CheckOrder,
		ByHelm:         in.ByHelm,
	})
}
