package editing

import (
	"reflect"
	"slices"
	"strings"

	"refit/internal/config/setting"
	"refit/internal/yaml/tree"
)

// part is as much of a setting's value as one row shows. Its value is in the form that [setting.Path.In] gives.
type part struct {
	path  setting.Path
	value *tree.Value
}

func (p part) String() string { return strings.Join(p.path.Describe(p.path.With(nil, p.value)), ", ") }

// isListed reports whether several rows can share a path, one for each item of a list.
func isListed(p setting.Path) bool {
	return p.Shape == setting.KeyedList || p.Shape == setting.Affinity && !p.IsWhole() && !isRequiredNodeTerms(p)
}

func (p part) isSame(other part) bool {
	switch {
	case p.path.String() != other.path.String():
		return false
	case p.path.Shape == setting.KeyedList:
		return p.path.SameEntry(p.value.Item(0), other.value.Item(0))
	}
	return !isListed(p.path) || tree.Equal(p.value.Item(0).With("weight", nil), other.value.Item(0).With("weight", nil))
}

func partsOf(row *setting.Setting, value *tree.Value) (parts []part) {
	if row.Shape == setting.Image && value != nil {
		return []part{{setting.Path{Setting: row}, value}}
	}
	for _, leaf := range row.Leaves(value) {
		if !isListed(leaf) {
			parts = append(parts, part{leaf, leaf.In(value)})
			continue
		}
		for _, item := range leaf.In(value).Items() {
			parts = append(parts, part{leaf, tree.NewList(item)})
		}
	}
	return parts
}

// without returns a value of the setting that lacks p.
func (p part) without(whole *tree.Value) *tree.Value {
	if p.path.Setting == nil || p.value == nil {
		return whole
	}
	if isListed(p.path) {
		if rest := p.path.In(whole).Filter(func(item *tree.Value) bool { return !p.isSame(part{p.path, tree.NewList(item)}) }); !rest.IsEmpty() {
			return p.path.With(whole, rest)
		}
	}
	return p.path.Without(whole)
}

// into returns a value of the setting that has p in place of old, which may be the zero part.
func (p part) into(whole *tree.Value, old part) *tree.Value {
	isInPlace := old.value != nil && old.path.String() == p.path.String()
	if !isInPlace {
		whole = old.without(whole)
	}
	if !isListed(p.path) {
		return p.path.With(whole, p.value)
	}
	at := tree.Keys(p.path.Fields...)
	replaced := slices.IndexFunc(whole.At(at).Items(), func(item *tree.Value) bool {
		have := partsOf(p.path.Setting, (*tree.Value)(nil).Set(at, tree.NewList(item)))
		return len(have) == 1 && (p.isSame(have[0]) || isInPlace && old.isSame(have[0]))
	})
	return whole.Set(at, whole.At(at).WithItem(replaced, p.value.Item(0)))
}

// hasEntries reports whether a setting holds any number of entries, and not a fixed set of fields.
func hasEntries(row *setting.Setting) bool {
	return row.Type.Kind() == reflect.Map || row.Type.Kind() == reflect.Slice || row.Shape == setting.Affinity
}

// entryRows gathers the rows of one setting, as each rule has its say.
type entryRows struct {
	setting *setting.Setting
	rows    []Row
}

func (e *entryRows) add(p setting.Path) *Row {
	e.rows = append(e.rows, Row{Group: e.setting.Group, Label: e.setting.Key, Path: p})
	return &e.rows[len(e.rows)-1]
}

func (e *entryRows) rowFor(p part) *Row {
	for i, r := range e.rows {
		if p.isSame(part{r.Path, r.vendor}) || p.isSame(part{r.Path, r.yours}) {
			return &e.rows[i]
		}
	}
	return e.add(p.path)
}

func (e *entryRows) applyLayer(l layer, source Source, from From) {
	for _, removal := range l.Remove {
		if removal.Setting != e.setting {
			continue
		}
		if !slices.ContainsFunc(e.rows, func(r Row) bool { return removal.Covers(r.Path) }) {
			e.add(removal).Vendor = strings.TrimPrefix(strings.TrimPrefix(removal.String(), removal.Key), ".")
		}
		for i := range e.rows {
			if r := &e.rows[i]; removal.Covers(r.Path) {
				r.yours, r.Yours, r.Source, r.From, r.removal = nil, Removed, source, from, &removal
			}
		}
	}
	for _, p := range partsOf(e.setting, l.Values.Get(e.setting.Key)) {
		r := e.rowFor(p)
		r.yours, r.Yours, r.Source, r.From = p.value, p.String(), source, from
	}
}

// derive accounts for what differs in the result although no rule names it.
func (e *entryRows) derive(result *tree.Value, from From) {
	parts := partsOf(e.setting, result)
	for i := range e.rows {
		if r := &e.rows[i]; r.Source == Vendor && !e.isNamed(r.Path) && !slices.ContainsFunc(parts, part{r.Path, r.vendor}.isSame) {
			r.Yours, r.Source, r.From = Removed, Derived, from
		}
	}
	for _, p := range parts {
		if e.isNamed(p.path) {
			continue
		}
		if r := e.rowFor(p); !tree.Equal(r.vendor, p.value) {
			r.yours, r.Yours, r.Source, r.From = p.value, p.String(), Derived, from
		}
	}
}

func (e *entryRows) isNamed(p setting.Path) bool {
	return slices.ContainsFunc(e.rows, func(r Row) bool { return (r.Source == Own || r.Source == Inherited) && r.Path.Covers(p) })
}
