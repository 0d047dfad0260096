package editing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	podresources "k8s.io/component-helpers/resource"

	"refit/internal/config/setting"
	"refit/internal/kube/apitypes"
	"refit/internal/kube/placement"
	"refit/internal/kube/release"
	"refit/internal/text/textdiff"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// Demand holds an amount for each of the [Columns], in millicores or bytes.
type Demand [len(Columns)]int64

// Text spells one amount as people write it, and gives "" for none.
func (d Demand) Text(column int) string {
	if d[column] == 0 {
		return ""
	}
	return placement.Amount{Resource: Columns[column].name, Value: d[column]}.AsWritten()
}

// PodDemand returns what one pod of a workload asks for, as the scheduler counts it: with init containers,
// and with a limit standing for a request that is not there.
func (v *View) PodDemand(w *release.Workload) Demand {
	known := v.memo(w.Object.Document).demand
	if demand, isKnown := known[w]; isKnown {
		return demand
	}
	var pod corev1.Pod
	apitypes.Decode(v.result(w).Pod(), &pod.Spec) // what does not decode is a finding, and counts as nothing here
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			implyRequests(&containers[i].Resources)
		}
	}
	lists := map[string]corev1.ResourceList{
		"requests": podresources.PodRequests(&pod, podresources.PodResourcesOptions{}),
		"limits":   podresources.PodLimits(&pod, podresources.PodResourcesOptions{}),
	}
	var demand Demand
	for i, c := range Columns {
		demand[i] = c.amountOf(lists[c.list][c.name])
	}
	known[w] = demand
	return demand
}

func implyRequests(r *corev1.ResourceRequirements) {
	for name, limit := range r.Limits {
		if r.Requests == nil {
			r.Requests = corev1.ResourceList{}
		}
		if _, isStated := r.Requests[name]; !isStated {
			r.Requests[name] = limit
		}
	}
}

// Pods returns how many pods a workload wants. Without a node list, a DaemonSet counts once.
func (v *View) Pods(w *release.Workload) int {
	if v.Outcome(w.Object).Dropped {
		return 0
	}
	if placed := v.PlacementOf(w); placed != nil {
		return placed.Wanted
	}
	return v.result(w).Replicas()
}

// Sums is what all workloads come to.
type Sums struct {
	// Total is what all pods ask for together, and Largest the most that one does.
	Total, Largest Demand
	Pods, Fit      int
}

// Sums adds up the workloads that are not dropped.
func (v *View) Sums() Sums {
	if v.sums != nil {
		return *v.sums
	}
	v.sums = &Sums{}
	for _, w := range v.Release.Slots() {
		if v.Outcome(w.Object).Dropped {
			continue
		}
		count := v.Pods(w)
		v.sums.Pods, v.sums.Fit = v.sums.Pods+count, v.sums.Fit+count-v.Missing(w)
		for i, amount := range v.PodDemand(w) {
			v.sums.Total[i] += amount * int64(count)
			v.sums.Largest[i] = max(v.sums.Largest[i], amount)
		}
	}
	return *v.sums
}

// Missing returns how many of a workload's pods find no room, beside the release's DaemonSets and any running pods that are known.
func (v *View) Missing(w *release.Workload) int {
	if placed := v.PlacementOf(w); placed != nil {
		return placed.Wanted - min(placed.Now.Fits, placed.Fits)
	}
	return 0
}

// Nodes returns the node list, or nil.
func (v *View) Nodes() *placement.Nodes {
	if v.Cluster == nil {
		return nil
	}
	return v.Cluster.Nodes
}

// Pools returns those of the node list.
func (v *View) Pools() []placement.Pool {
	nodes := v.Nodes()
	if _, isKnown := v.session.pools[nodes]; !isKnown {
		v.session.pools[nodes] = nodes.Pools()
	}
	return v.session.pools[nodes]
}

// ShortLabel leaves the domain out of a label's key, and the = out of a label with no value.
func ShortLabel(label string) string {
	if domain, rest, hasDomain := strings.Cut(label, "/"); hasDomain && !strings.ContainsAny(domain, " =") {
		label = rest
	}
	return strings.TrimSuffix(label, "=")
}

