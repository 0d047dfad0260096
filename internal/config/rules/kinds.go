package rules

import (
	"fmt"
	"reflect"

	"refit/internal/kube/apitypes"
	"refit/internal/kube/slot"
	"refit/internal/yaml/tree"
)

// MaxKinds bounds the rows under `kinds`.
const MaxKinds = 1000

var rowType = reflect.TypeFor[slot.Row]()

func (p *parser) kinds(path tree.Path) (table slot.Table) {
	count := p.collection(path, tree.List).Len()
	if count > MaxKinds {
		p.fail(path, fmt.Sprintf("kinds has more than %d rows", MaxKinds), "keep those of the kinds that you use")
		return nil
	}
	for i := range count {
		row := &slot.Row{}
		apitypes.Decode(p.value(path.Index(i), rowType), row) // p.value has reported what does not fit
		if fault := row.Check(); fault != nil {
			p.fail(path.Index(i).Join(fault.Path), fault.Problem, fault.Hint)
		}
		table = append(table, row)
	}
	return table
}

func kindsSchema() *Schema {
	row := typeSchema(rowType)
	row.Required = []string{"kind", "at"}
	return described(listOf(row), "Where custom kinds keep their pods' settings. These rows override refit's own.")
}
