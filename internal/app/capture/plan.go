package capture

import (
	"slices"
	"strings"

	"refit/internal/config/setting"
	"refit/internal/kube"
	"refit/internal/kube/meaning"
	"refit/internal/yaml/tree"
)

// plan is how the settings take one workload towards the fork's.
type plan struct {
	*pair
	// have is the vendor's workload, in the fork's namespace.
	have, want kube.Workload
	// shared are the glob rules that reach the workload, which come before its own.
	shared []*rule
	own    rule
	// outcome is what the rules make of have. Moving changes between rules must keep it.
	outcome kube.Workload
}

// derive fills the plan's own rule, on top of the given intents.
func (p *plan) derive(intents ...change) {
	p.own, p.outcome = p.own.with(), p.have
	p.adopt(p.changesAfter(intents...))
	intents = p.adoptHostPaths(intents)
	for _, goal := range []string{"portable", "pin"} {
		pin := change{path: setting.Path{Setting: setting.Named("controlPlane")}, value: tree.NewString(goal)}
		if !slices.ContainsFunc(p.own.changes, func(c change) bool { return c.path.Shape == setting.Affinity }) {
			break
		}
		changes := p.changesAfter(append(slices.Clip(intents), pin)...)
		undoesIt := func(c change) bool { return c.isRemoval() && c.path.IsPlacement() }
		if own := p.own.with(changes...); len(changes) < len(p.own.changes) && !slices.ContainsFunc(changes, undoesIt) && p.holdsWith(own) {
			p.own = own
		}
	}
}

func (p *plan) changesAfter(intents ...change) []change {
	start, _ := tryChanges(p.have, intents...)
	return slices.Concat(intents, deriveAll(start, p.want))
}

func (p *plan) adopt(changes []change) {
	own := p.own.with(changes...)
	if outcome, ok := try(p.have, own); ok {
		p.own, p.outcome = own, outcome
	}
}

// holdsWith reports whether the shared rules and then own still give the plan's outcome.
func (p *plan) holdsWith(own rule) bool {
	var all []rule
	for _, r := range p.shared {
		all = append(all, *r)
	}
	got, ok := try(p.have, append(all, own)...)
	return ok && meaning.Difference(got.Value, p.outcome.Value) == nil
}

// mirrors returns the imageMirrors that move just the images which the fork moved, if
// they are fewer than those images.
func mirrors(plans []*plan) []change {
	var prefixes *tree.Value
	moved := 0
	for _, p := range plans {
		for _, container := range p.have.Containers() {
			other, kept := p.want.Container(container.Name)
			from, to := kube.ParseImage(container.Image()), kube.ParseImage(other.Image())
			if kept && from.Repository != to.Repository {
				old, mirror := movedPrefix(from.FullRepository(), to.Repository)
				prefixes, moved = prefixes.With(old, tree.NewString(mirror)), moved+1
			}
		}
	}
	intent := change{path: setting.Path{Setting: setting.Named("imageMirrors")}, value: prefixes}
	if prefixes.Len() >= moved || slices.ContainsFunc(plans, func(p *plan) bool { return !p.isExplainedBy(intent) }) {
		return nil
	}
	return []change{intent}
}

// movedPrefix cuts off the path that two repositories end in.
func movedPrefix(from, to string) (old, mirror string) {
	for {
		i, j := strings.LastIndexByte(from, '/'), strings.LastIndexByte(to, '/')
		if i < 0 || j < 0 || from[i:] != to[j:] {
			return from, to
		}
		from, to = from[:i], to[:j]
	}
}

// isExplainedBy reports whether mirrors give each container the fork's repository, and
// move nothing that the fork left, as a variable or flag that names an image.
func (p *plan) isExplainedBy(mirrors change) bool {
	got, ok := tryChanges(p.have, mirrors)
	again, _ := tryChanges(p.want, mirrors)
	return ok && tree.Equal(again.Value, p.want.Value) && !slices.ContainsFunc(got.Containers(), func(c kube.Container) bool {
		other, kept := p.want.Container(c.Name)
		return kept && kube.ParseImage(c.Image()).Repository != kube.ParseImage(other.Image()).Repository
	})
}
