package release

import (
	"cmp"
	"strings"
	"sync"

	"refit/internal/kube"
	"refit/internal/kube/crdschema"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// Definition is the CustomResourceDefinition of a kind.
type Definition struct {
	Object *Object
	// Value parses it once.
	Value func() *tree.Value
}

// Definition returns the release's CRD for the object's kind, or nil.
func (o *Object) Definition() *Definition {
	r := o.Document.release
	return cmp.Or(r.DefinitionOf(o), r.Vendor().DefinitionOf(o))
}

// DefinitionOf is [Object.Definition] among all of r's objects, the user's own included.
func (r *Release) DefinitionOf(o *Object) *Definition {
	if kube.IsBuiltinGroup(o.ID.Group) {
		return nil
	}
	return r.definitions.Get(o.ID.GroupKind(), func() *Definition { return r.findDefinition(o.ID) })
}

func (r *Release) findDefinition(id kube.ID) (found *Definition) {
	// A plural starts as its kind does, which spares reading the group's other CRDs. They come second.
	stem := kube.PluralStem(id.Kind)
	for _, hasStem := range []bool{true, false} {
		for _, crd := range r.objects {
			plural, group, _ := strings.Cut(crd.ID.Name, ".")
			if crd.ID.Kind == "CustomResourceDefinition" && group == id.Group && strings.HasPrefix(plural, stem) == hasStem && crd.definedKind() == id.Kind {
				found = &Definition{crd, sync.OnceValue(crd.Parse)}
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

func (o *Object) definedKind() string {
	value, skimmed := yamledit.Skim(o.Document.Body, yamledit.Selection{"spec": {"names": nil}})
	if !skimmed || len(o.Path) > 0 {
		value = o.Parse()
	}
	return value.Get("spec", "names", "kind").Text()
}

// Version returns the version in the object's apiVersion.
func (o *Object) Version() string { return o.APIVersion[strings.LastIndex(o.APIVersion, "/")+1:] }

// Schema returns what the release's CRD says of the object. Without one, it allows anything.
func (o *Object) Schema() (schema crdschema.Schema) {
	if definition := o.Definition(); definition != nil {
		schema, _ = crdschema.Of(definition.Value(), o.Version())
	}
	return schema
}
