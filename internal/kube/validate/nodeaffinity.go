package validate

import (
	"fmt"
	"slices"
	"strconv"

	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

func checkNodeAffinity(affinity, nodeSelector *field) {
	if selector := affinity.at(required); selector.isSet() {
		terms := selector.at("nodeSelectorTerms")
		if terms.Len() == 0 {
			terms.refuse("the required node affinity has no term", "add one, or remove "+required)
		}
		for term := range terms.each() {
			checkNodeTerm(term, true)
		}
		checkAgainstSelector(terms, nodeSelector)
	}
	for weighted := range affinity.at(preferred).each() {
		checkWeight(weighted)
		checkNodeTerm(weighted.at("preference"), false)
	}
}

func checkNodeTerm(term *field, isRequired bool) {
	labels, fields := term.at("matchExpressions"), term.at("matchFields")
	for expression := range labels.each() {
		checkExpression(expression, "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")
		for value := range expression.at("values").each() {
			checkNodeValue(value, expression.Get("operator").Text(), isRequired)
		}
	}
	for expression := range fields.each() {
		expression.at("key").requireOneOf("metadata.name")
		expression.at("operator").requireOneOf("In", "NotIn")
		if values := expression.at("values"); values.Len() == 1 {
			values.item(0).is(dnsName)
		} else {
			values.refuse(fmt.Sprintf("matchFields takes one node name, not %d", values.Len()), "write a term for each node")
		}
	}
	if labels.Len()+fields.Len() == 0 {
		term.suspect("an empty node term matches no node", "give it an expression, or remove it")
	}
	if clash := contradiction(expressions(term.Value)); clash != nil {
		term.suspect("no node can have "+describeRequirements(clash), "expressions in one term must all hold; give each alternative a term of its own")
	}
}

func checkNodeValue(value *field, operator string, isRequired bool) {
	switch {
	case labelValue.accepts(value.Text()):
		if operator != "Gt" && operator != "Lt" {
			return
		}
		if _, err := strconv.ParseInt(value.Text(), 10, 64); err != nil {
			value.suspect(fmt.Sprintf("%s %s matches no node", operator, value), "compare with a whole number")
		}
	case isRequired && value.has(strictAffinityValues):
		value.refuse(value.String()+" is not a valid label value", labelValue.hint)
	default:
		value.suspect(value.String()+" is not a valid label value, so the scheduler leaves the pod Pending", labelValue.hint)
	}
}

// checkAgainstSelector finds a nodeSelector that rules out every required term.
func checkAgainstSelector(terms, nodeSelector *field) {
	var first *requirement
	for _, term := range terms.Items() {
		all := expressions(term)
		if len(all)+term.Get("matchFields").Len() == 0 || contradiction(all) != nil {
			continue
		}
		i := slices.IndexFunc(all, func(r requirement) bool {
			label := nodeSelector.Get(r.key)
			return label != nil && !r.isMetBy(label)
		})
		if i < 0 {
			return
		}
		if first == nil {
			first = &all[i]
		}
	}
	if first != nil {
		label := nodeSelector.at(first.key)
		label.suspect(
			fmt.Sprintf("nodeSelector %s=%s contradicts the required node affinity %s, so no node fits", first.key, label.Text(), first),
			"both must hold; remove one of them",
		)
		label.becauseOf(first.key + label.Text() + fmt.Sprint(first))
	}
}

// contradiction returns the requirements on one label that no value meets together.
func contradiction(all []requirement) []requirement {
	for i, r := range all {
		if !slices.ContainsFunc(all[i+1:], func(other requirement) bool { return other.key == r.key }) {
			continue
		}
		same := slices.DeleteFunc(slices.Clone(all), func(other requirement) bool { return other.key != r.key })
		if !slices.ContainsFunc(candidates(same), func(label *tree.Value) bool {
			return !slices.ContainsFunc(same, func(r requirement) bool { return !r.isMetBy(label) })
		}) {
			return same
		}
	}
	return nil
}

// candidates returns values of a label among which one meets all the requirements, if any value does.
func candidates(all []requirement) []*tree.Value {
	labels := []*tree.Value{nil, tree.NewString("any other value")}
	for _, r := range all {
		labels = append(labels, tree.NewStrings(r.values...).Items()...)
		if bound, ok := r.bound(); ok {
			// The sign makes a spelling of the number that no NotIn lists.
			labels = append(labels, tree.NewString(fmt.Sprintf("%+d", bound-1)), tree.NewString(fmt.Sprintf("%+d", bound+1)))
		}
	}
	return labels
}

func describeRequirements(all []requirement) string {
	words := make([]string, len(all))
	for i, r := range all {
		words[i] = r.String()
	}
	return textfmt.Join(words, "and", len(words))
}
