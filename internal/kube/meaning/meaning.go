// Package meaning says when two spellings of a part of an object are the same to Kubernetes.
package meaning

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"refit/internal/kube/apitypes"
	"refit/internal/kube/patch"
	"refit/internal/yaml/tree"
)

// Difference returns the patch that makes have mean what want does, or nil if it already does.
func Difference(have, want *tree.Value) *tree.Value {
	return patch.Between(have, Of(have).Align(have, want))
}

// Slot is a position in an object, with what the schema says of it.
type Slot struct {
	key string
	// goType is nil where the schema is silent, and field is set for a field of a struct.
	goType    reflect.Type
	field     apitypes.Field
	isRoot    bool
	isResidue bool
}

var (
	// borrowedTypes are the shapes that custom resources take over under the usual names.
	borrowedTypes = map[string]reflect.Type{
		"metadata":     reflect.TypeFor[metav1.ObjectMeta](),
		"template":     reflect.TypeFor[corev1.PodTemplateSpec](),
		"resources":    reflect.TypeFor[corev1.ResourceRequirements](),
		"affinity":     reflect.TypeFor[corev1.Affinity](),
		"tolerations":  reflect.TypeFor[[]corev1.Toleration](),
		"nodeSelector": reflect.TypeFor[map[string]string](),
	}
	// setKeys names the lists whose order Kubernetes ignores, apart from those with a merge key.
	setKeys = []string{
		"tolerations", "topologySpreadConstraints", "nodeSelectorTerms", "matchExpressions", "matchFields", "values",
		"requiredDuringSchedulingIgnoredDuringExecution", "preferredDuringSchedulingIgnoredDuringExecution",
		"namespaces", "matchLabelKeys", "mismatchLabelKeys", "add", "drop", "supplementalGroups", "accessModes", "policyTypes",
		"subjects", "verbs", "apiGroups", "apiVersions", "resources", "resourceNames", "nonResourceURLs", "operations",
	}
	// inertKeys names the optional structs that do nothing when empty, unlike emptyDir or a selector.
	inertKeys = []string{
		"securityContext", "capabilities", "seLinuxOptions", "windowsOptions", "lifecycle", "dnsConfig", "rollingUpdate",
		"affinity", "nodeAffinity", "podAffinity", "podAntiAffinity",
	}
	serverFields    = []string{"creationTimestamp", "uid", "resourceVersion", "generation", "managedFields", "selfLink"}
	toolAnnotations = []string{
		"config.kubernetes.io/origin", "config.kubernetes.io/path", "config.kubernetes.io/index", "config.k8s.io/id",
		"internal.config.kubernetes.io/", "alpha.config.kubernetes.io/transformations", "kustomize.config.k8s.io/",
		"kubectl.kubernetes.io/last-applied-configuration", "deployment.kubernetes.io/revision",
	}
)

// Of returns the slot of a whole object.
func Of(object *tree.Value) Slot { return Slot{goType: apitypes.NearestType(object), isRoot: true} }

