package editing

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"refit/internal/config/setting"
	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

const (
	required  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferred = "preferredDuringSchedulingIgnoredDuringExecution"
)

// wish is one of the six lists of terms in an affinity.
type wish struct {
	words  string
	fields []string
}

var wishes = []wish{
	{"only on nodes where…", []string{"nodeAffinity", required, "nodeSelectorTerms"}},
	{"rather on nodes where…", []string{"nodeAffinity", preferred}},
	{"only away from pods…", []string{"podAntiAffinity", required}},
	{"rather away from pods…", []string{"podAntiAffinity", preferred}},
	{"only near pods where…", []string{"podAffinity", required}},
	{"rather near pods where…", []string{"podAffinity", preferred}},
}

func wishOf(a Answers) wish {
	return wishes[max(slices.IndexFunc(wishes, func(w wish) bool { return w.words == a["run"] }), 0)]
}

func (w wish) isAboutNodes() bool { return w.fields[0] == "nodeAffinity" }
func (w wish) isWeighted() bool   { return w.fields[1] == preferred }

// mayBeAboutItself reports whether a term with no condition means the workload's own pods.
func (w wish) mayBeAboutItself() bool { return w.fields[0] == "podAntiAffinity" }

// termKeys leads from an item of the wish's list to its term.
func (w wish) termKeys() []string {
	switch {
	case !w.isWeighted():
		return nil
	case w.isAboutNodes():
		return []string{"preference"}
	}
	return []string{"podAffinityTerm"}
}

// selectorKeys leads from an item of the wish's list to what holds its conditions.
func (w wish) selectorKeys() []string {
	if w.isAboutNodes() {
		return w.termKeys()
	}
	return append(w.termKeys(), "labelSelector")
}

func isRequiredNodeTerms(p setting.Path) bool { return slices.Equal(p.Fields, wishes[0].fields) }

// The answers that lead from one condition to the next.
const (
	thenDone = "done"
	thenAnd  = "and"
	thenOr   = "or"
)

// condition is the number of a condition in the form.
type condition int

func (c condition) field(name string) string { return fmt.Sprintf("%s %d", name, c) }

// operator is the one that the user has picked, or else the one that the values imply.
func (c condition) operator(a Answers) string {
	if a[c.field("values")] == "" {
		return cmp.Or(a[c.field("operator")], "Exists")
	}
	return cmp.Or(a[c.field("operator")], "In")
}

func (c condition) takesValues(a Answers) bool { return !strings.Contains(c.operator(a), "Exist") }

func conditionsOf(a Answers) []condition {
	all := []condition{0}
	for c := condition(0); a[c.field("then")] == thenAnd || a[c.field("then")] == thenOr; c++ {
		all = append(all, c+1)
	}
	return all
}

// affinityForm builds a term as a sentence: a wish, and conditions joined by "and" or "or".
func (s Subject) affinityForm(r Row) *Form {
	form := &Form{Answers: affinityAnswers(r), Fields: s.affinityFields}
	form.Edit = func(a Answers) (Edit, string, error) {
		w := wishOf(a)
		var old *tree.Value
		if slices.Equal(w.fields, r.Path.Fields) {
			old = r.shown()
		}
		terms, err := w.terms(a, old)
		if err != nil {
			return Edit{}, "", err
		}
		p := part{setting.Path{Setting: r.Path.Setting, Fields: w.fields}, terms}
		if isRequiredNodeTerms(p.path) && !isRequiredNodeTerms(r.Path) && s.ownValue(p.path) != nil {
			return Edit{}, "", errors.New(`this rule has such terms already; edit their row, and join more with "and" or "or"`)
		}
		return s.put(p, r)
	}
	return form
}

func affinityAnswers(r Row) Answers {
	a := Answers{"run": wishes[0].words, "weight": "100", "topologyKey": corev1.LabelHostname}
	i := slices.IndexFunc(wishes, func(w wish) bool { return slices.Equal(w.fields, r.Path.Fields) })
	if i < 0 || r.shown() == nil {
		return a
	}
	w, first := wishes[i], r.shown().Item(0)
	a["run"], a["weight"] = w.words, cmp.Or(first.Get("weight").Text(), a["weight"])
	a["topologyKey"] = cmp.Or(first.Get(w.termKeys()...).Get("topologyKey").Text(), a["topologyKey"])
	var next condition
	for _, item := range r.shown().Items() {
		joint := thenOr
		for _, requirement := range requirementsOf(item.Get(w.selectorKeys()...)) {
			if next > 0 {
				a[(next - 1).field("then")] = joint
			}
			for _, name := range requirement.Keys() {
				a[next.field(name)] = textOf(requirement.Get(name))
			}
			next, joint = next+1, thenAnd
		}
	}
	return a
}

