package editing

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube/placement"
	"refit/internal/kube/release"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

func nodeSelector() *setting.Setting { return setting.Named("nodeSelector") }

// HasPendingPods reports whether any of the subject's pods find no room.
func (s Subject) HasPendingPods() bool {
	return slices.ContainsFunc(s.Workloads(), func(w *release.Workload) bool { return s.Missing(w) > 0 })
}

// FixFor returns the change that would let a workload's pods run, or nil.
func (v *View) FixFor(w *release.Workload) *placement.Fix {
	if p := v.PlacementOf(w); p != nil {
		return p.Fix
	}
	return nil
}

// Fixable returns the subject's workloads for which a fix is known.
func (s Subject) Fixable() []*release.Workload {
	return slices.DeleteFunc(slices.Clone(s.Workloads()), func(w *release.Workload) bool { return s.FixFor(w) == nil })
}

// fixPlan is the rules that the suggested fixes become.
type fixPlan struct {
	// shared get one fix by a rule for all, which leaves out those in except. The others get a rule each.
	shared, others []*release.Workload
	except         []rules.Pattern
}

// planFix puts the commonest fix into a rule for all workloads, if that is shorter than a rule for each.
func (s Subject) planFix() fixPlan {
	broken := s.Fixable()
	if !s.IsAll() {
		return fixPlan{others: broken}
	}
	isReached := func(w *release.Workload) bool { return !w.IsDaemonSet() || !s.SparesDaemonSets() }
	var plan fixPlan
	groups := map[string][]*release.Workload{}
	for _, w := range broken {
		if key := s.FixFor(w).Rule.String(); isReached(w) {
			if groups[key] = append(groups[key], w); len(groups[key]) > len(plan.shared) {
				plan.shared = groups[key]
			}
		}
	}
	isShared := sets.New(plan.shared...).Has
	for _, w := range s.Workloads() {
		if isReached(w) && !isShared(w) && !s.Outcome(w.Object).Dropped {
			plan.except = append(plan.except, rules.Pattern(w.ID.Name))
		}
	}
	// An exception goes by name, so it cannot tell namesakes apart.
	excepted := sets.New(plan.except...)
	isExcepted := func(w *release.Workload) bool { return excepted.Has(rules.Pattern(w.ID.Name)) }
	if len(plan.except) >= len(plan.shared) || slices.ContainsFunc(plan.shared, isExcepted) || slices.ContainsFunc(plan.shared, s.placesItself) {
		return fixPlan{others: broken}
	}
	plan.others = slices.DeleteFunc(broken, isShared)
	return plan
}

// placesItself reports whether a rule that comes after those for all has a say in where a workload runs.
func (v *View) placesItself(w *release.Workload) bool {
	return slices.ContainsFunc(v.Matches.RulesOf(w), func(r *rules.Rule) bool {
		return !r.Name.IsGlob() && v.isInProfile(r) && placementOf(r.Edits) != nil
	})
}

// FixWords says what [Subject.Fix] would do, and to which workloads. It is "" if there is no fix.
func (s Subject) FixWords() string { return s.wordsOf(s.planFix()) }

func (s Subject) wordsOf(plan fixPlan) string {
	var groups [][]*release.Workload
	for _, w := range plan.others {
		if at := slices.IndexFunc(groups, func(g []*release.Workload) bool { return s.FixFor(g[0]).Summary == s.FixFor(w).Summary }); at >= 0 {
			groups[at] = append(groups[at], w)
		} else {
			groups = append(groups, []*release.Workload{w})
		}
	}
	var cuts, rest []string // a narrow screen loses the end, so what takes pods away comes first
	say := func(group []*release.Workload, how string) {
		fix, name := s.FixFor(group[0]), group[0].ID.Title()
		if len(group) > 1 {
			name = textfmt.Count(len(group), "workload")
		}
		if words := fix.Summary + " on " + name + how; s.cutOf(group) != "" {
			cuts = append(cuts, words+" ("+s.cutOf(group)+")")
		} else {
			rest = append(rest, words)
		}
	}
	if len(plan.shared) > 0 {
		say(plan.shared, ", in one rule")
	}
	for _, group := range groups {
		say(group, "")
	}
	return strings.Join(append(cuts, rest...), "; ")
}

