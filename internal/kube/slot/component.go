package slot

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// components returns the components that a row finds in an object. One that is switched off is none, since writing to it could switch it on.
func (r *Row) components(object *tree.Value) (slots []*Slot) {
	for _, word := range r.words() {
		for _, m := range parsePath(strings.ReplaceAll(r.At, "{}", word)).expand(object) {
			b := builder{Row: r, object: object, at: m.at, word: word}
			isThere := m.at.get(object).Kind() == tree.Map
			if (r.Always || isThere) && (r.When == "" || b.holds(r.When)) && !b.holds(r.Unless) {
				slots = append(slots, b.slot(b.name(m.name)))
			}
		}
	}
	return slots
}

// words returns what takes the place of {}, in turn. Without Each, {} stays for the name that a wildcard matches.
func (r *Row) words() []string {
	if len(r.Each) == 0 {
		return []string{"{}"}
	}
	return r.Each
}

// Names returns the components that a row can find, with NAME for a name that the object gives.
func (r *Row) Names() (names []string) {
	if r.isAboutWholeObject() {
		return []string{"(it is a workload itself)"}
	}
	for _, word := range r.words() {
		b, matched := builder{Row: r, at: parsePath(strings.ReplaceAll(r.At, "{}", word)), word: word}, ""
		if strings.Contains(r.At, wildcard) {
			matched = "NAME"
		}
		names = append(names, b.name(matched))
	}
	return names
}

// builder makes the slot for one place that a row matches.
type builder struct {
	*Row
	object *tree.Value
	at     path
	// word is the entry of Each that fills in {}.
	word string
}

func (b builder) fill(text string) string { return strings.ReplaceAll(text, "{}", b.word) }

// name is the row's Component, or else what a wildcard matched, or else the path's last key that is not generic, or else the kind.
func (b builder) name(matched string) string {
	switch {
	case b.Component != "":
		return strings.ReplaceAll(b.fill(b.Component), "{}", matched)
	case matched != "":
		return matched
	}
	for _, s := range slices.Backward(b.at) {
		if !isGeneric(s.key) && !s.isIndex {
			return s.key
		}
	}
	return strings.ToLower(strings.Split(b.Kind, ".")[0])
}

// path returns the first of a row's alternatives that is set, or else the last. For "" it is nil.
func (b builder) path(text string) (p path) {
	for alternative := range strings.SplitSeq(b.fill(text), "|") {
		if text != "" && p.get(b.object).IsEmpty() {
			p = b.at.join(strings.TrimSpace(alternative))
		}
	}
	return p
}

// holds reports whether any of a condition's alternatives does.
func (b builder) holds(condition string) bool {
	for alternative := range strings.SplitSeq(condition, "|") {
		text, wanted := strings.TrimSpace(alternative), ""
		if i := strings.LastIndex(text, "="); i > strings.LastIndex(text, "]") {
			text, wanted = text[:i], text[i+1:]
		}
		value := b.path(text).get(b.object)
		if wanted != "" && value.Text() == wanted || wanted == "" && !value.IsUnset() && value.Text() != "false" {
			return true
		}
	}
	return false
}

func (b builder) slot(name string) *Slot {
	s := newComponent(name, b.at)
	s.Row, s.PerNode, s.word = b.Row, b.DaemonSet, b.word
	if b.Template != "" && s.fits(b.object, templateField, b.path(b.Template), tree.Map) {
		s.addTemplate(b.path(b.Template))
	}
	main := cmp.Or(b.fill(b.Container), kebabCase(name[strings.LastIndex(name, "/")+1:]))
	b.addFields(s, main)
	b.addContainerBlocks(s)
	b.addMainContainer(s, main)
	b.addWhatTheOperatorAdds(s)
	s.HasReplicas = s.has("replicas")
	s.SelectsByAffinity = b.Template == "" && s.has("nodeAffinity") && !s.has("nodeSelector") && s.Misfit("nodeSelector") == ""
	return s
}

// addFields adds each of the [workloadFields] that the object has a place for. Those of a container go to main.
func (b builder) addFields(s *Slot, main string) {
	paths, inherits, adds, defaults := tree.From(b.Fields), tree.From(b.Inherits), tree.From(b.Adds), tree.From(b.Defaults)
	for _, p := range workloadFields {
		at, rest := b.locate(paths, p)
		if at == nil || !s.fits(b.object, p.setting, at.join(rest), p.kind()) {
			continue
		}
		group := p.setting
		if rest != "" {
			group = "affinity"
		}
		other := &fallback{at: at, defaults: defaults.Get(group), inherits: b.path(inherits.Get(group).Text()), adds: b.path(adds.Get(group).Text())}
		if p.isOfContainer() {
			s.addToContainer(main, p, at, other)
		} else {
			s.fields = append(s.fields, field{p.setting, p.within.join(p.key), at.join(rest), other})
		}
	}
}

