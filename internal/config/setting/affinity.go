package setting

import (
	"fmt"
	"slices"

	"refit/internal/finding"
	"refit/internal/yaml/tree"
)

// The fields of an affinity.
const (
	nodeAffinity    = "nodeAffinity"
	podAffinity     = "podAffinity"
	podAntiAffinity = "podAntiAffinity"
	required        = "requiredDuringSchedulingIgnoredDuringExecution"
	preferred       = "preferredDuringSchedulingIgnoredDuringExecution"
)

// MaxNodeTerms bounds the product of the vendor's required node terms and the user's.
const MaxNodeTerms = 256

var (
	requiredNodeTerms  = tree.Keys(nodeAffinity, required, "nodeSelectorTerms")
	preferredNodeTerms = tree.Keys(nodeAffinity, preferred)
	requirementLists   = []string{"matchExpressions", "matchFields"}
)

func mergeAffinity(e *Editor, _ ContainerName, vendor, mine *tree.Value) *tree.Value {
	merged := vendor
	if terms := mine.At(requiredNodeTerms); !terms.IsEmpty() {
		merged = merged.Set(requiredNodeTerms, e.andTerms(vendor.At(requiredNodeTerms), terms))
	}
	for _, path := range []tree.Path{
		preferredNodeTerms, tree.Keys(podAffinity, required), tree.Keys(podAffinity, preferred),
		tree.Keys(podAntiAffinity, required), tree.Keys(podAntiAffinity, preferred),
	} {
		terms := mine.At(path)
		if path[0].Key == podAntiAffinity {
			terms = terms.MapItems(func(term *tree.Value) *tree.Value {
				if inner := term.Get("podAffinityTerm"); inner != nil {
					return term.With("podAffinityTerm", e.aboutOwnPods(inner))
				}
				return e.aboutOwnPods(term)
			})
		}
		withoutWeight := func(term *tree.Value) string { return term.With("weight", nil).Canonical() }
		merged = merged.Set(path, mergeKeyed(vendor.At(path), terms, withoutWeight, replaceEntry))
	}
	return merged
}

func isEmptyTerm(term *tree.Value) bool {
	return term.Get("matchExpressions").IsEmpty() && term.Get("matchFields").IsEmpty()
}

// andTerms returns terms that admit just the nodes which both lists admit. Terms are
// ORed, so appending one would widen placement instead.
func (e *Editor) andTerms(vendor, mine *tree.Value) *tree.Value {
	if vendor.IsEmpty() {
		return mine
	}
	// An empty term matches no node, but would start to once it had a requirement.
	isUseful := func(term *tree.Value) bool { return !isEmptyTerm(term) }
	var product []*tree.Value
	for _, theirs := range vendor.Filter(isUseful).Items() {
		if slices.ContainsFunc(mine.Items(), func(ours *tree.Value) bool { return isUseful(ours) && termImplies(theirs, ours) }) {
			product = append(product, theirs)
			continue
		}
		for _, ours := range mine.Filter(isUseful).Items() {
			product = append(product, andTerm(theirs, ours))
		}
		if len(product) > MaxNodeTerms {
			e.report(finding.Refused, "", fmt.Sprintf("%d node terms combined with %d make more than %d", vendor.Len(), mine.Len(), MaxNodeTerms),
				"use fewer terms with more values each, or remove affinity.nodeAffinity first")
			return vendor
		}
	}
	if len(product) == 0 && mine.Filter(isUseful).IsEmpty() {
		return mine
	}
	if len(product) == 0 || slices.Equal(product, vendor.Filter(isUseful).Items()) {
		return vendor
	}
	return withoutRedundantTerms(product)
}

func andTerm(theirs, ours *tree.Value) *tree.Value {
	for _, list := range requirementLists {
		for _, requirement := range ours.Get(list).Items() {
			if !anyImplies(theirs.Get(list), requirement) {
				theirs = theirs.With(list, theirs.Get(list).Append(requirement))
			}
		}
	}
	return theirs
}

// withoutRedundantTerms drops each term that admits no node beyond those of another.
func withoutRedundantTerms(terms []*tree.Value) *tree.Value {
	var kept []*tree.Value
	for _, term := range terms {
		if !slices.ContainsFunc(kept, func(other *tree.Value) bool { return termImplies(term, other) }) {
			kept = append(slices.DeleteFunc(kept, func(other *tree.Value) bool { return termImplies(other, term) }), term)
		}
	}
	return tree.NewList(kept...)
}

// termImplies reports whether every node that narrow admits is admitted by wide.
func termImplies(narrow, wide *tree.Value) bool {
	for _, list := range requirementLists {
		for _, requirement := range wide.Get(list).Items() {
			if !anyImplies(narrow.Get(list), requirement) {
				return false
			}
		}
	}
	return true
}

