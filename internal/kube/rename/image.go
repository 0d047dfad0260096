package rename

import (
	"path"
	"slices"
	"strings"
)

// relatedImage is the most that an image under another name can score.
const relatedImage = 0.6

// imageSimilarity takes the worst match, so that shared sidecars do not count:
// it is 0 unless each image of one side has a counterpart on the other.
func (c traitCounts) imageSimilarity(a, b []string) float64 {
	if len(a) == 0 || len(b) == 0 {
		return 0
	}
	bestA, bestB := make([]float64, len(a)), make([]float64, len(b))
	rarity := 0.0
	for i := range a {
		for j := range b {
			like := repositorySimilarity(a[i], b[j])
			bestA[i], bestB[j] = max(bestA[i], like), max(bestB[j], like)
			if like > 0 {
				rarity = max(rarity, min(c.rarity(trait{imageClass, a[i]}), c.rarity(trait{imageClass, b[j]})))
			}
		}
	}
	return scaleByRarity(max(slices.Min(bestA), slices.Min(bestB)), rarity)
}

// repositorySimilarity compares two full repositories.
func repositorySimilarity(a, b string) float64 {
	if a == b {
		return 1
	}
	nameA, nameB := programOf(a), programOf(b)
	_, pathA, _ := strings.Cut(a, "/")
	_, pathB, _ := strings.Cut(b, "/")
	if pathA == pathB && nameA.text == nameB.text {
		return 1 // a move to another registry
	}
	weight := func(word string) float64 {
		if isSpecific(word) || isNumber(word) {
			return 1
		}
		return 0
	}
	shareA, shareB := nameA.shareIn(nameB, weight), nameB.shareIn(nameA, weight)
	if path.Dir(pathA) != path.Dir(pathB) && max(shareA, shareB) < 1 {
		return 0 // between publishers, a word in common is chance
	}
	return relatedImage * overlap(shareA, shareB)
}

// programOf returns the shortest ending of a repository that says which program it holds:
// "redis" of docker.io/library/redis, but "shop/controller" of example.com/shop/controller.
func programOf(repository string) name {
	for start := len(repository); ; {
		start = strings.LastIndexByte(repository[:start], '/')
		if n := parseName(repository[start+1:]); start < 0 || n.isSpecific() {
			return n
		}
	}
}
