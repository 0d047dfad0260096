package review

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// Webhook is one admission webhook.
type Webhook struct {
	Name        string `json:"name"`
	FailsClosed bool   `json:"failsClosed,omitempty"`
	// Service is NAMESPACE/NAME, or "" for a URL.
	Service string        `json:"service,omitempty"`
	Rules   []WebhookRule `json:"rules,omitempty"`
	// Namespaces, Objects and Conditions narrow the rules. Each condition is a check of its expression.
	Namespaces []metav1.LabelSelectorRequirement `json:"namespaceSelector,omitempty"`
	Objects    []metav1.LabelSelectorRequirement `json:"objectSelector,omitempty"`
	Conditions []string                          `json:"matchConditions,omitempty"`
}

// WebhookRule is the requests that a webhook is asked about, in whatever API version.
type WebhookRule struct {
	Operations []string `json:"operations,omitempty"`
	APIGroups  []string `json:"apiGroups,omitempty"`
	Resources  []string `json:"resources,omitempty"`
}

func (f *Facts) readWebhooks(configuration *tree.Value) {
	for _, hook := range configuration.Get("webhooks").Items() {
		w := Webhook{
			Name: hook.Get("name").Text(), FailsClosed: kube.FailsClosed(configuration, hook),
			Service: referenceTo(hook.Get("clientConfig", "service")), Rules: decode[[]WebhookRule](hook.Get("rules")),
			Namespaces: requirementsOf(hook.Get("namespaceSelector")), Objects: requirementsOf(hook.Get("objectSelector")),
		}
		for _, condition := range hook.Get("matchConditions").Items() {
			w.Conditions = append(w.Conditions, checkOfText(strings.Join(strings.Fields(condition.Get("expression").Text()), " ")))
		}
		f.Webhooks = append(f.Webhooks, w)
	}
}

func requirementsOf(selector *tree.Value) []metav1.LabelSelectorRequirement {
	all := decode[[]metav1.LabelSelectorRequirement](selector.Get("matchExpressions"))
	for _, label := range selector.Get("matchLabels").Fields() {
		all = append(all, metav1.LabelSelectorRequirement{Key: label.Key, Operator: metav1.LabelSelectorOpIn, Values: []string{label.Value.Text()}})
	}
	return all
}

// request is one operation on one resource.
type request struct{ operation, group, resource string }

func (w Webhook) requests() (all []request) {
	for _, rule := range w.Rules {
		for _, group := range rule.APIGroups {
			for _, resource := range rule.Resources {
				for _, operation := range rule.Operations {
					all = append(all, request{operation, group, resource})
				}
			}
		}
	}
	return all
}

func (w Webhook) covers(r request) bool {
	has := func(list []string, word string) bool {
		return slices.Contains(list, word) || slices.Contains(list, "*")
	}
	name, part, _ := strings.Cut(r.resource, "/")
	fits := func(resource string) bool {
		ownName, ownPart, _ := strings.Cut(resource, "/")
		return (ownName == "*" || ownName == name) && (ownPart == "*" || ownPart == part)
	}
	return slices.ContainsFunc(w.Rules, func(rule WebhookRule) bool {
		return has(rule.Operations, r.operation) && has(rule.APIGroups, r.group) && slices.ContainsFunc(rule.Resources, fits)
	})
}

// isNarrowedLike reports whether w still passes over all that the selectors and conditions of old did.
func (w Webhook) isNarrowedLike(old Webhook) bool {
	return implies(w.Namespaces, old.Namespaces) && implies(w.Objects, old.Objects) && isSubset(old.Conditions, w.Conditions)
}

// implies reports whether labels that meet all of now also meet all of old.
func implies(now, old []metav1.LabelSelectorRequirement) bool {
	return !slices.ContainsFunc(old, func(wanted metav1.LabelSelectorRequirement) bool {
		return !slices.ContainsFunc(now, func(r metav1.LabelSelectorRequirement) bool {
			switch isAlike := r.Operator == wanted.Operator; {
			case r.Key != wanted.Key:
				return false
			case wanted.Operator == metav1.LabelSelectorOpIn:
				return isAlike && isSubset(r.Values, wanted.Values)
			case wanted.Operator == metav1.LabelSelectorOpNotIn:
				return isAlike && isSubset(wanted.Values, r.Values) || r.Operator == metav1.LabelSelectorOpDoesNotExist
			default:
				return isAlike || wanted.Operator == metav1.LabelSelectorOpExists && r.Operator == metav1.LabelSelectorOpIn
			}
		})
	})
}

func isSubset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(word string) bool { return !slices.Contains(all, word) })
}

// change says what is new about w, given its earlier self, and returns the requests that this bears on.
func (w Webhook) change(old *Webhook) (verb string, affected []request) {
	switch affected = w.requests(); {
	case old == nil:
		return "is new, and covers", affected
	case w.FailsClosed && !old.FailsClosed:
		return "now fails closed on", affected
	case w.Service == "" && old.Service != "":
		return "now calls a URL in place of a Service, for", affected
	case !w.isNarrowedLike(*old):
		return "passes over fewer namespaces or objects, for", affected
	}
	return "now also covers", slices.DeleteFunc(affected, old.covers)
}

func (w Webhook) earlierSelf(old []Webhook) *Webhook {
	i := slices.IndexFunc(old, func(o Webhook) bool { return o.Name == w.Name })
	if i < 0 {
		i = slices.IndexFunc(old, func(o Webhook) bool { _, affected := w.change(&o); return len(affected) == 0 })
	}
	if i < 0 {
		return nil
	}
	return &old[i]
}

// Webhooks reports those of a configuration that are new, cover more, or now fail closed. old has all earlier ones of that kind of configuration.
func Webhooks(id kube.ID, old []Webhook, now *Facts) []finding.Finding {
	var grave, mild []string
	for _, w := range now.Webhooks {
		verb, affected := w.change(w.earlierSelf(old))
		if len(affected) == 0 {
			continue
		}
		clause := fmt.Sprintf("%s %s %s", w.Name, verb, requestWords(affected))
		if w.FailsClosed && slices.ContainsFunc(affected, func(r request) bool { return kube.IsBuiltinGroup(r.group) }) {
			grave = append(grave, clause+", which the cluster refuses while the webhook is down")
		} else {
			mild = append(mild, clause)
		}
	}
	clauses := slices.Concat(grave, mild)
	if len(clauses) == 0 {
		return nil
	}
	f := listing(finding.WebhookChanged, id, clauses, clauses)
	if len(grave) > 0 {
		f = f.As(finding.Warning).WithHint("check that its pods can start while it is down")
	}
	return []finding.Finding{f}
}

func requestWords(requests []request) string {
	var operations, resources []string
	for _, r := range requests {
		operation, resource := strings.ToLower(r.operation), r.resource
		if operation == "*" {
			operation = "any change"
		}
		if resource == "*" || resource == "*/*" {
			resource = strings.TrimSuffix(strings.TrimSuffix("every resource of "+r.group, " of *"), " of ")
		}
		operations, resources = append(operations, operation), append(resources, resource)
	}
	slices.Sort(operations)
	slices.Sort(resources)
	return textfmt.Join(slices.Compact(operations), "and", 4) + " of " + textfmt.Join(slices.Compact(resources), "and", 5)
}
