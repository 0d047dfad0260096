package editing

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"refit/internal/config/setting"
	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// FormFor returns the form that edits a setting's row, or fills an empty one.
func (s Subject) FormFor(r Row) *Form {
	row := r.Path.Setting
	var form *Form
	switch {
	case row.Shape == setting.Affinity:
		form = s.affinityForm(r)
		form.Expand = splitCondition
	case row.Shape == setting.KeyedList:
		form = s.entryForm(r)
	case row.Shape == setting.Flags:
		form = s.flagForm(r)
	case row.Type.Kind() == reflect.Map:
		form = s.pairForm(r)
	case apitypes.Fields(row.Type) != nil:
		form = s.treeForm(r)
	default:
		form = s.scalarForm(r)
	}
	form.Title, form.IsPlacement = row.Key+" of "+s.Name(), row.IsPlacement() || row.Group == setting.Placement || row.Key == "replicas"
	form.Paste = func(_, text string) *Form { return s.yamlForm(row, text) }
	return form
}

// FormToAdd returns the form that adds an entry to a setting or, if it has fixed fields, edits those.
func (s Subject) FormToAdd(r Row) *Form {
	if hasEntries(r.Path.Setting) {
		r = Row{Path: setting.Path{Setting: r.Path.Setting}}
	}
	return s.FormFor(r)
}

// shown returns the value that a form opens with.
func (r Row) shown() *tree.Value { return cmp.Or(r.yours, r.vendor) }

// put returns the edit that gives the subject p, in place of what its own rule has in a row.
func (s Subject) put(p part, r Row) (Edit, string, error) {
	var old part
	at := p.path
	if r.Source == Own && r.yours != nil {
		old, at = part{r.Path, r.yours}, r.Path
	}
	edit, err := s.edit("set "+at.Key+" "+p.String(), at.Setting, update(at, func(own *tree.Value) *tree.Value { return p.into(own, old) }))
	if r.vendor != nil && r.Yours != Removed && !p.isSame(part{r.Path, r.vendor}) {
		edit.Caveat = stays(r.Vendor)
	}
	if s.IsAll() && s.Container == "" && !isListed(p.path) && len(s.Workloads()) <= MaxPreviewed {
		others := slices.DeleteFunc(slices.Clone(s.Workloads()), func(w *release.Workload) bool {
			return !Subject{View: s.View, Chosen: []*release.Workload{w}}.keepsOwn(p.path)
		})
		if len(others) > 0 {
			edit.Caveat = keptBy(len(others), len(s.Workloads()), "workload", p.path.String())
		}
	}
	return edit, p.String(), err
}

// stays is the caveat for an edit that looks like a replacement, but adds to what the vendor has.
func stays(vendors string) string {
	return "yours is added, and " + vendors + " stays until you remove it"
}

func (s Subject) scalarForm(r Row) *Form {
	row := r.Path.Setting
	choices := setting.Choices(row.Type)
	field := Field{Name: row.Key, Help: r.Help(), Placeholder: r.Vendor, Closed: choices != nil, Options: options(choices...)}
	if row.OrType != nil {
		field.Options = append(field.Options, options(setting.Choices(row.OrType)...)...)
	}
	field.Options = append(field.Options, s.suggest(row, row.Key, nil)...)
	return &Form{Answers: Answers{row.Key: r.yours.Text()}, Fields: fixed(field), Edit: func(a Answers) (Edit, string, error) {
		if a[row.Key] != "" {
			return s.put(part{r.Path, valueOf(a[row.Key], row.Type)}, r)
		}
		if r.Source != Own {
			return Edit{}, "", Blank("value")
		}
		edit, err := s.Reset(r)
		return edit, "back to the vendor's value", err
	}}
}

// pairLabels call the key and the value of a map whose entries are moves.
var pairLabels = map[string][2]string{"imageMirrors": {"registry", "mirror"}, "hostPaths": {"old path", "new path"}}

// pairForm edits one key of a map.
func (s Subject) pairForm(r Row) *Form {
	row := r.Path.Setting
	form := &Form{Answers: Answers{"key": r.Path.Name, "value": r.shown().Text()}, Expand: splitAt("key", "value")}
	labels, isMove := pairLabels[row.Key]
	blank := `""`
	if isMove {
		blank = ""
	}
	if r.Path.HasName {
		form.Start = "value"
	}
	form.Fields = func(a Answers) []Field {
		return []Field{
			{Name: "key", Label: labels[0], Asked: true, Help: r.Help(), Options: s.suggest(row, "key", a)},
			{Name: "value", Label: labels[1], Asked: true, Help: r.Help(), Options: s.suggest(row, "value", a), Placeholder: blank},
		}
	}
	form.Edit = func(a Answers) (Edit, string, error) {
		if a["key"] == "" {
			return Edit{}, "", Blank(cmp.Or(labels[0], "key"))
		}
		return s.put(part{setting.Path{Setting: row}.Entry(a["key"]), tree.NewString(a["value"])}, r)
	}
	return form
}

