package live

import (
	"slices"

	"refit/internal/yaml/tree"
)

// merge returns the live value after an apply of wanted, before the server fills in its defaults again.
func (p place) merge(wanted, live *tree.Value) *tree.Value {
	isBlank := wanted.IsEmpty() || wanted.IsScalar() && (wanted.Text() == "" || wanted.Text() == "0")
	switch {
	case isBlank && (p.isAggregate() || p.kind == "Service" && clusterAssigned.has(p.shape)):
		return live // the cluster keeps it, or puts it back at once
	case wanted.Kind() == tree.Null && !p.isServerSide:
		return nil
	case wanted.IsUnset():
		return p.prune(live)
	case wanted.Kind() != live.Kind() || tree.Equal(wanted, live):
		return wanted
	case wanted.Kind() == tree.Map:
		return p.mergeMap(wanted, live)
	}
	if keys, merges := p.listKeys(p.isServerSide); merges && wanted.Kind() == tree.List {
		return p.listByKeys(keys).mergeItems(wanted, live)
	}
	return wanted
}

func (p place) mergeMap(wanted, live *tree.Value) *tree.Value {
	if p.isServerSide && p.isAtomic() || !p.isServerSide && p.hasStrategy("replace") {
		return wanted
	}
	// kubectl clears the other fields of a strategy or a volume, since they are alternatives.
	if !p.isServerSide && wanted.Len() > 0 && (p.hasStrategy("retainKeys") || p.typeName() == "Volume") {
		for _, key := range live.Keys() {
			if wanted.Get(key) == nil {
				live = live.With(key, nil)
			}
		}
	}
	for _, key := range keysOfBoth(live, wanted) {
		live = live.With(key, p.under(key).merge(wanted.Get(key), live.Get(key)))
	}
	return live
}

// mergeItems puts the wanted items in their order, and each of the others before the first one that it was ahead of.
func (l list) mergeItems(wanted, live *tree.Value) *tree.Value {
	var merged []*tree.Value
	add := func(item *tree.Value) {
		if item != nil {
			merged = append(merged, item)
		}
	}
	wantedNames, liveNames, next := l.namesOf(wanted), l.namesOf(live), 0
	keepOthers := func(end int) {
		for ; next < end; next++ {
			if item := live.Item(next); !slices.Contains(wantedNames, liveNames[next]) {
				add(l.at(liveNames[next], next, item).prune(item))
			}
		}
	}
	for i, name := range wantedNames {
		j := slices.Index(liveNames, name)
		keepOthers(j)
		add(l.at(name, j, live.Item(j)).merge(wanted.Item(i), live.Item(j)))
	}
	keepOthers(len(liveNames))
	return tree.NewList(merged...)
}

// prune returns what stays of a live value that the apply does not state.
func (p place) prune(live *tree.Value) *tree.Value {
	switch {
	case !p.isServerSide && p.applied != nil:
		return nil
	case !p.isServerSide || !slices.ContainsFunc(p.claims, func(c claim) bool { return c.role == installer && !c.isInherited }):
		return live
	}
	return p.ofOthers(live)
}

// ofOthers returns the parts of a live value that have a manager other than the installer.
func (p place) ofOthers(live *tree.Value) *tree.Value {
	others := slices.DeleteFunc(slices.Clone(p.claims), func(c claim) bool { return c.role == installer })
	isItem := p.path[len(p.path)-1].IsIndex
	switch {
	case len(others) == 0 || isItem && !slices.ContainsFunc(others, claim.ownsItself):
		return nil
	case others[0].isInherited:
		return live
	}
	for _, field := range live.Fields() {
		live = live.With(field.Key, p.under(field.Key).ofOthers(field.Value))
	}
	items := p.listByKeys(nil)
	return live.MapItems(func(item *tree.Value) *tree.Value { return items.at("", 0, item).ofOthers(item) })
}

func keysOfBoth(a, b *tree.Value) []string {
	return append(a.Keys(), slices.DeleteFunc(b.Keys(), func(key string) bool { return a.Get(key) != nil })...)
}
