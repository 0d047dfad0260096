package live

import (
	"slices"
	"strings"

	"refit/internal/text/lazy"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

const hidden = "(hidden)"

var (
	// Reports end up in pull requests, so a value whose name suggests a credential is hidden too.
	credentialNames = lazy.Regexp(`(?i)(passw(or)?d|passphrase|secret|token|credentials?|(api|access|private|secret|license)[-_.]?key)(\]\.value)?$`)
	credentialTexts = lazy.Regexp(`(?i)((?:passw(?:or)?d|passphrase|secret|token|(?:api|access|private|secret|license)[-_.]?key)"?\s*[=:]\s*)\S.*|(://[^\s/:@]*:)[^\s/]+(@)`)
)

// change describes a difference. Of a list or a text of many lines, it shows only what the other side lacks.
func (p place) change(from, to side) Change {
	c := Change{Field: p.name, Path: p.path, By: p.managers(), IsUnsure: p.isInWholeList && !p.hasBase, from: from.full, to: to.full}
	c.IsSecret = p.kind == "Secret" && strings.HasPrefix(p.route, "data")
	// A Secret's annotations may hold a copy of its data.
	hides := p.kind == "Secret" && p.route != "type" && p.route != "immutable" && !strings.HasPrefix(p.route, labels)
	show := func(v *tree.Value) string {
		switch {
		case v == nil:
			return ""
		case hides:
			return hidden
		}
		if v = hideCredentials(p.name, v); v.Text() == hidden {
			return hidden
		}
		return yamledit.Inline(v)
	}
	old, now := from.value(), to.value()
	if strings.Contains(old.Text(), "\n") && strings.Contains(now.Text(), "\n") && !credentialNames().MatchString(p.name) {
		from, to = linesOf(old), linesOf(now)
	}
	if gone, added := from.itemsNotIn(to), to.itemsNotIn(from); from.full.Kind() == to.full.Kind() && gone.Len()+added.Len() > 0 {
		old, now = gone, added
	}
	c.Old, c.New = show(old), show(now)
	return c
}

func linesOf(text *tree.Value) side {
	return side{full: tree.NewStrings(strings.Split(text.Text(), "\n")...)}
}

func (s side) itemsNotIn(other side) (items *tree.Value) {
	isThere := map[string]bool{}
	for _, item := range other.full.Items() {
		isThere[item.Canonical()] = true
	}
	var lacking []*tree.Value
	for i, item := range s.full.Items() {
		if !isThere[item.Canonical()] {
			lacking = append(lacking, s.item(i).value())
		}
	}
	return items.Append(lacking...)
}

func showOrder(names []string) string {
	return "the order " + strings.Join(names, ", ")
}

func hideCredentials(name string, v *tree.Value) *tree.Value {
	switch {
	case v.Kind() == tree.String && credentialNames().MatchString(name):
		return tree.NewString(hidden)
	case v.Kind() == tree.String:
		return tree.NewString(credentialTexts().ReplaceAllString(v.Text(), "$1$2"+hidden+"$3"))
	case v.Kind() == tree.List:
		items := slices.Clone(v.Items())
		for i, item := range items {
			// A flag's value may be the word after it.
			if items[i] = hideCredentials(name, item); strings.HasPrefix(v.Item(i-1).Text(), "-") && !strings.HasPrefix(item.Text(), "-") {
				items[i] = hideCredentials(v.Item(i-1).Text(), items[i])
			}
		}
		return tree.NewList(items...)
	}
	for _, field := range v.Fields() {
		if name = field.Key; name == "value" {
			name = v.Get("name").Text()
		}
		v = v.With(field.Key, hideCredentials(name, field.Value))
	}
	return v
}
