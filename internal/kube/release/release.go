// Package release holds a vendor's files as documents that join up to the input again,
// and finds the objects in them. It parses a document in full only when asked to.
package release

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/slot"
	"refit/internal/parallel"
)

// File is one input, as UTF-8 text.
type File struct {
	Name, Text string
	// Version is the one that a download's URL shows, or "".
	Version string
	// InFolder is set for a file that was found rather than named. It is left out if it holds no manifests.
	InFolder bool
	// Own is set for the user's own objects. They are in the result, but not in the vendor's release or its digest.
	Own bool
	// Origin is the part of an overlay that own objects are written in, or come of. It is zero for a real file.
	Origin finding.Origin
	// Notices is what there is to say of where the file came from.
	Notices []finding.Finding
}

// Release is immutable, and safe for concurrent use.
type Release struct {
	files                 []*File
	documents             []*Document
	objects               []*Object
	workloads, components []*Workload
	namesakes             kube.Namesakes
	notices               []finding.Finding

	// inputs is what was parsed, with the user's kinds. variant is the last result of WithKinds.
	inputs  []File
	kinds   slot.Table
	variant atomic.Pointer[Release]
	// vendor is the release that own objects have joined, or are about to. It is nil for the vendor's own.
	vendor *Release
	// definitions goes by Kind.group.
	definitions parallel.Memo[string, *Definition]

	indexOnce sync.Once
	byID      map[kube.ID]*Object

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
func (r *Release) Workloads() []*Workload { return r.workloads }

// Components returns the parts of custom resources from which operators make pods.
func (r *Release) Components() []*Workload { return r.components }

// Slots returns the workloads, and then the components.
func (r *Release) Slots() []*Workload { return slices.Concat(r.workloads, r.components) }

// WithKinds returns the release with its components as the user's rows find them.
func (r *Release) WithKinds(kinds slot.Table) *Release {
	for _, known := range []*Release{r, r.variant.Load()} {
		if known != nil && reflect.DeepEqual(known.kinds, kinds) {
			return known
		}
	}
	variant, err := (&Release{kinds: kinds}).parse(r.inputs)
	if err != nil {
		panic(err) // the same text has been parsed before
	}
	r.variant.Store(variant)
	return variant
}

// Find returns the object that id is or lies in, or nil. Of several with one identity, it is the last, as in a cluster.
func (r *Release) Find(id kube.ID) *Object {
	r.indexOnce.Do(func() {
		r.byID = make(map[kube.ID]*Object, len(r.objects))
		for _, object := range r.objects {
			r.byID[object.ID] = object
		}
	})
	return r.byID[id.Object()]
}

// FindWorkload returns the workload or component that id is or lies in, or nil.
func (r *Release) FindWorkload(id kube.ID) *Workload {
	if object := r.Find(id); object != nil {
		for _, w := range object.Workloads {
			if w.ID == id.In("") {
				return w
			}
		}
	}
	return nil
}

// Namesakes returns the identities that only their API groups tell apart.
func (r *Release) Namesakes() kube.Namesakes { return r.namesakes }

// Notices returns what is odd about the input itself.
func (r *Release) Notices() []finding.Finding { return r.notices }

// Name is that of the vendor's first file, with a count of the others.
func (r *Release) Name() string {
	files := r.Vendor().files
	if len(files) > 1 {
		return fmt.Sprintf("%s and %d more", files[0].Name, len(files)-1)
	}
	return files[0].Name
}

// Digest identifies the vendor's text. Line ends and a byte order mark do not count,
// since git and editors change them.
func (r *Release) Digest() string {
	if r.vendor != nil {
		return r.vendor.Digest()
	}
	r.digestOnce.Do(func() {
		var texts []string
		for _, file := range r.files {
			if !file.Own {
				texts = append(texts, file.Text)
			}
		}
		r.digest = DigestOf(texts...)
	})
	return r.digest
}

// DigestOf returns the digest that a release of files with these texts has.
func DigestOf(texts ...string) string {
	hash := sha256.New()
	buffered := bufio.NewWriter(hash)
	for _, text := range texts {
		for part := range strings.SplitSeq(strings.TrimPrefix(text, byteOrderMark), "\r") {
			_, _ = buffered.WriteString(part)
		}
	}
	_ = buffered.Flush()
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}
