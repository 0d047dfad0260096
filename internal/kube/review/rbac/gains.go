package rbac

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/component-helpers/auth/rbac/validation"

	"refit/internal/kube"
)

// Gain is what one subject may do that it could not before.
type Gain struct {
	// Subject is a role if nothing in the release binds it, or if it is one of Kubernetes' own that the release adds to.
	Subject kube.ID
	// Former is the account whose pods a new account has taken over, if any. Only then can a gain be empty.
	Former kube.ID
	// IsNew is set if the subject held nothing before.
	IsNew bool
	// Escalations and Others are phrases that follow "may", such as "read secrets in all namespaces".
	Escalations, Others []string
	// All has a phrase for each verb on each resource.
	All []string
}

// permission is one verb on one resource or URL, or a role that the release does not define.
type permission struct {
	scope                            scope
	group, resource, name, verb, url string
	role                             kube.ID
}

func (p permission) rule() rbacv1.PolicyRule {
	rule := rbacv1.PolicyRule{Verbs: []string{p.verb}}
	if p.url != "" {
		rule.NonResourceURLs = []string{p.url}
		return rule
	}
	if rule.APIGroups, rule.Resources = []string{p.group}, []string{p.resource}; p.name != "" {
		rule.ResourceNames = []string{p.name}
	}
	return rule
}

// Gains compares two policies subject by subject. formerAccounts maps an account to the one that its pods used before.
func Gains(old, now Policy, formerAccounts map[kube.ID]kube.ID) (gains []Gain) {
	if reflect.DeepEqual(old, now) {
		return nil
	}
	had, _ := old.grants()
	has, used := now.grants()
	for id := range now.Roles {
		// A new role that nobody holds gives nothing, but the user may have bound one that was there.
		if _, existed := old.Roles[id]; existed && !used[id] {
			had[id], has[id] = []grant{old.grantOf(id, scopeOf(id), map[kube.ID]bool{})}, []grant{now.grantOf(id, scopeOf(id), map[kube.ID]bool{})}
		}
	}
	for _, subject := range slices.SortedFunc(maps.Keys(has), kube.Compare) {
		gain, before := Gain{Subject: subject, IsNew: len(had[subject]) == 0}, slices.Clone(had[subject])
		if former := formerAccounts[subject]; gain.IsNew && len(had[former]) > 0 {
			gain.Former, before = former, followed(had[former], former.Namespace, subject.Namespace)
		}
		for _, group := range groupsOf(subject) {
			before = append(before, had[group]...)
		}
		if i := rank(subject); i > 0 {
			before = append(before, has[ClusterRole(userRoles[i-1])]...) // that is said of the lesser role
		}
		gain.describe(gained(before, has[subject]), before)
		if len(gain.All) > 0 || gain.Former != (kube.ID{}) {
			gains = append(gains, gain)
		}
	}
	return gains
}

// followed returns an account's grants, with those in its own namespace also in the one that it has moved to.
func followed(grants []grant, from, to string) []grant {
	all := slices.Clone(grants)
	for _, g := range grants {
		if g.scope == (scope{namespace: from}) {
			g.scope.namespace = to
			all = append(all, g)
		}
	}
	return all
}

func rulesIn(grants []grant, where scope) (rules []rbacv1.PolicyRule) {
	for _, g := range grants {
		if g.scope.includes(where) {
			rules = append(rules, g.rules...)
		}
	}
	return rules
}

func allows(rules []rbacv1.PolicyRule, wanted rbacv1.PolicyRule) bool {
	covers, _ := validation.Covers(rules, []rbacv1.PolicyRule{wanted})
	return covers
}

// gained returns the permissions of after that before lacks, each once.
func gained(before, after []grant) (all []permission) {
	found := map[permission]bool{}
	for _, g := range after {
		held := rulesIn(before, g.scope)
		if g.isForeign && !holdsRole(before, g) && !allows(held, everything[0]) {
			found[permission{scope: g.scope, role: g.role}] = true
		}
		_, missing := validation.Covers(held, g.rules)
		for _, rule := range missing {
			p := permission{
				scope: g.scope, verb: rule.Verbs[0], url: first(rule.NonResourceURLs),
				group: first(rule.APIGroups), resource: first(rule.Resources), name: first(rule.ResourceNames),
			}
			// Only a ClusterRoleBinding grants URLs.
			if p.resource != "" || p.url != "" && g.scope.isCluster {
				found[p] = true
			}
		}
	}
	for p := range found {
		everywhere, anyName, anyVerb := p, p, p
		everywhere.scope, anyName.name, anyVerb.verb = scope{isCluster: true}, "", "*"
		if !slices.ContainsFunc([]permission{everywhere, anyName, anyVerb}, func(wider permission) bool { return wider != p && found[wider] }) {
			all = append(all, p)
		}
	}
	slices.SortFunc(all, func(a, b permission) int {
		return cmp.Or(cmp.Compare(a.scope.namespace, b.scope.namespace), cmp.Compare(a.group, b.group),
			cmp.Compare(a.resource, b.resource), cmp.Compare(a.String(), b.String()))
	})
	return all
}

// holdsRole reports whether grants include the role of wanted, by its name.
func holdsRole(grants []grant, wanted grant) bool {
	return slices.ContainsFunc(grants, func(g grant) bool {
		isSame := g.role.Kind == wanted.role.Kind && g.role.Name == wanted.role.Name
		return g.scope.includes(wanted.scope) && (isSame || rank(wanted.role) >= 0 && rank(g.role) > rank(wanted.role))
	})
}

func first(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	return texts[0]
}
