// Package images finds the container images that an object names, and rewrites them where they stand.
//
// It looks in containers, variables and flags, in ConfigMaps and custom resources, and in the lists, key=image
// pairs, JSON and YAML inside their values. Text of the same form that is an address is left alone.
package images

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Found is one image at one place.
type Found struct {
	// Reference is as written. The parts of an image that is split over fields are joined. One that ends in a slash
	// is a prefix, which a program completes; it gains the slash where it would read as an image.
	Reference string
	// Path leads from the object to the value that is the image, or holds it. For a split image that is its first part.
	Path tree.Path
	// Place is unique in the object, and outlasts reordering and new tags, since list items go by their names:
	// containers[main].env[ENGINES][7.1]. In a workload's pod it starts at the pod's spec.
	Place string
	// Name is the last key or label in Place.
	Name string
	// List is the place of the list or text in which the image is an item with a label. It is "" for a variable.
	List string
	// Container is the name of the container whose image, variable or flag this is, or "".
	Container string
	// InPod is set for what a pod's spec holds: in a container, or as a volume.
	InPod     bool
	Certainty Certainty
}

// Certainty says how far a find can be acted on.
type Certainty uint8

// The certainties, from the least.
const (
	noImage Certainty = iota
	// Doubtful is named as something else is, such as a server. Only a prefix that spells its host takes it.
	Doubtful
	// Possible has the form of an image and of a label key or address too, as example.com/tools has.
	// Only a user who names its host as a registry can tell.
	Possible
	// Mentioned is an image that is not safe to rewrite: a word in a script, or a bare name that the program may complete.
	Mentioned
	// Sure is an image that something will pull.
	Sure
)

// In returns the images that an object names, in the order that it has them. It takes a whole object of any kind, or a
// component in the form of a workload. What is at most [Possible] is left out, and so is a registry's host alone.
func In(object *tree.Value) []Found {
	return slices.DeleteFunc(All(object), func(f Found) bool { return !f.isLikelyImage() })
}

func (f Found) isLikelyImage() bool { return f.Certainty > Possible && !isRegistryAlone(f.Reference) }

// WithRegistries returns what is more than [Possible]: images, and the hosts that a program is told to pull from.
func WithRegistries(object *tree.Value) []Found {
	return slices.DeleteFunc(All(object), func(f Found) bool { return f.Certainty <= Possible })
}

// All returns whatever in an object may be an image or a registry, however doubtful.
func All(object *tree.Value) (found []Found) {
	Rewrite(object, func(f Found) string {
		found = append(found, f)
		return f.Reference
	})
	return found
}

// Rewrite passes each of [All] through change, which returns the reference to put there. All other text stays, and
// so do the tag and digest of a split image. It returns object itself if nothing changes.
func Rewrite(object *tree.Value, change func(Found) string) *tree.Value {
	return (&walker{change: change}).object(object)
}

// BesideContainers is [In] without the images of a workload's named containers.
func BesideContainers(workload *tree.Value) (found []Found) {
	(&walker{skipsContainers: true, change: func(f Found) string {
		if f.isLikelyImage() {
			found = append(found, f)
		}
		return f.Reference
	}}).object(workload)
	return found
}

func (w *walker) object(object *tree.Value) *tree.Value {
	id := kube.IDOf(object)
	w.places = map[string]int{}
	if workload, ok := kube.AsWorkload(object); ok {
		w.podPlace = workload.PodPath().String() + "."
	} else if id.Kind != "" && !MayBeIn(id) {
		return object
	}
	result, root := object, newRoot()
	defer root.giveBack()
	for _, field := range object.Fields() {
		isOwnMetadata := field.Key == "metadata" && id.Kind != "Pod"
		if !isOwnMetadata && !slices.Contains([]string{"apiVersion", "kind", "status", "binaryData"}, field.Key) {
			result = result.With(field.Key, w.value(field.Value, root.key(field.Key)))
		}
	}
	return result
}

// MayBeIn reports whether an object that is no workload could name images, as an operator's ConfigMap or custom resource does.
func MayBeIn(id kube.ID) bool {
	return id.HasKind("ConfigMap.") || id.HasKind("PodTemplate.") || !kube.IsBuiltinGroup(id.Group)
}

// walker takes one object's images through change.
type walker struct {
	change   func(Found) string
	podPlace string
	places   map[string]int
	// skipsContainers leaves out the field image of a named container.
	skipsContainers bool
}

// visit reports a find, and returns the reference that is wanted in its stead.
func (w *walker) visit(reference string, at *spot, certainty Certainty) string {
	if certainty == noImage {
		return reference
	}
	path, place := at.locate()
	place = strings.TrimPrefix(place, w.podPlace)
	if w.places[place]++; w.places[place] > 1 {
		place += "#" + strconv.Itoa(w.places[place])
	}
	last := at.lastInPlace()
	found := Found{Reference: reference, Path: path, Place: place, Name: cmp.Or(last.label, last.step.Key), Container: at.container, InPod: at.inPod, Certainty: certainty}
	if last.label != "" && last.parent.lastInPlace().step.Key != "env" {
		_, found.List = last.parent.locate()
	}
	return w.change(found)
}

// visitText is visit for text that is an image by its form and name, and not by its field.
func (w *walker) visitText(text string, at *spot, certainty Certainty) string {
	if certainty == noImage {
		return text
	}
	if !at.inContainer && hostOf(text) == "" && !strings.ContainsAny(text, ":@") {
		certainty = Mentioned // a cloud's machine image has this form too
	}
	reference, certainty := onDockerHub(text, at.name, certainty)
	return w.visitAs(text, reference, at, certainty)
}

// visitAs is visit for a reference that may have a slash more than its text.
func (w *walker) visitAs(text, reference string, at *spot, certainty Certainty) string {
	return strings.TrimSuffix(w.visit(reference, at, certainty), reference[len(text):])
}

// shortName tells an image from its neighbours in a list, whatever its registry and tag.
func shortName(reference string) string { return path.Base(kube.ParseImage(reference).Repository) }
