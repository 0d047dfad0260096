package review

import (
	"iter"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/review/rbac"
	"refit/internal/yaml/tree"
)

func (f *Facts) readRole(role *tree.Value) {
	f.Rules = decode[[]rbacv1.PolicyRule](role.Get("rules"))
	if role.Get("kind").Text() == "ClusterRole" {
		f.Labels = decode[map[string]string](role.Get("metadata", "labels"))
		f.Aggregates = decode[[]metav1.LabelSelector](role.Get("aggregationRule", "clusterRoleSelectors"))
	}
}

func (f *Facts) readBinding(binding *tree.Value) {
	for _, subject := range kube.SubjectsOf(binding) {
		f.Subjects = append(f.Subjects, subject.String())
	}
}

// TrimLabels leaves the ClusterRoles of a release only the labels by which one is aggregated, since others change with every version.
func TrimLabels(all map[kube.ID]*Facts) {
	selected := map[string]bool{}
	for _, f := range all {
		for _, selector := range f.Aggregates {
			for key := range selector.MatchLabels {
				selected[key] = true
			}
			for _, requirement := range selector.MatchExpressions {
				selected[requirement.Key] = true
			}
		}
	}
	for id, f := range all {
		if len(f.Labels) > 0 {
			trimmed := *f
			trimmed.Labels, all[id] = maps.Clone(f.Labels), &trimmed
			maps.DeleteFunc(trimmed.Labels, func(key, _ string) bool { return !selected[key] && !strings.HasPrefix(key, rbac.AggregateLabel) })
		}
	}
}

// Object is the facts of an object, under the identity that it has in a cluster.
type Object struct {
	ID kube.ID
	*Facts
}

// Moved returns the identity in a cluster of something that the vendor's facts refer to.
type Moved func(kube.ID) kube.ID

// role returns the role that a binding grants.
func (o Object) role() (kube.ID, bool) {
	kind, name, isBinding := strings.Cut(o.Immutable["roleRef"], "/")
	if kind == "Role" {
		return kube.ID{Group: rbacv1.GroupName, Kind: kind, Namespace: o.ID.Namespace, Name: name}, isBinding
	}
	return rbac.ClusterRole(name), isBinding
}

// Uses returns the role, Services and account that an object refers to.
func (o Object) Uses(moved Moved) (ids []kube.ID) {
	if role, isBinding := o.role(); isBinding {
		ids = append(ids, role)
	}
	if o.Account != "" {
		ids = append(ids, o.AccountID(moved))
	}
	if o.Service != "" {
		ids = append(ids, moved(referenced("Service", o.Service)))
	}
	for _, w := range o.Webhooks {
		ids = append(ids, moved(referenced("Service", w.Service)))
	}
	return ids
}

// AccountID returns the identity of a workload's service account. Its name is "" for the default one.
func (f *Facts) AccountID(moved Moved) kube.ID { return moved(referenced("ServiceAccount", f.Account)) }

func policyOf(objects iter.Seq[Object], moved Moved) rbac.Policy {
	p := rbac.Policy{Roles: map[kube.ID]rbac.Role{}}
	for o := range objects {
		if o.ID.Group != rbacv1.GroupName {
			continue
		}
		role, isBinding := o.role()
		if !isBinding {
			p.Roles[o.ID] = rbac.Role{Rules: o.Rules, Labels: o.Labels, Aggregates: o.Aggregates}
			continue
		}
		b := rbac.Binding{ID: o.ID, Role: role}
		for _, text := range o.Subjects {
			kind, reference, _ := strings.Cut(text, "/")
			subject := referenced(kind, reference)
			if kind == "ServiceAccount" {
				subject = moved(subject)
			}
			b.Subjects = append(b.Subjects, subject)
		}
		p.Bindings = append(p.Bindings, b)
	}
	return p
}

// Permissions reports each subject that may do more than before. formerAccounts maps an account to the one that its pods used.
func Permissions(old, now iter.Seq[Object], formerAccounts map[kube.ID]kube.ID, moved Moved) (found []finding.Finding) {
	for _, gain := range rbac.Gains(policyOf(old, moved), policyOf(now, moved), formerAccounts) {
		clauses := slices.Concat(gain.Escalations, gain.Others)
		if len(clauses) == 0 {
			f := finding.New(finding.Renamed, gain.Subject, "it takes over from %s, and may do no more than that could", gain.Former)
			found = append(found, f.As(finding.Note))
			continue
		}
		clauses[0] = opening(gain) + clauses[0]
		f := listing(finding.RBACWidened, gain.Subject, clauses, gain.All)
		if len(gain.Escalations) > 0 {
			f = f.As(finding.Warning).WithHint("check that you trust it with this")
		}
		found = append(found, f)
	}
	return found
}

func opening(gain rbac.Gain) string {
	switch {
	case gain.Subject.Group == rbacv1.GroupName:
		return "whoever has this role may now "
	case gain.Former != kube.ID{}:
		return "it takes over from " + gain.Former.String() + ", and may also "
	case gain.IsNew:
		return "it had no permissions, and may now "
	}
	return "it may now "
}
