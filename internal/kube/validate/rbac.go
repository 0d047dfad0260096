package validate

import rbacv1 "k8s.io/api/rbac/v1"

const rbacGroup = rbacv1.GroupName

func checkRole(root *field) {
	for rule := range root.at("rules").each() {
		rule.at("verbs").requireEntries()
		switch urls := rule.at("nonResourceURLs"); {
		case urls.Len() == 0:
			if groups := rule.at("apiGroups"); groups.Len() == 0 {
				groups.refuse("an entry of rules names no apiGroups", `list them; the core group is ""`)
			}
			rule.at("resources").requireEntries()
		case root.Get("kind").Text() == "Role":
			urls.forbid("in a Role")
		case rule.Get("apiGroups").Len()+rule.Get("resources").Len()+rule.Get("resourceNames").Len() > 0:
			urls.refuse("an entry of rules has both resources and nonResourceURLs", "give each a rule of its own")
		}
	}
}

func checkBinding(root *field) {
	isClusterWide := root.Get("kind").Text() == "ClusterRoleBinding"
	if role := root.at("roleRef"); role.require() {
		role.at("apiGroup").oneOf("", rbacGroup)
		role.at("name").require()
		if isClusterWide {
			role.at("kind").requireOneOf("ClusterRole")
		} else {
			role.at("kind").requireOneOf("Role", "ClusterRole")
		}
	}
	for subject := range root.at("subjects").each() {
		subject.at("kind").requireOneOf("ServiceAccount", "User", "Group")
		if subject.Get("kind").Text() != "ServiceAccount" {
			subject.at("name").require()
			subject.at("apiGroup").oneOf("", rbacGroup)
			continue
		}
		subject.at("name").mustBe(dnsName)
		if group := subject.at("apiGroup"); group.Text() != "" {
			group.forbid("for a ServiceAccount")
		}
		if isClusterWide {
			subject.at("namespace").require()
		}
	}
}
