package slot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"refit/internal/yaml/tree"
)

// path is a place in an object. Unlike a [tree.Path] it can pick a list's item by a field, so it
// lasts when the list is reordered, and can lead to an item that is yet to be made.
type path []step

// step is a map's key, the item whose field has key as its value, or the item at an index.
type step struct {
	key, field string
	index      int
	isIndex    bool
}

const wildcard = "*"

// parsePath reads a.b[name=c].d. A key with dots in it goes in brackets, as in a[b.c].
func parsePath(text string) (p path) {
	for text != "" {
		var key, inBrackets string
		end := strings.IndexAny(text+".", ".[")
		if key, text = text[:end], strings.TrimPrefix(text[end:], "."); key != "" {
			p = append(p, step{key: key})
		}
		if rest, opens := strings.CutPrefix(text, "["); opens {
			inBrackets, text, _ = strings.Cut(rest, "]")
			if field, value, isItem := strings.Cut(inBrackets, "="); isItem {
				p = p.item(field, value)
			} else {
				p = append(p, step{key: inBrackets})
			}
		}
	}
	return p
}

func (p path) String() string {
	var text strings.Builder
	for _, s := range p {
		switch {
		case s.isIndex:
			fmt.Fprintf(&text, "[%d]", s.index)
		case s.field != "":
			text.WriteString("[" + s.field + "=" + s.key + "]")
		case strings.Contains(s.key, "."):
			text.WriteString("[" + s.key + "]")
		default:
			text.WriteString("." + s.key)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

func (p path) item(field, value string) path {
	return append(slices.Clip(p), step{key: value, field: field})
}

// join goes on along a path in a row, unless that starts at the object's root, with a dot.
func (p path) join(text string) path {
	if strings.HasPrefix(text, ".") {
		return parsePath(text)
	}
	return slices.Concat(p, parsePath(text))
}

func (p path) hasPrefix(prefix path) bool {
	return len(prefix) <= len(p) && slices.Equal(p[:len(prefix)], prefix)
}

// resolve returns the path as it is in root. An item that is missing comes after the list's last.
func (p path) resolve(root *tree.Value) tree.Path {
	resolved := make(tree.Path, len(p))
	for i, s := range p {
		resolved[i] = s.resolve(root)
		root = root.At(resolved[i : i+1])
	}
	return resolved
}

func (s step) resolve(parent *tree.Value) tree.Step {
	if s.field == "" {
		return tree.Step{Key: s.key, Index: s.index, IsIndex: s.isIndex}
	}
	if i := parent.Find(s.field, s.key); i >= 0 {
		return tree.Step{Index: i, IsIndex: true}
	}
	return tree.Step{Index: parent.Len(), IsIndex: true}
}

// get returns nil for the nil path, which stands for no place.
func (p path) get(root *tree.Value) *tree.Value {
	if p == nil {
		return nil
	}
	for _, s := range p {
		if root = root.At(tree.Path{s.resolve(root)}); root == nil {
			break
		}
	}
	return root
}

// set returns root with value at p, and makes the items that p names. A nil value leaves the parents.
func (p path) set(root, value *tree.Value) *tree.Value {
	if value == nil && p.get(root) == nil {
		return root
	}
	for i, s := range p {
		if s.field != "" && p[:i+1].get(root) == nil {
			root = root.Set(p[:i].resolve(root), p[:i].get(root).Append(tree.NewStringMap(s.field, s.key)))
		}
	}
	return root.Set(p.resolve(root), value)
}

// match is one place that a path with a wildcard stands for, and the key or name that it matched there.
type match struct {
	at   path
	name string
}

// expand returns the places in root that p stands for.
func (p path) expand(root *tree.Value) (matches []match) {
	i := slices.IndexFunc(p, func(s step) bool { return s.key == wildcard })
	if i < 0 {
		return []match{{at: p}}
	}
	for _, child := range p[:i].children(root.At(p[:i].resolve(root)), p[i].field) {
		if len(matches) > MaxComponents {
			break
		}
		for _, m := range slices.Concat(child.at, p[i+1:]).expand(root) {
			matches = append(matches, match{m.at, strings.TrimSuffix(child.name+"/"+m.name, "/")})
		}
	}
	return matches
}

// children returns the keys or items of the value at p. With a field, it returns the items which that names.
func (p path) children(value *tree.Value, field string) (matches []match) {
	for _, key := range value.Keys() {
		if field == "" {
			matches = append(matches, match{append(slices.Clip(p), step{key: key}), key})
		}
	}
	// firsts has, for each field that names items, the first item of each name.
	firsts := map[string]map[string]int{}
	for i, item := range value.Items() {
		namedBy := cmp.Or(field, nameField(item))
		if firsts[namedBy] == nil {
			firsts[namedBy] = map[string]int{}
			for j, other := range slices.Backward(value.Items()) {
				firsts[namedBy][other.Get(namedBy).Text()] = j
			}
		}
		if name := item.Get(namedBy).Text(); name != "" && firsts[namedBy][name] == i {
			matches = append(matches, match{p.item(namedBy, name), name})
		} else if field == "" && len(p) > 0 {
			matches = append(matches, match{append(slices.Clip(p), step{index: i, isIndex: true}), fmt.Sprintf("%s-%d", p[len(p)-1].key, i+1)})
		}
	}
	return slices.DeleteFunc(matches, func(m match) bool { return m.name == "" || m.name == wildcard })
}

// misfit says what is in the way of a value of some kind at p, or returns "".
func (p path) misfit(root *tree.Value, kind tree.Kind) string {
	for i, s := range p {
		wanted := kind
		if rest := p[i+1:]; len(rest) > 0 && (rest[0].isIndex || rest[0].field != "") {
			wanted = tree.List
		} else if len(rest) > 0 {
			wanted = tree.Map
		}
		if root = root.At(tree.Path{s.resolve(root)}); root.IsUnset() {
			break
		} else if root.Kind() != wanted {
			return fmt.Sprintf("%s is %s, where refit expects %s", p[:i+1], root.Kind(), wanted)
		}
	}
	return ""
}
