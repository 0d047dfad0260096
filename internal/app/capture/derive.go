package capture

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/kube"
	"refit/internal/kube/meaning"
	"refit/internal/yaml/tree"
)

// deriveAll returns the changes for each setting that can get from have to want exactly.
// What they leave undone is for a patch.
func deriveAll(have, want kube.Workload) []change {
	targets := []setting.ContainerName{""}
	for _, container := range have.Containers() {
		other, kept := want.Container(container.Name)
		if kept && other.Init == container.Init && container.Name != "" && !rules.Pattern(container.Name).IsGlob() {
			targets = append(targets, setting.ContainerName(container.Name))
		}
	}
	var changes []change
	for _, at := range targets {
		for _, s := range setting.All(at != "") {
			if path := s.Locate(have, at); path != nil {
				d := derivation{Setting: s, at: at, slot: meaning.Of(have.Value).At(path), have: have, old: s.Read(have, at), wanted: s.Read(want, at)}
				changes = append(changes, d.derive()...)
			}
		}
	}
	return changes
}

// derivation is one setting of one workload or container, as the vendor and the fork have it.
type derivation struct {
	*setting.Setting
	at          setting.ContainerName
	slot        meaning.Slot
	have        kube.Workload
	old, wanted *tree.Value
}

// derive returns the first way that works, from the one that keeps most of the vendor's.
func (d derivation) derive() []change {
	if d.isWanted(d.old) {
		return nil
	}
	for _, way := range []func() []change{d.byAdding, d.byReplacingLeaves, d.byReplacingAll} {
		changes := way()
		if got, ok := tryChanges(d.have, changes...); ok && d.isWanted(d.Read(got, d.at)) {
			return changes
		}
	}
	return nil
}

func (d derivation) isWanted(value *tree.Value) bool {
	if same := d.slot.Same(value, d.wanted); same || d.slot.MergeKey() == "" || value.Len() != d.wanted.Len() {
		return same
	}
	// A patch knows where the order of a merged list matters.
	path := d.Locate(d.have, d.at)
	return meaning.Difference(d.have.Value.Set(path, value), d.have.Value.Set(path, d.wanted)) == nil
}

func (d derivation) whole() setting.Path { return setting.Path{Setting: d.Setting} }

// leaves is [setting.Setting.Leaves], and takes an image apart too.
func (d derivation) leaves(value *tree.Value) []setting.Path {
	if d.Shape != setting.Image {
		return d.Leaves(value)
	}
	parts := []setting.Path{d.whole().Field("repository"), d.whole().Field("tag"), d.whole().Field("digest")}
	return slices.DeleteFunc(parts, func(p setting.Path) bool { return p.In(value) == nil })
}

// differing returns the leaves of within at which value is not as wanted.
func (d derivation) differing(within, value *tree.Value) []setting.Path {
	return slices.DeleteFunc(d.leaves(within), func(leaf setting.Path) bool {
		return d.slotOf(leaf).Same(leaf.In(value), leaf.In(d.wanted))
	})
}

func (d derivation) slotOf(leaf setting.Path) meaning.Slot {
	s := d.slot.At(tree.Keys(leaf.Fields...))
	if leaf.HasName && leaf.In(d.old).Kind() != tree.List && leaf.In(d.wanted).Kind() != tree.List {
		return s.Child(leaf.Name)
	}
	return s
}

// byAdding sets what is new, and removes only what the fork has nothing in place of.
func (d derivation) byAdding() []change {
	changes := d.additions()
	got, _ := tryChanges(d.have, changes...)
	gone := slices.DeleteFunc(d.differing(d.old, d.Read(got, d.at)), func(leaf setting.Path) bool { return leaf.In(d.wanted) != nil })
	return append(d.removals(gone), changes...)
}

