package upgrade

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// rewriter changes an overlay's rules, in every profile. Where a change is for only some of the objects that a
// rule reaches, the rule excepts those, and each gets a copy directly after it, so that all still applies in order.
type rewriter struct {
	state
	matches *match.Matches
	rules   []*rule
	// asGlob holds the objects whose copies need a glob for a name: some settings do more, or fail, under an exact one.
	asGlob map[*release.Object]bool
}

// rule is a workload rule or an objects rule, with what it reaches.
type rule struct {
	rules.Selector
	origin  finding.Origin
	file    *rules.Overlay
	profile string
	// value is as the file has it, or with isQuoted as [rule.copyFor] gives it.
	value    *tree.Value
	isQuoted bool
	// One of these two is set.
	ofWorkloads *rules.Rule
	ofObjects   *rules.ObjectRule
	reached     []*release.Object
}

func newRewriter(in state) *rewriter {
	w := &rewriter{state: in, matches: in.matchAll(), asGlob: map[*release.Object]bool{}}
	patched := map[*rules.ObjectRule][]*release.Object{}
	for _, object := range in.Release.Objects() {
		for _, r := range w.matches.PatchesOf(object) {
			patched[r] = append(patched[r], object)
		}
	}
	add := func(r *rule) {
		r.file, r.profile = in.Overlay.FileOf(r.origin), rules.ProfileOf(r.origin)
		r.value, w.rules = r.file.Value().At(r.origin.Path), append(w.rules, r)
	}
	for _, section := range w.matches.Sections {
		for _, r := range section.Workloads {
			var reached []*release.Object
			for _, target := range w.matches.Targets(r) {
				reached = append(reached, target.Object)
			}
			add(&rule{Selector: r.Selector, origin: r.Origin, ofWorkloads: r, reached: slices.Compact(reached)})
		}
		for _, r := range section.Objects {
			add(&rule{Selector: r.Selector, origin: r.Origin, ofObjects: r, reached: patched[r]})
		}
	}
	return w
}

// replace returns the overlay with each rule replaced by the rules that change returns for it.
func (w *rewriter) replace(change func(*rule) []*tree.Value) (overlay *rules.Overlay, err error) {
	overlay = w.Overlay
	for _, file := range w.Overlay.Files() {
		root, list := file.Value(), func(r *rule) tree.Path { return r.origin.Path[:len(r.origin.Path)-1] }
		ofFile := slices.DeleteFunc(slices.Clone(w.rules), func(r *rule) bool { return r.file != file })
		var items []*tree.Value
		for i, r := range ofFile {
			items = append(items, change(r)...)
			if i == len(ofFile)-1 || !slices.Equal(list(r), list(ofFile[i+1])) {
				root, items = root.Set(list(r), tree.NewList(items...).OrNil()), nil
			}
		}
		if overlay, err = overlay.ChangeFile(file, root); err != nil {
			return nil, err
		}
	}
	return overlay, nil
}

// list returns the key of the list that the rule is in.
func (r *rule) list() tree.Step { return r.origin.Path[len(r.origin.Path)-2] }

// content is equal for rules that do the same to an object that both reach, container rules aside.
func (r *rule) content() string {
	if r.ofWorkloads != nil {
		return "workloads" + r.ofWorkloads.Content
	}
	return "objects" + r.ofObjects.Content
}

// only returns a rule's value as a list of one, or of none for nil.
func only(value *tree.Value) []*tree.Value {
	if value == nil {
		return nil
	}
	return []*tree.Value{value}
}

// copyFor returns the rule's value for writing anew, which would respell a string such as 1.10 that has no quotes.
func (r *rule) copyFor(object *release.Object) *tree.Value {
	if r.ofWorkloads != nil {
		return r.ofWorkloads.AsTyped(r.value)
	}
	if r.ofObjects.Drop {
		return r.value
	}
	return r.value.With("patch", r.ofObjects.PatchFor(object.Parse()))
}

// split is what becomes of a rule that some of its objects leave.
type split struct {
	// leaving holds the objects that leave, and excepted more names for the rule to leave out.
	leaving  []*release.Object
	excepted []string
	// shared gives the rule for the objects that stay, and own makes one object's rule from a copy, or returns nil.
	shared func(staying []*release.Object) *tree.Value
	own    func(object *release.Object, copied *tree.Value) *tree.Value
}

