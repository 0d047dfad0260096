package rules

import (
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/util/validation"

	"refit/internal/yaml/tree"
)

func (p *parser) namespaces(path tree.Path) *tree.Value {
	if p.at(path).IsScalar() {
		p.fail(path, "namespaces is one value, but must be a map", "write OLD: NEW under it, or use the key namespace for objects that state none")
	}
	moves := p.value(path, reflect.TypeFor[map[string]string]())
	for _, move := range moves.Fields() {
		p.namespace(path.Key(move.Key))
	}
	return moves
}

// namespace reads the name of a namespace, which may be absent.
func (p *parser) namespace(path tree.Path) string {
	if p.at(path).Kind() == tree.Map && name(path) == "namespace" {
		p.fail(path, "namespace is a map, but must be one name", "to move objects from one namespace to another, use the key namespaces")
	}
	namespace := p.text(path)
	if p.at(path) != nil && len(validation.IsDNS1123Label(namespace)) > 0 {
		p.fail(path, fmt.Sprintf("%q is not a valid namespace", namespace), "use up to 63 lower-case letters, digits and inner dashes")
	}
	return namespace
}
