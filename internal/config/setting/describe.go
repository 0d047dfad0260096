package setting

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// Describe puts a value of the setting into plain words, one phrase for each entry.
func (s *Setting) Describe(value *tree.Value) []string {
	var phrases []string
	switch {
	case value.IsEmpty():
	case value.IsScalar():
		phrases = append(phrases, Show(value))
	case s.Shape == Affinity:
		phrases = describeAffinity(value)
	case s.Shape == KeyedList:
		phrases = mapSlice(value.Items(), s.describeEntry)
	case s.Shape == Flags:
		phrases = mapSlice(parseFlags(value.Texts()), func(f flag) string { return strings.Join(f.tokens, " ") })
	default:
		for _, leaf := range s.Leaves(value) {
			phrase := strings.TrimPrefix(leaf.String(), s.Key+".")
			if part := leaf.In(value); !part.Item(0).IsScalar() {
				phrase += "=" + Show(part)
			}
			phrases = append(phrases, phrase)
		}
	}
	return phrases
}

// Show spells a value for a message: a scalar bare, anything else as one line of YAML.
func Show(value *tree.Value) string {
	switch {
	case value.IsUnset():
		return "none"
	case value.IsScalar() && value.Text() != "":
		return value.Text()
	}
	return yamledit.Inline(value)
}

// Show spells what [Path.In] returns for p.
func (p Path) Show(part *tree.Value) string {
	if part.Kind() == tree.List && (p.Shape == KeyedList || p.Shape == Flags) || p.IsWhole() && part.Len() > 0 {
		return strings.Join(p.Describe(part), ", ")
	}
	return Show(part)
}

// describeEntry puts one entry of a keyed list into words.
func (s *Setting) describeEntry(entry *tree.Value) string {
	name := entry.Get(s.NameKey).Text()
	switch {
	case s.Key == "tolerations":
		return describeToleration(entry)
	case s.Key == "topologySpreadConstraints":
		verb := "spread"
		if entry.Get("whenUnsatisfiable").Text() == "ScheduleAnyway" {
			verb = "try to spread"
		}
		return fmt.Sprintf("%s over %s, at most %s apart", verb, name, Show(entry.Get("maxSkew")))
	case entry.Get("valueFrom") != nil:
		return name + " from " + describeSource(entry.Get("valueFrom"))
	case entry.Get("value") != nil:
		return name + "=" + Show(entry.Get("value"))
	}
	return name
}

// describeSource says where a variable's value comes from.
func describeSource(source *tree.Value) string {
	if len(source.Fields()) != 1 {
		return Show(source)
	}
	kind, ref := source.Fields()[0].Key, source.Fields()[0].Value
	take := func(key string) string {
		text := Show(ref.Get(key))
		ref = ref.With(key, nil)
		return text
	}
	var phrase string
	switch kind {
	case "secretKeyRef":
		phrase = "key " + take("key") + " of Secret " + take("name")
	case "configMapKeyRef":
		phrase = "key " + take("key") + " of ConfigMap " + take("name")
	case "fieldRef":
		phrase = "the pod's " + take("fieldPath")
	case "resourceFieldRef":
		phrase = "the container's " + take("resource")
	default:
		return Show(source)
	}
	// The rest is shown too, so that two sources that differ never read alike.
	for _, field := range ref.Fields() {
		phrase += " (" + strings.TrimSuffix(field.Key+" "+Show(field.Value), " true") + ")"
	}
	return phrase
}

// describeToleration spells a toleration like the taints that it matches.
func describeToleration(t *tree.Value) string {
	phrase := cmp.Or(t.Get("key").Text(), "any taint")
	if t.Get("operator").Text() != "Exists" {
		phrase += "=" + t.Get("value").Text()
	}
	if effect := t.Get("effect").Text(); effect != "" {
		phrase += ":" + effect
	}
	if seconds := t.Get("tolerationSeconds"); !seconds.IsUnset() {
		phrase += " for " + seconds.Text() + "s"
	}
	return phrase
}

func describeAffinity(affinity *tree.Value) []string {
	var phrases []string
	if terms := affinity.At(requiredNodeTerms); terms.Len() > 0 {
		phrases = append(phrases, "on nodes where "+strings.Join(mapSlice(terms.Items(), describeSelector), " or "))
	}
	for _, term := range affinity.At(preferredNodeTerms).Items() {
		phrases = append(phrases, fmt.Sprintf("rather on nodes where %s (weight %s)", describeSelector(term.Get("preference")), Show(term.Get("weight"))))
	}
	for _, kind := range [][2]string{{podAffinity, "on"}, {podAntiAffinity, "not on"}} {
		for _, term := range affinity.Get(kind[0], required).Append(affinity.Get(kind[0], preferred).Items()...).Items() {
			pods := "its own pods"
			if selector := podTerm(term).Get("labelSelector"); selector != nil {
				pods = "pods where " + describeSelector(selector)
			}
			phrase := fmt.Sprintf("%s the same %s as %s", kind[1], podTerm(term).Get("topologyKey").Text(), pods)
			if weight := term.Get("weight"); weight != nil {
				phrase = fmt.Sprintf("rather %s (weight %s)", phrase, Show(weight))
			}
			phrases = append(phrases, phrase)
		}
	}
	return phrases
}

// describeSelector puts a node term or a label selector into words.
func describeSelector(selector *tree.Value) string {
	var conditions []string
	for _, label := range selector.Get("matchLabels").Fields() {
		conditions = append(conditions, label.Key+" is "+Show(label.Value))
	}
	verbs := map[string]string{"In": "is", "NotIn": "is not", "Exists": "is set", "DoesNotExist": "is not set", "Gt": "is above", "Lt": "is below"}
	for _, list := range requirementLists {
		for _, requirement := range selector.Get(list).Items() {
			operator := requirement.Get("operator").Text()
			values := strings.Join(mapSlice(requirement.Get("values").Items(), Show), "|")
			conditions = append(conditions, strings.TrimSpace(requirement.Get("key").Text()+" "+cmp.Or(verbs[operator], operator)+" "+values))
		}
	}
	return cmp.Or(strings.Join(conditions, " and "), "(no condition)")
}

// PlacementSettings returns the settings of a pod that decide on which nodes it can run. The caller must not change them.
func PlacementSettings() []*Setting { return placementSettings() }

var placementSettings = sync.OnceValue(func() []*Setting {
	return slices.DeleteFunc(All(false), func(s *Setting) bool { return !s.IsPlacement() || s.Shape == Intent })
})

// DescribePlacement lists a workload's constraints in words, sorted so that order does not count.
func DescribePlacement(w kube.Workload) (phrases []string) {
	for _, s := range PlacementSettings() {
		for _, phrase := range s.Describe(s.Read(w, "")) {
			phrases = append(phrases, s.Key+" "+phrase)
		}
	}
	slices.Sort(phrases)
	return slices.Compact(phrases)
}
