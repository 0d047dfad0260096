// Package rbac says what each subject of a release may do that it could not do under an earlier one.
package rbac

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"refit/internal/kube"
)

// AggregateLabel starts the label that adds a ClusterRole's rules to view, edit or admin.
const AggregateLabel = rbacv1.GroupName + "/aggregate-to-"

// userRoles are Kubernetes' roles for people. Each includes those before it.
var userRoles = []string{"view", "edit", "admin"}

var everything = []rbacv1.PolicyRule{
	{Verbs: []string{"*"}, APIGroups: []string{"*"}, Resources: []string{"*"}},
	{Verbs: []string{"*"}, NonResourceURLs: []string{"*"}},
}

// Policy is the roles and bindings of a release.
type Policy struct {
	Roles    map[kube.ID]Role
	Bindings []Binding
}

// Role is a Role or a ClusterRole.
type Role struct {
	Rules  []rbacv1.PolicyRule
	Labels map[string]string
	// Aggregates selects the ClusterRoles whose rules take the place of this one's.
	Aggregates []metav1.LabelSelector
}

// Binding is a RoleBinding or a ClusterRoleBinding. A subject's kind is ServiceAccount, User or Group.
type Binding struct {
	ID, Role kube.ID
	Subjects []kube.ID
}

// ClusterRole returns the identity of the ClusterRole with a name.
func ClusterRole(name string) kube.ID {
	return kube.ID{Group: rbacv1.GroupName, Kind: "ClusterRole", Name: name}
}

// scope is where a grant holds. Without isCluster, an empty namespace is the one that the release is applied to.
type scope struct {
	isCluster bool
	namespace string
}

func scopeOf(id kube.ID) scope { return scope{kube.IsClusterScoped(id.Kind), id.Namespace} }

func (s scope) includes(other scope) bool { return s.isCluster || s == other }

// grant is one role that a subject holds.
type grant struct {
	scope scope
	role  kube.ID
	rules []rbacv1.PolicyRule
	// isForeign is set if the release does not define the role, so that rules is only what the release adds to it.
	isForeign bool
}

// grants returns what each subject holds, and the roles that are bound or aggregated.
func (p Policy) grants() (held map[kube.ID][]grant, used map[kube.ID]bool) {
	held, used = map[kube.ID][]grant{}, map[kube.ID]bool{}
	for _, b := range p.Bindings {
		g := p.grantOf(b.Role, scopeOf(b.ID), used)
		for _, subject := range b.Subjects {
			held[asAccount(subject)] = append(held[asAccount(subject)], g)
		}
	}
	// Whoever has one of Kubernetes' roles for people gains what the release adds to it.
	for _, name := range userRoles {
		g := p.grantOf(ClusterRole(name), scope{isCluster: true}, used)
		g.isForeign = false
		held[g.role] = []grant{g}
	}
	return held, used
}

func (p Policy) grantOf(role kube.ID, where scope, used map[kube.ID]bool) grant {
	if _, isDefined := p.Roles[role]; !isDefined {
		unstated := role
		unstated.Namespace = ""
		if _, isDefined = p.Roles[unstated]; isDefined {
			role = unstated
		}
	}
	_, isDefined := p.Roles[role]
	g, seen := grant{scope: where, role: role, isForeign: !isDefined}, map[kube.ID]bool{}
	if g.rules = p.rulesOf(role, seen); !isDefined && role == ClusterRole("cluster-admin") {
		g.rules, g.isForeign = everything, false
	}
	for id := range seen {
		used[id] = true
	}
	return g
}

// rulesOf follows aggregation, and marks each role on the way in seen.
func (p Policy) rulesOf(id kube.ID, seen map[kube.ID]bool) (rules []rbacv1.PolicyRule) {
	if seen[id] {
		return nil
	}
	seen[id] = true
	role, isDefined := p.Roles[id]
	if !isDefined {
		for _, name := range userRoles[:rank(id)+1] {
			role.Aggregates = append(role.Aggregates, metav1.LabelSelector{MatchLabels: map[string]string{AggregateLabel + name: "true"}})
		}
	}
	if len(role.Aggregates) == 0 {
		return role.Rules
	}
	for _, stated := range role.Aggregates {
		selector, err := metav1.LabelSelectorAsSelector(&stated)
		if err != nil {
			continue // the API server refuses such a role
		}
		for other, candidate := range p.Roles {
			if other.Kind == "ClusterRole" && selector.Matches(labels.Set(candidate.Labels)) {
				rules = append(rules, p.rulesOf(other, seen)...)
			}
		}
	}
	return rules
}

// rank is a role's place in userRoles, or -1.
func rank(role kube.ID) int {
	if role.Kind != "ClusterRole" {
		return -1
	}
	return slices.Index(userRoles, role.Name)
}

// asAccount gives a service account one identity, whether it is bound as itself or by its user name.
func asAccount(subject kube.ID) kube.ID {
	rest, isAccount := strings.CutPrefix(subject.Name, "system:serviceaccount:")
	if namespace, name, isWhole := strings.Cut(rest, ":"); subject.Kind == "User" && isAccount && isWhole {
		return kube.ID{Kind: "ServiceAccount", Namespace: namespace, Name: name}
	}
	return subject
}

// groupsOf returns the groups that Kubernetes puts a subject in, or for a group, those that all its members are in.
func groupsOf(subject kube.ID) (groups []kube.ID) {
	var names []string
	switch {
	case subject.Kind == "ServiceAccount":
		names = []string{"system:authenticated", "system:serviceaccounts", "system:serviceaccounts:" + subject.Namespace}
	case subject.Kind == "Group" && strings.HasPrefix(subject.Name, "system:serviceaccounts"):
		names = []string{"system:authenticated", "system:serviceaccounts"}
	case (subject.Kind == "User" || subject.Kind == "Group") && !isAnonymous(subject):
		names = []string{"system:authenticated"}
	}
	for _, name := range names {
		groups = append(groups, kube.ID{Kind: "Group", Name: name})
	}
	return groups
}

func isAnonymous(subject kube.ID) bool {
	return subject == kube.ID{Kind: "Group", Name: "system:unauthenticated"} || subject == kube.ID{Kind: "User", Name: "system:anonymous"}
}
