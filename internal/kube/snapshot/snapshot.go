// Package snapshot holds what refit knows of a cluster. It is filled from the API or from what
// kubectl prints, keeps only the fields that checks need, and can be saved for where there is no cluster.
package snapshot

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// Limits, each well above what Kubernetes supports.
const (
	MaxNodes   = 50_000
	MaxObjects = 300_000
)

var (
	errLimit   = errors.New("more than the limit")
	errTooMany = fmt.Errorf("%w of %d objects", errLimit, MaxObjects)
)

// Header is what a snapshot knows besides objects. A list from kubectl has none.
type Header struct {
	// Kubernetes is the API server's minor version, such as "1.34".
	Kubernetes string `json:"kubernetes,omitempty"`
	// APIs holds the kinds that each apiVersion serves. One that did not answer has none.
	APIs map[string][]string `json:"apis,omitempty"`
	// Listed names the kinds of which the snapshot has every object, and Forbidden those that the user may not list.
	Listed    []string `json:"listed,omitempty"`
	Forbidden []string `json:"forbidden,omitempty"`
}

// Snapshot is a cluster at one moment. Its zero value is empty, and once filled it is only read.
type Snapshot struct {
	Header
	Nodes []corev1.Node
	// Pods leaves out those that have succeeded or failed.
	Pods []Pod

	// objects holds all kinds but pods.
	objects map[string][]*tree.Value
	ids     map[objectKey]bool
	// seen has a key without a name for each kind in each namespace, and one without either for each kind.
	seen   map[objectKey]bool
	traits map[[sha256.Size]byte]*PodTraits
	// readIn holds, for a forbidden kind, the namespaces in which it could be read after all.
	readIn map[string][]string
}

type objectKey struct{ kind, namespace, name string }

// Objects returns the trimmed objects of any kind but Pod.
func (s *Snapshot) Objects(kind string) []*tree.Value { return s.objects[kind] }

// Knows reports whether the snapshot shows a kind, in a namespace or for "" in any. A list from
// kubectl is taken to be whole wherever it has one such object.
func (s *Snapshot) Knows(kind, namespace string) bool {
	if slices.Contains(s.Forbidden, kind) {
		return slices.Contains(s.readIn[kind], namespace)
	}
	return slices.Contains(s.Listed, kind) || s.seen[objectKey{kind: kind, namespace: namespace}]
}

// ReadIn returns the namespaces in which a forbidden kind is known.
func (s *Snapshot) ReadIn(kind string) []string { return s.readIn[kind] }

// MarkRead records that the snapshot has all of a forbidden kind in one namespace.
func (s *Snapshot) MarkRead(kind, namespace string) {
	if s.readIn == nil {
		s.readIn = map[string][]string{}
	}
	s.readIn[kind] = append(s.readIn[kind], namespace)
}

// Lacks reports whether an object is known not to exist.
func (s *Snapshot) Lacks(kind, namespace, name string) bool {
	return s.Knows(kind, namespace) && !s.ids[objectKey{kind, namespace, name}]
}

// Serves reports whether the cluster serves a kind in an apiVersion, if that is known.
func (s *Snapshot) Serves(apiVersion, kind string) (serves, known bool) {
	kinds, has := s.APIs[apiVersion]
	return slices.Contains(kinds, kind), len(kinds) > 0 || !has && len(s.APIs) > 0
}

// AddJSON adds an item of one of the API's lists, which need not state its kind.
func (s *Snapshot) AddJSON(kind Kind, apiVersion string, item []byte) error {
	r := jsonReader{text: string(item)}
	object := r.value(kind.keep)
	if r.failed {
		return fmt.Errorf("one of the %s is too large to read", kind.Resource)
	}
	head := tree.NewStringMap("apiVersion", apiVersion, "kind", kind.Kind)
	return s.add(tree.NewMap(append(head.Fields(), object.With("apiVersion", nil).With("kind", nil).Fields()...)...), "")
}

// add takes an object, or a list of them. The items of the API's own lists have only an implied kind.
func (s *Snapshot) add(object *tree.Value, impliedKind string) error {
	if object.IsUnset() {
		return nil
	}
	if object.Get("kind") == nil && impliedKind != "" && object.Kind() == tree.Map {
		object = object.With("kind", tree.NewString(impliedKind))
	}
	name := object.Get("kind").Text()
	kind, isKnown := kindNamed(name)
	switch {
	case object.Kind() != tree.Map:
		return errors.New("this is not a Kubernetes object")
	case name == "":
		return errors.New("found an object with no kind instead of a Node")
	case name == headerKind:
		return s.setHeader(object)
	case isKnown && (kind.Group == "" || object.Get("apiVersion") == nil || kube.GroupOf(object) == kind.Group):
		return s.addObject(kind.Kind, trim(object, kind.keep))
	case !strings.HasSuffix(name, "List"):
		return fmt.Errorf("found %s %q instead of a Node", name, object.Get("metadata", "name").Text())
	}
	for _, item := range object.Get("items").Items() {
		if err := s.add(item, strings.TrimSuffix(name, "List")); err != nil {
			return err
		}
	}
	return nil
}

func (s *Snapshot) addObject(kind string, object *tree.Value) error {
	if s.ids == nil {
		s.objects, s.ids, s.seen, s.traits = map[string][]*tree.Value{}, map[objectKey]bool{}, map[objectKey]bool{}, map[[sha256.Size]byte]*PodTraits{}
	}
	key := objectKey{kind, object.Get("metadata", "namespace").Text(), object.Get("metadata", "name").Text()}
	switch noun := strings.ToLower(kind); {
	case key.name == "":
		return fmt.Errorf("%s %d has no metadata.name", noun, s.count(kind)+1)
	case s.ids[key]:
		return fmt.Errorf("%s %q is listed twice", noun, key.name)
	case len(s.ids) == MaxObjects:
		return errTooMany
	case kind == "Node" && len(s.Nodes) == MaxNodes:
		return fmt.Errorf("%w of %d nodes", errLimit, MaxNodes)
	}
	s.ids[key], s.seen[objectKey{kind: kind}], s.seen[objectKey{kind: kind, namespace: key.namespace}] = true, true, true
	var err error
	switch kind {
	case "Pod":
		err = s.addPod(object)
	case "Node":
		err = s.addNode(object)
	default:
		s.objects[kind] = append(s.objects[kind], object)
	}
	if err != nil {
		return fmt.Errorf("%s %q: %w", strings.ToLower(kind), key.name, err)
	}
	return nil
}

func (s *Snapshot) count(kind string) int {
	if kind == "Pod" {
		return len(s.Pods)
	}
	return len(s.objects[kind])
}

func (s *Snapshot) addNode(object *tree.Value) error {
	if !object.Get("status", "allocatable").IsEmpty() {
		object = object.Set(tree.Keys("status", "capacity"), nil)
	}
	var node corev1.Node
	err := decode(object, &node)
	s.Nodes, s.objects["Node"] = append(s.Nodes, node), append(s.objects["Node"], object)
	return err
}

// decode passes over the fields of a newer Kubernetes.
func decode[T any](object *tree.Value, target *T) error {
	for _, mismatch := range apitypes.Decode(object, target) {
		if !mismatch.UnknownField {
			return fmt.Errorf("%s: %s", mismatch.Path, mismatch.Problem)
		}
	}
	return nil
}
