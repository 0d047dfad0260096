package rename

import (
	"cmp"
	"slices"
)

// policy says when a pair's score is good enough to follow.
type policy struct {
	// minScore is more than name, image or setup can score alone.
	minScore float64
	// minMargin is how far a pair must be ahead of any other pair with either of its subjects.
	minMargin float64
}

var defaultPolicy = policy{minScore: 1.5, minMargin: 0.3}

const (
	// A pair that scores less than minCandidateScore is not worth showing.
	minCandidateScore = 0.5
	// From plausibleScore on, the competing pairs, and not a low score, are the reason that a subject stays unmatched.
	plausibleScore = 1.0
	maxCandidates  = 5
	// Two releases that share no identity, and in which fewer than one workload in strangers
	// has a match, are different products that bundle the same component.
	unrelatedRatio = 4
)

// matcher pairs old subjects with new ones.
type matcher struct {
	policy
	// pairsOf holds the pairs that each subject is in, best first.
	pairsOf map[*subject][]*pair
	// matched holds the pair that each subject is matched in.
	matched map[*subject]*pair
}

func (p policy) decide(old, current *side) Result {
	gone, traitCounts := old.alone, old.counts.raisedTo(current.counts)
	c := matcher{policy: p, pairsOf: map[*subject][]*pair{}, matched: map[*subject]*pair{}}
	c.matchPairs(traitCounts.pairs(gone, current.alone))
	if matches := len(c.matched) / 2; len(gone) == old.size && matches*unrelatedRatio < max(old.size, current.size) {
		c.unmatch(func(p *pair) bool { return !p.keepsName() && !p.from.isContainer() })
	}

	var result Result
	for _, s := range gone {
		if winner := c.matched[s]; winner != nil {
			result.Renames = append(result.Renames, Rename{From: s.id, To: winner.to.id, Evidence: traitCounts.evidence(winner)})
			continue
		}
		candidatePairs := c.candidatePairs(s, nil, minCandidateScore, maxCandidates)
		unmatched := Unmatched{From: s.id, Reason: c.reason(candidatePairs)}
		for _, candidate := range candidatePairs {
			unmatched.Candidates = append(unmatched.Candidates, Candidate{ID: candidate.to.id, Evidence: traitCounts.evidence(candidate)})
		}
		result.Unmatched = append(result.Unmatched, unmatched)
	}
	return result
}

func (c matcher) matchPairs(pairs []*pair) {
	slices.SortStableFunc(pairs, func(a, b *pair) int { return cmp.Compare(b.score, a.score) })
	for _, p := range pairs {
		c.pairsOf[p.from] = append(c.pairsOf[p.from], p)
		c.pairsOf[p.to] = append(c.pairsOf[p.to], p)
	}
	for _, p := range pairs {
		isFree := c.matched[p.from] == nil && c.matched[p.to] == nil
		if isFree && p.score >= c.minScore && p.distinct && p.sameProgram() && !c.hasRunnerUp(p, p.score-c.minMargin) {
			c.matched[p.from], c.matched[p.to] = p, p
		}
	}
	// A runner-up that found no other partner, yet comes close to being followed itself, is the other half of a split or a merge.
	c.unmatch(func(p *pair) bool { return !p.keepsName() && c.hasRunnerUp(p, c.minScore-c.minMargin) })
}

// unmatch undoes the uncertain matches. It tests them all first, so that their order has no effect.
func (c matcher) unmatch(isUncertain func(*pair) bool) {
	var uncertain []*subject
	for s, p := range c.matched {
		if isUncertain(p) {
			uncertain = append(uncertain, s)
		}
	}
	for _, s := range uncertain {
		delete(c.matched, s)
	}
}

// candidatePairs returns up to limit pairs of s, other than except, that score at least threshold and whose other subject is unmatched.
func (c matcher) candidatePairs(s *subject, except *pair, threshold float64, limit int) []*pair {
	var candidatePairs []*pair
	for _, p := range c.pairsOf[s] {
		if p.score < threshold || len(candidatePairs) == limit {
			break
		}
		if p != except && (p.from == s || c.matched[p.from] == nil) && (p.to == s || c.matched[p.to] == nil) {
			candidatePairs = append(candidatePairs, p)
		}
	}
	return candidatePairs
}

func (c matcher) hasOtherPair(s *subject, p *pair, threshold float64) bool {
	return len(c.candidatePairs(s, p, threshold, 1)) > 0
}

func (c matcher) hasRunnerUp(p *pair, threshold float64) bool {
	return c.hasOtherPair(p.from, p, threshold) || c.hasOtherPair(p.to, p, threshold)
}

// reason says why the best of a subject's candidates was not followed.
func (c matcher) reason(candidates []*pair) string {
	if len(candidates) == 0 {
		return NoCandidate
	}
	best := candidates[0]
	threshold := min(best.score, c.minScore) - c.minMargin
	split, merge := c.hasOtherPair(best.from, best, threshold), c.hasOtherPair(best.to, best, threshold)
	switch {
	case best.score < plausibleScore:
		return WeakMatch
	case split && merge:
		return Tie
	case split:
		return Split
	case merge:
		return Merge
	}
	return WeakMatch
}
