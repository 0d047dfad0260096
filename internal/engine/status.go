package engine

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube"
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

func ruleStatuses(in Input, survey *Survey, decided []rename.Rename) (statuses []RuleStatus) {
	order := []Status{Unused, Applied, Adopted, Followed, Broken}
	worst := map[string]Status{}
	raise := func(origin tree.Path, status Status) {
		rule := outermostRule(origin).String()
		if slices.Index(order, status) > slices.Index(order, worst[rule]) {
			worst[rule] = status
		}
	}
	for _, origin := range survey.followers {
		raise(origin, Followed)
	}
	for _, f := range survey.Findings {
		if f.Severity == finding.Error && f.Code != finding.NeedsNodes {
			raise(f.Origin, Broken)
		} else if f.Code == finding.Adopted {
			raise(f.Origin, Adopted)
		}
	}
	m := in.matchAll()
	add := func(section *rules.Section, s rules.Selector, path tree.Path, targets []kube.ID) {
		raise(path, Unused)
		if len(targets) > 0 {
			raise(path, Applied)
		}
		if slices.ContainsFunc(decided, func(d rename.Rename) bool { return !s.Name.IsGlob() && slices.Contains(targets, d.To.In("")) }) {
			raise(path, Followed)
		}
		statuses = append(statuses, RuleStatus{string(s.Name), section.Profile, in.Overlay.Location(path), worst[path.String()], targets})
	}
	for _, section := range in.Overlay.Sections() {
		for _, rule := range section.Workloads {
			add(section, rule.Selector, rule.Path, idsOf(m.targets[rule]))
		}
		for _, rule := range section.Objects {
			add(section, rule.Selector, rule.Path, idsOf(m.named(search{Selector: rule.Selector})))
		}
	}
	return statuses
}

// outermostRule returns the start of origin that leads to a workload rule or objects rule.
func outermostRule(origin tree.Path) tree.Path {
	return origin[:slices.IndexFunc(origin, func(step tree.Step) bool { return step.IsIndex })+1]
}
