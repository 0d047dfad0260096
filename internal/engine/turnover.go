package engine

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/rename"
	"refit/internal/text/textfmt"
)

// turnover reports the workloads and containers that were renamed, added or removed since the lock.
// reached holds the containers that some container rule applies to, and said the findings so far.
func (r *run) turnover(reached map[kube.ID]bool, said []finding.Finding) []finding.Finding {
	var found []finding.Finding
	for _, renamed := range r.history.Renames {
		found = append(found, r.renamed(renamed))
	}
	for _, id := range r.history.added() {
		if object := r.byID()[id]; id.Container == "" {
			found = append(found, r.added(id, "workload", len(r.rulesOf[object])+len(r.patchesOf[object]) > 0))
		} else {
			found = append(found, r.added(id, "container", reached[id]))
		}
	}
	isMissed := map[kube.ID]bool{}
	for _, f := range said {
		isMissed[f.Former] = true
	}
	for _, doubt := range r.history.Doubts {
		if !isMissed[doubt.From] {
			found = append(found, r.removed(doubt.From))
		}
	}
	return found
}

func (r *run) renamed(renamed rename.Rename) finding.Finding {
	f := finding.New(finding.Renamed, renamed.To, "it was %s (%s)", renamed.From, strings.Join(renamed.Evidence, ", "))
	f.Former = renamed.From
	orphanAdvice := r.namespaces.orphanAdvice(renamed)
	if followers := r.followers[renamed.To]; len(followers) > 0 {
		f.Origin = followers[0]
		f.Message += "; its rules follow it"
	} else {
		f.Location = r.placeOf(renamed.To)
		if orphanAdvice == "" || renamed.From.Kind == "Job" {
			f.Severity = finding.Note // no rule is affected, and nothing is left running
		}
	}
	if globs := r.globsThatTurn(renamed); len(globs) > 0 {
		f.Severity = finding.Warning
		f.Message += fmt.Sprintf("; that changes whether the rule for %s reaches it, so check the glob", textfmt.Join(globs, "and", 3))
	}
	f.Message += orphanAdvice + thenUpgrade
	return f
}

// globsThatTurn lists the rules whose globs take in just one of the two identities.
func (r *run) globsThatTurn(renamed rename.Rename) (turned []string) {
	reaches := func(rule *rules.Rule, id kube.ID) bool {
		return rule.Matches(id) && !slices.ContainsFunc(rule.Except, func(p rules.Pattern) bool { return p.IsGlob() && p.Matches(id.Name) })
	}
	for _, rule := range r.globs {
		if renamed.To.Container == "" && reaches(rule, renamed.From) != reaches(rule, renamed.To) {
			turned = append(turned, rule.String())
		}
	}
	for _, rule := range r.rulesOf[r.byID()[renamed.To.In("")]] {
		for _, inner := range rule.Containers {
			if renamed.To.Container != "" && inner.Name.IsGlob() && inner.Name.Matches(renamed.From.Container) != inner.Name.Matches(renamed.To.Container) {
				turned = append(turned, inner.String())
			}
		}
	}
	return turned
}

func (r *run) added(id kube.ID, noun string, isReached bool) finding.Finding {
	f := finding.New(finding.Added, id, "this %s is new, and no rule reaches it; add one if it needs your settings"+thenUpgrade, noun)
	if isReached {
		f = finding.New(finding.Added, id, "this %s is new, and your rules reach it", noun).As(finding.Note)
	}
	f.Location = r.placeOf(id)
	return f
}

func (r *run) removed(id kube.ID) finding.Finding {
	f := finding.New(finding.Removed, id, "this container is gone")
	f.Former = id
	if id.Container == "" {
		f.Message = "this workload is gone, but stays in the cluster, so delete it: " + r.namespaces.deleteCommand(id)
	}
	return f
}

func (r *run) placeOf(id kube.ID) finding.Location {
	object := r.byID()[id.In("")]
	container, _ := object.Workload().Container(id.Container)
	return object.Location(container.Path)
}
