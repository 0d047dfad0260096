package rename

import "slices"

// similarity scores a pair in three respects, each from 0 to 1. None is enough by itself.
type similarity struct {
	name, image, setup float64
}

// pair is an old subject and a possible successor.
type pair struct {
	from, to *subject
	similarity
	score float64
	// distinct is set if something ties these two together that their siblings lack.
	distinct bool
}

// What a pair's circumstances add to the sum of its similarities, or take from it.
const (
	sameNameBonus      = 1.0
	sameNamespaceBonus = 0.5
	onlyContainerBonus = 0.5
	otherKindPenalty   = 0.25
	otherPortsPenalty  = 0.25
	// otherLifetimeFactor applies where one of the two runs to completion and the other keeps running.
	otherLifetimeFactor = 0.6
)

func (c traitCounts) compare(from, to *subject) *pair {
	p := &pair{from: from, to: to, similarity: similarity{
		name:  c.nameSimilarity(from.name, to.name),
		image: c.imageSimilarity(from.images, to.images),
		setup: c.setupSimilarity(from, to),
	}}
	p.score = p.name + p.image + p.setup
	p.distinct = p.name >= containedName || c.shareUniqueTrait(from, to)
	if p.keepsName() {
		p.score += sameNameBonus
		if from.id.Namespace == to.id.Namespace {
			p.score += sameNamespaceBonus
		}
	}
	if from.isOnlyContainer && to.isOnlyContainer {
		p.score += onlyContainerBonus
	}
	if !from.isContainer() && from.id.Kind != to.id.Kind {
		p.score -= otherKindPenalty
	}
	if disagree(portClass, from, to) {
		p.score -= otherPortsPenalty
	}
	if from.runsToCompletion != to.runsToCompletion {
		p.score *= otherLifetimeFactor
	}
	return p
}

func (c traitCounts) shareUniqueTrait(a, b *subject) bool {
	return slices.ContainsFunc(common(a.traits, b.traits), func(t trait) bool { return c[t] == 1 })
}

// disagree reports whether both subjects have traits of a class, but none in common.
func disagree(class class, a, b *subject) bool {
	ofA, ofB := only(class, a.setup), only(class, b.setup)
	return len(ofA) > 0 && len(ofB) > 0 && len(common(ofA, ofB)) == 0
}

func (p *pair) keepsName() bool { return p.from.name.text == p.to.name.text }

const (
	// minImageSimilarity is the similarity below which images count as unrelated.
	minImageSimilarity = 0.2
	// From containedName on, one name holds nearly all of the other.
	containedName = 0.75
	strongSetup   = 0.5
)

// sameProgram keeps apart unrelated programs that were generated from one scaffold, and so share sidecars,
// flags and a generic name. Where the images are unrelated, the name and the setup must both match well.
func (p *pair) sameProgram() bool {
	specific := p.from.name.isSpecific() && p.to.name.isSpecific()
	switch {
	case p.image >= minImageSimilarity, p.from.isOnlyContainer && p.to.isOnlyContainer:
		return true
	case p.keepsName():
		namespace := p.from.id.Namespace
		ownNamespace := namespace == p.to.id.Namespace && namespace != "default" && parseName(namespace).isSpecific()
		return (specific || ownNamespace) && p.setup >= unknownSetup
	}
	return specific && p.name >= containedName && p.setup >= strongSetup
}

// scaleByRarity scales evidence by how well it singles out a subject: agreeing in what is common is worth half.
func scaleByRarity(evidence, rarity float64) float64 { return evidence * (1 + rarity) / 2 }

const (
	// unknownSetup is the similarity of two subjects that show no setup at all.
	unknownSetup = 0.25
	// halfWeightTraits is how many rare traits two subjects must share for that to count half.
	halfWeightTraits = 2
)

// setupSimilarity is the share of their setup that two subjects have in common, rare traits weighing most.
// An identifier counts as a part of both setups if they share it, and otherwise not at all.
func (c traitCounts) setupSimilarity(a, b *subject) float64 {
	shared := c.weigh(common(a.setup, b.setup))
	identifiers := c.weigh(common(a.identifiers, b.identifiers))
	shared += identifiers
	all := (c.weigh(a.setup)+c.weigh(b.setup))/2 + identifiers
	if all == 0 {
		return unknownSetup
	}
	return scaleByRarity(shared/all, shared/(shared+halfWeightTraits))
}
