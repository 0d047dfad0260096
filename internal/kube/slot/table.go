package slot

import (
	_ "embed"
	"slices"
	"sync"

	"sigs.k8s.io/yaml"

	"refit/internal/kube"
)

// Table is the user's rows, which come before refit's own. The nil table has just refit's.
type Table []*Row

// Elsewhere is an operator that takes its pods' settings from a ConfigMap.
type Elsewhere struct {
	Operator  string `json:"operator"`
	ConfigMap string `json:"configMap"`
	// Workload is the one that reads it.
	Workload string   `json:"workload"`
	Keys     []string `json:"keys"`
	// Sign, if set, is in some key of the ConfigMap in just those versions that read Keys.
	Sign string `json:"sign,omitempty"`
}

//go:embed kinds.yaml
var kindsYAML []byte

type builtinTable struct {
	Kinds     []*Row      `json:"kinds"`
	Elsewhere []Elsewhere `json:"elsewhere"`
}

// builtin is read only once a release turns out to hold a custom resource.
var builtin = sync.OnceValue(func() (table builtinTable) {
	if err := yaml.Unmarshal(kindsYAML, &table); err != nil {
		panic(err) // a test reads it too
	}
	return table
})

// BuiltinRows returns refit's own rows.
func BuiltinRows() []*Row { return builtin().Kinds }

// KeptElsewhere lists the operators that take their pods' settings from a ConfigMap.
func KeptElsewhere() []Elsewhere { return builtin().Elsewhere }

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
