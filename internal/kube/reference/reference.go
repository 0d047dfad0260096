// Package reference finds where an object of any kind names another. It goes by convention: the field,
// flag or variable is called after the kind, as in secretName, configMapKeyRef or --default-backend-service.
package reference

import (
	"cmp"
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/text/lazy"
	"refit/internal/yaml/tree"
)

// Reference is one string that may name an object.
type Reference struct {
	Path tree.Path
	// Namespace is that of the object that holds the string, unless the reference gives its own.
	Namespace, Name string
	// label is the kind, or the name of the field, in the form that stem gives.
	label string
	// statesKind is set if label is the kind, so that a ClusterRole is no Role.
	statesKind bool
}

var (
	decoration     = lazy.Regexp(`(key)?(ref)?s?(name)?$`)
	notLetters     = lazy.Regexp(`[^a-z]`)
	serviceAddress = lazy.Regexp(`([a-z0-9-]+)\.([a-z0-9-]+)\.svc\b`)
	// shortForms has the fields that are not called after the whole kind.
	shortForms = map[string]string{"PersistentVolumeClaim": "claim", "Service": "backend"}
	// namesNothing has the keys under which a string is no reference.
	namesNothing = []string{"labels", "matchLabels", "selector", "nodeSelector", "openAPIV3Schema", "ownerReferences"}
)

func stem(label string) string {
	return decoration().ReplaceAllString(notLetters().ReplaceAllString(strings.ToLower(label), ""), "")
}

// Fits reports whether the reference leads to an object. A namespace that is not stated fits any.
func (r Reference) Fits(id kube.ID) bool {
	isKind := strings.HasSuffix(r.label, stem(id.Kind)) || r.label == shortForms[id.Kind] && r.label != ""
	if r.statesKind {
		isKind = r.label == stem(id.Kind)
	}
	return r.Name == id.Name && isKind && (r.Namespace == id.Namespace || r.Namespace == "" || id.Namespace == "")
}

// In returns an object's references to the wanted names.
func In(object *tree.Value, isWanted func(name string) bool) (found []Reference) {
	own := kube.IDOf(object).Namespace
	object.Walk(func(path tree.Path, value *tree.Value) bool {
		if len(path) > 0 && slices.Contains(namesNothing, path[len(path)-1].Key) {
			return false
		}
		if len(path) == 0 || value.Kind() != tree.String {
			return true
		}
		text := value.Text()
		if strings.Contains(text, ".svc") {
			for _, address := range serviceAddress().FindAllStringSubmatch(text, -1) {
				if isWanted(address[1]) {
					found = append(found, Reference{slices.Clone(path), address[2], address[1], "service", true})
				}
			}
		}
		if name := text[strings.LastIndexAny(text, "=/")+1:]; isWanted(name) {
			label, namespace := describe(object, path, strings.TrimSuffix(text, name))
			statesKind := label == object.At(path[:len(path)-1]).Get("kind").Text()
			found = append(found, Reference{slices.Clone(path), cmp.Or(namespace, own), name, stem(label), statesKind})
		}
		return true
	})
	return found
}

// describe returns what a name is called and the namespace beside it, given the text before it: "--flag=", "NAMESPACE/" or both.
func describe(object *tree.Value, path tree.Path, before string) (label, namespace string) {
	last, holder := path[len(path)-1], object.At(path[:len(path)-1])
	flag, rest, hasFlag := strings.Cut(before, "=")
	switch {
	case hasFlag:
		label, before = flag, rest
	case last.IsIndex && last.Index > 0 && strings.HasPrefix(holder.Items()[last.Index-1].Text(), "-"):
		label = holder.Items()[last.Index-1].Text()
	case last.Key == "value":
		label = holder.Get("name").Text()
	case last.Key == "name":
		label, namespace = cmp.Or(holder.Get("kind").Text(), lastKey(path[:len(path)-1])), holder.Get("namespace").Text()
	default:
		label = lastKey(path)
	}
	// A variable, as in $(POD_NAMESPACE)/name, is taken for the object's own namespace.
	if before != "" && !strings.HasPrefix(before, "$") {
		namespace = strings.TrimSuffix(before, "/")
	}
	return label, namespace
}

func lastKey(path tree.Path) string {
	for _, step := range slices.Backward(path) {
		if !step.IsIndex {
			return step.Key
		}
	}
	return ""
}
