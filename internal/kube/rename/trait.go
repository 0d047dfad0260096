package rename

import (
	"cmp"
	"slices"
	"strings"
)

// class is a sort of trait.
type class uint8

const (
	nameClass class = iota
	wordClass
	imageClass

	// The setup says how a program is run. Both what is shared and what differs count.
	commandClass
	portClass
	envClass
	flagClass
	mountClass

	// Identifiers are often renamed along with their workload, so only those that stay count.
	containerClass
	accountClass
	labelClass
)

func (c class) String() string {
	return [...]string{"name", "word", "image", "command", "port", "env var", "flag", "mount", "container name", "service account", "selector label"}[c]
}

// trait is one fact about a subject.
type trait struct {
	class class
	text  string
}

func compareTraits(a, b trait) int {
	if a.class != b.class {
		return cmp.Compare(a.class, b.class)
	}
	return strings.Compare(a.text, b.text)
}

func sortedTraits(traits []trait) []trait {
	slices.SortFunc(traits, compareTraits)
	return slices.Compact(traits)
}

func appendTraits(traits []trait, class class, texts ...string) []trait {
	for _, text := range texts {
		if text != "" {
			traits = append(traits, trait{class, text})
		}
	}
	return traits
}

// traitCounts counts the subjects that have a trait, in whichever release has more of them.
type traitCounts map[trait]int

// raisedTo changes c, and returns it.
func (c traitCounts) raisedTo(other traitCounts) traitCounts {
	for t, n := range other {
		// A trait that is not counted is as rare as one that only one subject has.
		if n > 1 {
			c[t] = max(c[t], n)
		}
	}
	return c
}

// rarity is 1 for a trait that singles out one subject, and falls as more have it.
func (c traitCounts) rarity(t trait) float64 { return 1 / float64(max(c[t], 1)) }

func (c traitCounts) weigh(traits []trait) (weight float64) {
	for _, t := range traits {
		weight += c.rarity(t)
	}
	return weight
}

// common returns the traits that two sorted lists share.
func common(a, b []trait) []trait {
	var shared []trait
	for _, t := range a {
		if _, found := slices.BinarySearchFunc(b, t, compareTraits); found {
			shared = append(shared, t)
		}
	}
	return shared
}

// only returns the part of a sorted list that is of one class.
func only(class class, traits []trait) []trait {
	start, _ := slices.BinarySearchFunc(traits, trait{class: class}, compareTraits)
	end, _ := slices.BinarySearchFunc(traits, trait{class: class + 1}, compareTraits)
	return traits[start:end]
}
