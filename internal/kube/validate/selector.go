package validate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"refit/internal/yaml/tree"
)

// requirement is one condition on a label of a pod or node.
type requirement struct {
	key, operator string
	values        []string
}

func (r requirement) String() string {
	switch {
	case r.operator == "In" && len(r.values) == 1:
		return r.key + "=" + r.values[0]
	case len(r.values) == 0:
		return r.key + " " + r.operator
	}
	return fmt.Sprintf("%s %s (%s)", r.key, r.operator, strings.Join(r.values, ", "))
}

// isMetBy reports whether a label's value, nil for a missing label, meets r.
// An operator or operand that has a problem of its own counts as met.
func (r requirement) isMetBy(label *tree.Value) bool {
	switch r.operator {
	case "In":
		return len(r.values) == 0 || label != nil && slices.Contains(r.values, label.Text())
	case "NotIn":
		return label == nil || !slices.Contains(r.values, label.Text())
	case "Exists":
		return label != nil
	case "DoesNotExist":
		return label == nil
	}
	bound, ok := r.bound()
	n, err := strconv.ParseInt(label.Text(), 10, 64)
	return !ok || err == nil && (r.operator == "Gt" && n > bound || r.operator == "Lt" && n < bound)
}

// bound returns the operand of Gt or Lt.
func (r requirement) bound() (int64, bool) {
	if r.operator != "Gt" && r.operator != "Lt" || len(r.values) != 1 {
		return 0, false
	}
	n, err := strconv.ParseInt(r.values[0], 10, 64)
	return n, err == nil
}

func equalities(labels *tree.Value) []requirement {
	var all []requirement
	for _, label := range labels.Fields() {
		all = append(all, requirement{label.Key, "In", []string{label.Value.Text()}})
	}
	return all
}

func expressions(term *tree.Value) []requirement {
	var all []requirement
	for _, e := range term.Get("matchExpressions").Items() {
		all = append(all, requirement{e.Get("key").Text(), e.Get("operator").Text(), e.Get("values").Texts()})
	}
	return all
}

// requirementsOf reads a label selector, or the plain map that older kinds have in its place.
func requirementsOf(selector *tree.Value) []requirement {
	if selector.Get("matchLabels") == nil && selector.Get("matchExpressions") == nil {
		return equalities(selector)
	}
	return append(equalities(selector.Get("matchLabels")), expressions(selector)...)
}

// unmetBy returns the requirements of selector that labels do not meet.
func unmetBy(selector, labels *tree.Value) []requirement {
	var unmet []requirement
	for _, r := range requirementsOf(selector) {
		if !r.isMetBy(labels.Get(r.key)) {
			unmet = append(unmet, r)
		}
	}
	return unmet
}

func checkSelectsOwnPods(selector, labels *field) {
	for _, r := range unmetBy(selector.Value, labels.Value) {
		label, has := labels.at(r.key), "lack that label"
		if label.Value != nil {
			has = "have " + r.key + "=" + label.Text()
		}
		label.refuse(fmt.Sprintf("the selector asks for %s, but the pods %s", r, has), "leave the labels that the selector uses as they are, and use another key")
		label.becauseOf(fmt.Sprint(r) + label.Text())
	}
}

func checkLabelSelector(selector *field) {
	checkLabels(selector.at("matchLabels"))
	for expression := range selector.at("matchExpressions").each() {
		checkExpression(expression, "In", "NotIn", "Exists", "DoesNotExist")
		for value := range expression.at("values").each() {
			value.is(labelValue)
		}
	}
}

// checkExpression checks all of a selector's expression but the syntax of its values.
func checkExpression(expression *field, operators ...string) {
	key, operator, values := expression.at("key"), expression.at("operator"), expression.at("values")
	key.mustBe(labelKey)
	operator.requireOneOf(operators...)
	if !slices.Contains(operators, operator.Text()) {
		return
	}
	refuse := func(problem, hint string) {
		values.refuse(fmt.Sprintf("%s on %q %s", operator.Text(), key.Text(), problem), hint)
	}
	switch op := operator.Text(); {
	case (op == "In" || op == "NotIn") && values.Len() == 0:
		refuse("has no values", "list some, or use Exists or DoesNotExist")
	case (op == "Exists" || op == "DoesNotExist") && values.Len() > 0:
		refuse("cannot have the values "+values.String(), "remove them, or use In or NotIn")
	case (op == "Gt" || op == "Lt") && values.Len() != 1:
		refuse("needs exactly one value", "list one whole number, in quotes")
	}
}
