package editing

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/kube/apitypes"
	"refit/internal/kube/release"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// Grid is a form with a field for each of the [Columns] of each container, row by row.
type Grid struct {
	*Form
	Rows []GridRow

	subject Subject
	before  Answers
}

// GridRow is one container, or with no Workload all those below it.
type GridRow struct {
	Label    string
	Workload *release.Workload

	subject Subject
}

// AsLimit is the [GridRow.Fallback] of a request that its limit stands for.
const AsLimit = "as limit"

// Fallback returns what a blank cell comes to in a view, and whose doing that is.
func (r GridRow) Fallback(v *View, column int) (string, Source) {
	if r.Workload == nil && !r.subject.IsAll() {
		return "", Vendor
	}
	r.subject.View = v
	p := Columns[column].path()
	result := p.In(r.subject.resultingResources())
	switch {
	case result == nil && Columns[column].list == "requests" && r.Workload != nil:
		if limit := Columns[column+1].path().In(r.subject.resultingResources()); limit != nil {
			return AsLimit, Vendor
		}
	case !tree.Equal(result, p.In(r.subject.vendorValue(resources()))):
		return result.Text(), Inherited
	}
	return result.Text(), Vendor
}

// Grid returns the resources of all the subject's containers. It opens on a column of the subject's container.
func (s Subject) Grid(column int) *Grid {
	g := &Grid{Form: &Form{Title: "resources of " + s.In("").Name(), Answers: Answers{}}, Rows: s.gridRows(), subject: s}
	var fields []Field
	var help [len(Columns)]string
	for i, c := range Columns {
		help[i] = kubernetesHelp(c.path())
	}
	for _, row := range g.Rows {
		var vendor, own, defaults *tree.Value
		if row.Workload != nil || s.IsAll() {
			vendor = row.subject.vendorValue(resources())
			own, defaults = row.subject.ownResources()
		}
		for j, c := range Columns {
			p := c.path()
			field := Field{Name: strconv.Itoa(len(fields)), Label: c.Heading, Help: help[j], Placeholder: p.In(vendor).Text()}
			if g.Answers[field.Name] = p.In(own).Text(); p.In(own) == nil && p.In(defaults) != nil {
				g.Answers[field.Name] = whereUnset + p.In(defaults).Text()
			}
			if j == column && (g.Start == "" || row.subject.Container == s.Container && len(s.Chosen) == 1) {
				g.Start = field.Name
			}
			fields = append(fields, field)
		}
	}
	g.before, g.Fields, g.Edit = maps.Clone(g.Answers), fixed(fields...), g.edit
	g.Paste = func(field, text string) *Form {
		at, _ := strconv.Atoi(field)
		return g.Rows[at/len(Columns)].subject.yamlForm(resources(), text)
	}
	return g
}

// ownResources returns what the subject's own rule sets, and what it has as defaults.
func (s Subject) ownResources() (own, defaults *tree.Value) {
	for _, address := range s.addresses(resources()) {
		for _, edits := range s.Overlay.EditsAt(address) {
			own, defaults = cmp.Or(edits.Values.Get(resources().Key), own), cmp.Or(edits.Defaults.Get(resources().Key), defaults)
		}
	}
	return own, defaults
}

func (s Subject) gridRows() (rows []GridRow) {
	if len(s.Chosen) != 1 {
		rows = append(rows, GridRow{Label: ContainerLabel(string(everything)), subject: s.In(string(everything))})
	}
	for _, object := range s.Workloads() {
		one := Subject{View: s.View, Chosen: []*release.Workload{object}}
		for _, name := range one.Containers() {
			if resources().AppliesTo(s.vendor(object)) && !s.Outcome(object.Object).Dropped {
				rows = append(rows, GridRow{Label: name, Workload: object, subject: one.In(name)})
			}
		}
	}
	return rows
}

// cell is one container's value in one column.
type cell struct{ row, column int }

// gridEdit is what the changed cells come to.
type gridEdit struct {
	// typed holds the texts that go into a rule as they are, in order, and worked the amounts that were worked out.
	typed  []typedCell
	worked map[cell]*tree.Value
	says   []string
	reach  int
}

type typedCell struct {
	cell
	text string
}

func (g *Grid) edit(now Answers) (Edit, string, error) {
	e := &gridEdit{worked: map[cell]*tree.Value{}}
	for i := range len(g.Rows) * len(Columns) {
		if name := strconv.Itoa(i); now[name] != g.before[name] {
			if err := g.take(e, cell{i / len(Columns), i % len(Columns)}, now[name]); err != nil {
				return Edit{}, "", err
			}
		}
	}
	reading := strings.Join(e.says, "; ")
	edit, err := g.subject.deferred(e.reach, func() (Edit, error) {
		overlay, err := g.write(e)
		edit := g.subject.withOverlay(overlay, "edit the "+g.Title)
		edit.Caveat = g.unreached(e, now)
		return edit, err
	})
	return edit, reading, err
}

// unreached says how many containers an amount for all of them does not change, or returns "".
func (g *Grid) unreached(e *gridEdit, now Answers) string {
	var says []string
	for _, t := range e.typed {
		if g.Rows[t.row].Workload != nil || t.text == "" || strings.HasPrefix(t.text, whereUnset) {
			continue
		}
		count := 0
		for i := 1; i < len(g.Rows); i++ {
			name := strconv.Itoa(i*len(Columns) + t.column)
			if now[name] == g.before[name] && now[name] != t.text && g.Rows[i].subject.keepsOwn(Columns[t.column].path()) {
				count++
			}
		}
		if count > 0 {
			says = append(says, keptBy(count, len(g.Rows)-1, "container", Columns[t.column].Heading))
		}
	}
	if says == nil {
		return ""
	}
	return strings.Join(says, "; ") + "; to change those, mark the workloads with space, or edit their cells"
}

