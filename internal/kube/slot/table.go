package slot

import (
	_ "embed"
	"slices"
	"sync"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/yaml/yamledit"
)

// Table is the user's rows, which come before refit's own. The nil table has just refit's.
type Table []*Row

//go:embed kinds.yaml
var kindsYAML string

// builtinRows is read only once a release turns out to hold a custom resource. sigs.k8s.io/yaml would take as long as the rest of a small render.
var builtinRows = sync.OnceValue(func() (rows []*Row) {
	table, err := yamledit.ParseAuthored(kindsYAML)
	if err != nil {
		panic(err) // a test reads it too
	}
	if mismatches := apitypes.Decode(table.Value().Get("kinds"), &rows); len(mismatches) > 0 {
		panic(mismatches)
	}
	return rows
})

// BuiltinRows returns refit's own rows.
func BuiltinRows() []*Row { return builtinRows() }

// Has reports whether any row is about an object's kind.
func (t Table) Has(id kube.ID) bool {
	rows, _ := t.rowsFor(id)
	return len(rows) > 0
}

// rowsFor returns the rows of a kind, and whether refit's own table knows it. A user's row
// overrides one with the same component or, if it names none, the same at.
func (t Table) rowsFor(id kube.ID) (rows []*Row, isBuiltin bool) {
	if kube.IsBuiltinGroup(id.Group) {
		return nil, false
	}
	ofOtherKind := func(r *Row) bool { return !id.HasKind(r.Kind) }
	own := slices.DeleteFunc(slices.Clone(BuiltinRows()), ofOtherKind)
	for _, row := range slices.DeleteFunc(slices.Clone(t), ofOtherKind) {
		if i := slices.IndexFunc(own, func(r *Row) bool { return r.At == row.At }); i >= 0 && row.Component == "" && len(own[i].Each) == len(row.Each) {
			named := *row
			named.Component, row = own[i].Component, &named
		}
		rows = append(rows, row)
	}
	return append(rows, own...), len(own) > 0
}
