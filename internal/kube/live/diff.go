package live

import (
	"cmp"
	"slices"
	"strconv"

	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// differ finds the smallest parts in which two versions of an object differ.
type differ struct {
	isSame func(p place, a, b *tree.Value) bool
	// judge says whether a difference counts, and completes its change.
	judge func(p place, from, to side, c *Change) bool
	// notesOrder makes a change of a list whose items only moved.
	notesOrder bool

	found []Change
}

// isStoredAlike is as strict as the controllers, to which a list in another order is a new pod template.
func isStoredAlike(p place, a, b *tree.Value) bool {
	return tree.Equal(a, b) || p.goType == apitypes.Quantity && apitypes.SameQuantity(a, b)
}

func meansTheSame(p place, a, b *tree.Value) bool { return p.slot.Same(a, b) }

// walk returns what from states, with the differences that count.
func (d *differ) walk(p place, from, to side) *tree.Value {
	if d.isSame(p, from.full, to.full) || p.isRespelt(from.full, to.full) {
		return from.stated
	}
	areBoth := func(kind tree.Kind, mayBeAbsent bool) bool {
		fits := func(v *tree.Value) bool { return v.Kind() == kind || v == nil && mayBeAbsent }
		return fits(from.full) && fits(to.full)
	}
	if areBoth(tree.Map, p.isOpen()) {
		result := from.stated
		for _, key := range keysOfBoth(from.full, to.full) {
			result = result.With(key, d.walk(p.under(key), from.get(key), to.get(key)))
		}
		if to.full == nil {
			return result.OrNil()
		}
		return result
	}
	if items, isPaired := p.pair(from.full, to.full); isPaired && areBoth(tree.List, true) {
		return d.walkItems(items, from, to)
	}
	c := p.change(from, to)
	if from.isDefault() && to.isDefault() || !d.judge(p, from, to, &c) {
		return from.stated
	}
	d.found = append(d.found, c)
	if to.full.Kind() != tree.List {
		return to.value()
	}
	// An item that stays keeps its spelling.
	items := slices.Clone(to.value().Items())
	for i, item := range to.full.Items() {
		if j := slices.IndexFunc(from.full.Items(), func(old *tree.Value) bool { return tree.Equal(old, item) }); j >= 0 {
			items[i] = from.item(j).value()
		}
	}
	return tree.NewList(items...)
}

func (d *differ) walkItems(l list, from, to side) *tree.Value {
	fromNames, toNames, before := l.namesOf(from.full), l.namesOf(to.full), len(d.found)
	var items []*tree.Value
	for _, name := range slices.Concat(toNames, without(fromNames, toNames)) {
		i, j := slices.Index(fromNames, name), slices.Index(toNames, name)
		old := from.item(i)
		if old.stated == nil {
			old.stated = old.full // the whole list is a default
		}
		if item := d.walk(l.at(name, i, cmp.Or(to.full.Item(j), old.full)), old, to.item(j)); item != nil {
			items = append(items, item)
		}
	}
	shared := without(fromNames, without(fromNames, toNames))
	sharedNow := without(toNames, without(toNames, fromNames))
	if slices.Equal(shared, sharedNow) {
		if len(d.found) == before {
			return from.stated
		}
	} else if c := l.change(from, to); d.notesOrder && d.judge(l.place, from, to, &c) {
		c.Old, c.New, c.By, c.Conflicts = showOrder(shared), showOrder(sharedNow), nil, false
		d.found = append(d.found, c)
	}
	return tree.NewList(items...).OrNil()
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

// pair finds a way to tell which items of two versions of a list are the same one.
func (p place) pair(a, b *tree.Value) (list, bool) {
	if keys, _ := p.listKeys(true); len(keys) > 0 {
		return p.listByKeys(keys), true
	}
	all := slices.Concat(a.Items(), b.Items())
	switch {
	case len(all) == 0 || p.slot.IsSet() || slices.ContainsFunc(all, func(item *tree.Value) bool { return item.Kind() != tree.Map }):
		return list{}, false
	case !slices.ContainsFunc(all, func(item *tree.Value) bool { return item.Get("name").Text() == "" }):
		return p.listByKeys([]string{"name"}), true
	}
	return p.listBy(func(v *tree.Value) (names []string) {
		for i := range v.Items() {
			names = append(names, strconv.Itoa(i))
		}
		return names
	}), a.Len() == b.Len()
}

// isRespelt reports whether the server stores two values alike, in a built-in kind that has no Go type here, such as a CRD.
func (s shape) isRespelt(a, b *tree.Value) bool {
	if s.kind == "" || s.goType != nil {
		return false
	}
	if a.Kind() == tree.Number && b.Kind() == tree.Number {
		x, _ := strconv.ParseFloat(a.Text(), 64)
		y, _ := strconv.ParseFloat(b.Text(), 64)
		return x == y
	}
	isOmitted := func(v *tree.Value) bool {
		switch v.Kind() {
		case tree.Map:
			return v.Len() == 0 && s.key == "properties"
		case tree.Number:
			return v.Text() == "0" && s.key == "priority"
		}
		return v.Len() == 0 && (v.Text() == "" || v.Kind() == tree.Bool && !v.IsTrue())
	}
	return s.key != "default" && isOmitted(a) && isOmitted(b)
}