func anyImplies(requirements, wide *tree.Value) bool {
	return slices.ContainsFunc(requirements.Items(), func(narrow *tree.Value) bool {
		has, wants := narrow.Get("values").Texts(), wide.Get("values").Texts()
		if narrow.Get("key").Text() != wide.Get("key").Text() {
			return false
		}
		switch narrow.Get("operator").Text() + " " + wide.Get("operator").Text() {
		case "In In":
			return isSubset(has, wants)
		case "NotIn NotIn":
			return len(wants) > 0 && isSubset(wants, has)
		case "In Exists", "Exists Exists", "DoesNotExist DoesNotExist":
			return len(wants) == 0
		}
		return tree.Equal(narrow, wide)
	})
}

func isSubset(part, whole []string) bool {
	return !slices.ContainsFunc(part, func(s string) bool { return !slices.Contains(whole, s) })
}

// withoutRequirements takes the matching expressions out of the required node terms.
// An emptied term would match no node, where it should now match all: so then they all go.
func withoutRequirements(affinity *tree.Value, matches func(requirement *tree.Value) bool) *tree.Value {
	old := affinity.At(requiredNodeTerms)
	emptied := false
	terms := old.MapItems(func(term *tree.Value) *tree.Value {
		rest := stripTerm(term, matches)
		emptied = emptied || rest != term && isEmptyTerm(rest)
		return rest
	})
	switch {
	case terms == old:
		return affinity
	case emptied:
		return affinity.Prune(requiredNodeTerms[:2], 0).OrNil()
	}
	return affinity.Set(requiredNodeTerms, withoutRedundantTerms(terms.Filter(func(term *tree.Value) bool { return !isEmptyTerm(term) }).Items()))
}

func withoutPreferences(affinity *tree.Value, matches func(requirement *tree.Value) bool) *tree.Value {
	return rewriteTerms(affinity, preferredNodeTerms, func(weighted *tree.Value) *tree.Value {
		old := weighted.Get("preference")
		if rest := stripTerm(old, matches); rest == old || !isEmptyTerm(rest) {
			return weighted.With("preference", rest)
		}
		return nil
	})
}

// rewriteTerms passes the list at path through change, and prunes it if nothing is left.
func rewriteTerms(affinity *tree.Value, path tree.Path, change func(*tree.Value) *tree.Value) *tree.Value {
	old := affinity.At(path)
	terms := old.MapItems(change)
	if terms != old && terms.IsEmpty() {
		return affinity.Prune(path, 0).OrNil()
	}
	return affinity.Set(path, terms)
}

func stripTerm(term *tree.Value, matches func(requirement *tree.Value) bool) *tree.Value {
	for _, list := range requirementLists {
		old := term.Get(list)
		if rest := old.Filter(func(requirement *tree.Value) bool { return !matches(requirement) }); rest != old {
			term = term.With(list, rest.OrNil())
		}
	}
	return term
}

// withoutTermKey takes a label key out of node terms, or a topology key's terms out of pod affinity.
func withoutTermKey(affinity *tree.Value, fields []string, key string) *tree.Value {
	if fields[0] != nodeAffinity {
		return rewriteTerms(affinity, tree.Keys(fields...), func(term *tree.Value) *tree.Value {
			if podTerm(term).Get("topologyKey").Text() == key {
				return nil
			}
			return term
		})
	}
	hasKey := func(requirement *tree.Value) bool { return requirement.Get("key").Text() == key }
	if !slices.Contains(fields, preferred) {
		affinity = withoutRequirements(affinity, hasKey)
	}
	if !slices.Contains(fields, required) {
		affinity = withoutPreferences(affinity, hasKey)
	}
	return affinity
}

// termsWithKey returns the requirements and pod terms in a part of an affinity that go by key.
func termsWithKey(part *tree.Value, key string) (found *tree.Value) {
	part.Walk(func(_ tree.Path, v *tree.Value) bool {
		name := v.Get("topologyKey")
		if name == nil {
			name = v.Get("key")
		}
		if name != nil && name.Text() == key {
			found = found.Append(v)
		}
		return name == nil
	})
	return found
}

func podTerm(term *tree.Value) *tree.Value {
	if inner := term.Get("podAffinityTerm"); inner != nil {
		return inner
	}
	return term
}

// SelectorToAffinity turns the node selector into required node affinity, for a kind that has only that.
func (e *Editor) SelectorToAffinity() {
	var requirements *tree.Value
	for _, label := range e.read("nodeSelector").Fields() {
		requirements = requirements.Append(tree.NewStringMap("key", label.Key, "operator", "In").With("values", tree.NewList(label.Value)))
	}
	if requirements != nil {
		e.write(Named("nodeSelector"), "", nil)
		e.set(Named("affinity"), "", tree.NewMap().Set(requiredNodeTerms, tree.NewList(tree.NewMap().With("matchExpressions", requirements))))
	}
}
