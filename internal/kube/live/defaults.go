package live

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

//go:embed defaults.yaml
var defaultsText []byte

// row returns what the server fills into a value, where that is not there yet.
type row func(v *tree.Value) *tree.Value

// defaults returns the rows of each type; see [shape.typeName].
var defaults = sync.OnceValue(func() map[string][]row {
	data, _ := yaml.YAMLToJSON(defaultsText) // every test would show a fault
	table, _ := tree.FromJSON(data)
	rows := map[string][]row{}
	for _, entry := range table.Items() {
		for name := range strings.FieldsSeq(entry.Get("of").Text()) {
			rows[name] = append(rows[name], func(v *tree.Value) *tree.Value {
				if !holds(entry.Get("when"), v) {
					return nil
				}
				return entry.Get("fill")
			})
		}
	}
	for name, computed := range computedDefaults {
		rows[name] = append(rows[name], computed)
	}
	return rows
})

// holds reports whether each field has one of its listed values. "" is none, and "*" is any.
func holds(conditions, v *tree.Value) bool {
	return !slices.ContainsFunc(conditions.Fields(), func(condition tree.Field) bool {
		value, allowed := v.Get(strings.Split(condition.Key, ".")...), condition.Value.Texts()
		if value.IsEmpty() {
			return !slices.Contains(allowed, "")
		}
		return !slices.Contains(allowed, "*") && (!value.IsScalar() || !slices.Contains(allowed, value.Text()))
	})
}

var computedDefaults = map[string]row{
	"Container": func(v *tree.Value) *tree.Value {
		return tree.NewStringMap("imagePullPolicy", pullPolicy(v.Get("image")))
	},
	"ImageVolumeSource": func(v *tree.Value) *tree.Value {
		return tree.NewStringMap("pullPolicy", pullPolicy(v.Get("reference")))
	},
	"ServicePort": func(v *tree.Value) *tree.Value { return at(v.Get("port"), "targetPort") },
	"Volume": func(v *tree.Value) *tree.Value {
		if v.Len() > 1 {
			return nil
		}
		return at(tree.NewMap(), "emptyDir")
	},
	"Namespace": func(v *tree.Value) *tree.Value {
		return at(v.Get("metadata", "name"), "metadata", "labels", corev1.LabelMetadataName)
	},
	"Job": labelsOfTemplate,
	"ReplicationController": func(v *tree.Value) *tree.Value {
		if !v.Get("spec", "selector").IsEmpty() {
			return labelsOfTemplate(v)
		}
		return labelsOfTemplate(v).Set(tree.Keys("spec", "selector"), v.Get("spec", "template", "metadata", "labels"))
	},
	"LimitRangeItem": func(v *tree.Value) *tree.Value {
		if v.Get("type").Text() != "Container" {
			return nil
		}
		limits := withFallbacks(v.Get("default"), v.Get("max"))
		return at(v.Get("max"), "default").With("defaultRequest", withFallbacks(limits, v.Get("min")))
	},
	"CustomResourceDefinition.spec.names": func(v *tree.Value) *tree.Value {
		kind := v.Get("kind").Text()
		return tree.NewStringMap("singular", strings.ToLower(kind), "listKind", kind+"List")
	},
}

func at(value *tree.Value, keys ...string) *tree.Value {
	return (*tree.Value)(nil).Set(tree.Keys(keys...), value)
}

func pullPolicy(reference *tree.Value) string {
	if image := kube.ParseImage(reference.Text()); image.Tag == "latest" || image.Tag == "" && image.Digest == "" {
		return string(corev1.PullAlways)
	}
	return string(corev1.PullIfNotPresent)
}

// labelsOfTemplate gives an object that has no labels those of its pods.
func labelsOfTemplate(v *tree.Value) *tree.Value {
	own, pods := v.Get("metadata", "labels"), v.Get("spec", "template", "metadata", "labels")
	if !own.IsEmpty() && !tree.Equal(own, pods) {
		return nil
	}
	return at(pods, "metadata", "labels")
}
