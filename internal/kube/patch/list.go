package patch

import (
	"cmp"
	"fmt"
	"slices"

	"refit/internal/yaml/tree"
)

// mergeList merges a list whose items have an identity.
func (m *merger) mergeList(at location, old, patch *tree.Value) *tree.Value {
	switch {
	case patch.Len() == 0 && old.Len() > 0:
		m.fail(at.path, "this list is merged with the vendor's, so an empty one does nothing", "write null to remove the list")
		return old
	case patch.Len() == 0:
		m.touch(at, old, patch)
		return reuse(at, old, patch)
	case !m.checkEntries(at, patch):
		return old
	case at.field.MergeKey == "":
		return m.mergeScalars(at, old, patch)
	}
	list := keyedList{merger: m, at: at, old: old, patch: patch, secondary: secondaryKeyOf(at)}
	if items := list.mergeAll(); !slices.Equal(items, old.Items()) {
		return tree.NewList(items...)
	}
	return old
}

// checkEntries reports whether every entry of a merged list says which item it means.
func (m *merger) checkEntries(at location, entries *tree.Value) bool {
	i := slices.IndexFunc(entries.Items(), func(entry *tree.Value) bool { return at.keyOf(entry) == "" && !isMarker(entry) })
	switch key := at.field.MergeKey; {
	case i < 0:
		return true
	case key == "":
		m.fail(at.path.Index(i), "this list holds only strings", "write a string that is not empty")
	default:
		m.fail(at.path.Index(i), fmt.Sprintf("the entry has no %s, by which %s is merged", key, at.path[len(at.path)-1].Key), "give it its "+key)
	}
	return false
}

func (m *merger) mergeScalars(at location, old, patch *tree.Value) *tree.Value {
	result := old
	for i, entry := range patch.Items() {
		if isMarker(entry) {
			continue
		}
		m.touch(at.item(i, entry.Text()), findScalar(old, entry), entry)
		if findScalar(result, entry) == nil {
			result = result.Append(entry)
		}
	}
	return result
}

func findScalar(list, scalar *tree.Value) *tree.Value {
	return list.Item(slices.IndexFunc(list.Items(), func(item *tree.Value) bool { return tree.Equal(item, scalar) }))
}

// secondaryKey tells apart items that may share a merge key, such as port 53 over TCP and over UDP.
// Kubernetes' own merge ignores it, and so edits the wrong item.
type secondaryKey struct {
	name, implied string
}

func secondaryKeyOf(list location) secondaryKey {
	switch list.field.MergeKey {
	case "port", "containerPort":
		return secondaryKey{name: "protocol", implied: "TCP"}
	case "topologyKey":
		return secondaryKey{name: "whenUnsatisfiable"}
	}
	return secondaryKey{}
}

func (k secondaryKey) isIn(item *tree.Value) bool { return k.name != "" && item.Get(k.name).IsScalar() }
func (k secondaryKey) of(item *tree.Value) string { return cmp.Or(item.Get(k.name).Text(), k.implied) }

// keyedList is the merge of one list of maps.
type keyedList struct {
	*merger
	at         location
	secondary  secondaryKey
	old, patch *tree.Value
	slots      []slot
}

// slot is a position in the list. It outlasts a deletion, so that deleting
// an item and adding it again replaces it where it stood.
type slot struct {
	// first is the item that made the slot, and value what it holds now.
	first, value *tree.Value
}

func (l *keyedList) mergeAll() []*tree.Value {
	for _, item := range l.old.Items() {
		l.slots = append(l.slots, slot{item, item})
	}
	for i, entry := range l.patch.Items() {
		if isDeletion(entry) {
			l.delete(l.locationOf(i, entry), entry)
		}
	}
	for i, entry := range l.patch.Items() {
		if !isDeletion(entry) && !isMarker(entry) {
			l.set(l.locationOf(i, entry), entry)
		}
	}
	var items []*tree.Value
	for _, slot := range l.slots {
		if slot.value != nil {
			items = append(items, slot.value)
		}
	}
	return items
}

func (l *keyedList) locationOf(index int, entry *tree.Value) location {
	label := l.at.keyOf(entry)
	if secondary := l.secondary.of(entry); secondary != l.secondary.implied {
		label += "/" + secondary
	}
	return l.at.item(index, label)
}

func (l *keyedList) matches(item, entry *tree.Value, bySecondaryKey bool) bool {
	return l.at.keyOf(item) == l.at.keyOf(entry) && (!bySecondaryKey || l.secondary.of(item) == l.secondary.of(entry))
}

func (l *keyedList) isRepeatedIn(list, entry *tree.Value) bool {
	return list.Filter(func(item *tree.Value) bool { return l.matches(item, entry, false) }).Len() > 1
}

func (l *keyedList) delete(at location, entry *tree.Value) {
	var deleted *tree.Value
	for i, slot := range l.slots {
		if l.matches(slot.first, entry, l.secondary.isIn(entry)) {
			deleted, l.slots[i].value = cmp.Or(deleted, slot.first), nil
		}
	}
	l.touch(at, deleted, nil)
}

func (l *keyedList) set(at location, entry *tree.Value) {
	bySecondaryKey := l.isRepeatedIn(l.patch, entry) && l.secondary.of(entry) != "" || l.isRepeatedIn(l.old, entry) && l.secondary.isIn(entry)
	i := slices.IndexFunc(l.slots, func(s slot) bool { return l.matches(s.first, entry, bySecondaryKey) })
	if i < 0 {
		i, l.slots = len(l.slots), append(l.slots, slot{first: entry})
	}
	merged := l.merge(at, l.slots[i].value, entry)
	if l.at.hasOwnKey {
		l.checkOwnKey(at, i, entry, bySecondaryKey)
	}
	if hasMarker(l.patch) {
		l.checkEntry(at, l.old, l.old.Item(i), entry, merged)
	}
	if l.slots[i].value == nil && l.old.Item(i) != nil {
		merged = reuse(at, l.old.Item(i), merged)
	}
	l.slots[i].value = merged

	// Beside other fields, the merge key only says which item is meant.
	if keyPath := at.path.Join(pathOfField(entry, l.at.field.MergeKey)); entry.Len() > 1 {
		l.touches = slices.DeleteFunc(l.touches, func(t Touch) bool { return slices.Equal(t.Path, keyPath) })
	}
}

// checkOwnKey minds what Kubernetes does not promise of a key that the user chose: that it is unique, and that it lasts.
func (l *keyedList) checkOwnKey(at location, slot int, entry *tree.Value, bySecondaryKey bool) {
	key := l.at.field.MergeKey
	if count := l.old.Filter(func(item *tree.Value) bool { return l.matches(item, entry, bySecondaryKey) }).Len(); count > 1 && l.slots[slot].value != nil {
		l.fail(at.path, fmt.Sprintf("%d of the vendor's entries have this %s", count, key), "merge by a field that tells them apart, or write the list out whole")
	}
	// If the vendor renames its entry, this one is added beside it. The lock has to notice that.
	l.touches = append(l.touches, Touch{Name: at.name + " (entry)", Path: at.path, Vendor: fieldOf(l.old.Item(slot), key), Wanted: entry, IsEntry: true})
}
