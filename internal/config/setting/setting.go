// Package setting is the table of what an overlay can set, and how each setting
// combines with the vendor's value.
package setting

import (
	"reflect"
	"slices"
	"sync"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Scope is the thing that a setting belongs to.
type Scope uint8

// Workload and Pod settings go in a workload rule, Container settings in a container rule.
const (
	Workload Scope = iota
	Pod
	Container
)

// Shape decides how a value merges, how it is taken apart, and which editor it gets.
type Shape uint8

// The shapes.
const (
	// Scalar replaces the vendor's value.
	Scalar Shape = iota
	// Map holds strings under keys of the user's choice.
	Map
	// Tree is nested fields, merged one by one.
	Tree
	// KeyedList holds entries that replace the vendor's of the same identity.
	KeyedList
	// Affinity, Image and Flags each have rules of their own.
	Affinity
	Image
	Flags
	// Intent is a goal, which becomes other settings depending on the workload.
	Intent
)

// Setting is one row of the table.
type Setting struct {
	Key   string
	Scope Scope
	Shape Shape
	// Group is the heading that the setting is listed under.
	Group string
	// Type is the Go type of the overlay's value. OrType is a second form that it may take.
	Type, OrType reflect.Type
	// NameKey is the field of a keyed list's entries that paths go by.
	NameKey string
	Help    string

	// field leads to the value from the object or the pod template. Without it, the value
	// is under Key in the pod's spec or in the container.
	field []string
	// fieldIn overrides field where kinds differ. It returns nil for a kind that lacks the setting.
	fieldIn func(kube.Workload) []string
	// identity tells a keyed list's entries apart, if NameKey alone does not.
	identity func(entry *tree.Value) string
	// merge overrides the shape's way to combine the vendor's value with the user's.
	merge func(e *Editor, at ContainerName, vendor, mine *tree.Value) *tree.Value
	// check says what is wrong with a value beyond its type.
	check func(value *tree.Value) *Fault
	// applyIntent carries out an intent.
	applyIntent func(e *Editor, mine *tree.Value)
}

// ContainerName is the container, or for "" the workload, that a setting is applied to.
type ContainerName string

// All returns the settings of a workload rule, or of a container rule, in the order of the table.
func All(ofContainer bool) []*Setting {
	return slices.DeleteFunc(slices.Clone(table), func(s *Setting) bool { return (s.Scope == Container) != ofContainer })
}

// SchedulingAndResources is the part of [All] that is always listed and locked. The caller must not change it.
func SchedulingAndResources(ofContainer bool) []*Setting {
	return schedulingAndResources()[ofContainer]
}

var schedulingAndResources = sync.OnceValue(func() map[bool][]*Setting {
	isOther := func(s *Setting) bool { return !s.IsSchedulingOrResources() }
	return map[bool][]*Setting{false: slices.DeleteFunc(All(false), isOther), true: slices.DeleteFunc(All(true), isOther)}
})

// Keys returns the keys of [All].
func Keys(ofContainer bool) []string {
	var keys []string
	for _, s := range All(ofContainer) {
		keys = append(keys, s.Key)
	}
	return keys
}

// Named returns the setting with the given key, or nil. No two settings share a key.
func Named(key string) *Setting {
	for _, s := range table {
		if s.Key == key {
			return s
		}
	}
	return nil
}

// IsPlacement reports whether s decides on which nodes a pod can run.
func (s *Setting) IsPlacement() bool { return s.Group == Placement }

// IsSchedulingOrResources reports whether s is among the settings that are always listed and locked.
func (s *Setting) IsSchedulingOrResources() bool {
	return s.Shape != Intent && (s.Group == Placement || s.Group == Scheduling || s.Group == Resources)
}

// AppliesTo reports whether w's kind has this setting.
func (s *Setting) AppliesTo(w kube.Workload) bool {
	switch {
	case !s.isInKind(w):
		return false
	case w.HasField == nil || s.Shape == Intent:
		return true
	case s.Scope != Container:
		return w.Has(s.Locate(w, ""))
	}
	return slices.ContainsFunc(w.Containers(), func(c kube.Container) bool { return w.Has(s.Locate(w, ContainerName(c.Name))) })
}

func (s *Setting) isInKind(w kube.Workload) bool { return s.fieldIn == nil || s.fieldIn(w) != nil }

// Locate returns the path to the setting's value in w. It returns nil for an intent, a
// kind that lacks the setting, and a container that is not there.
func (s *Setting) Locate(w kube.Workload, at ContainerName) tree.Path {
	if s.Shape == Intent || !s.isInKind(w) {
		return nil
	}
	field := s.field
	if s.fieldIn != nil {
		field = s.fieldIn(w)
	} else if field == nil {
		field = []string{s.Key}
	}
	switch s.Scope {
	case Workload:
		return tree.Keys(field...)
	case Pod:
		if s.field == nil {
			return w.PodPath(field...)
		}
		return w.Template.Key(field...)
	}
	container, ok := w.Container(string(at))
	if !ok {
		return nil
	}
	return container.Path(field...)
}

// Read returns the value that w has for the setting, or nil.
func (s *Setting) Read(w kube.Workload, at ContainerName) *tree.Value {
	// Most settings are a field of that name, and need no path to be made.
	if s.Shape != Intent && s.Shape != Flags && s.field == nil && s.fieldIn == nil && s.isInKind(w) {
		switch s.Scope {
		case Pod:
			return w.Pod().Get(s.Key).OrNil()
		case Container:
			container, _ := w.Container(string(at))
			return container.Value.Get(s.Key).OrNil()
		}
	}
	path := s.Locate(w, at)
	if path == nil {
		return nil
	}
	if s.Shape == Flags {
		return flagsOf(w.Value.At(path[:len(path)-1]))
	}
	return w.Value.At(path).OrNil()
}

// Owner returns the setting, and the container, that a path in w lies in. Outside all settings it is the zero Path.
func Owner(w kube.Workload, path tree.Path) (Path, ContainerName) {
	var at ContainerName
	for _, container := range w.Containers() {
		if path.HasPrefix(container.Path()) {
			at = ContainerName(container.Name)
		}
	}
	for _, s := range All(at != "") {
		if home := s.Locate(w, at); home != nil && path.HasPrefix(home) {
			return s.pathTo(w.Value.At(home), path[len(home):]), at
		}
	}
	return Path{}, at
}

// TypeFor returns the form of the setting that value is written in.
func (s *Setting) TypeFor(value *tree.Value) reflect.Type {
	if s.OrType != nil && (value.Kind() == tree.String || value.IsScalar() && isStruct(s.Type)) {
		return s.OrType
	}
	return s.Type
}

// DependsOnKind reports whether some kinds of workload lack the setting.
func (s *Setting) DependsOnKind() bool { return s.fieldIn != nil }

// Fault is what is wrong with a value that has the right type.
type Fault struct {
	// Path leads from the value to the part at fault.
	Path          tree.Path
	Problem, Hint string
}

// Check returns what the setting has against a value of its type, or nil.
func (s *Setting) Check(value *tree.Value) *Fault {
	if s.check == nil {
		return nil
	}
	return s.check(value)
}
