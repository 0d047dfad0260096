package setting

import (
	"reflect"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// Read returns the part of w that p names, or nil.
func (p Path) Read(w kube.Workload, at ContainerName) *tree.Value { return p.In(p.Setting.Read(w, at)) }

// In returns the part that p names of a value of its setting. For a name in a list,
// that is a list of the entries which go by the name.
func (p Path) In(value *tree.Value) *tree.Value {
	if p.Shape == Image && value.Kind() == tree.String && !p.IsWhole() {
		value = splitImage(value.Text())
	}
	value = value.Get(p.Fields...)
	switch {
	case !p.HasName:
	case p.Shape == Flags:
		value = flagTokens(value, p.Name)
	case p.Shape == Affinity:
		value = termsWithKey(value, p.Name)
	case value.Kind() == tree.List:
		value = value.Filter(func(entry *tree.Value) bool { return p.nameOf(entry) == p.Name })
	default:
		value = value.Get(p.Name)
	}
	return value.OrNil()
}

// Without returns a value of p's setting with that part taken out, along with the
// parents that this empties. It returns value itself if the part is not there.
func (p Path) Without(value *tree.Value) *tree.Value {
	path := tree.Keys(p.Fields...)
	holder := value.At(path)
	var rest *tree.Value
	switch {
	case p.Shape == Image && value.Kind() == tree.String && p.In(value) != nil && !p.IsWhole():
		return tree.NewString(joinImage(p.Without(splitImage(value.Text()))))
	case !p.HasName:
	case p.Shape == Flags:
		rest = withoutFlag(holder, p.Name)
	case p.Shape == Affinity:
		return withoutTermKey(value, p.Fields, p.Name)
	case holder.Kind() == tree.List:
		rest = holder.Filter(func(entry *tree.Value) bool { return p.nameOf(entry) != p.Name })
	default:
		rest = holder.With(p.Name, nil)
	}
	switch {
	case rest == holder:
		return value
	case rest.IsEmpty():
		return value.Prune(path, 0).OrNil()
	}
	return value.Set(path, rest)
}

// With returns a value of p's setting with that part set, in the form that [Path.In] gives.
func (p Path) With(value, part *tree.Value) *tree.Value {
	path := tree.Keys(p.Fields...)
	if p.Shape == Image && value.Kind() == tree.String && !p.IsWhole() {
		value = splitImage(value.Text())
	}
	switch {
	case !p.HasName:
		return value.Set(path, part)
	case p.FieldType().Kind() == reflect.Map:
		return value.Set(path.Key(p.Name), part)
	}
	return value.Set(path, p.Without(value).At(path).Append(part.Items()...))
}

func (p Path) nameOf(entry *tree.Value) string {
	switch {
	case entry.IsScalar():
		return entry.Text()
	case p.NameKey != "":
		return entry.Get(p.NameKey).Text()
	}
	return entry.Get("name").Text()
}

// SameValue reports whether two values of p mean the same, as 0.5 and 500m of CPU do.
func (p Path) SameValue(a, b *tree.Value) bool {
	return tree.Equal(a, b) || p.Key == "resources" && apitypes.SameQuantity(a, b)
}
