// Package suggest finds the word that a user probably meant.
package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"refit/internal/text/textfmt"
)

// Nearest returns the candidate that word is a plausible typo of, or "".
func Nearest(word string, candidates []string) string {
	best, bestDistance := "", max(2, len(word)/3)+1
	for _, candidate := range candidates {
		if d := distance(word, candidate); d < bestDistance && d < max(len(word), len(candidate)) {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// Rank returns the candidates with the most similar first.
func Rank(word string, candidates []string) []string {
	scores := make(map[string]float64, len(candidates))
	for _, candidate := range candidates {
		scores[candidate] = Similarity(word, candidate)
	}
	ranked := slices.Clone(candidates)
	slices.SortStableFunc(ranked, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
	return ranked
}

// Similarity is 1 for words that differ only in case, and falls to 0 with each edit between them.
func Similarity(a, b string) float64 {
	return 1 - float64(distance(a, b))/float64(max(len(a), len(b), 1))
}

// maxWordLength bounds the quadratic cost of distance.
const maxWordLength = 256

// distance counts insertions, deletions, replacements and swaps, ignoring case.
func distance(a, b string) int {
	a, b = strings.ToLower(a[:min(len(a), maxWordLength)]), strings.ToLower(b[:min(len(b), maxWordLength)])
	before, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := range len(a) {
		row[0] = i + 1
		for j := range len(b) {
			replace := previous[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], before[j-1]+1)
			}
		}
		before, previous, row = previous, row, before
	}
	return previous[len(b)]
}

// Hint is the fix for a word that is not among the valid ones.
func Hint(word string, valid []string) string {
	if nearest := Nearest(word, valid); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "use " + textfmt.Join(Rank(word, valid), "or", 8)
}