// addMainContainer lists the operator's container where the row names it for a template, and a placeholder where there would be none.
func (b builder) addMainContainer(s *Slot, main string) {
	if b.Container != "" && !slices.Contains(s.containers, main) && s.has(templateField) {
		s.containers = append(s.containers, main)
	}
	inTemplate, sidecars := b.path(b.Template).get(b.object).Get("spec", "containers"), b.path(b.Sidecars).get(b.object)
	if len(s.containers) == 0 && inTemplate.IsEmpty() && sidecars.IsEmpty() {
		s.containers, s.placeholder = []string{main}, main
	}
}

func (b builder) addContainerBlocks(s *Slot) {
	for _, text := range b.Containers {
		if block := b.path(text); !block.get(b.object).IsUnset() {
			for _, p := range []workloadField{{"resources", nil, "resources"}, {"image", nil, "image"}} {
				if s.fits(b.object, p.setting, block.join(p.key), p.kind()) {
					s.addToContainer(kebabCase(block[len(block)-1].key), p, block.join(p.key), nil)
				}
			}
		}
	}
}

// fits reports whether a field's place is free, or holds the right kind of value. Anything else means something
// else to the operator, and is not to be overwritten.
func (s *Slot) fits(object *tree.Value, setting string, at path, kind tree.Kind) bool {
	misfit := at.misfit(object, kind)
	if strings.HasSuffix(setting, "Affinity") {
		setting = "affinity"
	}
	if misfit != "" {
		s.misfits = s.misfits.With(setting, tree.NewString(misfit))
	}
	return misfit == ""
}

// kebabCase spells a key as a container's name must be: topicOperator becomes topic-operator.
func kebabCase(key string) string {
	var name strings.Builder
	for i, r := range key {
		if i > 0 && unicode.IsUpper(r) && unicode.IsLower(rune(key[i-1])) {
			name.WriteByte('-')
		}
		name.WriteRune(unicode.ToLower(r))
	}
	return strings.Trim(strings.NewReplacer("_", "-", ".", "-", " ", "-").Replace(name.String()), "-")
}

// locate returns where the object has a field, or nil. If that is a whole affinity, rest is the field's key in it.
func (b builder) locate(paths *tree.Value, p workloadField) (at path, rest string) {
	find := func(setting, key string) path {
		switch isUsual := b.Template == "" && slices.Contains(usualFields, setting); {
		case slices.Contains(b.Lacks, setting):
			return nil
		case paths.Get(setting) != nil:
			return b.path(paths.Get(setting).Text())
		case !isUsual && !slices.Contains(b.Has, setting):
			return nil
		case b.Pod == "" || p.isOfContainer() || setting == "replicas":
			return b.at.join(key)
		}
		return b.path(b.Pod).join(key)
	}
	if at = find(p.setting, p.key); at == nil && strings.HasSuffix(p.setting, "Affinity") && !slices.Contains(b.Lacks, p.setting) {
		return find("affinity", "affinity"), p.key
	}
	return at, ""
}

func (b builder) addWhatTheOperatorAdds(s *Slot) {
	for _, at := range slices.Sorted(maps.Keys(b.Requires)) {
		value, err := tree.FromJSON([]byte(b.Requires[at]))
		if err != nil {
			value = tree.NewString(b.Requires[at])
		}
		s.requires = append(s.requires, requirement{b.path(at), value})
	}
	for _, key := range slices.Sorted(maps.Keys(b.OperatorLabels)) {
		label := strings.ReplaceAll(b.fill(b.OperatorLabels[key]), "{name}", kube.IDOf(b.object).Name)
		s.OperatorLabels = s.OperatorLabels.With(key, tree.NewString(label))
	}
}

// newComponent returns a component with just the labels and annotations of its object.
func newComponent(name string, at path) *Slot {
	s := &Slot{Component: name, Row: noRow, at: at}
	s.Layout = &kube.Layout{Template: templatePath.resolve(nil), HasField: s.hasField}
	for _, key := range []string{"labels", "annotations"} {
		own := parsePath("metadata").join(key)
		s.fields = append(s.fields, field{setting: key, inWorkload: own, inObject: own})
	}
	return s
}

func (s *Slot) addTemplate(at path) {
	s.fields = append(s.fields, field{setting: templateField, inWorkload: templatePath, inObject: at})
	s.selector = at[:len(at)-1].join("selector")
}

// addToContainer adds a field of one of the operator's containers, which lies at a path in the object.
func (s *Slot) addToContainer(name string, p workloadField, at path, other *fallback) {
	if !slices.Contains(s.containers, name) {
		s.containers = append(s.containers, name)
	}
	// Requests and limits are apart, since they may lie beside other keys.
	parts := []path{nil}
	if p.setting == "resources" {
		parts = nil
		for _, side := range []string{"requests", "limits"} {
			for _, resource := range s.Row.ResourceNames {
				parts = append(parts, path{{key: side}, {key: resource}})
			}
			if len(s.Row.ResourceNames) == 0 {
				parts = append(parts, path{{key: side}})
			}
		}
	}
	for _, part := range parts {
		s.fields = append(s.fields, field{p.setting, slices.Concat(containerPath(name).join(p.key), part), slices.Concat(at, part), other})
	}
}

func (s *Slot) has(setting string) bool {
	return slices.ContainsFunc(s.fields, func(f field) bool { return f.setting == setting })
}
