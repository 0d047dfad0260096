package capture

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

// difference returns the patch that makes have mean what want does, or nil if it already does.
func difference(have, want *tree.Value) *tree.Value {
	return patch.Between(have, rootOf(have).align(have, want))
}

// slot is a position in an object, with what the schema says of it.
type slot struct {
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

func rootOf(object *tree.Value) slot { return slot{goType: apitypes.NearestType(object), isRoot: true} }

func (s slot) child(key string) slot {
	child := slot{key: key, goType: apitypes.Child(s.goType, key)}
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

func (s slot) item() slot { return slot{goType: apitypes.Child(s.goType, "")} }

func (s slot) at(path tree.Path) slot {
	for _, step := range path {
		if step.IsIndex {
			s = s.item()
		} else {
			s = s.child(step.Key)
		}
	}
	return s
}

func (s slot) is(kind reflect.Kind) bool { return s.goType != nil && s.goType.Kind() == kind }

func (s slot) isSet() bool {
	return s.is(reflect.Slice) && (slices.Contains(setKeys, s.key) || s.key == "rules" && s.goType.Elem().Name() != "IngressRule")
}

// isAsGoodAsAbsent reports whether a canonical value changes nothing by being here.
func (s slot) isAsGoodAsAbsent(v *tree.Value) bool {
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

// tidy returns v without nulls, and without what tools and servers leave behind.
func (s slot) tidy(v *tree.Value) *tree.Value {
	if v.IsUnset() || s.isResidue {
		return nil
	}
	for _, field := range v.Fields() {
		v = v.With(field.Key, s.child(field.Key).tidy(field.Value))
	}
	return v.MapItems(func(item *tree.Value) *tree.Value { return cmp.Or(s.item().tidy(item), item) })
}

// canonical returns one spelling for all the values that mean the same here.
func (s slot) canonical(v *tree.Value) *tree.Value {
	if v.IsUnset() || s.isResidue {
		return nil
	}
	for _, field := range v.Fields() {
		v = v.With(field.Key, s.child(field.Key).canonical(field.Value))
	}
	v = v.MapItems(func(item *tree.Value) *tree.Value { return cmp.Or(s.item().canonical(item), item) })
	switch {
	case s.isAsGoodAsAbsent(v):
		return nil
	case v.Kind() == tree.List && s.isSet():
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

// same reports whether a and b have one canonical form. It goes part by part, to stop early.
func (s slot) same(a, b *tree.Value) bool {
	switch {
	case s.isResidue || tree.Equal(a, b):
		return true
	case a.Kind() == tree.Map && b.Kind() == tree.Map:
		return !slices.ContainsFunc(keysOfBoth(a, b), func(key string) bool {
			return !tree.Equal(a.Get(key), b.Get(key)) && !s.child(key).same(a.Get(key), b.Get(key))
		})
	case a.Kind() == tree.List && b.Kind() == tree.List && !s.isSet():
		return slices.EqualFunc(a.Items(), b.Items(), s.item().same)
	}
	return tree.Equal(s.canonical(a), s.canonical(b))
}

// align returns want, spelt as have is wherever the two mean the same.
func (s slot) align(have, want *tree.Value) *tree.Value {
	switch key := s.field.MergeKey; {
	case s.same(have, want):
		return have
	case have.Kind() == tree.Map && want.Kind() == tree.Map:
		for _, name := range keysOfBoth(want, have) {
			want = want.With(name, s.child(name).align(have.Get(name), want.Get(name)))
		}
	case key != "":
		return want.MapItems(func(item *tree.Value) *tree.Value {
			return cmp.Or(s.item().align(have.Item(have.Find(key, item.Get(key).Text())), item), item)
		})
	case s.isSet() && want.Kind() == tree.List:
		// With the vendor's entries first, a patch can append the rest.
		if isKept := s.item().isIn(want); !slices.ContainsFunc(have.Items(), func(item *tree.Value) bool { return !isKept(item) }) {
			if all := have.Append(slices.DeleteFunc(slices.Clone(want.Items()), s.item().isIn(have))...); s.same(all, want) {
				return all
			}
		}
	}
	return want
}

// isIn returns a test of whether a list has an item that means the same.
func (s slot) isIn(list *tree.Value) func(*tree.Value) bool {
	return func(item *tree.Value) bool {
		return slices.ContainsFunc(list.Items(), func(other *tree.Value) bool { return s.same(item, other) })
	}
}

func keysOfBoth(a, b *tree.Value) []string {
	return append(a.Keys(), slices.DeleteFunc(b.Keys(), func(key string) bool { return a.Get(key) != nil })...)
}
