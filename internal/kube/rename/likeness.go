package rename

import "slices"

// likeness is what three witnesses say of a pair, each from 0 to 1. None is enough by itself.
type likeness struct {
	name, image, setup float64
}

// pair is an old subject and a possible successor.
type pair struct {
	from, to *subject
	likeness
	score float64
	// distinct is set if something ties these two together that their siblings lack.
	distinct bool
}

// What a pair's circumstances add to the sum of its witnesses, or take from it.
const (
	sameNameBonus     = 1.0
	samePlaceBonus    = 0.5
	aloneBonus        = 0.5
	otherKindPenalty  = 0.25
	otherPortsPenalty = 0.25
	// otherLifeFactor applies where one of the two runs to completion and the other keeps running.
	otherLifeFactor = 0.6
)

func (c census) compare(from, to *subject) *pair {
	p := &pair{from: from, to: to, likeness: likeness{
		name:  c.nameLikeness(from.name, to.name),
		image: c.imageLikeness(from.images, to.images),
		setup: c.setupLikeness(from, to),
	}}
	p.score = p.name + p.image + p.setup
	p.distinct = p.name >= containedName || c.shareUniqueTrait(from, to)
	if p.keepsName() {
		p.score += sameNameBonus
		if from.id.Namespace == to.id.Namespace {
			p.score += samePlaceBonus
		}
	}
	if from.alone && to.alone {
		p.score += aloneBonus
	}
	if !from.isContainer() && from.id.Kind != to.id.Kind {
		p.score -= otherKindPenalty
	}
	if disagree(portClass, from, to) {
		p.score -= otherPortsPenalty
	}
	if from.ends != to.ends {
		p.score *= otherLifeFactor
	}
	return p
}

func (c census) shareUniqueTrait(a, b *subject) bool {
	return slices.ContainsFunc(common(a.traits, b.traits), func(t trait) bool { return c[t] == 1 })
}

// disagree reports whether both subjects have traits of a class, but none in common.
func disagree(class class, a, b *subject) bool {
	ofA, ofB := only(class, a.setup), only(class, b.setup)
	return len(ofA) > 0 && len(ofB) > 0 && len(common(ofA, ofB)) == 0
}

func (p *pair) keepsName() bool { return p.from.name.text == p.to.name.text }

const (
	// leastImage is the likeness below which images count as unrelated.
	leastImage = 0.2
	// From containedName on, one name holds nearly all of the other.
	containedName = 0.75
	strongSetup   = 0.5
)

// sameProgram keeps apart strangers that were generated from one scaffold, and so share sidecars,
// flags and a generic name. Where the images are unrelated, the name and the setup must both be telling.
func (p *pair) sameProgram() bool {
	specific := p.from.name.isSpecific() && p.to.name.isSpecific()
	switch {
	case p.image >= leastImage, p.from.alone && p.to.alone:
		return true
	case p.keepsName():
		namespace := p.from.id.Namespace
		ownNamespace := namespace == p.to.id.Namespace && namespace != "default" && parseName(namespace).isSpecific()
		return (specific || ownNamespace) && p.setup >= unknownSetup
	}
	return specific && p.name >= containedName && p.setup >= strongSetup
}

// halfUnlessRare scales evidence by how well it singles out a subject: agreeing in what is common is worth half.
func halfUnlessRare(evidence, rarity float64) float64 { return evidence * (1 + rarity) / 2 }

const (
	// unknownSetup is the likeness of two subjects that show no setup at all.
	unknownSetup = 0.25
	// halfTelling is how many rare traits two subjects must share for that to be half convincing.
	halfTelling = 2
)

// setupLikeness is the share of their setup that two subjects have in common, rare traits weighing most.
// A mark counts as a part of both setups if they share it, and otherwise not at all.
func (c census) setupLikeness(a, b *subject) float64 {
	shared := c.weigh(common(a.setup, b.setup))
	marks := c.weigh(common(a.marks, b.marks))
	shared += marks
	all := (c.weigh(a.setup)+c.weigh(b.setup))/2 + marks
	if all == 0 {
		return unknownSetup
	}
	return halfUnlessRare(shared/all, shared/(shared+halfTelling))
}
