// Package manifest reads a vendor's Kubernetes release, and shows what is in it.
// Package overlay changes it.
package manifest

import (
	"strings"

	"refit/internal/kube"
	"refit/internal/kube/release"
)

// Release is a parsed stream of YAML documents or JSON values. It is immutable, and
// safe for concurrent use.
type Release release.Release

// Parse reads a release from UTF-8 text, which errors call name. It checks the syntax
// of every document, and fails if there is no Kubernetes object.
func Parse(name string, data []byte) (*Release, error) {
	parsed, err := release.Parse(release.File{Name: name, Text: string(data)})
	return (*Release)(parsed), err
}

// Bytes returns the text that was parsed, byte for byte.
func (r *Release) Bytes() []byte {
	pieces := (*release.Release)(r).Join(func(d *release.Document) string { return d.Text })
	return []byte(strings.Join(pieces, ""))
}

// ID identifies an object. Namespace is "" if the object states none.
type ID struct {
	Kind, Namespace, Name string
}

// String returns the identity as Kind/namespace/name.
func (id ID) String() string {
	return kube.ID{Kind: id.Kind, Namespace: id.Namespace, Name: id.Name}.String()
}

// Workload is an object that runs pods: one of Kubernetes' own kinds, or a custom
// resource with a pod template at spec.template.
type Workload struct {
	ID ID
	// Containers has the init containers first.
	Containers []Container
}

// Container is one container of a workload.
type Container struct {
	Name, Image string
	// Init is set for an init container, which a sidecar is too.
	Init bool
}

// Workloads returns the release's workloads in order, those inside a List included.
func (r *Release) Workloads() []Workload {
	var workloads []Workload
	for _, w := range (*release.Release)(r).Workloads() {
		workloads = append(workloads, workloadOf(w))
	}
	return workloads
}

// Component is a block of a custom resource that describes some of its operator's pods. Its ID is the custom resource's.
type Component struct {
	Workload
	Name string
}

// Components returns the components that refit knows of without an overlay's kinds, in order.
func (r *Release) Components() []Component {
	var components []Component
	for _, w := range (*release.Release)(r).Components() {
		components = append(components, Component{workloadOf(w), w.ID.Component})
	}
	return components
}

func workloadOf(source *release.Workload) Workload {
	w := Workload{ID: ID{Kind: source.ID.Kind, Namespace: source.ID.Namespace, Name: source.ID.Name}}
	for _, c := range source.Parse().Containers() {
		w.Containers = append(w.Containers, Container{Name: c.Name, Image: c.Image(), Init: c.Init})
	}
	return w
}
