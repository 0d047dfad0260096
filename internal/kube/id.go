// Package kube names Kubernetes objects, and knows where each kind of workload keeps its pod.
package kube

import (
	"strings"

	"refit/internal/yaml/tree"
)

// ID identifies an object or, with Container set, one container of a workload.
type ID struct {
	Kind, Namespace, Name string
	Container             string
}

// IDOf returns the identity of an object. One that has only a generateName goes by that.
func IDOf(object *tree.Value) ID {
	meta := object.Get("metadata")
	id := ID{Kind: object.Get("kind").Text(), Namespace: meta.Get("namespace").Text(), Name: meta.Get("name").Text()}
	if id.Name == "" {
		id.Name = meta.Get("generateName").Text()
	}
	return id
}

// ParseID reads Kind/namespace/name or Kind/namespace/name#container.
func ParseID(text string) (ID, bool) {
	object, container, _ := strings.Cut(text, "#")
	parts := strings.SplitN(object, "/", 3)
	if len(parts) != 3 || parts[0] == "" {
		return ID{}, false
	}
	return ID{Kind: parts[0], Namespace: parts[1], Name: parts[2], Container: container}, true
}

func (id ID) String() string {
	text := id.Kind + "/" + id.Namespace + "/" + id.Name
	if id.Container != "" {
		text += "#" + id.Container
	}
	return text
}

// Short is [ID.String] for an identity that may have no kind, which leaves just the names.
func (id ID) Short() string {
	if id.Kind == "" {
		return strings.TrimPrefix(ID{Name: id.Name, Container: id.Container}.String(), "//")
	}
	return id.String()
}

// In returns the identity of the named container in this workload, or for "" of the workload itself.
func (id ID) In(container string) ID {
	id.Container = container
	return id
}

// GroupOf returns an object's API group, which is "" for the core group.
func GroupOf(object *tree.Value) string {
	group, _, found := strings.Cut(object.Get("apiVersion").Text(), "/")
	if !found {
		return ""
	}
	return group
}
