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

// termList is one of the six lists of terms in an affinity.
type termList struct {
	words  string
	fields []string
}

var termLists = []termList{
	{"only on nodes where…", []string{"nodeAffinity", required, "nodeSelectorTerms"}},
	{"rather on nodes where…", []string{"nodeAffinity", preferred}},
	{"only away from pods…", []string{"podAntiAffinity", required}},
	{"rather away from pods…", []string{"podAntiAffinity", preferred}},
	{"only near pods where…", []string{"podAffinity", required}},
	{"rather near pods where…", []string{"podAffinity", preferred}},
}

func termListOf(a Answers) termList {
	return termLists[max(slices.IndexFunc(termLists, func(list termList) bool { return list.words == a["run"] }), 0)]
}

func (list termList) isAboutNodes() bool { return list.fields[0] == "nodeAffinity" }
func (list termList) isWeighted() bool   { return list.fields[1] == preferred }

// mayBeAboutItself reports whether a term with no condition means the workload's own pods.
func (list termList) mayBeAboutItself() bool { return list.fields[0] == "podAntiAffinity" }

// termKeys leads from an item of the list to its term.
func (list termList) termKeys() []string {
	switch {
	case !list.isWeighted():
		return nil
	case list.isAboutNodes():
		return []string{"preference"}
	}
	return []string{"podAffinityTerm"}
}

// selectorKeys leads from an item of the list to what holds its conditions.
func (list termList) selectorKeys() []string {
	if list.isAboutNodes() {
		return list.termKeys()
	}
	return append(list.termKeys(), "labelSelector")
}

func isRequiredNodeTerms(p setting.Path) bool { return slices.Equal(p.Fields, termLists[0].fields) }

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

// affinityForm builds a term as a sentence: where to run, and conditions joined by "and" or "or".
func (s Subject) affinityForm(r Row) *Form {
	form := &Form{Answers: affinityAnswers(r), Fields: s.affinityFields}
	form.Edit = func(a Answers) (Edit, string, error) {
		list := termListOf(a)
		var old *tree.Value
		if slices.Equal(list.fields, r.Path.Fields) {
			old = r.shown()
		}
		terms, err := list.terms(a, old)
		if err != nil {
			return Edit{}, "", err
		}
		p := part{setting.Path{Setting: r.Path.Setting, Fields: list.fields}, terms}
		if isRequiredNodeTerms(p.path) && !isRequiredNodeTerms(r.Path) && s.ownValue(p.path) != nil {
			return Edit{}, "", errors.New(`this rule has such terms already; edit their row, and join more with "and" or "or"`)
		}
		return s.put(p, r)
	}
	return form
}

func affinityAnswers(r Row) Answers {
	a := Answers{"run": termLists[0].words, "weight": "100", "topologyKey": corev1.LabelHostname}
	i := slices.IndexFunc(termLists, func(list termList) bool { return slices.Equal(list.fields, r.Path.Fields) })
	if i < 0 || r.shown() == nil {
		return a
	}
	list, first := termLists[i], r.shown().Item(0)
	a["run"], a["weight"] = list.words, cmp.Or(first.Get("weight").Text(), a["weight"])
	a["topologyKey"] = cmp.Or(first.Get(list.termKeys()...).Get("topologyKey").Text(), a["topologyKey"])
	var next condition
	for _, item := range r.shown().Items() {
		conjunction := thenOr
		for _, requirement := range requirementsOf(item.Get(list.selectorKeys()...)) {
			if next > 0 {
				a[(next - 1).field("then")] = conjunction
			}
			for _, name := range requirement.Keys() {
				a[next.field(name)] = textOf(requirement.Get(name))
			}
			next, conjunction = next+1, thenAnd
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
	list := termListOf(a)
	run := Field{Name: "run", Asked: true, Closed: true, Help: kubernetesHelp(setting.Path{Setting: setting.Named("affinity"), Fields: list.fields[:2]})}
	for _, other := range termLists {
		run.Options = append(run.Options, Option{Text: other.words})
	}
	fields := []Field{run}
	if !list.isAboutNodes() {
		help := helpOf(reflect.TypeFor[corev1.PodAffinityTerm](), "topologyKey")
		fields = append(fields, Field{Name: "topologyKey", Asked: true, Help: help, Options: s.topologyKeys()})
	}
	for _, c := range conditionsOf(a) {
		fields = append(fields, s.conditionFields(list, c, a)...)
	}
	if list.isWeighted() {
		fields = append(fields, Field{Name: "weight", Help: helpOf(reflect.TypeFor[corev1.WeightedPodAffinityTerm](), "weight")})
	}
	return fields
}

func (s Subject) conditionFields(list termList, c condition, a Answers) []Field {
	owner, labels, conjunctions := reflect.TypeFor[metav1.LabelSelectorRequirement](), s.podLabels, options(thenDone, thenAnd)
	if list.isAboutNodes() {
		owner, labels = reflect.TypeFor[corev1.NodeSelectorRequirement](), s.nodeLabels
	}
	if list.isAboutNodes() && !list.isWeighted() {
		conjunctions = append(conjunctions, Option{Text: thenOr})
	}
	ask := func(name string, suggested []Option) Field {
		return Field{Name: c.field(name), Label: name, Asked: true, Help: helpOf(owner, name), Options: suggested}
	}
	key, operator := ask("key", labels().keys()), ask("operator", options(setting.Choices(apitypes.Child(owner, "operator"))...))
	if list.mayBeAboutItself() && c == 0 && a[key.Name] == "" {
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
	then := ask("then", conjunctions)
	then.Closed, then.Placeholder, then.Help = true, thenDone, `"and" adds a condition that must hold too. "or" starts another set of conditions that will also do.`
	return append(fields, operator, then)
}

// terms turns the answers into items of the list. What the form does not ask stays as it is in old.
func (list termList) terms(a Answers, old *tree.Value) (*tree.Value, error) {
	var items, requirements *tree.Value
	for _, c := range conditionsOf(a) {
		key := a[c.field("key")]
		if key == "" && (c > 0 || !list.mayBeAboutItself()) {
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
			items, requirements = items.Append(list.item(a, old.Item(items.Len()), requirements)), nil
		}
		if key == "" {
			break
		}
	}
	return items, nil
}

func (list termList) item(a Answers, item, requirements *tree.Value) *tree.Value {
	if list.isWeighted() {
		item = item.With("weight", valueOf(a["weight"], reflect.TypeFor[int32]()))
	}
	if !list.isAboutNodes() {
		item = item.Set(tree.Keys(list.termKeys()...).Key("topologyKey"), tree.NewString(a["topologyKey"]))
	}
	// Conditions that are unchanged keep their spelling, so that the term still matches the vendor's.
	if tree.Equal(tree.NewList(requirementsOf(item.Get(list.selectorKeys()...))...).OrNil(), requirements) {
		return item
	}
	item = withLeaf(item, append(list.selectorKeys(), "matchLabels"), nil)
	return withLeaf(item, append(list.selectorKeys(), "matchExpressions"), requirements)
}
