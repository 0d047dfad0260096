package rename

import (
	"slices"
	"strings"
	"unicode"
)

// name is the name of a workload, a container or an image, taken apart.
type name struct {
	text string
	// words holds each run of letters or of digits, once.
	words []string
	// joined is the text without separators, in which "frontend-proxy" meets "frontendproxy".
	joined string
}

func parseName(text string) name {
	var words []string
	for rest := strings.ToLower(text); ; {
		if rest = strings.TrimLeftFunc(rest, isSeparator); rest == "" {
			break
		}
		end := wordLength(rest)
		words, rest = append(words, splitCompound(rest[:end])...), rest[end:]
	}
	joined := strings.Join(words, "")
	return name{text: text, joined: joined, words: sortedSet(words)}
}

// wordLength measures the run of letters or of digits that text starts with. A version such as "v2" is one word.
func wordLength(text string) int {
	start := 0
	if len(text) > 1 && text[0] == 'v' && isDigit(rune(text[1])) {
		start = 1
	}
	digits := isDigit(rune(text[start]))
	if end := strings.IndexFunc(text[start:], func(r rune) bool { return isSeparator(r) || isDigit(r) != digits }); end >= 0 {
		return start + end
	}
	return len(text)
}

func isDigit(r rune) bool       { return r >= '0' && r <= '9' }
func isSeparator(r rune) bool   { return !unicode.IsLetter(r) && !isDigit(r) }
func isNumber(word string) bool { return isDigit(rune(word[len(word)-1])) }

// A short word turns up inside others by chance.
const (
	shortestPrefix = 2
	shortestInfix  = 4
)

// has reports whether word is in n, by itself or as part of a compound.
func (n name) has(word string) bool {
	switch {
	case isNumber(word) || len(word) < shortestPrefix:
		return slices.Contains(n.words, word)
	case len(word) >= shortestInfix:
		return strings.Contains(n.joined, word)
	}
	return slices.ContainsFunc(n.words, func(other string) bool { return strings.HasPrefix(other, word) })
}

// shareIn returns how much of n's words, by weight, other has.
func (n name) shareIn(other name, weight func(word string) float64) float64 {
	var found, all float64
	for _, word := range n.words {
		w := weight(word)
		all += w
		if other.has(word) {
			found += w
		}
	}
	if all == 0 {
		return 0
	}
	return found / all
}

// overlap turns the shares that two names have of each other into a similarity. A rename tends to add or
// drop words, while siblings swap one for another, so what counts most is that one name holds all of the other.
func overlap(a, b float64) float64 {
	more, less := max(a, b), min(a, b)
	return more * more * (3 + less) / 4
}

// nameSimilarity gives little weight to words that many names have, such as a release's prefix.
func (c traitCounts) nameSimilarity(a, b name) float64 {
	weight := func(word string) float64 { return c.rarity(trait{wordClass, word}) }
	return overlap(a.shareIn(b, weight), b.shareIn(a, weight))
}

// genericWords say what sort of thing a program is, but not which one.
var genericWords = []string{
	"agent", "api", "app", "backend", "controller", "csi", "daemon", "driver", "frontend", "kube", "kubernetes", "manager",
	"node", "operator", "plugin", "provisioner", "proxy", "server", "service", "system", "web", "webhook", "worker",
}

// splitCompound takes a generic ending off a word, as in "cartservice" or "nfsplugin".
func splitCompound(word string) []string {
	for _, ending := range genericWords {
		if stem, found := strings.CutSuffix(word, ending); found && len(stem) >= shortestPrefix && len(ending) >= shortestInfix {
			return []string{stem, ending}
		}
	}
	return []string{word}
}

func isSpecific(word string) bool {
	return len(word) > 1 && !isNumber(word) && !slices.Contains(genericWords, word)
}

func (n name) isSpecific() bool { return slices.ContainsFunc(n.words, isSpecific) }
