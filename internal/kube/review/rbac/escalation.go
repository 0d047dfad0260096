package rbac

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/component-helpers/auth/rbac/validation"
)

// escalation is a way for a subject to get more than it was given, after Kubernetes' "RBAC good practices".
type escalation struct {
	// why follows "which".
	why string
	// rules are the permissions that open this way. The very first is the strongest: who has that gains nothing from the others.
	rules []rbacv1.PolicyRule
	// needsCluster is set for resources that have no namespace, and byName where a few named objects are enough.
	needsCluster, byName bool
}

func may(verbs, group, resources string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{Verbs: strings.Fields(verbs), APIGroups: []string{group}, Resources: strings.Fields(resources)}
}

func anyOf(rules ...rbacv1.PolicyRule) (single []rbacv1.PolicyRule) {
	for _, rule := range rules {
		single = append(single, validation.BreakdownRule(rule)...)
	}
	return single
}

const (
	admission = "admissionregistration.k8s.io"
	writes    = "create update patch"
)

var escalations = []escalation{
	{why: "lets it give itself any permission", byName: true, rules: anyOf(may("escalate bind", rbacv1.GroupName, "clusterroles roles"))},
	{why: "lets it act as someone else", byName: true, needsCluster: true, rules: anyOf(may("impersonate", "", "groups users"))},
	{why: "lets it act as a service account", byName: true, rules: anyOf(
		may("create", "", "serviceaccounts/token"), may("impersonate", "", "serviceaccounts"))},
	{why: "exposes credentials", rules: anyOf(may("list watch get", "", "secrets"))},
	{why: "reaches into every pod on a node", byName: true, needsCluster: true, rules: anyOf(may("create get", "", "nodes/proxy"))},
	{why: "lets it run pods under any account there", rules: anyOf(
		may("create", "", "pods"), may(writes, "", "replicationcontrollers"),
		may(writes, "apps", "daemonsets deployments replicasets statefulsets"), may(writes, "batch", "cronjobs jobs"))},
	{why: "lets it run commands in pods", rules: anyOf(may("create", "", "pods/exec"), may("update patch", "", "pods/ephemeralcontainers"))},
	{why: "lets it mount any folder of a node", needsCluster: true, rules: anyOf(may("create", "", "persistentvolumes"))},
	{why: "lets it issue client certificates", needsCluster: true, rules: anyOf(
		may("update patch", "certificates.k8s.io", "certificatesigningrequests/approval"))},
	{why: "lets it read or change what others apply", needsCluster: true, rules: anyOf(
		may(writes, admission, "mutatingwebhookconfigurations validatingwebhookconfigurations"))},
	{why: "lets it turn off Pod Security", rules: anyOf(may("patch update", "", "namespaces"))},
}

// escalationOf returns why a permission is a new way to escalate for a subject that held before, or "".
func escalationOf(p permission, before []grant) string {
	switch {
	case rank(p.role) > 0:
		return "includes reading secrets and running pods"
	case p.resource == "":
		return ""
	case p.group == "*" && p.resource == "*" && p.verb == "*" && p.name == "":
		return "is full control"
	}
	held := rulesIn(before, p.scope)
	for _, e := range escalations {
		given := p
		if e.byName {
			given.name = ""
		}
		opens := func(rule rbacv1.PolicyRule) bool {
			return allows([]rbacv1.PolicyRule{given.rule()}, rule) && !allows(held, rule)
		}
		if (p.scope.isCluster || !e.needsCluster) && slices.ContainsFunc(e.rules, opens) && !allows(held, e.rules[0]) {
			return e.why
		}
	}
	return ""
}
