package export

import (
	"slices"
	"strconv"
	"strings"

	"refit/internal/yaml/tree"
)

// operations is a JSON patch (RFC 6902) in which a test guards each change. It tests only
// what it relies on, so it still fits a release in which other things have changed.
type operations []*tree.Value

// pointer is a JSON pointer (RFC 6901).
type pointer string

func (p pointer) key(key string) pointer {
	return p + "/" + pointer(strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1"))
}

func (p pointer) index(i int) pointer { return p.key(strconv.Itoa(i)) }

func operationsBetween(vendor, wanted *tree.Value) operations {
	var ops operations
	ops.change("", withAnnotations(vendor), withAnnotations(wanted))
	return ops
}

// withAnnotations allows for kustomize's own annotations, which every object has while it is patched.
func withAnnotations(object *tree.Value) *tree.Value {
	path := tree.Keys("metadata", "annotations")
	return object.Set(path, tree.NewMap(object.At(path).Fields()...))
}

func (o *operations) add(op string, at pointer, value *tree.Value) {
	*o = append(*o, tree.NewStringMap("op", op, "path", string(at)).With("value", value))
}

func (o *operations) move(from, to pointer) {
	*o = append(*o, tree.NewStringMap("op", "move", "from", string(from), "path", string(to)))
}

func (o *operations) change(at pointer, old, wanted *tree.Value) {
	switch {
	case tree.Equal(old, wanted):
	case old.IsUnset() && wanted != nil:
		o.add("test", at, tree.NewNull())
		o.add("add", at, wanted)
	case old.Kind() == tree.Map && wanted.Kind() == tree.Map:
		for _, key := range old.Keys() {
			if wanted.Get(key) == nil {
				o.change(at.key(key), old.Get(key), nil)
			}
		}
		for _, field := range wanted.Fields() {
			o.change(at.key(field.Key), old.Get(field.Key), field.Value)
		}
	case isNamedList(old) && isNamedList(wanted), isScalarList(old) && isScalarList(wanted):
		o.changeItems(at, old.Items(), wanted.Items())
	case wanted == nil:
		o.add("test", at, old)
		o.add("remove", at, nil)
	default:
		// Tolerations and node terms mean something only together, so they are tested whole.
		o.add("test", at, old)
		o.add("replace", at, wanted)
	}
}

// changeItems edits a list in place, so the items that it leaves alone are free to change.
func (o *operations) changeItems(at pointer, old, wanted []*tree.Value) {
	holds := func(items []*tree.Value, item *tree.Value) bool {
		return slices.ContainsFunc(items, func(other *tree.Value) bool { return isSameItem(item, other) })
	}
	for i := 0; len(old)+len(wanted) > 0; i++ {
		switch {
		case len(old) == 0:
			o.add("add", at.key("-"), wanted[0])
			wanted = wanted[1:]
		case len(wanted) > 0 && isSameItem(old[0], wanted[0]):
			if !tree.Equal(old[0], wanted[0]) {
				o.testItem(at.index(i), old[0])
				o.change(at.index(i), old[0], wanted[0])
			}
			old, wanted = old[1:], wanted[1:]
		case len(wanted) > 0 && !holds(wanted, old[0]) && !holds(old, wanted[0]):
			o.testItem(at.index(i), old[0])
			o.add("replace", at.index(i), wanted[0])
			old, wanted = old[1:], wanted[1:]
		case !holds(wanted, old[0]):
			o.testItem(at.index(i), old[0])
			o.add("remove", at.index(i), nil)
			old, i = old[1:], i-1
		default:
			o.testItem(at.index(i), old[0])
			o.add("add", at.index(i), wanted[0])
			wanted = wanted[1:]
		}
	}
}

// testItem makes sure that a position still holds the same item.
func (o *operations) testItem(at pointer, item *tree.Value) {
	if name := item.Get("name"); name != nil {
		at, item = at.key("name"), name
	}
	o.add("test", at, item)
}

func isSameItem(a, b *tree.Value) bool {
	if a.Kind() == tree.Map {
		return tree.Equal(a.Get("name"), b.Get("name"))
	}
	return tree.Equal(a, b)
}

func isNamedList(list *tree.Value) bool {
	return isListOf(list, func(item *tree.Value) bool { return item.Get("name").IsScalar() })
}

func isScalarList(list *tree.Value) bool { return isListOf(list, (*tree.Value).IsScalar) }

func isListOf(list *tree.Value, fits func(*tree.Value) bool) bool {
	return list.Len() > 0 && list.Kind() == tree.List && list.Filter(fits).Len() == list.Len()
}
