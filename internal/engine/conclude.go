package engine

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
)

// conclude gathers the documents, and reports what can only be seen across all of them.
func (r *run) conclude(edits []*documentEdit) *Result {
	result := &Result{Release: r.Release, edits: make(map[*release.Document]*documentEdit), matching: r.matching}
	result.Renames = r.history.Renames
	var ofDocuments []finding.Finding
	tally := newTally()
	for i, edit := range edits {
		if edit == nil {
			continue
		}
		document := r.Release.Documents()[i]
		result.edits[document] = edit
		ofDocuments = append(ofDocuments, edit.findings...)
		tally.add(edit.attempts)
		for j, outcome := range edit.outcomes {
			if outcome.Verdict != nil {
				result.Placements = append(result.Placements, Placement{Target: document.Objects[j].ID, Profile: r.Profile, Verdict: *outcome.Verdict})
			}
		}
	}
	for _, a := range tally.followed {
		r.followers[a.target] = append(r.followers[a.target], a.origin)
	}
	r.reportMissingContainers(tally)
	missed := slices.Concat(r.misses, ofDocuments)
	result.Findings = r.finish(slices.Concat(
		r.lockFindings(), r.Release.Notices(), r.misses, r.turnover(tally.reached, missed), ofDocuments,
		r.idle(tally), r.embeddedPods(), result.collisions(), result.emptiness(),
	))
	return result
}

func (r *run) embeddedPods() (found []finding.Finding) {
	if !r.Thorough {
		return nil
	}
	for _, pod := range r.Release.EmbeddedPods() {
		f := finding.New(finding.EmbeddedPod, pod.Object.ID, "workload rules do not reach this pod template; use an objects patch")
		f.Setting, f.Location = pod.Path.String(), pod.Object.Location(pod.Path)
		found = append(found, f)
	}
	return found
}

func (r *Result) emptiness() []finding.Finding {
	if slices.ContainsFunc(r.Release.Objects(), func(o *release.Object) bool { return !r.Outcome(o).Dropped }) {
		return nil
	}
	const message = "the overlay drops every object, and an empty manifest would prune a whole install; narrow the drop rules"
	return []finding.Finding{finding.New(finding.Refused, kube.ID{}, message)}
}

// finish drops what the user has allowed, and gives the rest their places and order.
func (r *run) finish(found []finding.Finding) []finding.Finding {
	found = slices.DeleteFunc(found, r.isAllowed)
	for i := range found {
		f := &found[i]
		f.Profile = r.Profile
		if f.Origin != nil {
			f.Location = r.Overlay.Location(f.Origin)
		}
	}
	finding.Sort(found)
	return found
}

func (r *run) isAllowed(f finding.Finding) bool {
	if f.Severity == finding.Error && f.Code != finding.PlatformWidened {
		return false
	}
	allows := func(rule *rules.Rule) bool { return slices.Contains(rule.Allow, f.Code) }
	applied := r.rulesOf[r.byID()[f.Target.In("")]]
	if f.Code == finding.NamespaceLeft && applied == nil {
		// No workload rule can name a ConfigMap, so one for all workloads stands in.
		applied = slices.DeleteFunc(slices.Clone(r.globs), func(rule *rules.Rule) bool { return rule.Name != "*" })
	}
	return slices.ContainsFunc(applied, allows)
}

func (r *run) lockFindings() []finding.Finding {
	switch {
	case !r.Locked || r.Lock != nil && r.Lock.Digest == r.Release.Digest():
		return nil
	case r.Lock == nil:
		return []finding.Finding{finding.New(finding.NotLocked, kube.ID{}, "there is no lock beside %s; run refit upgrade to make one", r.Overlay.Name)}
	}
	f := finding.New(finding.NotLocked, kube.ID{}, "%s is not the release in the lock; review it with refit upgrade", r.Release.Name())
	return []finding.Finding{f}
}
