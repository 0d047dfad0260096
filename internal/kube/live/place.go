package live

import (
	"slices"

	"refit/internal/yaml/tree"
)

// history is what is known of how a whole object came to be as it is.
type history struct {
	// hasBase is set if its last-applied annotation says what was installed, and isTracked if it has managedFields.
	hasBase, isTracked, isServerSide bool
	isAutoscaled, isAggregated       bool
	// stringData is the wanted Secret's.
	stringData *tree.Value
}

// place is a position in a live object.
type place struct {
	shape
	*history
	// name is for [Change.Field], and path leads here in the value that a comparison starts from.
	name string
	path tree.Path
	// applied is the last-applied value here, and base is the same as the server stored it.
	applied, base *tree.Value
	claims        []claim
	// isInWholeList is set inside a list whose managers own all of it or nothing.
	isInWholeList bool
}

func (p place) under(key string) place {
	if p.name != "" {
		p.name += "."
	}
	p.shape, p.name, p.path = p.child(key), p.name+key, p.path.Key(key)
	p.applied, p.base = p.applied.Get(key), p.base.Get(key)
	p.claims = narrow(p.claims, func(fields *tree.Value) *tree.Value { return fields.Get("f:" + key) })
	return p
}

// list pairs the items of several versions of a list.
type list struct {
	place
	// namesOf gives each item of a version its name.
	namesOf func(*tree.Value) []string
	// appliedNames holds those of the last-applied version.
	appliedNames []string
}

func (p place) listBy(namesOf func(*tree.Value) []string) list {
	return list{p, namesOf, namesOf(p.base)}
}

func (p place) listByKeys(keys []string) list {
	return p.listBy(func(v *tree.Value) []string { return p.names(v, keys) })
}

// at returns the place of the named item, which has the given value, and the given index in the first version.
func (l list) at(name string, index int, value *tree.Value) place {
	p, i := l.place, slices.Index(l.appliedNames, name)
	p.shape, p.name, p.path = p.item(), p.name+"["+name+"]", p.path.Index(index)
	p.applied, p.base = p.applied.Item(i), p.base.Item(i)
	p.claims = narrow(p.claims, entryOf(value))
	p.isInWholeList = len(p.claims) > 0 && p.claims[0].isInherited
	return p
}
