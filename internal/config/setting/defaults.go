package setting

import (
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// Field is a part of a setting in one container, or for "" in the workload itself.
type Field struct {
	Path      Path
	Container ContainerName
}

// Default is a value for a field that has none.
type Default struct {
	Field
	// Value is in the form that [Path.In] gives.
	Value  *tree.Value
	Origin finding.Origin
}

// TakesDefault reports whether the setting may stand under defaults. An intent has no value, and an image always has one.
func (s *Setting) TakesDefault() bool { return s.Shape != Intent && s.Shape != Image }

// DefaultPaths returns the parts of a value that are each filled in whole, or not at all.
func (s *Setting) DefaultPaths(value *tree.Value) (paths []Path) {
	for _, p := range s.Leaves(value) {
		// In a security context, a list or a profile is one choice.
		if s.Group == Security && p.Fields[0] == "capabilities" {
			p = Path{Setting: s, Fields: p.Fields}
		} else if s.Group == Security {
			p = Path{Setting: s, Fields: p.Fields[:1]}
		}
		if !slices.ContainsFunc(paths, p.Covers) {
			paths = append(paths, p)
		}
	}
	return paths
}

// Sources returns the fields whose value counts as f's: its own, a request's limit, and the pod's security context.
func (f Field) Sources() []Field {
	sources := []Field{f}
	if f.isResource("requests") {
		sources = append(sources, f.onSide("limits"))
	}
	if f.Path.Key == "securityContext" {
		if inPod := (Path{Setting: Named("podSecurityContext"), Fields: f.Path.Fields}); inPod.FieldType() != nil {
			sources = append(sources, Field{Path: inPod})
		}
	}
	return sources
}

// Read returns the field's value in w, or nil.
func (f Field) Read(w kube.Workload) *tree.Value { return f.Path.Stated(f.Path.Read(w, f.Container)) }

// Stated returns a value of p, or nil for a blank name, which charts write for no name.
func (p Path) Stated(value *tree.Value) *tree.Value {
	if p.Shape == Scalar && value.Text() == "" {
		return nil
	}
	return value
}

func (f Field) isResource(side string) bool {
	return f.Path.Key == "resources" && f.Path.Fields[0] == side
}

func (f Field) onSide(side string) Field {
	f.Path.Fields = []string{side}
	return f
}

// Is reports whether f and other are one field.
func (f Field) Is(other Field) bool {
	return f.Container == other.Container && f.Path.Covers(other.Path)
}

// SetDefaults fills in the fields that have no value, and returns the defaults that it used.
func (e *Editor) SetDefaults(defaults []Default, context Context) []Default {
	open := slices.DeleteFunc(slices.Clone(defaults), func(d Default) bool {
		return !e.canSet(d.Path.Setting, d.Container) || e.hasValue(d.Field, context)
	})
	for i, d := range open {
		if d.isResource("limits") {
			open[i].Value = atLeast(d.Value, e.requestBeside(d.Field, open))
		}
	}
	f := filler{Editor: e, context: context, all: defaults}
	f.fill(open)
	return f.used
}

// canSet reports whether the workload, or one of its containers, has a place for a setting.
func (e *Editor) canSet(s *Setting, at ContainerName) bool {
	return s.AppliesTo(e.Workload) && s.Locate(e.Workload, at) != nil && e.Workload.Has(s.Locate(e.Workload, at))
}

func (e *Editor) hasValue(f Field, context Context) bool {
	switch {
	case f.Path.Key == "replicas" && (e.isSingle || !e.perNode.IsZero()):
		return true
	case f.Path.Key == "env" && e.inheritsVariable(f.Container, f.Path.Name, context):
		return true
	case f.Path.Key == "resources" && e.inheritsAmount(f, context):
		return true
	}
	return slices.ContainsFunc(f.Sources(), func(source Field) bool { return source.Read(e.Workload) != nil })
}

// inheritsVariable reports whether a container takes a variable from a ConfigMap or Secret of the release, by envFrom.
func (e *Editor) inheritsVariable(at ContainerName, name string, context Context) bool {
	c, _ := e.Workload.Container(string(at))
	variables, _ := c.FromSources(e.Workload.ID.Namespace, context.Config)
	_, isSet := variables[name]
	return isSet
}

// inheritsAmount reports whether a LimitRange gives a container f's resource. Its request counts
// against a default limit too, since that limit would become the request.
func (e *Editor) inheritsAmount(f Field, context Context) bool {
	admitted := context.WithLimitRanges(e.Workload)
	return slices.ContainsFunc([]Field{f.onSide("requests"), f.onSide("limits")}, func(side Field) bool {
		return side.Read(e.Workload) == nil && side.Read(admitted) != nil
	})
}

func (e *Editor) requestBeside(limit Field, open []Default) *tree.Value {
	request := limit.onSide("requests")
	if i := slices.IndexFunc(open, func(d Default) bool { return d.Is(request) }); i >= 0 {
		return open[i].Value
	}
	return request.Read(e.Workload)
}

func atLeast(amount, floor *tree.Value) *tree.Value {
	if apitypes.IsLess(amount, floor) {
		return floor
	}
	return amount
}
