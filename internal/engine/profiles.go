package engine

import (
	"slices"

	"refit/internal/engine/assess"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/lazy"
)

// ClusterFor returns the cluster of a profile, or for "" of the base. It may return nil.
type ClusterFor func(profile string) (*assess.Cluster, error)

// CheckAllProfiles assesses the base, every profile and, if in combines several, those together.
// What a profile merely inherits from the base is said once. clusterFor may be nil.
func CheckAllProfiles(baseline *Baseline, in Input, clusterFor ClusterFor, options Options) (assess.Assessment, error) {
	results, err := ApplyAllProfiles(baseline, in, clusterFor, options)
	if err != nil {
		return assess.Assessment{}, err
	}
	reviewed := reviewFor(results, in.Profile)
	all := Merge(results)
	all.Review = reviewed
	return all, nil
}

// reviewFor returns the review of one profile, or for "" of the base. What is left behind differs from cluster to
// cluster, so a chosen profile's advice takes the place of the others'.
func reviewFor(results []*Result, profile string) *assess.Review {
	chosen := results[max(slices.IndexFunc(results, func(r *Result) bool { return r.context.Profile == profile }), 0)]
	if chosen.Review == nil {
		return nil
	}
	for _, other := range results {
		if other != chosen && profile != "" {
			other.Findings = slices.DeleteFunc(other.Findings, func(f finding.Finding) bool { return f.IsFromReview && f.Code == finding.Removed })
		} else if !slices.Equal(other.Review.Cleanup, chosen.Review.Cleanup) {
			chosen.Review.OtherCleanups = append(chosen.Review.OtherCleanups, other.context.Profile)
		}
	}
	return chosen.Review
}

// ApplyAllProfiles returns a result for each of [Input.AllProfiles]. clusterFor may be nil.
func ApplyAllProfiles(baseline *Baseline, in Input, clusterFor ClusterFor, options Options) ([]*Result, error) {
	// A profile with no node list of its own is still not judged by the default version.
	in.AssumedVersion = in.Cluster.Version()
	var inputs []Input
	for _, profile := range in.AllProfiles() {
		in.Profile, in.Cluster = profile, nil
		if clusterFor != nil {
			var err error
			if in.Cluster, err = clusterFor(in.Profile); err != nil {
				return nil, err
			}
		}
		inputs = append(inputs, in)
	}
	results, err := run(baseline, inputs, options)
	if err == nil && inputs[0].Cluster != nil {
		for _, profile := range results[1:] {
			profile.excuseMissingNodes()
		}
	}
	return results, err
}

// excuseMissingNodes makes a note of needs-nodes, for a profile that was checked along with a base that has a node list.
func (r *Result) excuseMissingNodes() {
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Code == finding.NeedsNodes {
			f.Severity, f.Problem, f.Hint = finding.Note, "per-node is not counted for this profile", "check it with --profile and its node list"
		}
	}
	r.Findings = slices.DeleteFunc(r.Findings, r.Matches.Allows)
}

// AllProfiles returns "" for the base, each of the overlay's profiles, and the input's own choice if that combines several.
func (in Input) AllProfiles() []string {
	profiles := append([]string{""}, in.Overlay.ProfileNames()...)
	if len(in.Overlay.SplitProfiles(in.Profile)) > 1 {
		profiles = append(profiles, in.Profile)
	}
	return profiles
}

// Merge makes one assessment of what [ApplyAllProfiles] returns, and uses those results up.
func Merge(results []*Result) assess.Assessment {
	base, profiles := results[0], results[1:]
	all := base.Assessment
	if len(profiles) == 0 {
		return all
	}
	ofBase, moved := map[dedupKey]bool{}, movedNamespaces(results)
	for _, f := range base.Findings {
		ofBase[dedupKeyOf(f, moved)] = true
	}
	for _, profile := range profiles {
		for _, f := range profile.Findings {
			if !ofBase[dedupKeyOf(f, moved)] && f.Code != finding.Added {
				all.Findings = append(all.Findings, f)
			}
		}
		all.Totals = append(all.Totals, profile.Totals...)
		all.Placements = append(all.Placements, profile.Placements...)
		all.Followers = append(all.Followers, profile.Followers...)
	}
	all.Findings = withoutShadowed(all.Findings)
	finding.Sort(all.Findings)
	return all
}

// dedupKey is what makes a profile's finding the same as one of the base.
type dedupKey struct {
	code             finding.Code
	target           kube.ID
	setting, message string
	// command is set for a note whose namespaces are left out of message.
	command string
	// rule is set for a miss, since each rule that misses has to be corrected.
	rule finding.Location
}

// movedNamespaces returns those that any of the results moves objects from or to.
func movedNamespaces(results []*Result) map[string]bool {
	moved := map[string]bool{}
	for _, result := range results {
		moves := result.context.Plan.Moves
		for _, old := range moves.From() {
			moved[old], moved[moves.To(old)] = true, true
		}
	}
	return moved
}

var nameInText = lazy.Regexp(`[a-z0-9-]+`)

func dedupKeyOf(f finding.Finding, moved map[string]bool) dedupKey {
	key := dedupKey{code: f.Code, target: f.Target, setting: f.Setting, message: f.Message()}
	if f.Code == finding.NoMatch || f.Code == finding.Ambiguous {
		key.rule = f.Location
	}
	// What the vendor has done is no news in another namespace, unless it takes another command. A warning may weigh more there.
	if len(moved) > 0 && f.IsFromReview && f.Severity == finding.Note {
		withoutMoved := func(name string) string {
			if moved[name] {
				return ""
			}
			return name
		}
		key.message, key.command = nameInText().ReplaceAllStringFunc(key.message, withoutMoved), f.Command
	}
	return key
}

// withoutShadowed drops what the base says of a renamed or removed workload where a profile,
// whose rules name it, says more.
func withoutShadowed(found []finding.Finding) []finding.Finding {
	named := map[kube.ID]bool{}
	for _, f := range found {
		named[f.Former] = named[f.Former] || !f.Origin.IsZero()
	}
	return slices.DeleteFunc(found, func(f finding.Finding) bool { return f.Former != kube.ID{} && f.Origin.IsZero() && named[f.Former] })
}
