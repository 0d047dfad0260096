package patch

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// Loss is what goes, unasked, with a list that a patch replaces.
type Loss struct {
	// Name and Path are the list's, as in a [Touch].
	Name string
	Path tree.Path
	// Parts names the entries, and the fields of entries, that the new list lacks.
	Parts []string
	// Marker is the entry that would keep them.
	Marker string
}

// Losses returns what a patch takes from the lists that it replaces without saying so.
func Losses(object, patch *tree.Value) []Loss {
	_, m := run(object, patch)
	return m.losses
}

// noteLoss leaves out an empty list, and one word in place of another, which are plainly meant.
func (m *merger) noteLoss(at location, old, patch *tree.Value) {
	if patch.Len() == 0 || old.Len() == 1 && patch.Len() == 1 && old.Item(0).IsScalar() {
		return
	}
	if parts := lostEntries(at, old, patch); len(parts) > 0 {
		m.losses = append(m.losses, Loss{Name: at.name, Path: at.path, Parts: parts, Marker: markerFor(old, patch)})
	}
}

// markerFor spells the marker that suits a list: merge if it repeats one of the vendor's entries, and else append.
func markerFor(old, patch *tree.Value) string {
	key := identityOf(old, patch)
	if key != "" && slices.ContainsFunc(patch.Items(), func(entry *tree.Value) bool { return itemLike(old, key, entry) != nil }) {
		return fmt.Sprintf("{%s: %s, %s: %s}", patchKey, mergeMarker, mergeKeyKey, textfmt.Printable(key))
	}
	return fmt.Sprintf("{%s: %s}", patchKey, appendMarker)
}

func lostEntries(at location, old, wanted *tree.Value) (parts []string) {
	key, item := identityOf(old, wanted), at.item(0, "")
	for _, entry := range old.Items() {
		isKept := func(other *tree.Value) bool { return covers(item, other, entry) }
		switch successor := itemLike(wanted, key, entry); {
		case successor != nil:
			for _, field := range lostFields(item, entry, successor) {
				parts = append(parts, field+" of "+fieldOf(entry, key).Text())
			}
		case key != "":
			parts = append(parts, "the entry "+fieldOf(entry, key).Text())
		case slices.ContainsFunc(wanted.Items(), isKept):
		case isFlag(entry):
			// A flag's value may be a password, and a flag that comes again with another value is not lost.
			name, _, _ := strings.Cut(entry.Text(), "=")
			if !slices.ContainsFunc(wanted.Texts(), func(other string) bool { return strings.HasPrefix(other, name+"=") }) {
				parts = append(parts, name)
			}
		default:
			parts = append(parts, textfmt.Truncate(yamledit.Inline(entry)))
		}
	}
	return parts
}

// lostFields returns the paths of old that wanted says nothing of. A null is a deletion that was asked for.
func lostFields(at location, old, wanted *tree.Value) (paths []string) {
	for _, field := range old.Fields() {
		switch now := wanted.Get(field.Key); {
		case field.Value.IsUnset():
		case now == nil:
			paths = append(paths, field.Key)
		case now.Kind() == tree.Map:
			for _, path := range lostFields(at.child(field.Key), field.Value, now) {
				paths = append(paths, field.Key+"."+path)
			}
		case now.Len() > 0 && !hasMarker(now) && (field.Value.Len() > 1 || !now.Item(0).IsScalar()) && len(lostEntries(at.child(field.Key), field.Value, now)) > 0:
			paths = append(paths, "part of "+field.Key)
		}
	}
	return paths
}

// covers reports whether wanted has all that old has, and perhaps more.
func covers(at location, wanted, old *tree.Value) bool {
	switch old.Kind() {
	case tree.Map:
		return !slices.ContainsFunc(old.Fields(), func(f tree.Field) bool { return !covers(at.child(f.Key), wanted.Get(f.Key), f.Value) })
	case tree.List:
		return !slices.ContainsFunc(old.Items(), func(item *tree.Value) bool {
			return !slices.ContainsFunc(wanted.Items(), func(other *tree.Value) bool { return covers(at.item(0, ""), other, item) })
		})
	}
	return old.IsUnset() || at.sameScalar(old, wanted)
}

// identityOf guesses the field that tells apart the entries of both lists, or returns "".
func identityOf(old, wanted *tree.Value) string {
	candidates := []string{"name", "metadata.name"}
	for _, key := range old.Item(0).Keys() {
		if strings.HasSuffix(key, "Name") && !strings.HasSuffix(key, "ClassName") {
			candidates = append(candidates, key)
		}
	}
	for _, key := range append(candidates, "id", "key", "alert", "record", "host", "path", "port", "resource.name", "type") {
		if isIdentity(old, key) && isIdentity(wanted, key) {
			return key
		}
	}
	return ""
}

func isIdentity(list *tree.Value, key string) bool {
	seen := map[string]bool{"": true}
	for _, item := range list.Items() {
		text := fieldOf(item, key).Text()
		if seen[text] {
			return false
		}
		seen[text] = true
	}
	return list.Len() > 0
}

// itemLike returns the item of list that agrees with entry under key, or nil.
func itemLike(list *tree.Value, key string, entry *tree.Value) *tree.Value {
	if key == "" {
		return nil
	}
	return list.Item(slices.IndexFunc(list.Items(), func(item *tree.Value) bool { return tree.Equal(fieldOf(item, key), fieldOf(entry, key)) }))
}
