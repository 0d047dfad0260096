package engine

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// binder finds the containers that rules name, through any renames, and notes how that went.
type binder struct {
	past     *history
	attempts []attempt
	findings []finding.Finding
}

func (h *history) binder() *binder { return &binder{past: h} }

// step is one workload rule, bound to the containers that its container rules reach.
type step struct {
	rule *rules.Rule
	// parts holds the rule's own edits, and then each container rule's for each container.
	parts []part
}

type part struct {
	*rules.Edits
	at setting.ContainerName
}

func (s step) origin(path tree.Path) setting.Origin {
	return setting.Origin{Path: path, Exact: !s.rule.Name.IsGlob()}
}

// plan finds the containers of w that each rule reaches.
func (b *binder) plan(w kube.Workload, applied []*rules.Rule) []step {
	steps := make([]step, len(applied))
	for i, rule := range applied {
		steps[i] = step{rule: rule, parts: []part{{Edits: &rule.Edits}}}
		for _, inner := range rule.Containers {
			for _, name := range b.containersReached(w, inner) {
				steps[i].parts = append(steps[i].parts, part{&inner.Edits, setting.ContainerName(name)})
			}
		}
	}
	return steps
}

// containersReached returns the containers that a rule names, less its exceptions.
func (b *binder) containersReached(w kube.Workload, rule *rules.ContainerRule) []string {
	first := len(b.attempts)
	names := b.containersNamed(w, rule.Name, rule.Path.Key("name"))
	for i, exception := range rule.Except {
		names = difference(names, b.containersNamed(w, exception, rule.Path.Key("except").Index(i)))
	}
	for i := first; i < len(b.attempts); i++ {
		b.attempts[i].excepted = !slices.Contains(names, b.attempts[i].target.Container)
	}
	return names
}

// containersNamed returns the containers that fit a name, or else the one that had it in the lock.
func (b *binder) containersNamed(w kube.Workload, name rules.Pattern, origin tree.Path) (names []string) {
	found := func(container string, followed bool) {
		names = append(names, container)
		b.attempts = append(b.attempts, attempt{purpose: toFindContainer, origin: origin, target: w.ID.In(container), worked: true, followed: followed})
	}
	containers := w.Containers()
	for _, container := range containers {
		if name.Matches(container.Name) && container.Name != "" && !slices.Contains(names, container.Name) {
			found(container.Name, false)
		}
	}
	for _, container := range containers {
		if former, renamed := b.past.former[w.ID.In(container.Name)]; renamed && len(names) == 0 && former.Container == string(name) {
			found(container.Name, true)
		}
	}
	return names
}

// containersIn returns the paths of the container entries in a patch of object.
func containersIn(changes *tree.Value, object *release.Object) (paths []tree.Path) {
	if object.Layout != nil {
		for _, container := range object.As(changes).Containers() {
			paths = append(paths, container.Path)
		}
	}
	return paths
}

// followContainers returns a rule's patch with the current names of renamed containers.
// Under its old name, an entry would add a ghost.
func (b *binder) followContainers(rule *rules.ObjectRule, object *release.Object, value *tree.Value) *tree.Value {
	changes := rule.PatchFor(value)
	for _, path := range containersIn(changes, object) {
		name, origin := changes.At(path).Get("name").Text(), rule.Path.Key("patch").Join(path).Key("name")
		if found := b.containersNamed(object.As(value), rules.Pattern(name), origin); len(found) == 1 {
			changes = changes.Set(path.Key("name"), tree.NewString(found[0]))
		} else if doubt, isGone := b.past.doubtAbout(object.ID.In(name)); isGone && changes.At(path).Get("$patch") == nil {
			b.findings = append(b.findings, doubtful(doubt).At("", origin))
			return tree.NewMap()
		}
	}
	return changes
}

// touch is a part of one workload that the overlay sets or removes.
type touch struct {
	rules.Touch
	at setting.ContainerName
}

func touchesOf(steps []step) []touch {
	var touches []touch
	for _, s := range steps {
		for _, part := range s.parts {
			for _, t := range part.Touches() {
				touches = append(touches, touch{t, part.at})
			}
		}
	}
	return touches
}
