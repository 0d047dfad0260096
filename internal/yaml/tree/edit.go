package tree

import "slices"

// With returns the map v with key set to value, or without key when value is nil.
// A new key goes last. Anything but a map counts as an empty one.
func (v *Value) With(key string, value *Value) *Value {
	i := v.indexOf(key)
	switch {
	case i < 0 && value == nil, i >= 0 && v.Fields()[i].Value == value:
		return v
	case i < 0:
		return NewMap(append(slices.Clip(v.Fields()), Field{key, value})...)
	case value == nil:
		return NewMap(slices.Delete(slices.Clone(v.Fields()), i, i+1)...)
	}
	fields := slices.Clone(v.Fields())
	fields[i].Value = value
	return NewMap(fields...)
}

// WithItem returns the list v with item i replaced, or without it when item is nil.
// An index outside the list appends.
func (v *Value) WithItem(i int, item *Value) *Value {
	old := v.Item(i)
	switch {
	case old == item:
		return v
	case old == nil:
		return v.Append(item)
	case item == nil:
		return NewList(slices.Delete(slices.Clone(v.Items()), i, i+1)...)
	}
	items := slices.Clone(v.Items())
	items[i] = item
	return NewList(items...)
}

// Append returns the list v with items added at its end.
func (v *Value) Append(items ...*Value) *Value {
	if len(items) == 0 {
		return v
	}
	return NewList(slices.Concat(v.Items(), items)...)
}

// Filter returns the list v with only the items that keep accepts.
func (v *Value) Filter(keep func(*Value) bool) *Value {
	return v.MapItems(func(item *Value) *Value {
		if keep(item) {
			return item
		}
		return nil
	})
}

// MapItems returns the list v with each item passed through change, which drops
// an item by returning nil. It returns v itself when nothing changes.
func (v *Value) MapItems(change func(*Value) *Value) *Value {
	items := make([]*Value, 0, v.Len())
	for _, item := range v.Items() {
		if changed := change(item); changed != nil {
			items = append(items, changed)
		}
	}
	if slices.Equal(items, v.Items()) {
		return v
	}
	return NewList(items...)
}

// Set returns v with value at path, creating parents as needed. A nil value
// removes that part and leaves its parents.
func (v *Value) Set(path Path, value *Value) *Value {
	if len(path) == 0 {
		return value
	}
	old := v.At(path[:1])
	child := old.Set(path[1:], value)
	if child == old {
		return v
	}
	if path[0].IsIndex {
		return v.WithItem(path[0].Index, child)
	}
	return v.With(path[0].Key, child)
}

// Prune returns v without the part at path, and without the parents that this
// empties. The first keep steps of the path always stay.
func (v *Value) Prune(path Path, keep int) *Value {
	if v.At(path) == nil {
		return v
	}
	for len(path) > keep+1 && v.At(path[:len(path)-1]).Len() == 1 {
		path = path[:len(path)-1]
	}
	return v.Set(path, nil)
}

// OrNil returns nil in place of an empty value, so that setting it removes its key.
func (v *Value) OrNil() *Value {
	if v.IsEmpty() {
		return nil
	}
	return v
}
