package engine

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// attempt is a part of the overlay that has to take effect somewhere, tried in one place.
type attempt struct {
	purpose purpose
	origin  tree.Path
	// name is the setting, container or namespace as the overlay spells it.
	name   string
	target kube.ID
	worked bool
	// followed is set if a container's name worked only by following a rename.
	followed bool
	// excepted is set if a container was found, but the rule leaves it out.
	excepted bool
}

type purpose uint8

const (
	toRemove purpose = iota
	toSet
	toFindContainer
	toMove
)

// tally sums up attempts by the part of the overlay that they come from.
type tally struct {
	worked map[string]bool
	// failed holds the first failure of each part, in order.
	failed   []attempt
	followed []attempt
	// reached holds the containers that a container rule applies to.
	reached map[kube.ID]bool
}

func newTally() *tally { return &tally{worked: map[string]bool{}, reached: map[kube.ID]bool{}} }

func (t *tally) add(attempts []attempt) {
	for _, a := range attempts {
		origin := a.origin.String()
		worked, seen := t.worked[origin]
		t.worked[origin] = worked || a.worked
		if !seen && !a.worked {
			t.failed = append(t.failed, a)
		}
		if a.purpose == toFindContainer && !a.excepted {
			t.reached[a.target] = true
		}
		if a.followed {
			t.followed = append(t.followed, a)
		}
	}
}

func (r *run) reportMissingContainers(t *tally) {
	for _, section := range r.sections {
		for _, rule := range section.Workloads {
			for _, inner := range rule.Containers {
				if len(r.targets[rule]) == 0 || rule.Optional || inner.Optional {
					continue
				}
				r.requireContainer(t, rule, inner.Name, inner.Path.Key("name"))
				for i, exception := range inner.Except {
					if !exception.IsGlob() {
						r.requireContainer(t, rule, exception, inner.Path.Key("except").Index(i))
					}
				}
			}
		}
	}
}

func (r *run) requireContainer(t *tally, rule *rules.Rule, name rules.Pattern, origin tree.Path) {
	if !t.worked[origin.String()] {
		r.misses = append(r.misses, r.noContainer(name, r.targets[rule]).At("", origin))
	}
}

// idle reports the parts of the overlay that found their targets, and did nothing to any.
func (r *run) idle(t *tally) (found []finding.Finding) {
	for _, a := range t.failed {
		switch {
		case t.worked[a.origin.String()]:
		case a.purpose == toRemove:
			found = append(found, finding.New(finding.NoEffect, a.target, "there is nothing to remove%s", r.removalHint(a)).At(a.name, a.origin))
		case a.purpose == toSet:
			f := finding.New(finding.NoEffect, a.target, "none of the rule's workloads has %s; delete it from the rule", a.name)
			found = append(found, f.At(a.name, a.origin))
		}
	}
	for _, section := range r.sections {
		for _, old := range section.Namespaces.Keys() {
			origin := section.Path.Key("namespaces", old)
			if !t.worked[r.originOfMove(old).String()] {
				f := finding.New(finding.NoEffect, kube.ID{}, "nothing in the release is in namespace %q; correct the name, or delete the entry", old)
				found = append(found, f.At("namespaces", origin))
			}
		}
		for _, rule := range section.Workloads {
			found = append(found, r.emptySettings(rule)...)
		}
	}
	return found
}

// removalHint names what the target has instead, where a key looks misspelt.
func (r *run) removalHint(a attempt) string {
	const plain = "; correct the path, or delete it from the rule"
	p, err := setting.ParsePath(a.name, a.target.Container != "")
	object := r.byID()[a.target.In("")]
	if err != nil || object.Layout == nil {
		return plain
	}
	if nearest := p.Nearest(object.Workload(), setting.ContainerName(a.target.Container)); nearest != "" {
		return "; did you mean " + nearest + "?"
	}
	return plain
}

// emptySettings reports `tolerations: []` and the like, which look as if they cleared something.
func (r *run) emptySettings(rule *rules.Rule) (found []finding.Finding) {
	if len(r.targets[rule]) == 0 {
		return nil
	}
	all := []rules.Edits{rule.Edits}
	for _, inner := range rule.Containers {
		all = append(all, inner.Edits)
	}
	for _, edits := range all {
		for _, field := range edits.Values.Fields() {
			row := setting.Named(field.Key)
			isCleared := slices.ContainsFunc(edits.Remove, func(p setting.Path) bool { return p.Setting == row })
			if isCleared || len(row.Leaves(field.Value)) > 0 {
				continue
			}
			hint := "delete it"
			if (setting.Path{Setting: row}).CheckRemovable() == nil {
				hint = "to clear the vendor's, write remove: [" + field.Key + "]"
			}
			f := finding.New(finding.NoEffect, r.targets[rule][0].ID, "an empty value adds nothing; %s", hint)
			found = append(found, f.At(field.Key, edits.Path.Key(field.Key)))
		}
	}
	return found
}
