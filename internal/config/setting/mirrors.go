package setting

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

func applyMirrors(e *Editor, mirrors *tree.Value) {
	for _, c := range e.Workload.Containers() {
		container := c.Value.With("image", mirrored(c.Value.Get("image"), "", mirrors))
		container = container.With("env", container.Get("env").MapItems(func(variable *tree.Value) *tree.Value {
			if value := variable.Get("value"); looksLikeImage(variable.Get("name").Text(), value.Text()) {
				return variable.With("value", mirrored(value, "", mirrors))
			}
			return variable
		}))
		for _, list := range []string{"command", "args"} {
			container = container.With(list, mirrorFlags(container.Get(list), mirrors))
		}
		e.Workload = e.Workload.Set(c.Path, container)
	}
}

func mirrorFlags(list, mirrors *tree.Value) *tree.Value {
	for _, f := range parseFlags(list.Texts()) {
		if last := len(f.tokens) - 1; isFlag(f.name) && looksLikeImage(f.name, f.value()) {
			list = list.WithItem(f.at+last, mirrored(list.Item(f.at+last), strings.TrimSuffix(f.tokens[last], f.value()), mirrors))
		}
	}
	return list
}

// looksLikeImage guesses whether a variable or flag holds an image. Addresses such as
// redis:6379 have the same form, so a short reference also needs a telling name.
func looksLikeImage(name, value string) bool {
	image := kube.ParseImage(value)
	isOdd := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && !strings.ContainsRune("._-/:", r)
	}
	if image.Repository == "" || strings.ContainsFunc(image.Repository, isOdd) || strings.Contains(value, "//") ||
		strings.ContainsAny(value, " ,=") || strings.ContainsAny(value[:1], "/.-") {
		return false
	}
	name = strings.ToLower(name)
	isVersioned, hasPath := image.Tag != "" || image.Digest != "", strings.Contains(image.Repository, "/")
	isNamedSo := strings.Contains(name, "image") && !strings.Contains(name, "pull")
	return kube.HasRegistry(image.Repository) || isVersioned && hasPath || isNamedSo && (isVersioned || hasPath && strings.HasSuffix(name, "image"))
}

// mirrored rewrites the reference that follows lead in value, by the longest prefix that fits.
func mirrored(value *tree.Value, lead string, mirrors *tree.Value) *tree.Value {
	image := kube.ParseImage(strings.TrimPrefix(value.Text(), lead))
	if value.Kind() != tree.String || image.Repository == "" {
		return value
	}
	moved, shortestRest := "", len(image.FullRepository())+1
	for _, mirror := range mirrors.Fields() {
		from, to := mirror.Key, strings.TrimRight(mirror.Value.Text(), "/")
		rest, fits := cutPrefix(image, from)
		if done, isMirrored := cutPrefix(image, to); isMirrored && (!fits || len(done) <= len(rest)) {
			return value
		}
		if fits && len(rest) < shortestRest {
			moved, shortestRest = to+rest, len(rest)
		}
	}
	if moved == "" {
		return value
	}
	image.Repository = moved
	return tree.NewString(lead + image.String())
}

// cutPrefix returns what follows prefix in the image's repository, as written or spelt out.
func cutPrefix(image kube.Image, prefix string) (rest string, ok bool) {
	prefix = strings.TrimRight(prefix, "/")
	for _, repository := range []string{image.FullRepository(), image.Repository} {
		if rest, ok := strings.CutPrefix(repository, prefix); ok && (rest == "" || rest[0] == '/') {
			return rest, true
		}
	}
	return "", false
}

// ImagesIn returns each image reference that imageMirrors would find in a pod's spec,
// under a name for its place that edits do not change.
func ImagesIn(pod *tree.Value) map[string]string {
	images := map[string]string{}
	for _, container := range pod.Get("initContainers").Append(pod.Get("containers").Items()...).Items() {
		name := container.Get("name").Text()
		if image := container.Get("image").Text(); image != "" {
			images[name] = image
		}
		for _, variable := range container.Get("env").Items() {
			if key, value := variable.Get("name").Text(), variable.Get("value").Text(); isSurelyImage(key, value) {
				images[name+" env "+key] = value
			}
		}
		flags := parseFlags(flagsOf(container).Texts())
		for i, f := range flags {
			if isFlag(f.name) && isSurelyImage(f.name, f.value()) {
				earlierUses := len(named(flags[:i], f.name))
				images[fmt.Sprint(name, " flag ", f.name, " ", earlierUses)] = f.value()
			}
		}
	}
	return images
}

// isSurelyImage leaves out what only a mirror's prefix could tell from a label key, such as k8s.io/nginx.
func isSurelyImage(name, value string) bool {
	return looksLikeImage(name, value) && (kube.ParseImage(value).Repository != value || strings.Contains(strings.ToLower(name), "image"))
}

// LooseImages returns the image references in an object that is no workload: values, and
// "name: value" lines of embedded files, that look like one.
func LooseImages(object *tree.Value) (images []string) {
	object.With("metadata", nil).Walk(func(path tree.Path, value *tree.Value) bool {
		for line := range strings.Lines(value.Text()) {
			name, words := path[len(path)-1].Key, strings.Fields(strings.NewReplacer(`"`, " ", "'", " ", "=", " ", ",", " ").Replace(line))
			if len(words) == 0 || strings.HasPrefix(words[0], "#") {
				continue
			}
			last := words[len(words)-1]
			if len(words) > 1 {
				name = words[len(words)-2]
			}
			isImage := isSurelyImage(name, last) || name == "image:" && looksLikeImage(name, last+":latest")
			if isImage && !slices.Contains(images, last) {
				images = append(images, last)
			}
		}
		return true
	})
	return images
}

// IsMirroredBy reports whether mirrors would rewrite an image reference.
func IsMirroredBy(reference string, mirrors *tree.Value) bool {
	return mirrored(tree.NewString(reference), "", mirrors).Text() != reference
}
