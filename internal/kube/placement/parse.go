package placement

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube/apitypes"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// document is the part of a Node or of a list that placement needs. Newer fields are ignored.
type document struct {
	Kind     string
	Items    []json.RawMessage
	Metadata struct {
		Name   string
		Labels map[string]string
	}
	Spec struct {
		Taints        []corev1.Taint
		Unschedulable bool
	}
	Status struct {
		Allocatable, Capacity map[corev1.ResourceName]json.RawMessage
		NodeInfo              struct{ KubeletVersion string }
	}
}

// ParseNodes reads what `kubectl get nodes -o yaml` or `-o json` prints: a list,
// a single Node, or several such documents. Errors call the input name.
func ParseNodes(name string, data []byte) (*Nodes, error) {
	nodes, err := decodeNodes(bytes.TrimPrefix(data, []byte("\ufeff")))
	if err != nil {
		return nil, fmt.Errorf("%s: %s; make the node list with: kubectl get nodes -o yaml", name, textfmt.Printable(err.Error()))
	}
	return NewNodes(nodes), nil
}

func decodeNodes(data []byte) ([]corev1.Node, error) {
	if isKubectlTable(data) {
		return nil, errors.New("this is kubectl's table or description, not YAML or JSON")
	}
	collected := collector{names: map[string]bool{}}
	chunks, err := yamledit.Split(string(data))
	if err != nil {
		return nil, err
	}
	for _, chunk := range chunks {
		raw, err := asJSON(chunk)
		if err == nil {
			err = collected.addJSON(raw, "")
		}
		if syntaxErr := (*yamledit.Error)(nil); errors.As(err, &syntaxErr) {
			return nil, fmt.Errorf("line %d: %s", chunk.Line+syntaxErr.Line-1, syntaxErr.Problem)
		} else if err != nil && len(chunks) > 1 {
			return nil, fmt.Errorf("the document at line %d: %w", chunk.Line, err)
		} else if err != nil {
			return nil, err
		}
	}
	if len(collected.nodes) == 0 {
		return nil, errors.New("no nodes in it")
	}
	return collected.nodes, nil
}

// maxJSONValues is far above the count in 5,000 real nodes.
const maxJSONValues = 3_000_000

// asJSON builds only the fields of a [document] where it can: most of a real node is its list of images.
// sigs.k8s.io/yaml would build them all, in about ten times the time and memory (BenchmarkParse5000Nodes).
func asJSON(chunk yamledit.Chunk) ([]byte, error) {
	if strings.Count(chunk.Body, ",") < maxJSONValues && yamledit.IsJSON(chunk.Body) {
		return []byte(chunk.Body), nil
	}
	fields := yamledit.Selection{
		"kind": nil, "metadata": {"name": nil, "labels": nil},
		"spec": {"taints": nil, "unschedulable": nil}, "status": {"allocatable": nil, "capacity": nil, "nodeInfo": {"kubeletVersion": nil}},
	}
	fields["items"] = fields
	if value, ok := yamledit.Select(chunk.Body, fields); ok {
		return value.MarshalJSON()
	}
	parsed, err := yamledit.Parse(chunk.Body)
	if err != nil {
		return nil, err
	}
	return parsed.Value().MarshalJSON()
}

// isKubectlTable spots kubectl's default table, `-o name` and `describe`.
func isKubectlTable(data []byte) bool {
	data = bytes.TrimSpace(data)
	return bytes.HasPrefix(data, []byte("NAME ")) || bytes.HasPrefix(data, []byte("node/")) || bytes.HasPrefix(data, []byte("Name: "))
}

type collector struct {
	nodes []corev1.Node
	names map[string]bool
}

func (c *collector) addJSON(raw []byte, impliedKind string) error {
	if len(raw) == 0 || string(raw) == "null" {
		return nil
	}
	var doc document
	var mismatch *json.UnmarshalTypeError
	switch err := json.Unmarshal(raw, &doc); {
	case !errors.As(err, &mismatch):
		return cmp.Or(err, c.add(doc, impliedKind))
	case mismatch.Field == "":
		return errors.New("this is not a Kubernetes object")
	default:
		return fmt.Errorf("unexpected %s in %s", mismatch.Value, strings.ToLower(mismatch.Field))
	}
}

// add collects the nodes of doc. The items of the API's own lists have no kind but an implied one.
func (c *collector) add(doc document, impliedKind string) error {
	switch kind := cmp.Or(doc.Kind, impliedKind); {
	case kind == "Node":
		return c.addNode(doc)
	case kind == "":
		return errors.New("found an object with no kind instead of a Node")
	case !strings.HasSuffix(kind, "List"):
		return fmt.Errorf("found %s %q instead of a Node", kind, doc.Metadata.Name)
	}
	for _, item := range doc.Items {
		if err := c.addJSON(item, strings.TrimSuffix(doc.Kind, "List")); err != nil {
			return err
		}
	}
	return nil
}

func (c *collector) addNode(doc document) error {
	name := doc.Metadata.Name
	if name == "" {
		return fmt.Errorf("node %d has no metadata.name", len(c.nodes)+1)
	}
	if c.names[name] {
		return fmt.Errorf("node %q is listed twice", name)
	}
	size := doc.Status.Allocatable
	if len(size) == 0 {
		size = doc.Status.Capacity
	}
	var n corev1.Node
	n.Name, n.Labels = name, doc.Metadata.Labels
	n.Spec.Taints, n.Spec.Unschedulable = doc.Spec.Taints, doc.Spec.Unschedulable
	n.Status.NodeInfo.KubeletVersion = doc.Status.NodeInfo.KubeletVersion
	n.Status.Allocatable = corev1.ResourceList{}
	for resource, text := range size {
		quantity, ok := apitypes.ParseQuantity(tree.NewString(strings.Trim(string(text), `"`)))
		if !ok {
			return fmt.Errorf("node %q has %s %s, which is not a quantity", name, resource, text)
		}
		n.Status.Allocatable[resource] = quantity
	}
	c.names[name] = true
	c.nodes = append(c.nodes, n)
	return nil
}