func requirementsOf(selector *tree.Value) (all []*tree.Value) {
	for _, label := range selector.Get("matchLabels").Fields() {
		all = append(all, tree.NewStringMap("key", label.Key, "operator", "In").With("values", tree.NewList(label.Value)))
	}
	return append(all, selector.Get("matchExpressions").Items()...)
}

func (s Subject) affinityFields(a Answers) []Field {
	w := wishOf(a)
	run := Field{Name: "run", Asked: true, Closed: true, Help: kubernetesHelp(setting.Path{Setting: setting.Named("affinity"), Fields: w.fields[:2]})}
	for _, other := range wishes {
		run.Options = append(run.Options, Option{Text: other.words})
	}
	fields := []Field{run}
	if !w.isAboutNodes() {
		help := helpOf(reflect.TypeFor[corev1.PodAffinityTerm](), "topologyKey")
		fields = append(fields, Field{Name: "topologyKey", Asked: true, Help: help, Options: s.topologyKeys()})
	}
	for _, c := range conditionsOf(a) {
		fields = append(fields, s.conditionFields(w, c, a)...)
	}
	if w.isWeighted() {
		fields = append(fields, Field{Name: "weight", Help: helpOf(reflect.TypeFor[corev1.WeightedPodAffinityTerm](), "weight")})
	}
	return fields
}

func (s Subject) conditionFields(w wish, c condition, a Answers) []Field {
	owner, labels, joints := reflect.TypeFor[metav1.LabelSelectorRequirement](), s.podLabels, options(thenDone, thenAnd)
	if w.isAboutNodes() {
		owner, labels = reflect.TypeFor[corev1.NodeSelectorRequirement](), s.nodeLabels
	}
	if w.isAboutNodes() && !w.isWeighted() {
		joints = append(joints, Option{Text: thenOr})
	}
	ask := func(name string, suggested []Option) Field {
		return Field{Name: c.field(name), Label: name, Asked: true, Help: helpOf(owner, name), Options: suggested}
	}
	key, operator := ask("key", labels().keys()), ask("operator", options(setting.Choices(apitypes.Child(owner, "operator"))...))
	if w.mayBeAboutItself() && c == 0 && a[key.Name] == "" {
		key.Placeholder = "(its own pods)"
		return []Field{key}
	}
	operator.Closed, operator.Placeholder = true, c.operator(a)
	fields := []Field{key}
	if c.takesValues(a) || a[operator.Name] == "" {
		values := ask("values", options(labels()[a[key.Name]]...))
		values.Help = "Put commas between the values. With none, any value will do. " + values.Help
		fields = append(fields, values)
	}
	then := ask("then", joints)
	then.Closed, then.Placeholder, then.Help = true, thenDone, `"and" adds a condition that must hold too. "or" starts another set of conditions that will also do.`
	return append(fields, operator, then)
}

// terms turns the answers into items of the wish's list. What the form does not ask stays as it is in old.
func (w wish) terms(a Answers, old *tree.Value) (*tree.Value, error) {
	var items, requirements *tree.Value
	for _, c := range conditionsOf(a) {
		key := a[c.field("key")]
		if key == "" && (c > 0 || !w.mayBeAboutItself()) {
			return nil, Blank("key")
		}
		if key != "" {
			requirement := tree.NewStringMap("key", key, "operator", c.operator(a))
			if values := splitList(a[c.field("values")]); c.takesValues(a) {
				if values == nil {
					return nil, Blank("values")
				}
				requirement = requirement.With("values", tree.NewStrings(values...))
			}
			requirements = requirements.Append(requirement)
		}
		if key == "" || a[c.field("then")] != thenAnd {
			items, requirements = items.Append(w.item(a, old.Item(items.Len()), requirements)), nil
		}
		if key == "" {
			break
		}
	}
	return items, nil
}

func (w wish) item(a Answers, item, requirements *tree.Value) *tree.Value {
	if w.isWeighted() {
		item = item.With("weight", valueOf(a["weight"], reflect.TypeFor[int32]()))
	}
	if !w.isAboutNodes() {
		item = item.Set(tree.Keys(w.termKeys()...).Key("topologyKey"), tree.NewString(a["topologyKey"]))
	}
	// Conditions that are unchanged keep their spelling, so that the term still matches the vendor's.
	if tree.Equal(tree.NewList(requirementsOf(item.Get(w.selectorKeys()...))...).OrNil(), requirements) {
		return item
	}
	item = withLeaf(item, append(w.selectorKeys(), "matchLabels"), nil)
	return withLeaf(item, append(w.selectorKeys(), "matchExpressions"), requirements)
}
