package edit

import (
	"cmp"
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/validate"
	"refit/internal/parallel"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

const (
	// BudgetSetting is the key of the intent.
	BudgetSetting = "disruptionBudget"
	budgetKind    = "PodDisruptionBudget"
)

// Budgets is what disruptionBudget comes to, for a whole release. Kubernetes refuses to evict a pod that two budgets
// select, so no workload's can be settled alone.
type Budgets struct {
	// Files hold the new PodDisruptionBudgets, which join the release as the user's own: one file for each rule.
	Files []release.File
	// Edits has the new limit of each budget that the release has already.
	Edits map[kube.ID]*tree.Value
	// Of maps a workload to the budget that is added or edited for it, and Origins maps that to its rule.
	Of      map[kube.ID]kube.ID
	Origins map[kube.ID]finding.Origin
	// Findings says which workloads were passed over.
	Findings []finding.Finding
}

// IsZero reports whether no workload asks for a budget.
func (b Budgets) IsZero() bool { return len(b.Of)+len(b.Findings) == 0 }

// withLimit returns a PodDisruptionBudget with minAvailable or maxUnavailable in place of either. limit may be nil.
func withLimit(budget, limit *tree.Value) *tree.Value {
	if limit == nil {
		return budget
	}
	spec := budget.Get("spec")
	for _, key := range []string{"minAvailable", "maxUnavailable"} {
		spec = spec.With(key, limit.Get(key))
	}
	return budget.With("spec", spec)
}

// pods is as much of a finished workload as a budget depends on.
type pods struct {
	id kube.ID
	// namespace is the result's, and count the fewest replicas that it will run with.
	namespace string
	count     int
	labels    *tree.Value
	wants     setting.Budget
	// draft is the budget to add if the release has none for the workload. It is nil without a selector.
	draft *tree.Value
}

// budgetPlanner knows which budgets, the drafts among them, select which pods.
type budgetPlanner struct {
	Budgets
	plan *Plan
	// existing maps each finished budget of the release to its identity there.
	existing map[*tree.Value]kube.ID
	selects  map[*tree.Value][]*pods
	// selectedBy holds the existing budgets of each workload, and then the drafts that have been accepted.
	selectedBy map[*pods][]*tree.Value
	taken      map[kube.ID]bool
	// texts has the parts of each file, by its index.
	texts map[int][]string
}

// PlanBudgets settles the disruptionBudget of every workload. It parses nothing unless a rule has one.
func (p *Plan) PlanBudgets() Budgets {
	if !slices.ContainsFunc(p.Matches.WorkloadRules(), asksForBudget) {
		return Budgets{}
	}
	b := &budgetPlanner{
		Budgets: Budgets{Edits: map[kube.ID]*tree.Value{}, Of: map[kube.ID]kube.ID{}, Origins: map[kube.ID]finding.Origin{}}, plan: p,
		existing: map[*tree.Value]kube.ID{}, selects: map[*tree.Value][]*pods{}, selectedBy: map[*pods][]*tree.Value{}, taken: map[kube.ID]bool{},
		texts: map[int][]string{},
	}
	all := slices.DeleteFunc(parallel.Map(p.Matches.Release.Workloads(), p.podsOf), func(set *pods) bool { return set == nil })
	drafts := b.index(all)
	for _, set := range all {
		if set.wants.Value == nil {
			continue
		}
		if reason, hint := b.settle(set, drafts[set]); reason != "" {
			f := finding.New(finding.PassedOver, set.id, "%s", reason).WithHint("%s", hint)
			b.Findings = append(b.Findings, f.At(BudgetSetting, set.wants.Origin))
		}
	}
	for i, parts := range b.texts {
		b.Files[i].Text = strings.Join(parts, "")
	}
	return b.Budgets
}

func asksForBudget(rule *rules.Rule) bool { return rule.Values.Get(BudgetSetting) != nil }

// podsOf returns nil for a workload that is dropped.
func (p *Plan) podsOf(source *release.Workload) *pods {
	o := p.Object(source.Object, source.Object.Parse())
	if o.IsDropped() {
		return nil
	}
	w := o.Workloads[0]
	set := &pods{id: source.ID, namespace: w.Result.ID.Namespace, labels: w.Result.PodLabels(), wants: w.Budget}
	if scaler := p.Neighbours.AutoscalerOf(w.Result.ID); scaler != nil {
		fewest, _ := cmp.Or(scaler.Get("spec", "minReplicas"), scaler.Get("spec", "minReplicaCount")).Int()
		set.count = max(int(fewest), 1)
	} else if w.Result.HasReplicas {
		set.count = w.Result.Replicas()
	}
	if selector := selectorOf(w.Unmoved); set.wants.Value != nil && selector != nil {
		id := kube.IDOf(o.Unmoved)
		metadata := tree.NewStringMap("name", strings.TrimSuffix(id.Name, "-")).With("namespace", o.Unmoved.Get("metadata", "namespace").OrNil()).
			With("labels", o.Unmoved.Get("metadata", "labels").OrNil())
		set.draft = tree.NewStringMap("apiVersion", "policy/v1", "kind", budgetKind).With("metadata", metadata).
			With("spec", set.wants.Value.With("selector", selector))
	}
	return set
}

// selectorOf returns a workload's selector in the form that a budget takes, or nil.
func selectorOf(w kube.Workload) *tree.Value {
	selector := w.Value.Get("spec", "selector")
	if selector.IsEmpty() && w.Builtin == "ReplicationController" {
		selector = w.PodLabels()
	}
	isLabel := func(field tree.Field) bool { return field.Value.IsScalar() }
	switch {
	case slices.ContainsFunc(selector.Fields(), isLabel):
		return tree.NewMap().With("matchLabels", selector)
	case selector.Get("matchLabels").IsEmpty() && selector.Get("matchExpressions").IsEmpty():
		return nil // it would select the whole namespace
	}
	return selector
}

// index finds the pods of every budget and draft, in the namespaces that they come out in. It returns the drafts as it knows them.
func (b *budgetPlanner) index(all []*pods) map[*pods]*tree.Value {
	var budgets []*tree.Value
	for _, object := range b.plan.Matches.Release.Objects() {
		if !object.ID.HasKind(budgetKind + ".policy") {
			continue
		}
		b.taken[b.plan.Moves.Apply(object.ID)] = true
		if finished := b.plan.Object(object, object.Parse()).Result; finished != nil {
			budgets, b.existing[finished], b.taken[kube.IDOf(finished)] = append(budgets, finished), object.ID, true
		}
	}
	drafts := map[*pods]*tree.Value{}
	for _, set := range all {
		if set.draft != nil {
			drafts[set] = set.draft.Set(tree.Keys("metadata", "namespace"), tree.NewString(set.namespace))
			budgets = append(budgets, drafts[set])
		}
	}
	indexed := validate.NewContext(budgets)
	for _, set := range all {
		for _, budget := range indexed.BudgetsOf(set.namespace, set.labels) {
			b.selects[budget] = append(b.selects[budget], set)
			if _, exists := b.existing[budget]; exists {
				b.selectedBy[set] = append(b.selectedBy[set], budget)
			}
		}
	}
	return drafts
}

// settle adds or edits a workload's budget, or says why it does neither.
func (b *budgetPlanner) settle(set *pods, draft *tree.Value) (reason, hint string) {
	have := b.selectedBy[set]
	switch {
	case len(have) > 1:
		return "its pods have " + textfmt.Count(len(have), "budget") + " already, so Kubernetes refuses to evict them", "drop all but one under objects"
	case len(have) == 1:
		return b.edit(set, have[0])
	case draft == nil:
		return "it gets no budget, since it has no selector at spec.selector", "write the PodDisruptionBudget under add"
	}
	for _, other := range b.selects[draft] {
		if len(b.selectedBy[other]) > 0 {
			return "it gets no budget, since its selector also takes the pods of " + other.id.String() + ", and a pod with two budgets cannot be evicted",
				"write a PodDisruptionBudget with a narrower selector under add"
		}
	}
	if reason, hint = b.blocksDrains(set, draft); reason != "" {
		return "it gets no budget, since " + reason, hint
	}
	b.add(set, draft)
	return "", ""
}

// edit gives a budget that selects the pods already the workload's limit.
func (b *budgetPlanner) edit(set *pods, budget *tree.Value) (reason, hint string) {
	name := budgetKind + " " + kube.IDOf(budget).Name
	for _, other := range b.selects[budget] {
		if other.count > 0 && !tree.Equal(other.wants.Value, set.wants.Value) {
			return name + " is left as it is, since it also selects the pods of " + other.id.String(),
				"give both the same disruptionBudget, or patch it under objects"
		}
	}
	if reason, hint = b.blocksDrains(set, budget); reason != "" {
		return name + " is left as it is, since " + reason, hint
	}
	if id, exists := b.existing[budget]; exists {
		b.Edits[id], b.Of[set.id], b.Origins[id] = set.wants.Value, id, set.wants.Origin
	}
	return "", ""
}

func (b *budgetPlanner) blocksDrains(set *pods, budget *tree.Value) (reason, hint string) {
	count := 0
	for _, selected := range b.selects[budget] {
		count += selected.count
	}
	count = max(count, 1) // a workload that is scaled to zero may be started
	limit := set.wants.Value.Fields()[0]
	switch {
	case validate.SparePods(withLimit(budget, set.wants.Value), count) > 0:
		return "", ""
	case limit.Key == "maxUnavailable":
		return "maxUnavailable " + limit.Value.Text() + " would block every drain", "let at least one pod go"
	}
	return "minAvailable " + limit.Value.Text() + " with " + textfmt.Count(count, "replica") + " would block every drain",
		"run more replicas, or use maxUnavailable: 1"
}

// add names a new budget after its workload and, where that name is taken, after the workload's kind too.
func (b *budgetPlanner) add(set *pods, draft *tree.Value) {
	id := kube.IDOf(draft)
	for b.taken[id] {
		id.Name += "-" + strings.ToLower(set.id.Kind)
	}
	b.taken[id] = true
	for _, selected := range b.selects[draft] {
		b.selectedBy[selected] = append(b.selectedBy[selected], draft)
	}
	budget, origin := set.draft.Set(tree.Keys("metadata", "name"), tree.NewString(id.Name)), set.wants.Origin
	b.Of[set.id], b.Origins[kube.IDOf(budget)] = kube.IDOf(budget), origin
	i := slices.IndexFunc(b.Files, func(file release.File) bool { return file.Origin.Equal(origin) })
	if i < 0 {
		i, b.Files = len(b.Files), append(b.Files, release.File{Name: origin.String(), Origin: origin})
	}
	b.texts[i] = append(b.texts[i], "---\n", yamledit.Format(budget))
}
