package release

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/parallel"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// header is all that most objects ever need parsed.
var header = yamledit.Selection{
	"apiVersion": nil, "kind": nil,
	"metadata": {"name": nil, "generateName": nil, "namespace": nil, "labels": nil},
}

// Parse checks the syntax of every document, and finds the objects. The error is a
// [*finding.InputError].
func Parse(files ...File) (*Release, error) {
	perFile := make([][]*Document, len(files))
	for i := range files {
		chunks, err := yamledit.Split(files[i].Text)
		if err != nil {
			return nil, (&Document{File: &files[i], Chunk: yamledit.Chunk{Line: 1}}).inputError(err)
		}
		for _, chunk := range chunks {
			perFile[i] = append(perFile[i], &Document{Chunk: chunk, File: &files[i]})
		}
	}
	var inLists atomic.Int64
	readings := parallel.Map(slices.Concat(perFile...), func(d *Document) reading { return d.read(&inLists) })
	if inLists.Load() > mostValuesInLists {
		return nil, &finding.InputError{
			Location: finding.Location{File: files[0].Name},
			Problem:  fmt.Sprintf("the Lists hold more than %d values", mostValuesInLists),
			Hint:     "write their items as separate documents",
		}
	}
	r := &Release{}
	for i, documents := range perFile {
		if err := r.add(&files[i], documents, readings[:len(documents)]); err != nil {
			return nil, err
		}
		readings = readings[len(documents):]
	}
	if len(r.objects) == 0 {
		return nil, r.noObjectError(files)
	}
	return r, nil
}

// reading is what a first look at a document turned up, apart from its objects.
type reading struct {
	notices []finding.Finding
	err     error
}

func (r *Release) add(file *File, documents []*Document, readings []reading) error {
	var objects []*Object
	var notices []finding.Finding
	for i, document := range documents {
		if readings[i].err != nil {
			return readings[i].err
		}
		objects, notices = append(objects, document.Objects...), append(notices, readings[i].notices...)
	}
	if file.InFolder && !slices.ContainsFunc(objects, isForCluster) {
		notice := finding.New(finding.Unread, kube.ID{}, "left out, since it holds nothing to apply to a cluster").As(finding.Note)
		notice.Location.File = file.Name
		r.notices = append(r.notices, notice)
		return nil
	}
	r.files, r.documents = append(r.files, file), append(r.documents, documents...)
	r.objects, r.notices = append(r.objects, objects...), append(r.notices, notices...)
	for _, object := range objects {
		if object.Layout != nil {
			r.workloads = append(r.workloads, object)
		}
	}
	return nil
}

func isForCluster(object *Object) bool {
	isKustomization := object.Group == "kustomize.config.k8s.io" || object.ID.Kind == "Kustomization" && object.Group == ""
	return object.Group != "refit" && !isKustomization
}

func (r *Release) noObjectError(files []File) error {
	fault := &finding.InputError{Problem: "no Kubernetes object in here", Hint: "name the vendor's release manifest"}
	if len(files) > 0 {
		fault.Location.File = files[0].Name
	}
	if len(files) == 1 && strings.TrimSpace(files[0].Text) == "" {
		fault.Problem, fault.Hint = "the input is empty", "check the download, or the command before the pipe"
	}
	if len(r.notices) > 0 && r.notices[0].Severity == finding.Warning {
		fault.Location, fault.Problem = r.notices[0].Location, fault.Problem+": each needs an apiVersion and a kind"
	}
	return fault
}

// mostValuesInLists bounds the parses that stay in memory.
const mostValuesInLists = 2 * yamledit.MaxValues

func (d *Document) read(inLists *atomic.Int64) (result reading) {
	if inLists.Load() > mostValuesInLists {
		return result
	}
	value, skimmed := yamledit.Skim(d.Body, header)
	if !skimmed || d.needsFullParse(value) {
		parsed, err := yamledit.Parse(d.Body)
		if err != nil {
			return reading{err: d.inputError(err)}
		}
		value = parsed.Value()
		if value.Get("items") != nil {
			d.list = parsed
			inLists.Add(int64(yamledit.RoughValueCount(d.Body)))
		}
	}
	d.collect(value, nil, &result)
	if d.Unmarked && len(d.Objects) > 0 {
		result.warn(d, nil, `kubectl skips a document that follows "..." directly; put a "---" line before it`)
	}
	return result
}

// needsFullParse reports whether the header cannot tell what objects and workloads there are.
func (d *Document) needsFullParse(head *tree.Value) bool {
	kind := head.Get("kind").Text()
	if kube.BuiltinLayout(kube.GroupOf(head), kind) != nil {
		return strings.Contains(d.Body, "{{")
	}
	return strings.HasSuffix(kind, "List") || kind == "" || mayHoldPods(kind, d.Body)
}

func mayHoldPods(kind, text string) bool {
	return kind != "CustomResourceDefinition" && kind != "ConfigMap" && strings.Contains(text, "containers")
}

func (d *Document) collect(value *tree.Value, path tree.Path, result *reading) {
	id := kube.IDOf(value)
	switch items := value.Get("items"); {
	case value.IsEmpty():
	case id.Kind == "" || value.Get("apiVersion").Text() == "":
		result.warn(d, path, "this is not a Kubernetes object, since it lacks an apiVersion or a kind; it is passed on as it is, and kubectl will refuse it")
	case strings.HasSuffix(id.Kind, "List") && (items.Kind() == tree.List || id.Kind == "List"):
		for i, item := range items.Items() {
			d.collect(item, path.Key("items").Index(i), result)
		}
	default:
		object := &Object{ID: id, Group: kube.GroupOf(value), Labels: value.Get("metadata", "labels"), Document: d, Path: path, Position: len(d.Objects)}
		if workload, ok := kube.AsWorkload(value); ok {
			object.Layout = workload.Layout
		}
		d.Objects = append(d.Objects, object)
		if id.Name == "" && isForCluster(object) {
			result.warn(d, path, "this "+id.Kind+" has no metadata.name, so kubectl will refuse it; check that the file is not cut off")
		}
		if at := templateAction(object, value); at != nil {
			result.err = d.inputError(yamledit.TemplateError(d.Parse().Locate(path.Join(at)).Line))
		}
	}
}

// templateAction finds a Helm action in a template whose quotes let it pass for YAML.
// Other text may well hold braces, so only names and images count.
func templateAction(object *Object, value *tree.Value) tree.Path {
	paths := []tree.Path{tree.Keys("metadata", "name"), tree.Keys("metadata", "namespace")}
	if object.Layout != nil {
		for _, container := range object.As(value).Containers() {
			paths = append(paths, container.Path.Key("name"), container.Path.Key("image"))
		}
	}
	for _, path := range paths {
		if yamledit.IsHelmAction(value.At(path).Text()) {
			return path
		}
	}
	return nil
}

func (r *reading) warn(d *Document, path tree.Path, message string) {
	notice := finding.New(finding.Unread, kube.ID{}, "%s", message)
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