// cutOf says how many pods the fixes take from each of some workloads, as "pods 3→1 and 2→1", or returns "".
func (v *View) cutOf(workloads []*release.Workload) string {
	var cuts [][2]int
	for _, w := range workloads {
		if cut := [2]int{v.Pods(w), v.FixFor(w).Pods}; cut[1] < cut[0] && !slices.Contains(cuts, cut) {
			cuts = append(cuts, cut)
		}
	}
	if cuts == nil {
		return ""
	}
	var words []string
	for _, cut := range cuts {
		words = append(words, fmt.Sprintf("%d→%d", cut[0], cut[1]))
	}
	return "pods " + textfmt.Join(words, "and", 3)
}

// Fix returns the edit that takes the suggested fixes.
func (s Subject) Fix() (Edit, error) {
	plan := s.planFix()
	if len(plan.shared)+len(plan.others) == 0 {
		return Edit{}, errors.New("there is no fix to take here")
	}
	overlay, err := s.Overlay, error(nil)
	if len(plan.shared) > 0 {
		all := rules.Address{Profile: s.Profile, Workloads: s.selectorForAll(nodeSelector())}
		all.Workloads.Except = slices.Compact(plan.except)
		if overlay, err = overlay.Merge(all, s.FixFor(plan.shared[0]).Rule); err != nil {
			return Edit{}, err
		}
	}
	var fragments []rules.Fragment
	for _, w := range plan.others {
		fragments = append(fragments, rules.Fragment{At: s.In("").addressOf(w), Value: s.FixFor(w).Rule})
	}
	if overlay, err = overlay.MergeAll(fragments); err != nil {
		return Edit{}, err
	}
	return s.withoutUselessRemovals(s.withOverlay(overlay, s.wordsOf(plan)))
}

// withoutUselessRemovals takes out each removal of an edit that finds nothing, since the value was the rule's own and has gone already.
func (v *View) withoutUselessRemovals(edit Edit) (Edit, error) {
	tried, err := v.session.Try(edit.State)
	if err != nil {
		return Edit{}, err
	}
	root := edit.Overlay.Value()
	var useless []tree.Path
	for _, f := range tried.FindingsSince(v) {
		if part := f.Origin.Path[len(rules.RuleOf(f.Origin.Path)):]; f.Code == finding.NoEffect && !f.Origin.Shared && len(part) > 0 && part[0].Key == "remove" {
			useless = append(useless, f.Origin.Path)
		}
	}
	// Going backwards keeps the earlier paths true.
	slices.SortFunc(useless, func(a, b tree.Path) int { return comparePaths(b, a) })
	for _, path := range slices.CompactFunc(useless, slices.Equal) {
		root = rules.Without(root, path)
	}
	edit.Overlay, err = edit.Overlay.Change(root)
	return edit, err
}

func comparePaths(a, b tree.Path) int {
	return slices.CompareFunc(a, b, func(a, b tree.Step) int {
		if a.Key != b.Key {
			return strings.Compare(a.Key, b.Key)
		}
		return a.Index - b.Index
	})
}

// PoolName is a pool's label.
func PoolName(pool placement.Pool) string { return pool.Key + "=" + pool.Value }