// split returns the rules that take r's place. An exception goes by name alone, so namesakes leave too.
func (w *rewriter) split(r *rule, s split) []*tree.Value {
	names, leaves := slices.Clone(s.excepted), map[string]bool{}
	for _, name := range names {
		leaves[name] = true
	}
	for _, object := range s.leaving {
		if !leaves[object.ID.Name] {
			names, leaves[object.ID.Name] = append(names, object.ID.Name), true
		}
	}
	var staying []*release.Object
	var copies []*tree.Value
	for _, object := range r.reached {
		if !leaves[object.ID.Name] {
			staying = append(staying, object)
		} else if own := s.own(object, r.copyFor(object)); own != nil {
			copies = append(copies, only(w.ruleOfItsOwn(r, object, own))...)
		}
	}
	shared := s.shared(staying)
	// A name that matches nowhere stays, to be reported.
	isStray := func(name rules.Pattern) bool { return !w.anyHas(staying, name) && w.anyHas(r.reached, name) }
	if len(staying) < len(r.reached) && len(staying) > 0 {
		if shared = w.withoutStrayContainers(r, shared, isStray); rules.DoesNothing(shared) {
			return copies
		}
	}
	for _, name := range names {
		shared = rules.WithException(shared, w.exceptionFor(r, name))
	}
	if len(staying) == 0 && len(r.reached) > 0 {
		shared = shared.With("optional", tree.NewBool(true)) // it is still meant for what later releases bring
	}
	return append(only(shared), copies...)
}

// exceptionFor spells a name so that it may stand for several of a rule's objects.
func (w *rewriter) exceptionFor(r *rule, name string) rules.Pattern {
	named := r.Selector
	if named.Name = rules.Pattern(name); len(w.matches.NamedNow(named, r.ofWorkloads != nil)) > 1 {
		return rules.GlobFor(name)
	}
	return named.Name
}

// ruleOfItsOwn narrows a copy of r to one object. It returns nil if that leaves nothing to do.
func (w *rewriter) ruleOfItsOwn(r *rule, object *release.Object, value *tree.Value) *tree.Value {
	value = w.withoutStrayContainers(r, value.With("except", nil), func(name rules.Pattern) bool { return len(w.containersNamed(object, name)) == 0 })
	if rules.DoesNothing(value) {
		return nil
	}
	if value = pointAt(w.matches, object.ID, r.Selector, value, r.ofWorkloads != nil); w.asGlob[object] {
		return value.With("name", tree.NewString(string(rules.GlobFor(object.ID.Name))))
	}
	return value
}

// pointAt makes a rule, whose selector is s, name the given object, and narrows it only as far as needed.
func pointAt(m *match.Matches, to kube.ID, s rules.Selector, rule *tree.Value, workloadsOnly bool) *tree.Value {
	s.Name, rule = rules.Pattern(to.Name), rule.With("name", tree.NewString(to.Name))
	if !s.MatchesKind(to) {
		s.Kinds, rule = []string{to.Kind}, rules.WithSelectorKey(rule, "kind", to.Kind)
	}
	if s.Namespace != nil && !s.Namespace.Matches(to.Namespace) {
		s.Namespace, rule = new(rules.Pattern(to.Namespace)), rules.WithSelectorKey(rule, "namespace", to.Namespace)
	}
	needed := rules.SelectorFor(to.Object(), match.IDs(m.NamedNow(s, workloadsOnly)))
	if len(needed.Kinds) > 0 {
		rule = rules.WithSelectorKey(rule, "kind", needed.Kinds[0])
	}
	if needed.Namespace != nil {
		rule = rules.WithSelectorKey(rule, "namespace", to.Namespace)
	}
	return rule
}

// withoutStrayContainers deletes the container names that a version of r would match in none of its objects.
func (w *rewriter) withoutStrayContainers(r *rule, value *tree.Value, isStray func(rules.Pattern) bool) *tree.Value {
	if r.ofWorkloads == nil {
		return value
	}
	return value.With("containers", value.Get("containers").MapItems(func(item *tree.Value) *tree.Value {
		if item.Get("optional").IsTrue() {
			return item
		}
		if isStray(rules.Pattern(item.Get("name").Text())) {
			return nil
		}
		return rules.MapExceptions(item, func(name rules.Pattern) []rules.Pattern {
			if !name.IsGlob() && isStray(name) {
				return nil
			}
			return []rules.Pattern{name}
		})
	}).OrNil())
}

// anyHas reports whether a container rule with this name would reach a container of one of the objects.
func (w *rewriter) anyHas(objects []*release.Object, name rules.Pattern) bool {
	return slices.ContainsFunc(objects, func(object *release.Object) bool { return len(w.containersNamed(object, name)) > 0 })
}

// containersNamed returns an object's containers that fit a name, or had it in the lock.
func (s state) containersNamed(object *release.Object, name rules.Pattern) (found []kube.ID) {
	for _, workload := range object.Workloads {
		for _, container := range s.history.ContainerNames(workload) {
			id := workload.ID.In(container)
			if former, isRenamed := s.history.FormerID(id); name.Matches(container) || isRenamed && former.Container == string(name) {
				found = append(found, id)
			}
		}
	}
	return found
}
