package release

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/slot"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// header is all that most objects ever need parsed.
var header = yamledit.Selection{
	"apiVersion": nil, "kind": nil,
	"metadata": {"name": nil, "generateName": nil, "namespace": nil, "labels": nil},
}

// reading is what a first look at a document turned up, apart from its objects.
type reading struct {
	notices []finding.Finding
	err     error
}

// These bound the parses that stay in memory.
const (
	mostValuesInLists     = yamledit.MaxJSONValues
	mostKeptWorkloadBytes = 256 << 10
)

// keptSize measures the documents whose parses stay in memory.
type keptSize struct{ listValues, workloadBytes atomic.Int64 }

func (d *Document) read(kept *keptSize) (result reading) {
	if kept.listValues.Load() > mostValuesInLists {
		return result
	}
	parse := d.parseAgain
	value, skimmed := yamledit.Skim(d.Body, header)
	if !skimmed || d.needsFullParse(value) {
		parsed, err := yamledit.Parse(d.Body)
		if err != nil {
			return reading{err: d.inputError(err)}
		}
		value, parse = parsed.Value(), func() *yamledit.Document { return parsed }
		if value.Get("items") != nil {
			d.kept = parse
			kept.listValues.Add(int64(yamledit.RoughValueCount(d.Body)))
		}
	}
	d.collect(value, nil, &result)
	if d.isOneWorkload() && kept.workloadBytes.Add(int64(len(d.Body))) <= mostKeptWorkloadBytes {
		d.kept = sync.OnceValue(parse)
	}
	if d.Unmarked && len(d.Objects) > 0 {
		result.warn(d, nil, `kubectl skips a document that follows "..." directly`, `put a "---" line before it`)
	}
	return result
}

func (d *Document) isOneWorkload() bool {
	return len(d.Objects) == 1 && len(d.Objects[0].Path) == 0 && len(d.Objects[0].Workloads) > 0
}

func (r *Release) forgetWorkloadParses() {
	for _, d := range r.documents {
		if d.isOneWorkload() {
			d.kept = nil
		}
	}
}

// needsFullParse reports whether the header cannot tell what objects and workloads there are.
func (d *Document) needsFullParse(head *tree.Value) bool {
	kind := head.Get("kind").Text()
	if kube.BuiltinLayout(kube.GroupOf(head), kind) != nil {
		return strings.Contains(d.Body, "{{")
	}
	return strings.HasSuffix(kind, "List") || kind == "" || d.mayHoldPods(kube.IDOf(head))
}

func (d *Document) mayHoldPods(id kube.ID) bool {
	return d.mayListContainers(id) || d.release.kinds.Has(id)
}

func (d *Document) mayListContainers(id kube.ID) bool {
	return id.Kind != "CustomResourceDefinition" && id.Kind != "ConfigMap" && strings.Contains(d.Body, "containers")
}

// MayListContainers reports whether an object that is no built-in workload could hold a pod's spec.
func (o *Object) MayListContainers() bool {
	return kube.BuiltinLayout(o.ID.Group, o.ID.Kind) == nil && o.Document.mayListContainers(o.ID)
}

func (d *Document) collect(value *tree.Value, path tree.Path, result *reading) {
	id := kube.IDOf(value)
	switch items := value.Get("items"); {
	case value.IsEmpty():
	case id.Kind == "" || value.Get("apiVersion").Text() == "":
		result.warn(d, path, "this is not a Kubernetes object, since it lacks an apiVersion or a kind, and kubectl will refuse it",
			"it is passed on as it is")
	case strings.HasSuffix(id.Kind, "List") && (items.Kind() == tree.List || id.Kind == "List"):
		for i, item := range items.Items() {
			d.collect(item, path.Key("items").Index(i), result)
		}
	default:
		object := &Object{
			ID: id, APIVersion: value.Get("apiVersion").Text(), Labels: value.Get("metadata", "labels"),
			Document: d, Path: path, Position: len(d.Objects),
		}
		if object.findWorkloads(value); len(object.Workloads) > slot.MaxComponents {
			object.Workloads = nil
			f := finding.New(finding.Refused, id, "it has more than the limit of %d components", slot.MaxComponents)
			result.notices = append(result.notices, f.WithHint("split it, or narrow its row under kinds").In("", d.Location(yamledit.Position{Line: 1})))
		}
		d.Objects = append(d.Objects, object)
		if id.Name == "" && object.IsForCluster() {
			result.warn(d, path, "this "+id.Kind+" has no metadata.name, so kubectl will refuse it", "check that the file is not cut off")
		}
		if !object.IsForCluster() && len(path) == 0 {
			result.warn(d, path, "this "+id.Kind+" is not for a cluster, so kubectl will refuse it", "keep it out of the release")
		}
		if at := templateAction(object, value); at != nil {
			result.err = d.inputError(yamledit.TemplateError(d.Parse().Locate(path.Join(at)).Line))
		}
	}
}

func (o *Object) findWorkloads(value *tree.Value) {
	if kube.BuiltinLayout(o.ID.Group, o.ID.Kind) == nil && !o.Document.mayHoldPods(o.ID) {
		return
	}
	for _, s := range o.Document.release.kinds.Of(value, o.Schema) {
		w := &Workload{ID: o.ID, Slot: s, Object: o}
		w.ID.Component = s.Component
		o.Workloads = append(o.Workloads, w)
	}
}

// templateAction finds a Helm action in a template whose quotes let it pass for YAML.
// Other text may well hold braces, so only names and images count.
func templateAction(object *Object, value *tree.Value) tree.Path {
	paths := []tree.Path{tree.Keys("metadata", "name"), tree.Keys("metadata", "namespace")}
	if w := object.AsWorkload(); w != nil {
		for _, container := range w.In(value).Containers() {
			paths = append(paths, container.Path("name"), container.Path("image"))
		}
	}
	for _, path := range paths {
		if yamledit.IsHelmAction(value.At(path).Text()) {
			return path
		}
	}
	return nil
}

func (r *reading) warn(d *Document, path tree.Path, problem, hint string) {
	notice := finding.New(finding.Unread, kube.ID{}, "%s", problem).WithHint("%s", hint)
	notice.Location = d.Location(d.Parse().Locate(path))
	r.notices = append(r.notices, notice)
}

func (d *Document) inputError(err error) error {
	var fault *yamledit.Error
	if !errors.As(err, &fault) {
		return err
	}
	return &finding.InputError{Location: d.Location(fault.Position), Problem: fault.Problem, Hint: fault.Hint}
}
