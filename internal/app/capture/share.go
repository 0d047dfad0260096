package capture

import (
	"slices"

	"refit/internal/config/rules"
)

// share moves what workloads have in common into glob rules, which it returns: one for
// all of them, then one for each kind. Last it does so for each workload's containers.
func share(plans []*plan) []*rule {
	globs := []*rule{shareAmong(plans, rules.Selector{Name: everything})}
	var kinds []string
	for _, p := range plans {
		if kind := p.have.ID.Kind; !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
			ofKind := slices.DeleteFunc(slices.Clone(plans), func(other *plan) bool { return other.have.ID.Kind != kind })
			globs = append(globs, shareAmong(ofKind, rules.Selector{Name: everything, Kinds: []string{kind}}))
		}
	}
	for _, p := range plans {
		p.shareAmongContainers()
	}
	return globs
}

func shareAmong(plans []*plan, selector rules.Selector) *rule {
	glob := &rule{selector: selector}
	for _, p := range plans {
		p.shared = append(p.shared, glob)
	}
	for _, c := range common(plans, 2) {
		before := *glob
		*glob = glob.with(append(slices.Clip(glob.changes), c)...)
		rests := make([]rule, 0, len(plans))
		for _, p := range plans {
			if rest := p.without(c); p.holdsWith(rest) {
				rests = append(rests, rest)
			} else {
				break
			}
		}
		if len(rests) < len(plans) {
			*glob = before
			continue
		}
		for i, p := range plans {
			p.own = rests[i]
		}
	}
	return glob
}

func (p *plan) shareAmongContainers() {
	for _, c := range common([]*plan{p}, 1) {
		if own := p.own.with(append(p.without(c).changes, c)...); p.holdsWith(own) {
			p.own = own
		}
	}
}

// without returns the plan's own rule less the changes that a general one stands for.
func (p *plan) without(general change) rule {
	key := general.key()
	return p.own.with(slices.DeleteFunc(slices.Clone(p.own.changes), func(c change) bool { return c.generalised().key() == key })...)
}

func (c change) generalised() change {
	if c.at != "" {
		c.at = everything
	}
	return c
}

// common returns the changes that most of the plans' workloads or containers have, and
// several. The rest may turn out to have the value already. Removals come first, as in a rule.
func common(plans []*plan, fewestWorkloads int) []change {
	var removals, settings []change
	uses, workloads, containers := map[string]int{}, map[string]int{}, 0
	for _, p := range plans {
		containers += len(p.have.Containers())
		seen := map[string]bool{}
		for _, c := range p.own.changes {
			c = c.generalised()
			key := c.key()
			if !seen[key] {
				seen[key] = true
				workloads[key]++
			}
			uses[key]++
			switch {
			case uses[key] != 2:
			case c.isRemoval():
				removals = append(removals, c)
			default:
				settings = append(settings, c)
			}
		}
	}
	isRare := func(c change) bool {
		all := len(plans)
		if c.at != "" {
			all = containers
		}
		return workloads[c.key()] < fewestWorkloads || 2*uses[c.key()] <= all
	}
	// Sharing half of a replacement would leave a later workload with nothing in its place.
	removals = slices.DeleteFunc(removals, func(removal change) bool {
		replacesIt := func(c change) bool { return !c.isRemoval() && removal.path.Covers(c.path) && isRare(c.generalised()) }
		return slices.ContainsFunc(plans, func(p *plan) bool { return slices.ContainsFunc(p.own.changes, replacesIt) })
	})
	return slices.DeleteFunc(append(removals, settings...), isRare)
}
