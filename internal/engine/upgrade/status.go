package upgrade

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/engine/assess"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/rename"
	"refit/internal/yaml/tree"
)

// Status is how a rule fares with a release.
type Status string

// The statuses, from the best to the worst. Unused is an optional rule that matches nothing.
const (
	Unused   Status = "unused"
	Applied  Status = "applied"
	Adopted  Status = "adopted"
	Followed Status = "followed"
	Broken   Status = "broken"
)

// RuleStatus is the status of one workload rule or objects rule.
type RuleStatus struct {
	// Rule is the name or glob that it goes by.
	Rule     string
	Profile  string
	Location finding.Location
	Status   Status
	Targets  []kube.ID
}

func ruleStatuses(in state, assessed assess.Assessment, decided []rename.Rename) (statuses []RuleStatus) {
	order := []Status{Unused, Applied, Adopted, Followed, Broken}
	worst := map[string]Status{}
	raise := func(origin finding.Origin, status Status) {
		rule := outermostRule(origin).String()
		if slices.Index(order, status) > slices.Index(order, worst[rule]) {
			worst[rule] = status
		}
	}
	for _, origin := range assessed.Followers {
		raise(origin, Followed)
	}
	for _, f := range assessed.Findings {
		if f.Severity == finding.Error && f.Code != finding.NeedsNodes {
			raise(f.Origin, Broken)
		} else if f.Code == finding.Adopted {
			raise(f.Origin, Adopted)
		}
	}
	m := in.matchAll()
	add := func(section *rules.Section, s rules.Selector, origin finding.Origin, targets []kube.ID) {
		if origin.Shared && len(targets) == 0 && worst[origin.String()] == "" {
			return // it is for other releases
		}
		raise(origin, Unused)
		if len(targets) > 0 {
			raise(origin, Applied)
		}
		if slices.ContainsFunc(decided, func(d rename.Rename) bool { return !s.Name.IsGlob() && slices.Contains(targets, d.To.In("")) }) {
			raise(origin, Followed)
		}
		statuses = append(statuses, RuleStatus{string(s.Name), section.Profile, in.Overlay.Locate(origin), worst[origin.String()], targets})
	}
	for _, section := range in.Overlay.Sections() {
		for _, rule := range section.Workloads {
			add(section, rule.Selector, rule.Origin, workloadIDs(m.Targets(rule)))
		}
		for _, rule := range section.Objects {
			add(section, rule.Selector, rule.Origin, match.IDs(m.Named(rule.Selector, false)))
		}
	}
	return statuses
}

// outermostRule returns the start of origin that leads to a workload rule or objects rule.
func outermostRule(origin finding.Origin) finding.Origin {
	origin.Path = origin.Path[:slices.IndexFunc(origin.Path, func(step tree.Step) bool { return step.IsIndex })+1]
	return origin
}

func workloadIDs(workloads []*release.Workload) []kube.ID {
	ids := make([]kube.ID, len(workloads))
	for i, w := range workloads {
		ids[i] = w.ID
	}
	return ids
}