// take works out one changed cell. The first row, where it stands for all, comes first, so that the others override it.
func (g *Grid) take(e *gridEdit, at cell, text string) error {
	row, targets := g.Rows[at.row], []int{at.row}
	e.reach += len(row.subject.Workloads())
	if row.Workload == nil {
		targets = targets[:0]
		for i := 1; i < len(g.Rows); i++ {
			targets = append(targets, i)
		}
	}
	formula, err := parseFormula(text, Columns[at.column])
	switch {
	case err != nil:
		return err
	case formula != nil:
		e.says = append(e.says, g.work(e, targets, at.column, formula))
		return nil
	case row.subject.IsAll():
		e.typed = append(e.typed, typedCell{at, text})
	default:
		for _, target := range targets {
			e.typed = append(e.typed, typedCell{cell{target, at.column}, text})
			delete(e.worked, cell{target, at.column})
		}
	}
	if amount, isDefault := strings.CutPrefix(text, whereUnset); isDefault {
		e.says = append(e.says, Columns[at.column].Heading+" "+amount+" only where there is none")
	}
	return nil
}

// current returns a container's value as the grid opened with it, or as it has been worked out since.
func (g *Grid) current(e *gridEdit, at cell) *tree.Value {
	return cmp.Or(e.worked[at], Columns[at.column].path().In(g.Rows[at.row].subject.resultingResources()))
}

// work applies a formula to one column of some rows, and says what that does. A request goes down with its limit.
func (g *Grid) work(e *gridEdit, rows []int, column int, f formula) string {
	changed, unset, lowered, last := 0, 0, 0, ""
	isLimit := Columns[column].list == "limits"
	for _, row := range rows {
		old := g.current(e, cell{row, column})
		if old == nil && !isLimit {
			old = g.current(e, cell{row, column + 1})
		}
		amount, isSet := apitypes.ParseQuantity(old)
		if !isSet {
			unset++
			continue
		}
		next := f(amount)
		if next.Cmp(amount) == 0 {
			continue
		}
		value := tree.NewString(next.String())
		e.worked[cell{row, column}], changed, last = value, changed+1, old.Text()+" → "+value.Text()
		if isLimit && apitypes.IsLess(value, g.current(e, cell{row, column - 1})) {
			e.worked[cell{row, column - 1}], lowered = value, lowered+1
		}
	}
	says := fmt.Sprintf("%s changes in %d of %s", Columns[column].Heading, changed, textfmt.Count(len(rows), "container"))
	if len(rows) == 1 && changed == 1 {
		says = Columns[column].Heading + " " + last
	}
	if lowered > 0 {
		says += ", and takes " + textfmt.Count(lowered, "request") + " down with it"
	}
	if unset > 0 {
		says += fmt.Sprintf(" (%d with none to start from)", unset)
	}
	return says
}

func (g *Grid) write(e *gridEdit) (overlay *rules.Overlay, err error) {
	overlay = g.subject.Overlay
	addressOf := func(at cell) rules.Address { return g.Rows[at.row].subject.addresses(resources())[0] }
	for _, t := range e.typed {
		if overlay, err = withCell(overlay, addressOf(t.cell), Columns[t.column].path(), t.text); err != nil {
			return g.subject.Overlay, err
		}
	}
	var fragments []rules.Fragment
	for i := range len(g.Rows) * len(Columns) {
		if at := (cell{i / len(Columns), i % len(Columns)}); e.worked[at] != nil {
			value := tree.NewMap().With(resources().Key, Columns[at.column].path().With(nil, e.worked[at]))
			fragments = append(fragments, rules.Fragment{At: addressOf(at), Value: value})
		}
	}
	overlay, err = overlay.MergeAll(fragments)
	return cmp.Or(overlay, g.subject.Overlay), err
}

// withCell makes a rule say what a cell does: an amount, a default, or nothing.
func withCell(o *rules.Overlay, a rules.Address, p setting.Path, text string) (_ *rules.Overlay, err error) {
	amount, isDefault := strings.CutPrefix(text, whereUnset)
	value := valueOf(strings.TrimSpace(amount), apitypes.Quantity)
	if isDefault && value == nil {
		return nil, Blank("amount")
	}
	if o, err = withoutDefault(o, a, p); err != nil {
		return nil, err
	}
	if !isDefault {
		return update(p, func(own *tree.Value) *tree.Value { return withPart(own, p, value) })(o, a)
	}
	if o, err = update(p, p.Without)(o, a); err != nil {
		return nil, err
	}
	return o.Merge(a, (*tree.Value)(nil).Set(tree.Keys("defaults", p.Key), p.With(nil, value)))
}

func withoutDefault(o *rules.Overlay, a rules.Address, p setting.Path) (*rules.Overlay, error) {
	for _, edits := range o.EditsAt(a) {
		if defaults := edits.Defaults.Get(p.Key); p.In(defaults) != nil {
			return o.Change(rules.Without(o.Value(), edits.Origin.Path.Key("defaults").Join(p.Steps(defaults))))
		}
	}
	return o, nil
}
