package reviews

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"refit/internal/finding"
	"refit/internal/test/testenv"
	"refit/internal/test/testenv/apiserver"
	"refit/internal/test/testenv/controlplane"
	"refit/internal/yaml/tree"
)

// policy is two ClusterRoles and a Role, and bindings of them. The namespace, and the start of each name, is SPACE.
type policy struct {
	rules    [3][]rbacv1.PolicyRule
	bindings [4]binding
}

type binding struct {
	role, subject int
	isCluster     bool
}

var (
	accounts = []string{"one", "two"}
	subjects = []string{
		"{kind: ServiceAccount, name: one, namespace: SPACE}", "{kind: ServiceAccount, name: two, namespace: SPACE}",
		"{kind: User, name: 'system:serviceaccount:SPACE:one'}", "{kind: Group, name: 'system:serviceaccounts:SPACE'}",
	}
)

func pick(random *rand.Rand, words ...string) []string {
	return slices.Compact([]string{words[random.IntN(len(words))], words[random.IntN(len(words))]}[random.IntN(2):])
}

// changed returns p with one role or binding drawn anew.
func (p policy) changed(random *rand.Rand) policy {
	if random.IntN(2) == 0 {
		role := random.IntN(len(p.rules))
		p.bindings[random.IntN(len(p.bindings))] = binding{role, random.IntN(len(subjects)), role < 2 && random.IntN(2) == 0}
		return p
	}
	role := random.IntN(len(p.rules))
	p.rules[role] = nil
	for range 1 + random.IntN(2) {
		rule := rbacv1.PolicyRule{Verbs: pick(random, "get", "get", "list", "*")}
		if role < 2 && random.IntN(5) == 0 {
			rule.NonResourceURLs = pick(random, "/a/b", "/a/*")
		} else {
			rule.APIGroups, rule.Resources = pick(random, "", "", "*"), pick(random, "pods", "pods", "pods/log", "*/log", "*")
			rule.ResourceNames = [][]string{nil, nil, {"a"}}[random.IntN(3)]
		}
		p.rules[role] = append(p.rules[role], rule)
	}
	return p
}

func (p policy) manifest(space string) string {
	var documents []string
	add := func(kind, name, rest string) {
		if !strings.HasPrefix(kind, "Cluster") {
			name += ", namespace: SPACE"
		}
		documents = append(documents, fmt.Sprintf("{apiVersion: rbac.authorization.k8s.io/v1, kind: %s, metadata: {name: SPACE-%s}, %s}\n", kind, name, rest))
	}
	kinds := []string{"ClusterRole", "ClusterRole", "Role"}
	for i, rules := range p.rules {
		add(kinds[i], fmt.Sprint(i), "rules: "+tree.From(rules).String())
	}
	for i, b := range p.bindings {
		kind := map[bool]string{true: "ClusterRoleBinding", false: "RoleBinding"}[b.isCluster]
		add(kind, fmt.Sprint(i), fmt.Sprintf("roleRef: {kind: %s, name: SPACE-%d}, subjects: [%s]", kinds[b.role], b.role, subjects[b.subject]))
	}
	// These come last, so that the authorizer has seen all the others once it has seen them.
	for _, kind := range []string{"ClusterRole", "Role"} {
		add(kind, "last", fmt.Sprintf("rules: [{apiGroups: [''], resources: [%s], verbs: [get]}]", kind))
		add(kind+"Binding", "last", fmt.Sprintf("roleRef: {kind: %s, name: SPACE-last}, subjects: [{kind: ServiceAccount, name: last, namespace: SPACE}]", kind))
	}
	return strings.ReplaceAll("---\n"+strings.Join(documents, "---\n"), "SPACE", space)
}

