package rename

import (
	"cmp"
	"fmt"
	"slices"

	"refit/internal/text/textfmt"
)

const (
	// similarName is the similarity from which names are called similar.
	similarName = 0.3
	// maxExamples is how many shared things one phrase names.
	maxExamples = 2
	maxPhrases  = 5
)

// evidence describes what a pair has in common, the most important first.
func (c traitCounts) evidence(p *pair) []string {
	var phrases []string
	if p.keepsName() {
		phrases = append(phrases, "same name")
	} else if p.name >= similarName {
		phrases = append(phrases, "similar name")
	}
	if phrase := c.imageEvidence(p); phrase != "" {
		phrases = append(phrases, phrase)
	}
	if p.from.isOnlyContainer && p.to.isOnlyContainer {
		phrases = append(phrases, "the only container")
	}
	for class := commandClass; class <= labelClass; class++ {
		if phrase := traitEvidence(class, only(class, p.from.traits), only(class, p.to.traits)); phrase != "" {
			phrases = append(phrases, phrase)
		}
	}
	return phrases[:min(len(phrases), maxPhrases)]
}

func (c traitCounts) imageEvidence(p *pair) string {
	shared := slices.DeleteFunc(slices.Clone(p.from.images), func(image string) bool { return !slices.Contains(p.to.images, image) })
	if len(shared) > 0 {
		slices.SortStableFunc(shared, func(a, b string) int { return cmp.Compare(c[trait{imageClass, a}], c[trait{imageClass, b}]) })
		return "same " + plural(imageClass, len(shared)) + " " + textfmt.Join(shared, "and", maxExamples)
	}
	if p.image >= minImageSimilarity {
		return "similar " + plural(imageClass, len(p.to.images)) + " " + textfmt.Join(p.to.images, "and", maxExamples)
	}
	return ""
}

func traitEvidence(class class, old, current []trait) string {
	shared := common(old, current)
	all := len(old) + len(current) - len(shared)
	switch {
	case len(shared) == 0:
		return ""
	case len(shared) < all:
		return fmt.Sprintf("%d of %d %s in common", len(shared), all, plural(class, all))
	case all == 1:
		return fmt.Sprintf("same %s %s", class, shared[0].text)
	}
	return "same " + textfmt.Count(all, class.String())
}

func plural(class class, n int) string {
	if n == 1 {
		return class.String()
	}
	return class.String() + "s"
}
