package patch

import (
	"cmp"
	"fmt"
	"slices"

	"refit/internal/kube"
	"refit/internal/text/suggest"
	"refit/internal/yaml/tree"
)

var containerLists = []string{"containers", "initContainers"}

// checkIdentity refuses a result that is no longer an object.
func (m *merger) checkIdentity(object, result *tree.Value) {
	for _, path := range []tree.Path{tree.Keys("apiVersion"), tree.Keys("kind"), tree.Keys("metadata")} {
		if before := object.At(path); !before.IsUnset() && result.At(path).Kind() != before.Kind() {
			m.fail(path, "the patch takes away the object's "+path.String(), "keep it, or write drop: true to remove the object")
		}
	}
}

// checkImages refuses containers that the patch leaves without an image, as it does when a name is outdated.
// The three values lie at base.
func (m *merger) checkImages(base tree.Path, object, patch, result *tree.Value) {
	patch.Walk(func(path tree.Path, entries *tree.Value) bool {
		if entries.Kind() != tree.List || len(path) == 0 || !slices.Contains(containerLists, path[len(path)-1].Key) {
			return !hasMarker(entries) // its positions are not the object's, so checkEntry looks inside
		}
		podPath, list := path[:len(path)-1], path[len(path)-1].Key
		if !m.needsImages(base, object, podPath) {
			return false
		}
		for i, entry := range entries.Items() {
			name := entry.Get("name").Text()
			before, after := containerIn(object.At(path), name), containerIn(result.At(path), name)
			if after != nil && lacksImage(after) && (before == nil || !lacksImage(before)) {
				problem, hint := m.explainNoImage(object.At(podPath), list, name)
				m.fail(base.Join(path).Index(i), problem, hint)
			}
		}
		return false
	})
}

// needsImages tells a pod's spec from a custom resource that only overrides parts of its operator's containers.
func (m *merger) needsImages(base tree.Path, object *tree.Value, podPath tree.Path) bool {
	if workload, ok := kube.AsWorkload(object); m.strategic || ok && slices.Equal(workload.PodPath(), podPath) {
		return true
	}
	return len(base)+len(podPath) > 1 && isWholePod(object.At(podPath))
}

func isWholePod(spec *tree.Value) bool {
	containers := spec.Get("containers").Items()
	return len(containers) > 0 && !slices.ContainsFunc(containers, lacksImage)
}

// podIn returns the path to a pod's spec in an item of a list, if it holds one.
func podIn(item *tree.Value) (pod tree.Path, found bool) {
	item.Walk(func(path tree.Path, value *tree.Value) bool {
		if !found && isWholePod(value) {
			pod, found = slices.Clone(path), true
		}
		return !found && value.Kind() == tree.Map
	})
	return pod, found
}

// checkReplacedPods refuses a list that replaces the vendor's, and leaves one of its pod templates without containers.
func (m *merger) checkReplacedPods(at location, old, patch *tree.Value) {
	key := identityOf(old, patch)
	hint := fmt.Sprintf("a patch replaces this list whole: add %s to it, or write each entry out in full", markerFor(old, patch))
	for i, entry := range patch.Items() {
		before := itemLike(old, key, entry)
		if pod, found := podIn(before); found && lacksContainers(entry, pod) {
			m.fail(at.path.Index(i), fmt.Sprintf("the entry %q would lose its containers", fieldOf(entry, key).Text()), hint)
		} else if before == nil && startsEmptyPod(old, entry) {
			m.fail(at.path.Index(i), "the entry's pod template would have no containers", hint)
		}
	}
}

// lacksContainers leaves out a null on the way, which says that they should go.
func lacksContainers(entry *tree.Value, pod tree.Path) bool {
	for _, step := range pod.Key("containers") {
		if entry = entry.Get(step.Key); entry.IsUnset() {
			return entry == nil
		}
	}
	return false
}

// startsEmptyPod reports whether a new entry has a pod's spec where all the vendor's do, but no containers in it.
func startsEmptyPod(old, entry *tree.Value) bool {
	pod, found := podIn(old.Item(0))
	return found && len(pod) > 0 && entry.At(pod).Kind() == tree.Map && entry.At(pod).Get("containers").IsEmpty() &&
		!slices.ContainsFunc(old.Items(), func(item *tree.Value) bool { return !isWholePod(item.At(pod)) })
}

// checkEntry guards the pods in one entry of a list with a marker. before is nil for a new entry.
func (m *merger) checkEntry(at location, old, before, entry, result *tree.Value) {
	if before == nil && startsEmptyPod(old, result) {
		m.fail(at.path, "the patch adds this entry, whose pod template has no containers", "to change one of the vendor's entries, merge by a $key that it has")
	}
	m.checkImages(at.path, cmp.Or(before, old.Item(0)), entry, result)
}

func (m *merger) explainNoImage(pod *tree.Value, list, name string) (problem, hint string) {
	var names []string
	listOf := map[string]string{}
	for _, key := range containerLists {
		for _, container := range pod.Get(key).Items() {
			names = append(names, container.Get("name").Text())
			listOf[container.Get("name").Text()] = key
		}
	}
	if listOf[name] == list {
		problem = fmt.Sprintf("the patch leaves container %q without an image", name)
		if m.strategic {
			return problem, "keep its image"
		}
		return problem, fmt.Sprintf("%s has no known schema, so a patch replaces the whole list: add {$patch: merge, $key: name} to it, or write each container out in full", m.kind)
	}
	problem = fmt.Sprintf("the patch adds container %q, which has no image", name)
	if len(names) == 0 {
		return problem, "give it an image"
	}
	nearest, where := suggest.Rank(name, names)[0], ""
	if listOf[nearest] != list {
		where = " under " + listOf[nearest]
	}
	return problem, fmt.Sprintf("did you mean %q%s? to add a container, give it an image", nearest, where)
}

func containerIn(list *tree.Value, name string) *tree.Value {
	return list.Item(list.Find("name", name))
}

func lacksImage(container *tree.Value) bool {
	image := container.Get("image")
	return image.IsEmpty() || image.Kind() == tree.String && image.Text() == ""
}
