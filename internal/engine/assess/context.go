package assess

import (
	"cmp"
	"slices"
	"sync"

	"refit/internal/config/rules"
	"refit/internal/engine/drift"
	"refit/internal/engine/edit"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/leftbehind"
	"refit/internal/kube/placement"
	"refit/internal/kube/release"
	"refit/internal/kube/rename"
	"refit/internal/kube/validate"
	"refit/internal/parallel"
	"refit/internal/yaml/tree"
)

// Options is what an assessment depends on, besides the edits.
type Options struct {
	Overlay *rules.Overlay
	Profile string
	// Cluster is nil if nothing is known of one.
	Cluster *Cluster
	// AssumedVersion, if set, replaces the default where neither the overlay nor the cluster has a version.
	AssumedVersion kube.Version
	// CheckOrder reports where applying the documents one by one would fail on an empty cluster.
	CheckOrder bool
	// ValidateAll checks every workload, and not only those that a rule reaches.
	ValidateAll bool
	// Locked makes any release but the lock's an error.
	Locked bool
	// ByHelm is set for a post-renderer. Helm deletes what leaves a chart, and may keep hooks and CRDs from the input.
	ByHelm bool
	// Decided holds the renames that the user has settled by hand, which the lock already follows.
	Decided []rename.Rename
	// Dropped holds what the lock has been made to forget, since the user has dropped the shared rules for it.
	Dropped []rename.Unmatched
}

// Vendor is what is known of a release before any overlay, which every profile shares.
type Vendor struct {
	// neighbours are the objects that bear on workloads, such as Namespaces and autoscalers.
	neighbours    []parsedObject
	context       *validate.Context
	services      func() []parsedObject
	duplicateKeys func() []finding.Finding
	crdFits       func() map[*release.Object]bool
	podMakers     func() map[kube.ID][]string
}

type parsedObject struct {
	source *release.Object
	value  *tree.Value
}

// ReadVendor reads the few objects of a release that bear on its workloads.
func ReadVendor(current *release.Release) *Vendor {
	v := &Vendor{neighbours: parseAll(current, validate.IsNeighbour)}
	v.duplicateKeys = sync.OnceValue(func() []finding.Finding { return readDuplicateKeys(current) })
	v.crdFits = sync.OnceValue(func() map[*release.Object]bool { return readCRDSizes(current) })
	v.services = sync.OnceValue(func() []parsedObject {
		return parseAll(current, func(id kube.ID) bool { return id.HasKind("Service.") })
	})
	v.podMakers = sync.OnceValue(func() map[kube.ID][]string { return podMakersOf(current) })
	values := make([]*tree.Value, len(v.neighbours))
	for i, neighbour := range v.neighbours {
		values[i] = neighbour.value
	}
	v.context = validate.NewContext(values)
	return v
}

func parseAll(current *release.Release, isWanted func(kube.ID) bool) []parsedObject {
	wanted := slices.DeleteFunc(slices.Clone(current.Objects()), func(o *release.Object) bool { return !isWanted(o.ID) })
	return parallel.Map(wanted, func(o *release.Object) parsedObject { return parsedObject{o, o.Parse()} })
}

// Context is what every check may read. It is safe for concurrent use.
type Context struct {
	Options
	Release *release.Release
	History *drift.History
	Matches *match.Matches
	Plan    *edit.Plan
	// Kubernetes is the version to judge by. A cluster's may be outside those whose rules refit knows.
	Kubernetes kube.Version

	vendor *Vendor
	// asShipped is the vendor's context on that version.
	asShipped *validate.Context
	// neighbours is the vendor's context as the overlay leaves it, and changed maps those of its objects that differ to their edits.
	neighbours *validate.Context
	changed    map[*tree.Value]*edit.Object
	services   func() map[label][]service
	peers      func() *peers
	// others is the edited release, for the checks of what an edit leaves behind.
	others *leftbehind.Release
	// groups is what an autoscaler can start.
	groups      []placement.NodeGroup
	definedAPIs func() map[string]bool
	configs     parallel.Memo[kube.ID, *tree.Value]

	hasUsersService bool
}

// NewContext finishes the objects that bear on workloads, so that each workload is checked against their final values.
func NewContext(vendor *Vendor, plan *edit.Plan, options Options) *Context {
	m := plan.Matches
	c := &Context{Options: options, Release: m.Release, History: m.History, Matches: m, Plan: plan, vendor: vendor}
	c.Kubernetes = cmp.Or(c.statedVersion(), c.Cluster.Version(), c.AssumedVersion, kube.DefaultVersion)
	c.asShipped = vendor.context.On(c.Kubernetes)
	c.neighbours = c.asShipped

	c.changed = map[*tree.Value]*edit.Object{}
	var finished []*tree.Value
	for _, neighbour := range vendor.neighbours {
		value := neighbour.value
		if plan.Touches(neighbour.source) {
			if edited := plan.Object(neighbour.source, value); edited.IsChanged() {
				value, c.changed[edited.Result] = edited.Result, edited
			}
		}
		finished = append(finished, value)
	}
	if len(c.changed) > 0 {
		c.neighbours = validate.NewContext(finished).On(c.Kubernetes)
	}
	if c.Cluster != nil && c.Cluster.admission != nil {
		c.neighbours = c.neighbours.Over(c.Cluster.admission)
	}
	c.groups = c.nodeGroups()
	c.hasUsersService = slices.ContainsFunc(c.Release.Objects(), c.isUsersService)
	c.definedAPIs = sync.OnceValue(func() map[string]bool { return groupsDefinedBy(c.Release) })
	c.Plan = plan.Beside(c.neighbours)
	c.services = sync.OnceValue(func() map[label][]service { return indexServices(vendor.services(), c.Plan) })
	c.peers = sync.OnceValue(func() *peers { return readPeers(c) })
	c.others = leftbehind.NewRelease(editedObjects(c.Plan))
	return c
}

// Needs reports whether an object has to be parsed, edited and summarized.
func (c *Context) Needs(object *release.Object) bool {
	switch {
	case object.IsOwn(), c.Plan.Touches(object), len(c.Matches.MirrorRules()) > 0 && object.MayNameImages():
		return true
	case len(object.Workloads) == 0:
		return c.ValidateAll && c.needsParseForSize(object)
	}
	return c.ValidateAll || c.History.Differs() || len(c.changed) > 0 || c.neighbours.HasBudgets()
}

// config is [edit.Plan.Config] with each object parsed once, however many containers read it.
func (c *Context) config(id kube.ID) *tree.Value {
	return c.configs.Get(id, func() *tree.Value { return c.Plan.Config(id) })
}

// statedVersion returns the overlay's kubernetes key, or 0.
func (c *Context) statedVersion() kube.Version {
	for _, section := range slices.Backward(c.Matches.Sections) {
		if section.Kubernetes != 0 {
			return section.Kubernetes
		}
	}
	return 0
}
