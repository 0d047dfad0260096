// Package upgrade moves an overlay and its lock to another release: all at once, or one finding at a time.
package upgrade

import (
	"cmp"
	"errors"
	"slices"

	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/engine/assess"
	"refit/internal/engine/drift"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
)

// Upgrade is a move of overlay and lock to a release, and what that means for the user.
type Upgrade struct {
	assess.Assessment
	// Overlay follows the renames, and Lock is of the release. Neither is fit to be
	// saved while there is an error among the findings.
	Overlay *rules.Overlay
	Lock    *lock.Lock
	// IsFirst is set if there was no lock to compare with.
	IsFirst bool

	Rules   []RuleStatus
	Changes []drift.Change
	// Added and Removed hold objects, and containers of the workloads that stay.
	Added, Removed []kube.ID
}

// state is an overlay and a lock, with how the lock relates to the release.
type state struct {
	engine.Input
	baseline *engine.Baseline
	history  *drift.History
}

func stateOf(in engine.Input) state {
	baseline := in.Baseline().WithAllAdded(in)
	in.Release, in.Lock = baseline.History.Release, baseline.History.Lock
	return state{in, baseline, baseline.History}
}

// matchAll matches the rules of every profile at once.
func (s state) matchAll() *match.Matches { return match.Rules(s.history, s.Overlay.Sections()) }

// Plan carries out the user's decisions, follows the clear renames, and assesses every profile. clusterFor may be nil.
func Plan(in engine.Input, decisions []Decision, clusterFor engine.ClusterFor) (*Upgrade, error) {
	return plan(in, decisions, clusterFor, true)
}

// Preview is [Plan] for a caller that saves nothing. It makes no lock.
func Preview(in engine.Input, decisions []Decision, clusterFor engine.ClusterFor) (*Upgrade, error) {
	return plan(in, decisions, clusterFor, false)
}

func plan(in engine.Input, decisions []Decision, clusterFor engine.ClusterFor, makesLock bool) (*Upgrade, error) {
	s, decided, err := decideAll(stateOf(in), decisions)
	if err != nil {
		return nil, err
	}
	u := &Upgrade{IsFirst: in.Lock == nil, Added: s.history.Added()}
	u.Overlay, err = followedHere(s)
	refusal, isRefused := errors.AsType[*meaningError](err)
	if isRefused {
		u.Overlay = s.Overlay
	} else if err != nil {
		return nil, err
	}
	s.Decided = decided
	recorder := newChangeRecorder(s.history)
	if makesLock {
		recorder = newRecorder(s.history, u.Overlay)
	}
	if u.Assessment, err = engine.CheckAllProfiles(s.baseline, s.Input, clusterFor, engine.Options{DryRun: true, Visit: recorder.visit}); err != nil {
		return nil, err
	}
	if u.Changes = recorder.changes(); makesLock {
		u.Lock = recorder.lock()
	}
	u.Findings = asAccepted(u.Findings)
	// Beside another error, which is enough to stop the upgrade, this one may be a mere consequence.
	if isRefused && !finding.Fails(u.Findings, false) {
		f := refusal.finding()
		f.Location.File = cmp.Or(f.Location.File, s.Overlay.Name)
		u.Findings = slices.Insert(u.Findings, 0, f)
	}
	u.Renames = slices.Concat(u.Renames, decided)
	u.Rules = ruleStatuses(s, u.Assessment, decided)
	for _, gone := range slices.Concat(s.history.Unmatched, s.Dropped) {
		u.Removed = append(u.Removed, gone.From)
	}
	if u.Review != nil {
		u.Added, u.Removed = append(u.Added, u.Review.Added...), append(u.Removed, u.Review.Removed...)
	}
	return u, nil
}

// asAccepted takes from findings the actions that an upgrade itself carries out. It leaves out
// needs-nodes, since an upgrade is no deployment and need not know every profile's cluster.
func asAccepted(findings []finding.Finding) []finding.Finding {
	findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Code == finding.NeedsNodes })
	for i, f := range findings {
		if f.Acceptance() != "" {
			findings[i].Actions = nil
		}
	}
	return findings
}