func (s Subject) flagForm(r Row) *Form {
	row := r.Path.Setting
	field := Field{Name: "flag", Help: "One flag with its value, such as --v=4.\n" + r.Help(), Options: options(row.Describe(s.vendorValue(row))...)}
	return &Form{Answers: Answers{"flag": strings.Join(r.shown().Texts(), " ")}, Fields: fixed(field), Edit: func(a Answers) (Edit, string, error) {
		if a["flag"] == "" {
			return Edit{}, "", Blank("flag")
		}
		tokens := tree.NewStrings(a["flag"])
		if name, value, isPair := strings.Cut(a["flag"], " "); isPair && strings.HasPrefix(name, "-") && !strings.Contains(name, "=") {
			tokens = tree.NewStrings(name, strings.TrimSpace(value))
		}
		return s.put(part{row.Leaves(tokens)[0], tokens}, r)
	}}
}

// usualAnswers start a new entry of any list that has such a field.
var usualAnswers = Answers{"effect": "NoSchedule", "maxSkew": "1", "whenUnsatisfiable": "DoNotSchedule"}

// askedFields are those that a new entry is asked for, after its name and in this order.
var askedFields = []string{"value", "effect", "maxSkew", "whenUnsatisfiable"}

// entryLeaves returns the fields of a keyed list's entry, of which the first few are asked for.
func entryLeaves(row *setting.Setting) (leaves []leaf, asked int) {
	rest := leavesOf(apitypes.Child(row.Type, ""))
	for _, name := range append([]string{row.NameKey}, askedFields...) {
		if i := slices.IndexFunc(rest, func(l leaf) bool { return l.name() == name }); i >= 0 {
			leaves = append(leaves, rest[i])
			rest = slices.Delete(rest, i, i+1)
		}
	}
	return append(leaves, rest...), len(leaves)
}

// impliedOperator is that of a new toleration, unless the user picks one.
func impliedOperator(a Answers) string {
	if a["value"] == "" {
		return "Exists"
	}
	return "Equal"
}

// entryForm edits one entry of a keyed list, with a field for each of its type's.
func (s Subject) entryForm(r Row) *Form {
	row, old := r.Path.Setting, r.shown().Item(0)
	leaves, asked := entryLeaves(row)
	form := &Form{Answers: Answers{}}
	if row.Key == "tolerations" {
		form.Expand = splitTaint
	} else if slices.ContainsFunc(leaves, func(l leaf) bool { return l.name() == "value" }) {
		form.Expand = splitAt(row.NameKey, "value")
	}
	for _, l := range leaves {
		if form.Answers[l.name()] = textOf(old.Get(l.keys...)); old == nil {
			form.Answers[l.name()] = usualAnswers[l.name()]
		} else if l.name() == "value" {
			form.Start = l.name()
		}
	}
	// An operator that only asks whether the key exists takes no value.
	inUse := func(a Answers) []leaf {
		return slices.DeleteFunc(slices.Clone(leaves), func(l leaf) bool { return l.name() == "value" && a["operator"] == "Exists" })
	}
	implied := func(l leaf, a Answers) string {
		if old == nil && l.name() == "operator" {
			return impliedOperator(a)
		}
		return ""
	}
	form.Fields = func(a Answers) (fields []Field) {
		for _, l := range inUse(a) {
			field := l.field()
			field.Asked = old == nil && slices.ContainsFunc(leaves[:asked], func(first leaf) bool { return first.name() == l.name() })
			field.Placeholder = implied(l, a)
			field.Options = append(field.Options, s.suggest(row, field.Name, a)...)
			fields = append(fields, field)
		}
		return fields
	}
	form.Edit = func(a Answers) (Edit, string, error) {
		if a[row.NameKey] == "" && a["operator"] != "Exists" {
			return Edit{}, "", Blank(row.NameKey)
		}
		var entry *tree.Value
		for _, l := range inUse(a) {
			entry = withLeaf(entry, l.keys, valueOf(cmp.Or(a[l.name()], implied(l, a)), l.Type))
		}
		entry = inUsualOrder(row, entry)
		return s.put(part{setting.Path{Setting: row}.Entry(a[row.NameKey]), tree.NewList(withOneSource(entry, old))}, r)
	}
	return form
}

