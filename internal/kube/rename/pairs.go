package rename

import (
	"slices"

	"refit/internal/parallel"
)

// index lists the subjects that have each trait.
type index map[trait][]*subject

func indexOf(subjects []*subject) index {
	holders := index{}
	for _, s := range subjects {
		for _, t := range s.traits {
			holders[t] = append(holders[t], s)
		}
	}
	return holders
}

const (
	// maxExhaustivePairs is the number of pairs up to which every one is compared.
	maxExhaustivePairs = 2500
	// Beyond it, a trait leads to candidates unless more subjects than this have it.
	maxHolders = 8
	// sampleSize is how many of a larger group are compared, to show that they tie.
	sampleSize = 2
)

// pairs compares each subject that is gone with those new ones that could be its successor.
func (c traitCounts) pairs(gone, added []*subject) []*pair {
	var pairs []*pair
	if len(gone)*len(added) <= maxExhaustivePairs {
		for _, from := range gone {
			for _, to := range added {
				pairs = append(pairs, c.compare(from, to))
			}
		}
		return pairs
	}
	goneWith, addedWith := indexOf(gone), indexOf(added)
	return slices.Concat(parallel.Map(gone, func(from *subject) []*pair { return c.indexedPairs(from, goneWith, addedWith) })...)
}

func (c traitCounts) indexedPairs(from *subject, goneWith, addedWith index) []*pair {
	var pairs []*pair
	seen := map[*subject]bool{}
	add := func(candidates []*subject, sampled bool) {
		for _, to := range candidates {
			if !seen[to] {
				seen[to] = true
				p := c.compare(from, to)
				p.distinct = p.distinct && !sampled // the rest of the group may be as similar
				pairs = append(pairs, p)
			}
		}
	}
	var smallestGroup []*subject
	for _, t := range from.traits {
		switch holders := addedWith[t]; {
		case max(len(holders), len(goneWith[t])) <= maxHolders:
			add(holders, false)
		case len(holders) > 0 && (smallestGroup == nil || len(holders) < len(smallestGroup)):
			smallestGroup = holders
		}
	}
	add(smallestGroup[:min(len(smallestGroup), sampleSize)], true)
	return pairs
}
