// Package rename recognises the workloads and containers of one release under other identities in the next.
//
// What kept its identity is the same thing. Each subject that is gone is then compared with the new ones
// in three respects: its name, its images and its setup (command, flags, variables, ports, mounts).
// Whatever its siblings share counts for less. A pair is followed if its total score is high
// enough and no other pair comes close; anything else stays unmatched, for the user to settle.
package rename

import (
	"cmp"
	"slices"

	"refit/internal/kube"
	"refit/internal/parallel"
)

// Result says what became of the identities that are gone.
// Each list has workloads before containers, and otherwise the order of the old release.
type Result struct {
	Renames []Rename
	// Unmatched has an entry for each old workload that is gone and not followed,
	// and for each such container of a workload that is still there or was followed.
	Unmatched []Unmatched
}

// Rename is a workload or container recognised under a new identity. For a container,
// From is inside the old workload and To inside the new, and their names differ.
type Rename struct {
	From, To kube.ID
	// Evidence holds short phrases for a person, such as "same image example.com/app".
	Evidence []string
}

// Unmatched is a workload or container that is gone and has no clear successor.
type Unmatched struct {
	From kube.ID
	// Reason is one of Tie, Split, Merge, WeakMatch and NoCandidate.
	Reason string
	// Candidates holds the likeliest successors, best first.
	Candidates []Candidate
}

// Candidate is a possible successor.
type Candidate struct {
	ID       kube.ID
	Evidence []string
}

// The reasons for staying unmatched.
const (
	// Tie means that several old ones and several new ones are too alike to pair.
	Tie = "tie"
	// Split means that several new ones resemble the old one.
	Split = "split"
	// Merge means that another old one matches the best candidate as well.
	Merge = "merge"
	// WeakMatch means that the best candidate has too little in common with the old one.
	WeakMatch = "thin evidence"
	// NoCandidate means that there is no candidate.
	NoCandidate = "nothing alike"
)

// Match finds the successors of the old workloads and containers that current lacks.
// An identity that both have is always taken for the same thing.
func Match(old, current []Fingerprint) Result { return defaultPolicy.match(old, current) }

func (p policy) match(old, current []Fingerprint) Result {
	byID := indexByID(current)
	var result Result
	if slices.ContainsFunc(old, func(f Fingerprint) bool { return byID[f.ID] == nil }) {
		sides := parallel.Map([]func() *side{
			func() *side { return workloadSide(old, byID) },
			func() *side { return workloadSide(current, indexByID(old)) },
		}, func(read func() *side) *side { return read() })
		result = p.decide(sides[0], sides[1])
	}
	successors := make(map[kube.ID]kube.ID, len(result.Renames))
	for _, rename := range result.Renames {
		successors[rename.From] = rename.To
	}
	for i, f := range old {
		if successor := byID[cmp.Or(successors[f.ID], f.ID)]; successor != nil {
			containers := p.matchContainers(&old[i], successor)
			result.Renames = append(result.Renames, containers.Renames...)
			result.Unmatched = append(result.Unmatched, containers.Unmatched...)
		}
	}
	return result
}

func (p policy) matchContainers(old, current *Fingerprint) Result {
	if current.HasContainersOf(old) {
		return Result{}
	}
	return p.decide(containerSide(old, current), containerSide(current, old))
}