// Child returns the slot under a key.
func (s Slot) Child(key string) Slot {
	child := Slot{key: key, goType: apitypes.Child(s.goType, key)}
	child.field, _ = apitypes.Lookup(s.goType, key)
	if s.goType == nil {
		child.goType = borrowedTypes[key]
	}
	switch s.key {
	case "metadata":
		child.isResidue = slices.Contains(serverFields, key)
	case "annotations":
		child.isResidue = slices.ContainsFunc(toolAnnotations, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
	default:
		child.isResidue = key == "status" && (s.isRoot || s.goType == reflect.TypeFor[corev1.PersistentVolumeClaim]())
	}
	return child
}

// Item returns the slot of a list's items.
func (s Slot) Item() Slot { return Slot{goType: apitypes.Child(s.goType, "")} }

// MergeKey returns the key by which a strategic merge patch pairs a list's items, or "".
func (s Slot) MergeKey() string { return s.field.MergeKey }

// At returns the slot that a path leads to.
func (s Slot) At(path tree.Path) Slot {
	for _, step := range path {
		if step.IsIndex {
			s = s.Item()
		} else {
			s = s.Child(step.Key)
		}
	}
	return s
}

func (s Slot) is(kind reflect.Kind) bool { return s.goType != nil && s.goType.Kind() == kind }

// IsSet reports whether the slot holds a list with no merge key whose order does not count.
func (s Slot) IsSet() bool {
	return s.is(reflect.Slice) && (slices.Contains(setKeys, s.key) || s.key == "rules" && s.goType.Elem().Name() != "IngressRule")
}

// isAsGoodAsAbsent reports whether a canonical value changes nothing by being here.
func (s Slot) isAsGoodAsAbsent(v *tree.Value) bool {
	isPlainField := s.field.Name != "" && !s.field.IsPointer
	switch v.Kind() {
	case tree.List:
		return v.Len() == 0 && s.key != "default"
	case tree.Map:
		isInert := s.goType != nil && slices.Contains(inertKeys, s.key)
		return v.Len() == 0 && (isPlainField || isInert || s.is(reflect.Map) || s.field.Name == "" && borrowedTypes[s.key] != nil)
	case tree.String:
		return isPlainField && v.Text() == "" || s.goType == reflect.TypeFor[corev1.TolerationOperator]() && v.Text() == "Equal"
	}
	return isPlainField && (v.Text() == "false" && s.is(reflect.Bool) || v.Text() == "0" && s.is(reflect.Int32))
}

// Tidy returns v without nulls, and without what tools and servers leave behind.
func (s Slot) Tidy(v *tree.Value) *tree.Value {
	if v.IsUnset() || s.isResidue {
		return nil
	}
	for _, field := range v.Fields() {
		v = v.With(field.Key, s.Child(field.Key).Tidy(field.Value))
	}
	return v.MapItems(func(item *tree.Value) *tree.Value { return cmp.Or(s.Item().Tidy(item), item) })
}

// Canonical returns one spelling for all the values that mean the same here.
func (s Slot) Canonical(v *tree.Value) *tree.Value {
	if v.IsUnset() || s.isResidue {
		return nil
	}
	for _, field := range v.Fields() {
		v = v.With(field.Key, s.Child(field.Key).Canonical(field.Value))
	}
	v = v.MapItems(func(item *tree.Value) *tree.Value { return cmp.Or(s.Item().Canonical(item), item) })
	switch {
	case s.isAsGoodAsAbsent(v):
		return nil
	case v.Kind() == tree.List && s.IsSet():
		return tree.NewList(slices.SortedFunc(slices.Values(v.Items()), func(a, b *tree.Value) int { return cmp.Compare(a.Canonical(), b.Canonical()) })...)
	case s.goType == apitypes.Quantity:
		if quantity, ok := apitypes.ParseQuantity(v); ok {
			quantity.Format = resource.DecimalExponent
			digits, exponent := quantity.CanonicalizeBytes(nil)
			return tree.NewString(string(digits) + string(exponent))
		}
	}
	return v
}

// Same reports whether a and b have one canonical form. It goes part by part, to stop early.
func (s Slot) Same(a, b *tree.Value) bool {
	switch {
	case s.isResidue || tree.Equal(a, b):
		return true
	case a.Kind() == tree.Map && b.Kind() == tree.Map:
		return !slices.ContainsFunc(keysOfBoth(a, b), func(key string) bool {
			return !tree.Equal(a.Get(key), b.Get(key)) && !s.Child(key).Same(a.Get(key), b.Get(key))
		})
	case a.Kind() == tree.List && b.Kind() == tree.List && !s.IsSet():
		return slices.EqualFunc(a.Items(), b.Items(), s.Item().Same)
	}
	return tree.Equal(s.Canonical(a), s.Canonical(b))
}

// Align returns want, spelt as have is wherever the two mean the same.
func (s Slot) Align(have, want *tree.Value) *tree.Value {
	switch key := s.field.MergeKey; {
	case s.Same(have, want):
		return have
	case have.Kind() == tree.Map && want.Kind() == tree.Map:
		for _, name := range keysOfBoth(want, have) {
			want = want.With(name, s.Child(name).Align(have.Get(name), want.Get(name)))
		}
	case key != "":
		return want.MapItems(func(item *tree.Value) *tree.Value {
			return cmp.Or(s.Item().Align(have.Item(have.Find(key, item.Get(key).Text())), item), item)
		})
	case s.IsSet() && want.Kind() == tree.List:
		// With the vendor's entries first, a patch can append the rest.
		if isKept := s.Item().isIn(want); !slices.ContainsFunc(have.Items(), func(item *tree.Value) bool { return !isKept(item) }) {
			if all := have.Append(slices.DeleteFunc(slices.Clone(want.Items()), s.Item().isIn(have))...); s.Same(all, want) {
				return all
			}
		}
	}
	return want
}

// isIn returns a test of whether a list has an item that means the same.
func (s Slot) isIn(list *tree.Value) func(*tree.Value) bool {
	return func(item *tree.Value) bool {
		return slices.ContainsFunc(list.Items(), func(other *tree.Value) bool { return s.Same(item, other) })
	}
}

func keysOfBoth(a, b *tree.Value) []string {
	return append(a.Keys(), slices.DeleteFunc(b.Keys(), func(key string) bool { return a.Get(key) != nil })...)
}
