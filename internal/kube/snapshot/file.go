package snapshot

import (
	"errors"
	"fmt"
	"strings"

	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// The header is saved as the first item of the list.
const (
	headerAPIVersion = "refit/v1"
	headerKind       = "Snapshot"
	headerFields     = "kubernetes apis listed forbidden"
)

func (s *Snapshot) setHeader(object *tree.Value) error {
	if version := object.Get("apiVersion").Text(); version != headerAPIVersion {
		return fmt.Errorf("this refit reads a snapshot of %s, not of %q", headerAPIVersion, version)
	}
	return decode(object, &s.Header)
}

// Text returns the snapshot as a YAML List with one object on each line, which keeps a diff of two short.
func (s *Snapshot) Text() string {
	var out strings.Builder
	out.WriteString("# From refit snapshot, for --nodes. It holds no Secret, no ConfigMap's data, and no pod's variables or arguments.\n")
	out.WriteString("apiVersion: v1\nkind: List\nitems:\n")
	write := func(object *tree.Value) { out.WriteString("- " + object.String() + "\n") }
	write(tree.NewMap(append(tree.NewStringMap("apiVersion", headerAPIVersion, "kind", headerKind).Fields(), tree.From(s.Header).Fields()...)...))
	for _, kind := range Kinds() {
		for _, object := range s.objects[kind.Kind] {
			write(object)
		}
	}
	var traits *PodTraits
	var shared *tree.Value
	for _, pod := range s.Pods {
		if pod.PodTraits != traits {
			traits, shared = pod.PodTraits, pod.object()
		}
		write(shared.Set(namePath, tree.NewString(pod.Name)).Set(nodeNamePath, tree.NewString(pod.Node)))
	}
	return out.String()
}

// Parse reads a saved snapshot, or what `kubectl get -o yaml` or `-o json` prints of the [Kinds]:
// a list, one object, or several such documents. Errors call the input name.
func Parse(name, text string) (*Snapshot, error) {
	s, err := parse(strings.TrimPrefix(text, "\ufeff"))
	if err == nil && len(s.Nodes)+len(s.objects["NodePool"])+len(s.Listed)+len(s.Forbidden) == 0 {
		err = errors.New("no nodes in it")
	}
	if err != nil {
		hint := "make the node list with: kubectl get nodes -o yaml"
		if errors.Is(err, errLimit) {
			hint = "list only the nodes that the release may use: kubectl get nodes -l KEY=VALUE -o yaml"
		}
		return nil, fmt.Errorf("%s: %s; %s", name, textfmt.Printable(err.Error()), hint)
	}
	return s, nil
}

// syntaxError is a place where the text cannot be read on.
type syntaxError struct {
	line    int
	problem string
}

func (e *syntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.problem) }

// parse reads lists item by item, since one of a large cluster is far more than a document may hold.
// That fails on YAML in flow style, or with aliases between items, which is then read whole.
func parse(text string) (*Snapshot, error) {
	start := strings.TrimSpace(text)
	if strings.HasPrefix(start, "NAME ") || strings.HasPrefix(start, "NAMESPACE ") || strings.HasPrefix(start, "node/") || strings.HasPrefix(start, "Name: ") {
		return nil, errors.New("this is kubectl's table or description, not YAML or JSON")
	}
	s, keep := &Snapshot{}, anyKind()
	var err error
	if strings.HasPrefix(start, "{") {
		err = s.readJSON(text, keep)
	} else {
		err = s.readYAML(text, keep, cutItems)
	}
	if _, isSyntax := errors.AsType[*syntaxError](err); !isSyntax {
		return s, err
	}
	s = &Snapshot{}
	errOfWhole := s.readYAML(text, keep, func(body string) (string, []string, int) { return body, nil, 0 })
	// Of a large text, that would only say that it is too large.
	if errOfWhole != nil && len(text) > 1<<20 {
		return nil, err
	}
	return s, errOfWhole
}

// anyKind selects what is read of an object before its kind is known.
func anyKind() yamledit.Selection {
	keep := selection(headerFields)
	for _, kind := range Kinds() {
		include(keep, kind.keep)
	}
	keep["items"] = keep
	return keep
}

// list adds the items of one document as they are read. Those with no kind wait for the list's own.
type list struct {
	*Snapshot
	waiting []*tree.Value
}

func (l *list) addItem(item *tree.Value) error {
	if item.Get("kind") != nil {
		return l.add(item, "")
	}
	if l.waiting = append(l.waiting, item); len(l.waiting) > MaxObjects {
		return errTooMany
	}
	return nil
}

func (l *list) finish(document *tree.Value) error {
	if len(l.waiting) > 0 {
		document = document.With("items", tree.NewList(l.waiting...))
	}
	return l.add(document, "")
}
