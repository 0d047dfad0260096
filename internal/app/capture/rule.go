package capture

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/engine/edit"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

const everything = "*"

// change is the smallest thing that a rule can say.
type change struct {
	// at is a container's name, everything, or "" for the workload.
	at   setting.ContainerName
	path setting.Path
	// value is nil for a removal.
	value *tree.Value
}

func (c change) isRemoval() bool { return c.value == nil }

// key is equal for changes that say the same.
func (c change) key() string { return string(c.at) + " " + c.path.String() + " " + c.value.Canonical() }

// rule is a workload rule in the making.
type rule struct {
	selector rules.Selector
	changes  []change
	// parsed is nil if an overlay cannot hold the changes.
	parsed *rules.Rule
}

// with returns the rule with other changes.
func (r rule) with(changes ...change) rule {
	r.changes = changes
	r.parsed, _ = rules.ParseFragment(r.body(tree.NewMap()))
	return r
}

// body adds the rule's changes to head.
func (r rule) body(head *tree.Value) *tree.Value {
	var targets []setting.ContainerName
	for _, c := range r.changes {
		switch {
		case c.at == "" || slices.Contains(targets, c.at):
		case c.at == everything:
			targets = slices.Insert(targets, 0, c.at)
		default:
			targets = append(targets, c.at)
		}
	}
	var containers *tree.Value
	for _, at := range targets {
		containers = containers.Append(r.edits(tree.NewStringMap("name", string(at)), at))
	}
	return r.edits(head, "").With("containers", containers)
}

// edits adds the removals for one target to head, and then its settings in the order of the table.
func (r rule) edits(head *tree.Value, at setting.ContainerName) *tree.Value {
	for _, c := range r.changes {
		if c.at == at && c.isRemoval() {
			head = head.With("remove", head.Get("remove").Append(tree.NewString(c.path.String())))
		}
	}
	for _, s := range setting.All(at != "") {
		for _, c := range r.changes {
			if c.at == at && c.path.Setting == s && !c.isRemoval() {
				head = head.With(s.Key, c.path.With(head.Get(s.Key), c.value))
			}
		}
	}
	return head
}

// try returns w after the rules, and whether refit would accept them.
func try(w kube.Workload, drafts ...rule) (kube.Workload, bool) {
	var parsed []*rules.Rule
	for _, r := range drafts {
		if len(r.changes) == 0 {
			continue
		}
		if r.parsed == nil {
			return w, false
		}
		parsed = append(parsed, r.parsed)
	}
	return edit.Try(w, parsed...)
}

func tryChanges(w kube.Workload, changes ...change) (kube.Workload, bool) {
	return try(w, rule{}.with(changes...))
}
