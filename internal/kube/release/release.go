// Package release holds a vendor's files as documents that join up to the input again,
// and finds the objects in them. It parses a document in full only when asked to.
package release

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// File is one input, as UTF-8 text.
type File struct {
	Name, Text string
	// InFolder lets a file that holds no manifests be left out.
	InFolder bool
}

// Release is immutable, and safe for concurrent use.
type Release struct {
	files     []*File
	documents []*Document
	objects   []*Object
	workloads []*Object
	notices   []finding.Finding

	digestOnce sync.Once
	digest     string
}

// Files returns the inputs that make up the release.
func (r *Release) Files() []*File { return r.files }

// Documents returns every document in order, the empty ones too.
func (r *Release) Documents() []*Document { return r.documents }

// Objects returns every object in order. A List gives its items.
func (r *Release) Objects() []*Object { return r.objects }

// Workloads returns the objects that run pods.
func (r *Release) Workloads() []*Object { return r.workloads }

// Notices returns what is odd about the input itself.
func (r *Release) Notices() []finding.Finding { return r.notices }

// Name is the first file's name, with a count of the others.
func (r *Release) Name() string {
	if len(r.files) > 1 {
		return fmt.Sprintf("%s and %d more", r.files[0].Name, len(r.files)-1)
	}
	return r.files[0].Name
}

// Digest identifies the release's text. Line ends and a byte order mark do not count,
// since git and editors change them.
func (r *Release) Digest() string {
	r.digestOnce.Do(func() {
		hash := sha256.New()
		buffered := bufio.NewWriter(hash)
		for _, file := range r.files {
			for part := range strings.SplitSeq(strings.TrimPrefix(file.Text, byteOrderMark), "\r") {
				_, _ = buffered.WriteString(part)
			}
		}
		_ = buffered.Flush()
		r.digest = fmt.Sprintf("sha256:%x", hash.Sum(nil))
	})
	return r.digest
}

// Document is one YAML document or JSON value of a file.
type Document struct {
	yamledit.Chunk
	File    *File
	Objects []*Object
	// list holds a List's parse, which each of its items needs. No other is kept.
	list *yamledit.Document
}

// Parse returns the document in full.
func (d *Document) Parse() *yamledit.Document {
	if d.list != nil {
		return d.list
	}
	parsed, err := yamledit.Parse(d.Body)
	if err != nil {
		panic(d.inputError(err)) // reading the release has shown that this cannot happen
	}
	return parsed
}

// Location turns a position in the document into one in its file.
func (d *Document) Location(at yamledit.Position) finding.Location {
	return finding.Location{File: d.File.Name, Line: d.Line + at.Line - 1, Column: at.Column}
}

// Object is one Kubernetes object.
type Object struct {
	ID    kube.ID
	Group string
	// Labels are the object's own.
	Labels *tree.Value
	// Layout is nil unless the object is a workload.
	Layout   *kube.Layout
	Document *Document
	// Path leads from the document to the object, and is empty unless it is in a List.
	Path tree.Path
	// Position is the object's index among the document's.
	Position int
}

// Value parses the object.
func (o *Object) Value() *tree.Value { return o.Document.Parse().Value().At(o.Path) }

// Workload parses an object that is a workload.
func (o *Object) Workload() kube.Workload { return o.As(o.Value()) }

// As returns this workload with the given value.
func (o *Object) As(value *tree.Value) kube.Workload {
	return kube.Workload{Layout: o.Layout, ID: o.ID, Value: value}
}

// Location returns where the part of the object at path is in its file.
func (o *Object) Location(path tree.Path) finding.Location {
	return o.Document.Location(o.Document.Parse().Locate(o.Path.Join(path)))
}