// RunsOn says in a few words where a workload's pods can run or, without a node list, which nodes they select.
func (v *View) RunsOn(w *release.Workload) string {
	placed := v.PlacementOf(w)
	if placed == nil {
		var labels []string
		for _, label := range v.result(w).Pod().Get("nodeSelector").Fields() {
			labels = append(labels, ShortLabel(label.Key+"="+label.Value.Text()))
		}
		if v.result(w).Pod().Get("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution") != nil {
			labels = append(labels, "by affinity")
		}
		return cmp.Or(strings.Join(labels, ", "), "any node")
	}
	switch {
	case len(placed.Eligible) == 0:
		return "none" + v.obstacle(w)
	case placed.Wanted > 0 && placed.Fits == 0:
		return "none"
	case placed.Wanted > 0 && placed.Now.Fits == 0:
		return "none: other pods"
	case len(placed.Eligible) == v.Nodes().Len():
		return "any node"
	}
	return v.NameOfNodes(placed.Eligible)
}

// NameOfNodes calls some nodes by the label that they alone share, or else by their names or their count.
func (v *View) NameOfNodes(names []string) string {
	switch pool := slices.IndexFunc(v.Pools(), func(p placement.Pool) bool { return slices.Equal(p.Nodes, names) }); {
	case len(names) == 1:
		return names[0]
	case len(names) == v.Nodes().Len():
		return fmt.Sprintf("all %d nodes", len(names))
	case pool >= 0:
		return ShortLabel(PoolName(v.Pools()[pool]))
	case len(names) < 5 && len(ListNodes(names)) <= 15:
		return ListNodes(names)
	}
	return fmt.Sprintf("%d of %d nodes", len(names), v.Nodes().Len())
}

// ListNodes spells server-1 and server-2 as server-1, -2.
func ListNodes(names []string) string {
	short, stem := slices.Clone(names), ""
	for i, name := range names {
		if i > 0 && stem != "" && strings.HasPrefix(name, stem+"-") {
			short[i] = name[len(stem):]
		} else {
			stem = name[:max(strings.LastIndex(name, "-"), 0)]
		}
	}
	return strings.Join(short, ", ")
}

// obstacle names the first thing that keeps a workload off the node that it misses by the least.
func (v *View) obstacle(w *release.Workload) string {
	if known, isKnown := v.obstacles[w]; isKnown {
		return known
	}
	grid, fewest := v.PlacementOf(w).Grid(placement.Now{}), 0
	for _, row := range grid.Rows {
		var failed []string
		for i, cell := range row.Cells {
			if !cell.Passes {
				failed = append(failed, grid.Constraints[i].Title)
			}
		}
		if len(failed) > 0 && (fewest == 0 || len(failed) < fewest) {
			v.obstacles[w], fewest = ": "+shortTitle(failed[0]), len(failed)
		}
	}
	return v.obstacles[w]
}

// shortTitle puts first what tells a constraint from the others, since a narrow column cuts the end.
func shortTitle(title string) string {
	if key, isAboutKey := strings.CutPrefix(title, "has "); isAboutKey {
		return ShortLabel(key) + " label"
	}
	return ShortLabel(title)
}

// Change is one setting that the overlay gives a workload.
type Change struct {
	Key    string
	Source Source
}

// ChangesTo names the settings that the overlay gives a workload and its containers, with those of its own rule first.
func (v *View) ChangesTo(w *release.Workload) (changes []Change) {
	if !v.Matches.Reaches(w.Object) {
		return nil
	}
	one := Subject{View: v, Chosen: []*release.Workload{w}}
	changes = one.changes()
	if len(v.Matches.PatchesOf(w.Object)) > 0 && v.Outcome(w.Object).Changed {
		changes = append(changes, Change{"patch", Derived})
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Source, b.Source) })
	return changes
}

// ChangesToAll is [View.ChangesTo] for the rules that reach all workloads.
func (v *View) ChangesToAll() []Change { return Subject{View: v}.changes() }

