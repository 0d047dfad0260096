package patch

import (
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
func (m *merger) checkImages(object, patch, result *tree.Value) {
	patch.Walk(func(path tree.Path, entries *tree.Value) bool {
		if entries.Kind() != tree.List || len(path) == 0 || !slices.Contains(containerLists, path[len(path)-1].Key) {
			return true
		}
		podPath, list := path[:len(path)-1], path[len(path)-1].Key
		if !m.needsImages(object, podPath) {
			return false
		}
		for i, entry := range entries.Items() {
			name := entry.Get("name").Text()
			before, after := containerIn(object.At(path), name), containerIn(result.At(path), name)
			if after != nil && lacksImage(after) && (before == nil || !lacksImage(before)) {
				problem, hint := m.explainNoImage(object.At(podPath), list, name)
				m.fail(path.Index(i), problem, hint)
			}
		}
		return false
	})
}

// needsImages tells a pod's spec from a custom resource that only overrides parts of its operator's containers.
func (m *merger) needsImages(object *tree.Value, podPath tree.Path) bool {
	if workload, ok := kube.AsWorkload(object); m.strategic || ok && slices.Equal(workload.PodPath(), podPath) {
		return true
	}
	containers := object.At(podPath).Get("containers").Items()
	return len(podPath) > 1 && len(containers) > 0 && !slices.ContainsFunc(containers, lacksImage)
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
		return problem, fmt.Sprintf("%s has no known schema, so a patch replaces the whole list: write each container out in full", m.kind)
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
