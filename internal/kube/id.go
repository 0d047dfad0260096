// Package kube names Kubernetes objects, and knows where each kind of workload keeps its pods.
package kube

import (
	"cmp"
	"strings"

	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// ID identifies an object, one component of it, or one container of either.
type ID struct {
	// Group is "" for the core group. A kind that Kubernetes has moved has its current group.
	Group                 string
	Kind, Namespace, Name string
	// Component is a block of a custom resource that describes some of its operator's pods.
	Component string
	Container string
}

// IDOf returns the identity of an object. One that has only a generateName goes by that.
func IDOf(object *tree.Value) ID {
	meta := object.Get("metadata")
	id := ID{Kind: object.Get("kind").Text(), Namespace: meta.Get("namespace").Text(), Name: meta.Get("name").Text()}
	id.Group = currentGroup(GroupOf(object), id.Kind)
	if id.Name == "" {
		id.Name = meta.Get("generateName").Text()
	}
	return id
}

// ParseID reads Kind[.group]/namespace/name[/component][#container]. A bare kind that
// Kubernetes defines gets that kind's group.
func ParseID(text string) (ID, bool) {
	object, container, _ := strings.Cut(text, "#")
	parts := strings.SplitN(object, "/", 4)
	if len(parts) < 3 || parts[0] == "" {
		return ID{}, false
	}
	kind, group, hasGroup := strings.Cut(parts[0], ".")
	if !hasGroup || kind == "" {
		kind, group = parts[0], BuiltinGroup(parts[0])
	}
	id := ID{Group: currentGroup(group, kind), Kind: kind, Namespace: parts[1], Name: parts[2], Container: container}
	if len(parts) == 4 {
		id.Component = parts[3]
	}
	return id, true
}

// String leaves the group out. Use [Namesakes.Name] where two groups may collide.
func (id ID) String() string { return id.Kind + "/" + id.Namespace + "/" + id.names() }

func (id ID) names() string {
	text := id.Name
	if id.Component != "" {
		text += "/" + id.Component
	}
	if id.Container != "" {
		text += "#" + id.Container
	}
	return text
}

// Title is the name, with a component's after it.
func (id ID) Title() string { return id.In("").names() }

// Short is [ID.String] for an identity that may have no kind, which leaves just the names.
func (id ID) Short() string {
	if id.Kind == "" {
		return id.names()
	}
	return id.String()
}

// Full adds the group to a custom kind, as in Job.batch.volcano.sh/ns/name. It does not depend
// on other objects, so it lasts from release to release.
func (id ID) Full() string {
	id.Kind = id.FullKind()
	return id.String()
}

// FullKind is the kind as [ID.Full] has it.
func (id ID) FullKind() string {
	if IsBuiltinGroup(id.Group) {
		return id.Kind
	}
	return id.GroupKind()
}

// GroupKind is the kind as kubectl takes it: Deployment.apps, or "Service." for the core group.
func (id ID) GroupKind() string { return id.Kind + "." + id.Group }

// HasKind reports whether id is of a kind as users type it, with or without its group.
func (id ID) HasKind(typed string) bool {
	kind, group, hasGroup := strings.Cut(typed, ".")
	return kind == id.Kind && (!hasGroup || currentGroup(group, kind) == id.Group)
}

// In returns the identity of the named container in this workload, or for "" of the workload itself.
func (id ID) In(container string) ID {
	id.Container = container
	return id
}

// Object returns the identity of the object that id is, or lies in.
func (id ID) Object() ID {
	id.Component, id.Container = "", ""
	return id
}

// Ungrouped returns what id has in common with its namesakes in other groups.
func (id ID) Ungrouped() ID {
	id.Group = ""
	return id
}

// Compare orders objects by kind, namespace and name.
func Compare(a, b ID) int {
	return cmp.Or(strings.Compare(a.Kind, b.Kind), strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Name, b.Name),
		strings.Compare(a.Group, b.Group))
}

// Namesakes holds the ungrouped identities that objects of several groups share.
type Namesakes map[ID]bool

// NamesakesAmong finds the namesakes among the objects that some identities are, or lie in.
func NamesakesAmong(ids []ID) Namesakes {
	groupOfKind, isShared := map[string]string{}, map[string]bool{}
	for _, id := range ids {
		if group, seen := groupOfKind[id.Kind]; seen && group != id.Group {
			isShared[id.Kind] = true
		}
		groupOfKind[id.Kind] = id.Group
	}
	groups, namesakes := map[ID]string{}, Namesakes{}
	for _, id := range ids {
		if key := id.Object().Ungrouped(); isShared[key.Kind] {
			if group, seen := groups[key]; seen && group != id.Group {
				namesakes[key] = true
			}
			groups[key] = id.Group
		}
	}
	return namesakes
}

// Name is [ID.Short], with the group where the kind alone could mean another object.
func (n Namesakes) Name(id ID) string {
	if id.Group != "" && n[id.Object().Ungrouped()] {
		id.Kind = id.GroupKind()
	}
	return id.Short()
}

// Join words a list of identities; see [textfmt.Join].
func (n Namesakes) Join(ids []ID, conjunction string, limit int) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = n.Name(id)
	}
	return textfmt.Join(names, conjunction, limit)
}

// GroupOf returns the API group in an object's apiVersion, which is "" for the core group.
func GroupOf(object *tree.Value) string {
	group, _, found := strings.Cut(object.Get("apiVersion").Text(), "/")
	if !found {
		return ""
	}
	return group
}