// PlaceOn returns the edit that selects a pool's nodes and tolerates their taints, in place of any pool that the user chose before.
func (s Subject) PlaceOn(pool placement.Pool) (Edit, error) {
	s = s.In("")
	var tolerations *tree.Value
	for _, taint := range pool.Taints {
		tolerations = tolerations.Append(tolerationOf(taint))
	}
	fragment := tree.NewMap(tree.Field{Key: "nodeSelector", Value: tree.NewStringMap(pool.Key, pool.Value)}).With("tolerations", tolerations)
	overlay, label := s.Overlay, "select the pool "+PoolName(pool)
	var former []string
	for _, one := range s.each() {
		for _, address := range one.addresses(nodeSelector()) {
			var err error
			if overlay, former, err = one.leavePools(overlay, address, pool, former); err == nil {
				overlay, err = overlay.Merge(address, fragment)
			}
			if err != nil {
				return Edit{}, err
			}
		}
	}
	if former != nil {
		label += " in place of " + textfmt.Join(former, "and", 2)
	}
	edit := s.withOverlay(overlay, label+" on "+s.Name())
	if s.IsAll() {
		return s.keepOwnPools(edit, pool)
	}
	return edit, nil
}

// otherPools returns the subject's rows in which the user selects another pool, which lacks some of this one's nodes.
func (s Subject) otherPools(pool placement.Pool) (rows []Row, pools []placement.Pool) {
	for _, r := range s.rowsOf(nodeSelector(), s.layers(), nil) {
		at := slices.IndexFunc(s.Pools(), func(other placement.Pool) bool {
			isSelected := r.yours != nil && r.Source != Derived && other.Key == r.Path.Name && other.Value == r.yours.Text()
			return isSelected && slices.ContainsFunc(pool.Nodes, func(node string) bool { return !slices.Contains(other.Nodes, node) })
		})
		if at >= 0 {
			rows, pools = append(rows, r), append(pools, s.Pools()[at])
		}
	}
	return rows, pools
}

// leavePools takes the subject off its other pools, and adds their names to former.
func (s Subject) leavePools(o *rules.Overlay, a rules.Address, pool placement.Pool, former []string) (_ *rules.Overlay, _ []string, err error) {
	rows, others := s.otherPools(pool)
	for i, r := range rows {
		if name := PoolName(others[i]); !slices.Contains(former, name) {
			former = append(former, name)
		}
		switch {
		case r.Source == Own:
			o, err = dropOwn(r)(o, a)
		case r.Path.Name != pool.Key:
			o, err = o.Remove(a, r.Path)
		}
		for _, taint := range others[i].Taints {
			if p := (setting.Path{Setting: setting.Named("tolerations")}).Entry(taint.Key); err == nil {
				o, err = update(p, part{p, tree.NewList(tolerationOf(taint))}.without)(o, a)
			}
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return o, former, nil
}

// keepOwnPools leaves each workload whose own rule selects another pool there, and not on the nodes of both.
func (s Subject) keepOwnPools(edit Edit, pool placement.Pool) (_ Edit, err error) {
	var fragments []rules.Fragment
	var kept []string
	for _, w := range s.Workloads() {
		one := Subject{View: s.View, Chosen: []*release.Workload{w}}
		if !s.placesItself(w) || w.IsDaemonSet() && s.SparesDaemonSets() {
			continue
		}
		rows, _ := one.otherPools(pool)
		if rows = slices.DeleteFunc(rows, func(r Row) bool { return r.Source != Own }); len(rows) > 0 {
			kept = append(kept, w.ID.Title())
		}
		if len(rows) > 0 && !slices.ContainsFunc(rows, func(r Row) bool { return r.Path.Name == pool.Key }) {
			fragments = append(fragments, rules.Fragment{At: one.addressOf(w), Value: rules.WithRemoval(nil, "nodeSelector."+pool.Key)})
		}
	}
	if kept != nil {
		edit.Caveat = "all are on " + PoolName(pool) + " but " + textfmt.Join(kept, "and", 2) + ", whose own rule selects another pool"
	}
	if edit.Overlay, err = edit.Overlay.MergeAll(fragments); err != nil {
		return Edit{}, err
	}
	return s.withoutUselessRemovals(edit)
}