// inUsualOrder puts an entry's name first, and its other fields as Kubernetes lists them.
func inUsualOrder(row *setting.Setting, entry *tree.Value) *tree.Value {
	ordered := tree.NewMap().With(row.NameKey, entry.Get(row.NameKey))
	for _, field := range apitypes.Fields(apitypes.Child(row.Type, "")) {
		ordered = ordered.With(field.Name, entry.Get(field.Name))
	}
	return ordered
}

// withOneSource lets a variable's new value take the place of its old valueFrom, and the reverse.
func withOneSource(entry, old *tree.Value) *tree.Value {
	for kept, other := range map[string]string{"value": "valueFrom", "valueFrom": "value"} {
		if entry.Get(kept) != nil && old.Get(kept) == nil && tree.Equal(entry.Get(other), old.Get(other)) {
			return entry.With(other, nil)
		}
	}
	return entry
}

// treeForm edits all the fields of a struct at once. A blank one keeps the vendor's value.
func (s Subject) treeForm(r Row) *Form {
	row := r.Path.Setting
	form := &Form{Answers: Answers{}, Start: strings.Join(r.Path.Fields, ".")}
	leaves, kept := leavesOf(row.Type), s.keptOfVendors(row)
	if row.Key == "disruptionBudget" { // maxUnavailable goes first, since it suits any number of replicas
		slices.SortFunc(leaves, func(a, b leaf) int { return strings.Compare(a.name(), b.name()) })
	}
	var fields []Field
	for _, l := range leaves {
		p, field := setting.Path{Setting: row, Fields: l.keys}, l.field()
		form.Answers[field.Name], field.Placeholder = textOf(s.ownValue(p)), textOf(p.In(kept))
		field.Options = append(field.Options, s.suggest(row, field.Name, nil)...)
		fields = append(fields, field)
	}
	before := maps.Clone(form.Answers)
	form.Fields = fixed(fields...)
	form.Edit = func(a Answers) (Edit, string, error) {
		if row.Shape == setting.Image {
			a = withReferenceSplit(a)
		}
		rewrite := func(own *tree.Value) *tree.Value {
			for _, l := range leaves {
				if p := (setting.Path{Setting: row, Fields: l.keys}); a[l.name()] != before[l.name()] {
					own = withPart(own, p, valueOf(a[l.name()], l.Type))
				}
			}
			return own
		}
		whole := setting.Path{Setting: row}
		edit, err := s.edit("edit "+row.Key, row, update(whole, rewrite))
		for _, l := range leaves {
			if left := s.leftInList(row, l, a[l.name()]); left != nil && a[l.name()] != before[l.name()] {
				edit.Caveat = stays(strings.Join(left, ", "))
			}
		}
		return edit, strings.Join(row.Describe(rewrite(s.ownValue(whole))), ", "), err
	}
	return form
}

// keptOfVendors returns the vendor's value of a setting, less what any rule removes.
func (s Subject) keptOfVendors(row *setting.Setting) *tree.Value {
	value := s.vendorValue(row)
	for _, l := range s.layers() {
		for _, removal := range l.Remove {
			if removal.Setting == row {
				value = removal.Without(value)
			}
		}
	}
	return value
}

// leftInList returns the vendor's items that an answer leaves out, and that the result keeps since lists are joined.
func (s Subject) leftInList(row *setting.Setting, l leaf, answer string) (left []string) {
	if s.IsAll() || answer == "" || l.Type.Kind() != reflect.Slice || isListOfStructs(l.Type) {
		return nil
	}
	kept := row.Read(s.result(s.Chosen[0]), setting.ContainerName(s.Container)).Get(l.keys...).Texts()
	for _, item := range s.vendorValue(row).Get(l.keys...).Texts() {
		if slices.Contains(kept, item) && !slices.Contains(splitList(answer), item) {
			left = append(left, item)
		}
	}
	return left
}

// withReferenceSplit takes a whole image reference, given as the repository, for its parts.
func withReferenceSplit(a Answers) Answers {
	image := kube.ParseImage(a["repository"])
	if image.Tag == "" && image.Digest == "" {
		return a
	}
	return Answers{"repository": image.Repository, "tag": image.Tag, "digest": image.Digest}
}

// withPart is [setting.Path.With], but nil takes the part out.
func withPart(whole *tree.Value, p setting.Path, value *tree.Value) *tree.Value {
	if value == nil {
		return p.Without(whole)
	}
	return p.With(whole, value)
}
