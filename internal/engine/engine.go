// Package engine is refit's one function: a release and an overlay, with a lock and a
// node list where there are any, give new text and findings. It reads and writes no file.
package engine

import (
	"slices"
	"sync"

	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/kube"
	"refit/internal/kube/placement"
	"refit/internal/kube/release"
	"refit/internal/kube/validate"
	"refit/internal/parallel"
	"refit/internal/yaml/tree"
)

// Input is everything that a result depends on. Only Release and Overlay are required.
type Input struct {
	Release *release.Release
	Overlay *rules.Overlay
	Profile string
	Lock    *lock.Lock
	Cluster *Cluster
	// Thorough judges every workload, and not only those that a rule reaches.
	Thorough bool
	// Locked makes any release but the lock's an error.
	Locked bool
	Cache  *Cache
}

// Cluster is what is known of where the release will run.
type Cluster struct {
	// Name is for display: a file or a kubeconfig context.
	Name  string
	Nodes *placement.Nodes
	// HasClass asks a live cluster for a PriorityClass or RuntimeClass; unknown is why the
	// cluster would not say. It is nil for a node list from a file.
	HasClass func(kind, name string) (has bool, unknown string)
}

// Apply lays the overlay over the release. The only error is an unknown profile: all
// else is a finding.
func Apply(in Input) (*Result, error) {
	r, err := start(in)
	if err != nil {
		return nil, err
	}
	edits := parallel.Map(in.Release.Documents(), r.editCached)
	in.Cache.keep(r, edits)
	return r.conclude(edits), nil
}

// run holds what the documents of one Apply share. It is read-only once started.
type run struct {
	Input
	sections []*rules.Section
	history  *history
	*matching
	namespaces moves
	// mirroring holds the rules with imageMirrors.
	mirroring []*rules.Rule
	// These indexes are built when they are first needed.
	services   func() map[label][]service
	neighbours func() *validate.Context
	byID       func() map[kube.ID]*release.Object

	key sharedKey
}

func start(in Input) (*run, error) {
	sections, err := in.Overlay.Active(in.Profile)
	if err != nil {
		return nil, err
	}
	r := &run{Input: in, sections: sections, history: in.past(), namespaces: movesOf(sections)}
	r.matching = match(in.Release, r.history, sections)
	for _, section := range sections {
		for _, rule := range section.Workloads {
			if hasMirrors(rule) {
				r.mirroring = append(r.mirroring, rule)
			}
		}
	}
	r.key = sharedKeyOf(in, sections)
	r.neighbours = sync.OnceValue(r.findNeighbours)
	r.services = sync.OnceValue(r.findServices)
	r.byID = sync.OnceValue(r.indexObjects)
	return r, nil
}

func hasMirrors(rule *rules.Rule) bool { return rule.Values.Get("imageMirrors") != nil }

// indexObjects prefers a workload to an object of another API group that shares its identity.
func (r *run) indexObjects() map[kube.ID]*release.Object {
	index := map[kube.ID]*release.Object{}
	for _, object := range slices.Concat(r.Release.Objects(), r.Release.Workloads()) {
		index[object.ID] = object
	}
	return index
}

// findNeighbours gathers the objects that bear on a workload's verdict, such as its autoscaler.
func (r *run) findNeighbours() *validate.Context {
	objects := r.Release.Objects()
	hasBudget := slices.ContainsFunc(objects, func(o *release.Object) bool { return o.ID.Kind == "PodDisruptionBudget" })
	var values []*tree.Value
	for _, object := range objects {
		// Workloads matter only to the budgets that they share, and are costly to hold.
		if validate.Informs(object.Group, object.ID.Kind) && (object.Layout == nil || hasBudget) {
			if value := r.patched(object); value != nil {
				values = append(values, value)
			}
		}
	}
	return validate.NewContext(values)
}

// patched returns an object after the objects rules, or nil if one drops it.
func (r *run) patched(object *release.Object) *tree.Value {
	e := r.startEdit(object, object.Value())
	e.applyPatches()
	return e.value
}

// config finds a ConfigMap or Secret. A manifest that states no namespace fits any.
func (r *run) config(id kube.ID) *tree.Value {
	object := r.byID()[id]
	if object == nil {
		object = r.byID()[kube.ID{Kind: id.Kind, Name: id.Name}]
	}
	if object == nil {
		return nil
	}
	return r.patched(object)
}

func (r *run) nodes() *placement.Nodes {
	if r.Cluster == nil {
		return nil
	}
	return r.Cluster.Nodes
}
