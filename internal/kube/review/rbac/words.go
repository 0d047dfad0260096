package rbac

import (
	"cmp"
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/text/textfmt"
)

// mostResources bounds one phrase. [Gain.All] has the rest.
const mostResources = 8

// describe puts permissions into words, the ways to escalate apart.
func (g *Gain) describe(permissions []permission, before []grant) {
	byReason := map[string][]permission{}
	var reasons []string
	for _, p := range permissions {
		why := escalationOf(p, before)
		if isAnonymous(g.Subject) && p.url == "" {
			why = "needs no login"
		}
		if why != "" && byReason[why] == nil {
			reasons = append(reasons, why)
		}
		byReason[why], g.All = append(byReason[why], p), append(g.All, p.String())
	}
	// The table has the gravest first, and what it lacks is graver still.
	gravity := func(why string) int {
		return slices.IndexFunc(escalations, func(e escalation) bool { return e.why == why })
	}
	slices.SortStableFunc(reasons, func(a, b string) int { return cmp.Compare(gravity(a), gravity(b)) })
	for _, why := range reasons {
		g.Escalations = append(g.Escalations, textfmt.Join(phrases(byReason[why]), "and", 3)+", which "+why)
	}
	g.Others = phrases(byReason[""])
}

// String spells a permission out in RBAC's own terms.
func (p permission) String() string {
	if p.role != (kube.ID{}) {
		return "do what the " + p.role.Kind + " " + p.role.Name + " allows" + p.scope.words() + " (the release does not define it)"
	}
	what := p.url + p.resource
	if p.group != "" {
		what += "." + p.group
	}
	if p.name != "" {
		what += " named " + p.name
	}
	return p.verb + " " + what + p.scope.words()
}

func (s scope) words() string {
	switch {
	case s.isCluster:
		return " cluster-wide"
	case s.namespace == "":
		return " in its namespace"
	}
	return " in " + s.namespace
}

// phrases regroups permissions, so that resources with the same verbs share a phrase.
func phrases(permissions []permission) (all []string) {
	var targets []permission
	verbs := map[permission][]string{}
	for _, p := range permissions {
		target := p
		if target.verb = ""; p.role != (kube.ID{}) {
			all = append(all, p.String())
			continue
		}
		if verbs[target] == nil {
			targets = append(targets, target)
		}
		verbs[target] = append(verbs[target], p.verb)
	}
	type phrase struct{ verbs, ending string }
	var order []phrase
	nouns := map[phrase][]string{}
	for _, target := range targets {
		// An operator's status and finalizers go with its resource.
		parent := target
		parent.resource = strings.TrimSuffix(strings.TrimSuffix(target.resource, "/status"), "/finalizers")
		if parent != target && verbs[parent] != nil && !kube.IsBuiltinGroup(target.group) {
			continue
		}
		key := phrase{verbWords(verbs[target]), target.scope.words()}
		if !kube.IsBuiltinGroup(target.group) && target.resource != "*" {
			key.ending = " (" + target.group + ")" + key.ending
		}
		if nouns[key] == nil {
			order = append(order, key)
		}
		if noun := target.noun(); !slices.Contains(nouns[key], noun) {
			nouns[key] = append(nouns[key], noun)
		}
	}
	for _, key := range order {
		all = append(all, key.verbs+" "+textfmt.Join(nouns[key], "and", mostResources)+key.ending)
	}
	return all
}

func (p permission) noun() string {
	noun := p.resource
	switch {
	case p.url != "":
		return "the URL " + p.url
	case p.resource == "*" && p.group == "*":
		noun = "every resource"
	case p.resource == "*":
		noun = "every resource of " + cmp.Or(p.group, "the core group")
	}
	if p.name != "" {
		noun += " named " + p.name
	}
	return noun
}

// verbWords says "read" and "write" for the usual sets of verbs.
func verbWords(verbs []string) string {
	if slices.Contains(verbs, "*") {
		return "do anything with"
	}
	var words []string
	for _, set := range [][2]string{{"read", "get list watch"}, {"write", "create update patch delete"}} {
		members := strings.Fields(set[1])
		rest := slices.DeleteFunc(slices.Clone(verbs), func(verb string) bool { return slices.Contains(members, verb) })
		if len(verbs)-len(rest) == len(members) {
			words, verbs = append(words, set[0]), rest
		}
	}
	return textfmt.Join(append(words, verbs...), "and", 8)
}