// requests has one of each sort that the rules above can tell apart.
func requests(space string) (all []authorizationv1.SubjectAccessReviewSpec) {
	for _, verb := range []string{"get", "list", "other"} {
		for _, path := range []string{"/a/b", "/a/c"} {
			all = append(all, authorizationv1.SubjectAccessReviewSpec{NonResourceAttributes: &authorizationv1.NonResourceAttributes{Verb: verb, Path: path}})
		}
		for i := range 32 {
			either := func(bit int, a, b string) string { return []string{a, b}[i>>bit&1] }
			all = append(all, authorizationv1.SubjectAccessReviewSpec{ResourceAttributes: &authorizationv1.ResourceAttributes{
				Verb: verb, Namespace: either(0, space, "other"), Group: either(1, "", "other"),
				Resource: either(2, "pods", "other"), Subresource: either(3, "", "log"), Name: either(4, "a", "other"),
			}})
		}
	}
	return all
}

func allows(t *testing.T, server *apiserver.Server, space, account string, request authorizationv1.SubjectAccessReviewSpec) bool {
	request.User, request.Groups = "system:serviceaccount:"+space+":"+account, []string{"system:serviceaccounts:" + space}
	review := tree.NewStringMap("apiVersion", "authorization.k8s.io/v1", "kind", "SubjectAccessReview").With("spec", tree.From(request))
	status, answer := server.Request(t, http.MethodPost, "/apis/authorization.k8s.io/v1/subjectaccessreviews", review)
	if status != http.StatusCreated {
		t.Fatalf("status %d: %s", status, answer)
	}
	return answer.Get("status", "allowed").IsTrue()
}

// verdicts applies a policy in a namespace of its own, and asks for each account about each request.
func verdicts(t *testing.T, server *apiserver.Server, p policy, space string) map[string][]bool {
	server.Create(t, testenv.Value(t, "{apiVersion: v1, kind: Namespace, metadata: {name: "+space+"}}"))
	for _, object := range testenv.Objects(t, []byte(p.manifest(space))) {
		server.Create(t, object)
	}
	for _, resource := range []string{"ClusterRole", "Role"} {
		await(t, func() bool {
			request := authorizationv1.SubjectAccessReviewSpec{ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: "get", Namespace: space, Resource: resource}}
			return allows(t, server, space, "last", request)
		})
	}
	allowed := map[string][]bool{}
	// The third account is bound only as one of its namespace's, and so stands for that group.
	for _, account := range append(accounts, "third") {
		for _, request := range requests(space) {
			allowed[account] = append(allowed[account], allows(t, server, space, account, request))
		}
	}
	return allowed
}

func TestRBACWidenedAgreesWithTheAuthorizer(t *testing.T) {
	server := apiserver.StartWith(t, controlplane.Options{})
	random := rand.New(rand.NewPCG(1, 2))
	var p policy
	var policies []policy
	var allowed []map[string][]bool
	for i := range 24 {
		if p = p.changed(random); i >= 8 {
			policies, allowed = append(policies, p), append(allowed, verdicts(t, server, p, fmt.Sprint("space-", i)))
		}
	}
	outcomes := map[bool]int{}
	for i, old := range policies {
		for j, now := range policies {
			found := compare(t, old.manifest("apps"), now.manifest("apps"), finding.RBACWidened)
			for account, after := range allowed[j] {
				gains := false
				for request := range after {
					gains = gains || after[request] && !allowed[i][account][request]
				}
				outcomes[gains]++
				own := slices.ContainsFunc(found, func(f finding.Finding) bool { return f.Target.String() == "ServiceAccount/apps/"+account })
				asMember := slices.ContainsFunc(found, func(f finding.Finding) bool { return f.Target.Kind == "Group" })
				// A group may gain what one of its members had already.
				if own && !gains || gains && !own && !asMember || account == "third" && asMember != gains {
					t.Fatalf("the authorizer says that %s gains: %v, and refit has %v, from\n%s\nto\n%s", account, gains, found, old.manifest("apps"), now.manifest("apps"))
				}
			}
		}
	}
	if t.Logf("%d gains, and %d times none", outcomes[true], outcomes[false]); min(outcomes[true], outcomes[false]) < 100 {
		t.Error("too few of one outcome to tell")
	}
}
