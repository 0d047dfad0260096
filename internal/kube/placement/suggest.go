package placement

import (
	"cmp"
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// maxTries bounds the search for a fix, since each try applies a rule and checks all nodes.
const maxTries = 48

// Fix is a change to the overlay that fixes a workload's placement.
type Fix struct {
	// Summary says what to do, in the imperative.
	Summary string
	// Rule holds the settings of an overlay rule, without those that pick the workload.
	Rule *tree.Value
	// Pods is how many the workload then wants.
	Pods int
}

// plan is a partial fix.
type plan struct {
	cost      int
	summaries []string
	rule      *tree.Value
}

// Suggest returns the smallest fix after which all of w's pods fit, can be rolled out and stay
// off Windows, or failing that one after which they fit. try applies a rule to w, and reports
// whether it could. No fix loosens the OS or architecture, or tolerates a cordon or the taint of an unhealthy node.
func Suggest(w kube.Workload, nodes *Nodes, try func(rule *tree.Value) (kube.Workload, bool)) (Fix, bool) {
	start := newSimulation(w, nodes)
	first := start.verdict()
	queue := plan{}.extended(start.fixSteps(first))
	seen := map[string]bool{w.Value.Canonical(): true}
	var partial Fix
	for tries := 0; len(queue) > 0 && tries < maxTries; tries++ {
		slices.SortStableFunc(queue, func(a, b plan) int { return cmp.Compare(a.cost, b.cost) })
		cheapest := queue[0]
		queue = queue[1:]
		edited, ok := try(cheapest.rule)
		if !ok || seen[edited.Value.Canonical()] || len(Widened(w, edited)) > 0 {
			continue
		}
		seen[edited.Value.Canonical()] = true
		s := newSimulation(edited, nodes)
		v := s.verdict()
		if s.runs(v) && v.Deadlock == "" && len(v.Windows) == 0 {
			return cheapest.fix(v), true
		}
		if s.runs(v) && !start.runs(first) && partial.Rule == nil {
			partial = cheapest.fix(v)
		}
		queue = append(queue, cheapest.extended(s.fixSteps(v))...)
	}
	return partial, partial.Rule != nil
}

// runs reports whether all pods fit. A DaemonSet that selects no node does not count.
func (s *simulation) runs(v Verdict) bool {
	return v.Fits == v.Wanted && (v.Wanted > 0 || !s.workload.IsDaemonSet())
}

// extended returns a longer plan for each step.
func (p plan) extended(fixSteps []fixStep) []plan {
	var plans []plan
	for _, r := range fixSteps {
		plans = append(plans, plan{p.cost + r.cost, append(slices.Clone(p.summaries), r.summary), combine(p.rule, r.rule)})
	}
	return plans
}

// combine adds the settings of next to rule. Each step was worked out on the result of
// the earlier ones, so a setting that it removes and sets again replaces theirs.
func combine(rule, next *tree.Value) *tree.Value {
	for _, path := range next.Get("remove").Texts() {
		rule = rule.Prune(tree.Keys(strings.SplitN(path, ".", 2)...), 0)
	}
	for _, field := range next.Fields() {
		old, value := rule.Get(field.Key), field.Value
		switch value.Kind() {
		case tree.List:
			isNew := func(item *tree.Value) bool {
				return !slices.ContainsFunc(old.Items(), func(other *tree.Value) bool { return tree.Equal(item, other) })
			}
			value = old.Append(value.Filter(isNew).Items()...)
		case tree.Map:
			value = combine(old, value)
		}
		rule = rule.With(field.Key, value)
	}
	return rule
}

func (p plan) fix(after Verdict) Fix {
	return Fix{Summary: textfmt.Printable(strings.Join(p.summaries, ", and ")), Rule: p.rule, Pods: after.Wanted}
}
