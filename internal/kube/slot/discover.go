package slot

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// ContainerLists returns the parts of an object that list containers, apart from its own spec.template.
func ContainerLists(object *tree.Value) (paths []tree.Path) {
	own := podPath.resolve(nil)
	object.Walk(func(p tree.Path, value *tree.Value) bool {
		first := value.Get("containers").Item(0)
		if first.Get("image") == nil && first.Get("name") == nil {
			return true
		}
		if !slices.Equal(p, own) {
			paths = append(paths, slices.Clone(p))
		}
		return false
	})
	return paths
}

// discover returns the whole pod templates of an object that no known slot covers.
func discover(object *tree.Value, known []*Slot) (slots []*Slot) {
	var names [][]string
	for _, found := range ContainerLists(object) {
		at, words := stablePath(object, found)
		isCovered := func(s *Slot) bool {
			return slices.ContainsFunc(s.fields, func(f field) bool { return f.inObject.hasPrefix(at) || at.hasPrefix(f.inObject) })
		}
		if len(at) > 0 && at[0].key != "status" && !slices.ContainsFunc(at, step.isInPolicy) && isWholePod(object.At(found), at) && !slices.ContainsFunc(known, isCovered) {
			slots, names = append(slots, wholePod(object, at)), append(names, words)
		}
	}
	for i, s := range slots {
		s.Component = unusedName(shortestName(i, names), slices.Concat(known, slots[:i]))
	}
	return slots
}

// isWholePod tells a pod's spec from a block of an operator's own that happens to list sidecars.
func isWholePod(spec *tree.Value, at path) bool {
	if slices.ContainsFunc(spec.Get("containers").Items(), func(c *tree.Value) bool { return c.Get("image").Text() == "" }) {
		return false
	}
	isForeign := func(key string) bool {
		_, known := apitypes.Lookup(reflect.TypeFor[corev1.PodSpec](), key)
		return !known
	}
	last := at[len(at)-1].key
	isInTemplate := len(at) > 1 && last == "spec" && strings.HasSuffix(strings.ToLower(at[len(at)-2].key), "template")
	isCalledPod := len(at) > 1 && last == "spec" || hasWord(last, "pod") || hasWord(last, "template")
	// An operator's own block may well have these beside its sidecars, and a pod's other fields are rarer there.
	isOfPod := func(key string) bool {
		return !slices.Contains([]string{"containers", "initContainers", "volumes", "resources", "imagePullSecrets"}, key)
	}
	return isInTemplate || !slices.ContainsFunc(spec.Keys(), isForeign) && (isCalledPod || slices.ContainsFunc(spec.Keys(), isOfPod))
}

// isInPolicy reports whether a key holds what a policy looks for in other objects, or changes in them. No pods come of that.
func (s step) isInPolicy() bool {
	return s.field == "" && slices.Contains([]string{"pattern", "anyPattern", "mutate", "patch", "patches", "patchStrategicMerge"}, s.key)
}

// hasWord looks for a word in a key such as podTemplate.
func hasWord(key, word string) bool {
	return slices.Contains(strings.Split(kebabCase(key), "-"), word)
}

// wholePod returns the component, as yet unnamed, for the pod's spec at a path.
func wholePod(object *tree.Value, spec path) *Slot {
	s, holder := newComponent("", spec), spec[:len(spec)-1]
	isOther := func(key string) bool { return key != "metadata" && key != "spec" }
	if spec[len(spec)-1].key == "spec" && len(holder) > 0 && !slices.ContainsFunc(holder.get(object).Keys(), isOther) {
		s.addTemplate(holder)
	} else {
		s.fields = append(s.fields, field{setting: templateField, inWorkload: podPath, inObject: spec})
	}
	// The block that gives the template its name may also count its pods.
	for end := len(spec) - 1; end > 0; end-- {
		block, last := spec[:end], spec[end-1]
		if _, counts := block.get(object).Get("replicas").Int(); counts && !s.HasReplicas {
			s.fields, s.HasReplicas = append(s.fields, field{setting: "replicas", inWorkload: parsePath("spec.replicas"), inObject: block.join("replicas")}), true
		}
		s.PerNode = s.PerNode || strings.Contains(strings.ToLower(last.key+" "+block.get(object).Get("kind").Text()), "daemonset")
		if !isGeneric(last.key) {
			break
		}
	}
	return s
}

// isGeneric reports whether a key says only that pods are described there, and not which.
func isGeneric(key string) bool {
	return slices.Contains([]string{"spec", "template", "pod", "podSpec", "podTemplate", "podTemplateSpec", "jobTemplate", "k8s"}, key)
}

// stablePath picks each list item on a path by its name, where it has one. It also returns the words that a component there could go by.
func stablePath(object *tree.Value, found tree.Path) (p path, words []string) {
	for i, s := range found {
		list, value := object.At(found[:i]), object.At(found[:i+1])
		field := nameField(value)
		switch name := value.Get(field).Text(); {
		case !s.IsIndex:
			if p = append(p, step{key: s.Key}); !isGeneric(s.Key) {
				words = append(words, s.Key)
			}
		case name != "" && list.Find(field, name) == s.Index:
			p, words = p.item(field, name), append(words, name)
		default:
			name = cmp.Or(value.Get("metadata", "name").Text(), object.At(found).Get("containers").Item(0).Get("name").Text(), "pod")
			p, words = append(p, step{index: s.Index, isIndex: true}), append(words, name)
		}
	}
	if len(words) == 0 {
		words = []string{genericName(found)}
	}
	return p, words
}

// genericName names a pod whose path has only generic keys: podTemplate for spec.podTemplate.spec.
func genericName(found tree.Path) string {
	if len(found) > 1 && found[len(found)-1].Key == "spec" {
		found = found[:len(found)-1]
	}
	if len(found) > 0 && found[len(found)-1].Key != "spec" {
		return found[len(found)-1].Key
	}
	return "pod"
}

// nameField returns the key that names a list's item, such as name or groupName, or "".
func nameField(item *tree.Value) string {
	for _, key := range append([]string{"name"}, item.Keys()...) {
		isReference := strings.Contains(key, "Class") || strings.Contains(key, "Account") || strings.Contains(strings.ToLower(key), "secret")
		if (key == "name" || strings.HasSuffix(key, "Name") && !isReference) && item.Get(key).Kind() == tree.String {
			return key
		}
	}
	return ""
}

// shortestName joins as many of the last words of all[i] as tell it from the others.
func shortestName(i int, all [][]string) string {
	last := func(words []string, n int) string { return strings.Join(words[max(len(words)-n, 0):], "/") }
	for n := 1; n <= len(all[i]); n++ {
		isSame := func(other []string) bool { return !slices.Equal(other, all[i]) && last(other, n) == last(all[i], n) }
		if !slices.ContainsFunc(all, isSame) || n == len(all[i]) {
			return strings.ReplaceAll(last(all[i], n), "#", "-")
		}
	}
	return ""
}
