package images

import (
	"slices"
	"strings"

	"refit/internal/yaml/tree"
)

var (
	containerLists = setOf("containers initContainers ephemeralContainers")
	// These hold prose, or labels and what selects by them.
	skippedKeys = setOf("description labels matchLabels matchExpressions selector nodeSelector tolerations affinity topologySpreadConstraints")
)

func (w *walker) value(v *tree.Value, at *spot) *tree.Value {
	switch v.Kind() {
	case tree.String:
		return withText(v, w.text(v.Text(), at))
	case tree.List:
		return w.list(v, at)
	case tree.Map:
		return w.fields(v, at)
	}
	return v
}

func withText(v *tree.Value, text string) *tree.Value {
	if text == v.Text() {
		return v
	}
	return tree.NewString(text)
}

func (w *walker) fields(m *tree.Value, at *spot) *tree.Value {
	at.inContainer = at.inContainer || firstKey(m, "imagePullPolicy", "pullPolicy") != ""
	result, parts := w.split(m, at)
	for _, field := range m.Fields() {
		key, v := field.Key, field.Value
		if skippedKeys[key] || slices.Contains(parts, key) || v.Kind() < tree.String {
			continue
		}
		next := at.key(key)
		switch {
		case containerLists[key] && v.Kind() == tree.List:
			v = eachItem(v, next, w.container)
		case key == "volumes" && v.Kind() == tree.List:
			v = eachItem(v, next, w.volume)
		case key == "annotations":
			v = w.annotations(v, next)
		case key == "name" && (m.Get("value") != nil || m.Get("image") != nil || m.Get("newName") != nil):
			// This names an entry, or the image that a kustomization is to replace.
		case key == "value" && m.Get("name").Kind() == tree.String:
			next.inContainer = at.inContainer || at.name == "env"
			next.name = nameUnder(at.name, m.Get("name").Text())
			v = w.value(v, next)
		case key == "image" && v.Kind() == tree.String && isContainer(m, at):
			v = withText(v, w.visit(v.Text(), next, sureIfWellFormed(v.Text())))
		default:
			v = w.value(v, next)
		}
		if v != field.Value {
			result = result.With(key, v)
		}
	}
	return result
}

// isContainer reports whether a custom resource's map describes a container, and not a disk or a machine that has an image too.
func isContainer(m *tree.Value, at *spot) bool {
	return strings.Contains(strings.ToLower(at.name), "container") ||
		slices.ContainsFunc([]string{"command", "args", "script", "env", "imagePullPolicy"}, func(key string) bool { return m.Get(key) != nil })
}

func eachItem(list *tree.Value, at *spot, walk func(*tree.Value, *spot) *tree.Value) *tree.Value {
	result := list
	for i, item := range list.Items() {
		result = result.WithItem(i, walk(item, at.item(i, item.Get("name").Text())))
	}
	return result
}

func (w *walker) container(c *tree.Value, at *spot) *tree.Value {
	if c.Kind() != tree.Map {
		return w.value(c, at)
	}
	at.inContainer = true
	if at.depth == 0 {
		at.container, at.inPod = c.Get("name").Text(), true
	}
	for _, field := range c.Fields() {
		switch v := field.Value; {
		case field.Key == "image" && v.Kind() == tree.String && w.skipsContainers && at.depth == 0 && at.container != "":
		case field.Key == "image" && v.Kind() == tree.String:
			certainty := sureIfWellFormed(v.Text())
			if certainty == noImage && at.depth == 0 {
				certainty = judgeMalformed(v.Text(), w.podPlace != "")
			}
			c = c.With("image", withText(v, w.visit(v.Text(), at.key("image"), certainty)))
		case field.Key == "image", field.Key == "env", field.Key == "command", field.Key == "args":
			c = c.With(field.Key, w.value(v, at.key(field.Key)))
		}
	}
	return c
}

// volume finds an image volume. The image of an rbd or CSI volume is a disk.
func (w *walker) volume(v *tree.Value, at *spot) *tree.Value {
	reference := v.Get("image", "reference")
	if reference.Kind() != tree.String {
		return v
	}
	at.inPod = at.inPod || at.depth == 0
	text := w.visit(reference.Text(), at.key("image").key("reference"), sureIfWellFormed(reference.Text()))
	return v.Set(tree.Keys("image", "reference"), withText(reference, text))
}

// annotations finds images such as an injected sidecar's. Other annotations hold copies of whole objects, and links.
func (w *walker) annotations(m *tree.Value, at *spot) *tree.Value {
	for _, field := range m.Fields() {
		if meaningOf(field.Key) == isImage {
			m = m.With(field.Key, w.value(field.Value, at.key(field.Key)))
		}
	}
	return m
}

// list takes strings as a command line would: a word after a flag is that flag's value.
func (w *walker) list(list *tree.Value, at *spot) *tree.Value {
	result := list
	for i, item := range list.Items() {
		next := at.item(i, item.Get("name").Text())
		if previous := list.Item(i - 1).Text(); item.Kind() == tree.String && !isFlag(item.Text()) {
			switch {
			case isFlag(previous) && !strings.ContainsAny(previous, "= "):
				next.name, next.label = previous, previous
			case at.step.Key == "args" || at.step.Key == "command":
				next.name = ""
			}
		}
		result = result.WithItem(i, w.value(item, next))
	}
	return result
}

func isFlag(word string) bool {
	name := strings.TrimLeft(word, "-")
	return name != word && name != "" && !isDigit(rune(name[0])) && name[0] != ' ' && name[0] != '\n'
}
