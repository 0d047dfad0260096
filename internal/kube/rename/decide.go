package rename

import (
	"cmp"
	"slices"
)

// policy says when a pair's score is good enough to follow.
type policy struct {
	// enough is the least score: more than any one witness can give.
	enough float64
	// lead is how far a pair must be ahead of any other claim on either of its subjects.
	lead float64
}

var standard = policy{enough: 1.5, lead: 0.3}

const (
	// A pair that scores less than leastAlike is not worth showing.
	leastAlike = 0.5
	// From plausible on, a pair's rivals say more about a doubt than its score does.
	plausible     = 1.0
	maxCandidates = 5
	// Two releases that share no identity, and in which fewer than one workload in strangers
	// has a match, are different products that bundle the same component.
	strangers = 4
)

// contest settles the claims of old subjects on new ones.
type contest struct {
	policy
	// claims holds the pairs that each subject is in, best first.
	claims map[*subject][]*pair
	// won holds the pair that each subject is settled in.
	won map[*subject]*pair
}

func (p policy) decide(old, current []*subject) Result {
	gone := without(old, current)
	census := takeCensus(old, current)
	c := contest{policy: p, claims: map[*subject][]*pair{}, won: map[*subject]*pair{}}
	c.settle(census.pairs(gone, without(current, old)))
	if matches := len(c.won) / 2; len(gone) == len(old) && matches*strangers < max(len(old), len(current)) {
		c.revoke(func(p *pair) bool { return !p.keepsName() && !p.from.isContainer() })
	}

	var result Result
	for _, s := range gone {
		if winner := c.won[s]; winner != nil {
			result.Renames = append(result.Renames, Rename{From: s.id, To: winner.to.id, Evidence: census.evidence(winner)})
			continue
		}
		open := c.open(s, nil, leastAlike, maxCandidates)
		doubt := Doubt{From: s.id, Reason: c.reason(open)}
		for _, candidate := range open {
			doubt.Candidates = append(doubt.Candidates, Candidate{ID: candidate.to.id, Evidence: census.evidence(candidate)})
		}
		result.Doubts = append(result.Doubts, doubt)
	}
	return result
}

func (c contest) settle(pairs []*pair) {
	slices.SortStableFunc(pairs, func(a, b *pair) int { return cmp.Compare(b.score, a.score) })
	for _, p := range pairs {
		c.claims[p.from] = append(c.claims[p.from], p)
		c.claims[p.to] = append(c.claims[p.to], p)
	}
	for _, p := range pairs {
		isFree := c.won[p.from] == nil && c.won[p.to] == nil
		if isFree && p.score >= c.enough && p.distinct && p.sameProgram() && !c.hasRival(p, p.score-c.lead) {
			c.won[p.from], c.won[p.to] = p, p
		}
	}
	// A runner-up that found no other partner, yet comes close to being followed itself, is the other half of a split or a merge.
	c.revoke(func(p *pair) bool { return !p.keepsName() && c.hasRival(p, c.enough-c.lead) })
}

// revoke unsettles the pairs that are doubtful. It judges them all first, so that their order has no effect.
func (c contest) revoke(isDoubtful func(*pair) bool) {
	var doubtful []*subject
	for s, p := range c.won {
		if isDoubtful(p) {
			doubtful = append(doubtful, s)
		}
	}
	for _, s := range doubtful {
		delete(c.won, s)
	}
}

// open returns up to limit pairs of s, other than except, that score at least least and whose other subject is unsettled.
func (c contest) open(s *subject, except *pair, least float64, limit int) []*pair {
	var open []*pair
	for _, p := range c.claims[s] {
		if p.score < least || len(open) == limit {
			break
		}
		if p != except && (p.from == s || c.won[p.from] == nil) && (p.to == s || c.won[p.to] == nil) {
			open = append(open, p)
		}
	}
	return open
}

func (c contest) isContested(s *subject, p *pair, least float64) bool {
	return len(c.open(s, p, least, 1)) > 0
}

func (c contest) hasRival(p *pair, least float64) bool {
	return c.isContested(p.from, p, least) || c.isContested(p.to, p, least)
}

// reason says why the best of a subject's candidates was not followed.
func (c contest) reason(candidates []*pair) string {
	if len(candidates) == 0 {
		return NothingAlike
	}
	best := candidates[0]
	least := min(best.score, c.enough) - c.lead
	split, merge := c.isContested(best.from, best, least), c.isContested(best.to, best, least)
	switch {
	case best.score < plausible:
		return ThinEvidence
	case split && merge:
		return Tie
	case split:
		return Split
	case merge:
		return Merge
	}
	return ThinEvidence
}
