package patch

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/yaml/tree"
)

// A marker is an entry of a list in a patch that says how the other entries combine with the vendor's.
const (
	replaceMarker = "replace"
	appendMarker  = "append"
	mergeMarker   = "merge"
	// mergeKeyKey names the field that a merge marker goes by.
	mergeKeyKey = "$key"
)

// markerOf returns the kind of marker that an entry is, or "".
func markerOf(entry *tree.Value) string {
	word := entry.Get(patchKey).Text()
	if word == appendMarker || word == mergeMarker || word == replaceMarker && entry.Len() == 1 {
		return word
	}
	return ""
}

func isMarker(entry *tree.Value) bool { return markerOf(entry) != "" }

// keepsVendors reports whether an entry is a marker that adds to the vendor's list.
func keepsVendors(entry *tree.Value) bool { return isMarker(entry) && markerOf(entry) != replaceMarker }

func hasMarker(list *tree.Value) bool { return slices.ContainsFunc(list.Items(), isMarker) }

func withoutMarkers(list *tree.Value) *tree.Value {
	return list.Filter(func(entry *tree.Value) bool { return !isMarker(entry) })
}

// extendList carries out a list with an append or merge marker.
func (m *merger) extendList(at location, old, patch *tree.Value) *tree.Value {
	i := slices.IndexFunc(patch.Items(), keepsVendors)
	marker, path := patch.Item(i), at.path.Index(i)
	word, key := markerOf(marker), marker.Get(mergeKeyKey)
	switch entries := withoutMarkers(patch); {
	case entries.Len() < patch.Len()-1:
		m.fail(path, "this list has more than one $patch entry", "keep one of append, merge and replace")
	case word == appendMarker && key != nil:
		m.fail(path.Key(mergeKeyKey), "$patch: append takes no $key", "write $patch: merge to merge the entries by that field")
	case marker.With(mergeKeyKey, nil).Len() > 1:
		m.fail(path, fmt.Sprintf("$patch: %s shares its entry with other fields", word), `make it an entry of its own, and start the next with "- "`)
	case word == mergeMarker && (key.Kind() != tree.String || key.Text() == "") && (key != nil || !at.mergesItems()):
		m.fail(path, "$patch: merge needs the field that tells the entries apart", "add it, as in {$patch: merge, $key: name}")
	case entries.Len() == 0:
		m.fail(path, fmt.Sprintf("the list has nothing to %s", word), "add your entries beside this one")
	case !old.IsUnset() && old.Kind() != tree.List:
		m.fail(at.path, fmt.Sprintf("the object has %s here, and no list", old.Kind()), "write the patch in the shape of the object")
	case key != nil:
		return m.mergeList(at.mergedBy(key.Text()), old, patch)
	case at.mergesItems():
		// Kubernetes allows no second entry with the same merge key.
		return m.mergeList(at, old, patch)
	default:
		return m.appendEntries(at, old, patch)
	}
	return old
}

func (m *merger) appendEntries(at location, old, patch *tree.Value) *tree.Value {
	var entries []*tree.Value
	for i, entry := range patch.Items() {
		if !isMarker(entry) {
			entries = append(entries, m.literalEntry(at, i, entry))
			m.checkEntry(at.item(i, ""), old, nil, entry, entries[len(entries)-1])
		}
	}
	result := old
	for _, run := range runsOf(entries) {
		if !holdsRun(at, result, run) {
			result = result.Append(run...)
		}
	}
	// The vendor's other entries are not overridden, so all that counts is whether it has these too.
	var vendor, wanted *tree.Value = nil, tree.NewList(entries...)
	if result == old {
		vendor = wanted
	}
	m.touches = append(m.touches, Touch{Name: at.name + " (appended)", Path: at.path, Vendor: vendor, Wanted: wanted, IsEntry: true})
	return result
}

// runsOf splits entries into the parts that are added or left out together: each one alone, but a flag with its value.
func runsOf(entries []*tree.Value) (runs [][]*tree.Value) {
	for i, entry := range entries {
		if i > 0 && isFlag(entries[i-1]) && !strings.Contains(entries[i-1].Text(), "=") && entry.IsScalar() && !isFlag(entry) {
			runs[len(runs)-1] = append(runs[len(runs)-1], entry)
		} else {
			runs = append(runs, []*tree.Value{entry})
		}
	}
	return runs
}

func isFlag(entry *tree.Value) bool {
	return entry.Kind() == tree.String && strings.HasPrefix(entry.Text(), "-")
}

func holdsRun(at location, list *tree.Value, run []*tree.Value) bool {
	item, items := at.item(0, ""), list.Items()
	for start := 0; start+len(run) <= len(items); start++ {
		if slices.EqualFunc(items[start:start+len(run)], run, func(a, b *tree.Value) bool { return same(item, a, b) }) {
			return true
		}
	}
	return false
}

// VendorAt returns the part of object that a path in a patch stands for. A marker shifts a list's
// positions, so there it is the part of the first item that has one.
func VendorAt(object, patch *tree.Value, path tree.Path) *tree.Value {
	if len(path) == 0 || object == nil {
		return object
	}
	step, rest := path[:1], path[1:]
	if !hasMarker(patch) {
		return VendorAt(object.At(step), patch.At(step), rest)
	}
	for _, item := range object.Items() {
		if part := VendorAt(item, patch.At(step), rest); part != nil {
			return part
		}
	}
	return nil
}