func (s Subject) changes() (changes []Change) {
	for _, container := range append([]string{""}, s.Containers()...) {
		for _, l := range s.In(container).layers() {
			source, keys := Inherited, slices.Concat(l.Values.Keys(), slices.DeleteFunc(slices.Clone(l.Defaults.Keys()), s.In(container).isAsVendors))
			if s.isInProfile(l.rule) && (s.IsAll() || !l.rule.Name.IsGlob()) {
				source = Own
			}
			for _, removal := range l.Remove {
				keys = append(keys, removal.Key)
			}
			for _, key := range keys {
				if at := slices.IndexFunc(changes, func(c Change) bool { return c.Key == key }); at >= 0 {
					changes[at].Source = min(changes[at].Source, source)
				} else {
					changes = append(changes, Change{key, source})
				}
			}
		}
	}
	return changes
}

// isAsVendors reports whether a setting comes out as the vendor has it, as it does under a default that was not needed.
func (s Subject) isAsVendors(key string) bool {
	row := setting.Named(key)
	return !s.IsAll() && row != nil && row.Shape != setting.Intent &&
		tree.Equal(s.vendorValue(row), row.Read(s.result(s.Chosen[0]), setting.ContainerName(s.Container)))
}

// DiffStat counts the lines that the overlay adds and removes.
type DiffStat struct{ Added, Removed int }

// StatOf counts them in the document that holds an object.
func (v *View) StatOf(object *release.Object) (stat DiffStat) {
	if outcome := v.Outcome(object); !outcome.Changed && !outcome.Dropped && !object.IsOwn() {
		return stat
	}
	m := v.memo(object.Document)
	if m.stat != nil {
		return *m.stat
	}
	for _, l := range v.DiffOf(object) {
		switch l.Kind {
		case textdiff.Added:
			stat.Added++
		case textdiff.Removed:
			stat.Removed++
		}
	}
	m.stat = new(stat)
	return stat
}

// Stat counts them in the whole release.
func (v *View) Stat() DiffStat {
	if v.stat == nil {
		v.stat = &DiffStat{}
		for _, document := range v.Release.Documents() {
			if at := slices.IndexFunc(document.Objects, v.IsChanged); at >= 0 {
				stat := v.StatOf(document.Objects[at])
				v.stat.Added, v.stat.Removed = v.stat.Added+stat.Added, v.stat.Removed+stat.Removed
			}
		}
	}
	return *v.stat
}

// IsChanged reports whether an object comes out otherwise than the vendor has it, or is the user's own.
func (v *View) IsChanged(object *release.Object) bool {
	outcome := v.Outcome(object)
	return outcome.Changed || outcome.Dropped || object.IsOwn()
}

// EffectSince says which objects come out otherwise than in an earlier view, as measured and not as promised.
func (v *View) EffectSince(earlier *View) string {
	workloads, others := 0, 0
	for _, object := range v.Release.Objects() {
		before := object
		if earlier.Release != v.Release {
			before = earlier.Release.Find(object.ID)
		}
		switch {
		case before != nil && (earlier.Body(before.Document) == v.Body(object.Document) || v.isSameInList(earlier, object)):
		case len(object.Workloads) > 0:
			workloads++
		default:
			others++
		}
	}
	for _, object := range earlier.Release.Objects() {
		if earlier.Release != v.Release && v.Release.Find(object.ID) == nil {
			others++
		}
	}
	switch {
	case workloads+others == 0:
		return "no object changes"
	case others == 0:
		return "changes " + textfmt.Count(workloads, "workload")
	case workloads == 0:
		return "changes " + textfmt.Count(others, "object") + " and no workload"
	}
	return "changes " + textfmt.Count(workloads, "workload") + " and " + textfmt.Count(others, "other object")
}

// isSameInList reports whether only another item of the object's List has changed. Beyond a few items it is too slow to tell.
func (v *View) isSameInList(earlier *View, object *release.Object) bool {
	items := len(object.Document.Objects)
	return items > 1 && items <= MaxPreviewed && earlier.Release == v.Release && earlier.Parse(object).String() == v.Parse(object).String()
}
