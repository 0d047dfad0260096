package engine

import (
	"maps"
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Survey is the assessment of the base and of every profile together.
type Survey struct {
	Assessment
	// followers holds each name in the overlay that follows a rename.
	followers []tree.Path
}

// TakeSurvey applies the base and then each profile. What a profile merely inherits from
// the base is said once. clusterFor may be nil, and may return nil.
func TakeSurvey(in Input, clusterFor func(profile string) (*Cluster, error)) (*Survey, error) {
	ofBase := map[gist]bool{}
	survey, baseHasCluster := &Survey{}, false
	in.Cache = &Cache{history: in.past(), historyOnly: true}
	for _, section := range in.Overlay.Sections() {
		in.Profile, in.Cluster = section.Profile, nil
		var err error
		if clusterFor != nil {
			if in.Cluster, err = clusterFor(in.Profile); err != nil {
				return nil, err
			}
		}
		baseHasCluster = baseHasCluster || in.Profile == "" && in.Cluster != nil
		result, err := Apply(in)
		if err != nil {
			return nil, err
		}
		for _, f := range result.Findings {
			k := gistOf(f)
			if f.Code == finding.NeedsNodes && baseHasCluster {
				f.Severity, f.Message = finding.Note, "per-node is not counted for this profile; check it with --profile and its node list"
			}
			if in.Profile == "" || !ofBase[k] && f.Code != finding.Added {
				survey.Findings = append(survey.Findings, f)
			}
			ofBase[k] = ofBase[k] || in.Profile == ""
		}
		survey.Renames = result.Renames
		survey.Placements = append(survey.Placements, result.Placements...)
		survey.followers = append(survey.followers, slices.Concat(slices.Collect(maps.Values(result.matching.followers))...)...)
	}
	survey.Findings = withoutShadowed(survey.Findings, len(in.Overlay.Profiles) > 0)
	finding.Sort(survey.Findings)
	return survey, nil
}

// gist is what makes a profile's finding the same as one of the base.
type gist struct {
	code             finding.Code
	target           kube.ID
	setting, message string
	// rule is set for a miss, since each rule that misses has to be corrected.
	rule finding.Location
}

func gistOf(f finding.Finding) gist {
	g := gist{code: f.Code, target: f.Target, setting: f.Setting, message: f.Message}
	if f.Code == finding.NoMatch || f.Code == finding.Ambiguous {
		g.rule = f.Location
	}
	return g
}

// withoutShadowed drops what the base says of a renamed or removed workload where a profile,
// whose rules name it, says more.
func withoutShadowed(found []finding.Finding, hasProfiles bool) []finding.Finding {
	if !hasProfiles {
		return found
	}
	named := map[kube.ID]bool{}
	for _, f := range found {
		named[f.Former] = named[f.Former] || f.Origin != nil
	}
	return slices.DeleteFunc(found, func(f finding.Finding) bool { return f.Former != kube.ID{} && f.Origin == nil && named[f.Former] })
}
