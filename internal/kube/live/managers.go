package live

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/text/lazy"
	"refit/internal/yaml/tree"
)

// role is what a field manager is to an object.
type role uint8

const (
	// unknown counts as a person, except for the labels and annotations that it adds.
	unknown role = iota
	// installer last applied the object, or else made it.
	installer
	person
	controller
)

var (
	personNames     = lazy.Regexp(`(?i)^(kubectl|oc$|k9s|lens|node-fetch|mozilla|dashboard|headlamp|googlecloudconsole)`)
	controllerNames = lazy.Regexp(`(?i)controller|operator|injector|autoscaler|certgen|manager$|^(kube-|kubelet$|k3s|keda)`)
)

// claim is one entry of managedFields, narrowed to a place.
type claim struct {
	manager string
	role    role
	// fields is the entry's set from here down. isInherited is set below the end of it, as inside a list that is owned whole.
	fields      *tree.Value
	isInherited bool
}

// ownsItself reports whether the claim is to the map or item, and not only to parts of it.
func (c claim) ownsItself() bool { return c.fields.Len() == 0 || c.fields.Get(".") != nil }

func (p *place) readManagers(entries *tree.Value) {
	applier := installerAmong(entries)
	p.isTracked = entries.Len() > 0
	// A manager whose fields were all taken loses its entry, but a client-side apply would have left its annotation.
	p.isServerSide = applier.Get("operation").Text() == "Apply" || p.isTracked && applier == nil && p.applied == nil
	for _, entry := range entries.Items() {
		c := claim{manager: entry.Get("manager").Text(), fields: entry.Get("fieldsV1")}
		writesStatus := func(other *tree.Value) bool {
			return other.Get("manager").Text() == c.manager && other.Get("subresource").Text() == "status"
		}
		switch {
		case c.fields.IsEmpty():
			continue
		case entry == applier || isKubectlApply(entry):
			c.role = installer
		case personNames().MatchString(c.manager):
			c.role = person
		case controllerNames().MatchString(c.manager) || slices.ContainsFunc(entries.Items(), writesStatus):
			c.role = controller
		}
		p.claims = append(p.claims, c)
	}
}

// installerAmong returns the entry of kubectl's last apply, or else the largest that is not an edit, or nil.
func installerAmong(entries *tree.Value) (best *tree.Value) {
	var bestRank []int
	for _, entry := range entries.Items() {
		manager, fields, precedence := entry.Get("manager").Text(), entry.Get("fieldsV1"), 0
		switch {
		case entry.Get("subresource").Text() != "":
			continue
		case isKubectlApply(entry):
			if !isKubectlApply(best) || isLater(entry, best) {
				best, bestRank = entry, []int{2}
			}
			continue
		case personNames().MatchString(manager) && manager != "kubectl-create", strings.HasPrefix(manager, "kube-"), manager == "clusterrole-aggregation-controller":
			continue
		case fields.Get("f:metadata", "f:annotations", "f:"+corev1.LastAppliedConfigAnnotation) != nil:
			precedence = 1
		}
		if rank := []int{precedence, len(fields.String())}; slices.Compare(rank, bestRank) > 0 {
			best, bestRank = entry, rank
		}
	}
	return best
}

func isKubectlApply(entry *tree.Value) bool {
	manager := entry.Get("manager").Text()
	return manager == "kubectl-client-side-apply" || manager == "kubectl" && entry.Get("operation").Text() == "Apply" && entry.Get("subresource").Text() == ""
}

// isLater gives a tie to a client-side apply, since a server-side one takes over the entry of any that came before.
func isLater(entry, other *tree.Value) bool {
	a, b := entry.Get("time").Text(), other.Get("time").Text()
	return a > b || a == b && entry.Get("operation").Text() != "Apply"
}

// narrow returns the claims to a part, which find looks up in a claim's set.
func narrow(claims []claim, find func(fields *tree.Value) *tree.Value) (narrowed []claim) {
	var inherited []claim
	for _, c := range claims {
		if part := find(c.fields); part != nil {
			c.fields = part
			narrowed = append(narrowed, c)
		} else if c.fields.Len() == 0 {
			c.isInherited = true
			inherited = append(inherited, c)
		}
	}
	if narrowed == nil {
		return inherited
	}
	return narrowed
}

// entryOf finds a list's item in a set, where it goes by its keys or by its value, in JSON.
func entryOf(item *tree.Value) func(fields *tree.Value) *tree.Value {
	return func(fields *tree.Value) *tree.Value {
		for _, entry := range fields.Fields() {
			prefix, text, _ := strings.Cut(entry.Key, ":")
			key, err := tree.FromJSON([]byte(text))
			differs := func(f tree.Field) bool { return !tree.Equal(f.Value, item.Get(f.Key)) }
			if err == nil && (prefix == "v" && tree.Equal(key, item) || prefix == "k" && !slices.ContainsFunc(key.Fields(), differs)) {
				return entry.Value
			}
		}
		return nil
	}
}

// isOwnedBy reports whether a manager in one of the roles owns the place, or a part of it.
func (p place) isOwnedBy(roles ...role) bool {
	return slices.ContainsFunc(p.claims, func(c claim) bool { return slices.Contains(roles, c.role) })
}

// isOwnedOnlyBy reports whether the place has managers, and all are in the role.
func (p place) isOwnedOnlyBy(r role) bool {
	return len(p.claims) > 0 && !slices.ContainsFunc(p.claims, func(c claim) bool { return c.role != r })
}

// managers names those of the place. The installer is named only where it is alone.
func (p place) managers() (names []string) {
	for _, c := range p.claims {
		if !slices.Contains(names, c.manager) && (c.role != installer || p.isOwnedOnlyBy(installer)) {
			names = append(names, c.manager)
		}
	}
	return names
}