func (d derivation) additions() (changes []change) {
	for _, leaf := range d.differing(d.wanted, d.old) {
		value := leaf.In(d.wanted)
		if value.Kind() == tree.List && d.Shape != setting.Flags {
			value = newEntries(d.slotOf(leaf).Item(), leaf.In(d.old), value)
		} else if d.Shape == setting.Flags {
			value = setting.AsAddition(leaf.In(d.old), value)
		}
		if value != nil {
			changes = append(changes, change{d.at, leaf, value})
		}
	}
	if d.Shape == setting.Image && len(changes) > 1 && changes[0].path.Fields[0] == "repository" {
		return []change{{d.at, d.whole(), d.wanted}}
	}
	return changes
}

// newEntries returns what must be merged into a list to get the wanted one.
func newEntries(item meaning.Slot, old, wanted *tree.Value) (entries *tree.Value) {
	has := func(list, entry *tree.Value, at meaning.Slot) bool {
		return slices.ContainsFunc(list.Items(), func(other *tree.Value) bool { return at.Same(entry, other) })
	}
	// Node terms are ANDed with the vendor's, whose requirements need no repeating.
	var required *tree.Value
	for _, term := range old.Items() {
		required = required.Append(term.Get("matchExpressions").Items()...)
	}
	for _, entry := range wanted.Items() {
		if has(old, entry, item) {
			continue
		}
		entry = entry.With("matchExpressions", entry.Get("matchExpressions").Filter(func(requirement *tree.Value) bool {
			return !has(required, requirement, item.Child("matchExpressions").Item())
		}).OrNil())
		if !entry.IsEmpty() && !has(entries, entry, item) {
			entries = entries.Append(entry)
		}
	}
	return entries
}

// byReplacingLeaves removes and sets again each leaf that adding cannot get right.
func (d derivation) byReplacingLeaves() []change {
	changes := d.additions()
	got, ok := tryChanges(d.have, changes...)
	if !ok {
		got = d.have
	}
	wrong := d.differing(d.old, d.Read(got, d.at))
	changes = slices.DeleteFunc(changes, func(c change) bool { return slices.ContainsFunc(wrong, c.path.Covers) })
	for _, leaf := range wrong {
		if value := leaf.In(d.wanted); value != nil {
			changes = append(changes, change{d.at, leaf, value})
		}
	}
	return append(d.removals(wrong), changes...)
}

func (d derivation) byReplacingAll() (changes []change) {
	if d.old != nil && d.whole().CheckRemovable() == nil {
		changes = append(changes, change{d.at, d.whole(), nil})
	}
	if d.wanted != nil {
		changes = append(changes, change{d.at, d.whole(), d.wanted})
	}
	return changes
}

// removals takes the leaves out, by a parent's name where that reads better.
func (d derivation) removals(leaves []setting.Path) (changes []change) {
	for _, leaf := range leaves {
		if !slices.ContainsFunc(changes, func(c change) bool { return c.path.Covers(leaf) }) {
			changes = append(changes, change{d.at, d.widen(leaf, leaves), nil})
		}
	}
	return changes
}

// widen returns the highest parent of leaf that goes whole. A single key is named itself,
// so that what the vendor adds beside it later still arrives; affinity's are too long for that.
func (d derivation) widen(leaf setting.Path, removed []setting.Path) setting.Path {
	if d.Shape == setting.Flags {
		return leaf // only its name reaches a flag in command
	}
	for depth := range len(leaf.Fields) + 1 {
		parent := setting.Path{Setting: d.Setting, Fields: leaf.Fields[:depth]}
		inside := slices.DeleteFunc(d.leaves(d.old), func(p setting.Path) bool { return !parent.Covers(p) })
		stays := func(p setting.Path) bool { return !slices.ContainsFunc(removed, p.Covers) }
		switch {
		case slices.ContainsFunc(inside, stays):
		case d.Shape == setting.Affinity && depth > 0, len(inside) > 1 && parent.In(d.wanted) == nil:
			return parent
		}
	}
	return leaf
}
