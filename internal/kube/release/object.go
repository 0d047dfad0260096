package release

import (
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/images"
	"refit/internal/kube/slot"
	"refit/internal/parallel"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// Document is one YAML document or JSON value of a file.
type Document struct {
	yamledit.Chunk
	File    *File
	Objects []*Object

	release *Release
	// kept gives the parse of a List, which each of its items needs, or of a workload in a small release.
	kept func() *yamledit.Document
}

// Parse returns the document in full. Most documents are parsed anew on each call, which keeps a large release small.
func (d *Document) Parse() *yamledit.Document {
	if d.kept != nil {
		return d.kept()
	}
	return d.parseAgain()
}

func (d *Document) parseAgain() *yamledit.Document {
	parsed, err := yamledit.Parse(d.Body)
	if err != nil {
		panic(d.inputError(err)) // reading the release has shown that this cannot happen
	}
	return parsed
}

// Borrow is [Document.Parse] in far less memory. The parse must not be used after giveBack, but its values may.
// Those share what they have in common with like, which may be nil.
func (d *Document) Borrow(like *tree.Value) (parsed *yamledit.Document, giveBack func()) {
	if d.kept != nil {
		return d.kept(), func() {}
	}
	parsed, giveBack, err := yamledit.Borrow(d.Body, like)
	if err != nil {
		panic(d.inputError(err)) // as in parseAgain
	}
	return parsed, giveBack
}

// Location turns a position in the document into one in its file.
func (d *Document) Location(at yamledit.Position) finding.Location {
	return finding.Location{File: d.File.Name, Line: d.Line + at.Line - 1, Column: at.Column}
}

// Object is one Kubernetes object.
type Object struct {
	ID         kube.ID
	APIVersion string
	// Labels are the object's own.
	Labels *tree.Value
	// Workloads has an entry for each of the object's pod slots.
	Workloads []*Workload
	Document  *Document
	// Path leads from the document to the object, and is empty unless it is in a List.
	Path tree.Path
	// Position is the object's index among the document's.
	Position int
}

// Parse returns the object's value; see [Document.Parse].
func (o *Object) Parse() *tree.Value { return o.parseLike(nil) }

func (o *Object) parseLike(like *tree.Value) *tree.Value {
	parsed, giveBack := o.Document.Borrow(like)
	defer giveBack()
	return o.In(parsed)
}

// In returns the object's value in a parse of its document.
func (o *Object) In(parsed *yamledit.Document) *tree.Value { return parsed.Value().At(o.Path) }

// Locate returns where the part of the object at path is in its file, given a parse of its document.
func (o *Object) Locate(parsed *yamledit.Document, path tree.Path) finding.Location {
	return o.Document.Location(parsed.Locate(o.Path.Join(path)))
}

// IsOwn reports whether the object is the user's, and not the vendor's.
func (o *Object) IsOwn() bool { return o.Document.File.Own }

// Stage returns the object's place in a first apply.
func (o *Object) Stage() kube.Stage { return kube.StageOf(o.ID, o.AsWorkload() != nil) }

// AsWorkload returns the workload that the object itself is, or nil.
func (o *Object) AsWorkload() *Workload {
	if len(o.Workloads) == 0 || o.Workloads[0].Slot.IsComponent() {
		return nil
	}
	return o.Workloads[0]
}

// Components returns the parts of a custom resource from which its operator makes pods.
func (o *Object) Components() []*Workload {
	if o.AsWorkload() != nil {
		return o.Workloads[1:]
	}
	return o.Workloads
}

// MayNameImages reports whether an object that is no workload could hold image references,
// as an operator's ConfigMap or custom resource does.
func (o *Object) MayNameImages() bool {
	return o.AsWorkload() == nil && images.MayBeIn(o.ID)
}

// Workload is one pod slot of an object: the object itself, or one of its components.
type Workload struct {
	ID     kube.ID
	Slot   *slot.Slot
	Object *Object
}

// In reads the workload from a value of its object.
func (w *Workload) In(object *tree.Value) kube.Workload { return w.Slot.Read(w.ID, object) }

// Parse returns the workload as the vendor has it; see [Document.Parse].
func (w *Workload) Parse() kube.Workload { return w.In(w.Object.Parse()) }

// ReadEach returns what read makes of each workload, as the vendor has it. Neighbours share the values that they have in common.
func ReadEach[T any](workloads []*Workload, read func(kube.Workload) T) []T {
	return parallel.MapInRuns(workloads, func(previous **tree.Value, w *Workload) T {
		*previous = w.Object.parseLike(*previous)
		return read(w.In(*previous))
	})
}

// IsDaemonSet reports whether the workload runs one pod on each node.
func (w *Workload) IsDaemonSet() bool {
	return kube.Workload{Layout: w.Slot.Layout, ID: w.ID}.IsDaemonSet()
}

// PodLabels returns the labels of the workload's pods. It reads just those where it can, which is far quicker than a parse.
func (w *Workload) PodLabels() *tree.Value {
	if d := w.Object.Document; d.kept == nil && !w.Slot.IsComponent() {
		var wanted yamledit.Selection
		for _, step := range slices.Backward(w.Slot.Template.Key("metadata", "labels")) {
			wanted = yamledit.Selection{step.Key: wanted}
		}
		if value, skimmed := yamledit.Skim(d.Body, wanted); skimmed {
			return w.In(value).PodLabels()
		}
	}
	return w.Parse().PodLabels()
}

// SlotsIn returns the pod slots of another value of the object, such as one that a patch has changed.
func (o *Object) SlotsIn(value *tree.Value) []*slot.Slot {
	return o.Document.release.kinds.Of(value, nil)
}
