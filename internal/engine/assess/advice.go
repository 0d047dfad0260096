package assess

import (
	"fmt"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/review"
	"refit/internal/text/textfmt"
)

// Gone is an object that only the locked release has, with what to do about it.
type Gone struct {
	Leftover
	Advice finding.Finding
}

// listGoneWorkloads is for a lock that knows of no other objects.
func (c *comparison) listGoneWorkloads() {
	for _, w := range c.History.Lock.Workloads {
		if w.ID.Component != "" || c.Release.Find(w.ID) != nil {
			continue
		}
		f := finding.New(finding.Removed, w.ID, "it is gone from the release, but stays in the cluster")
		if f, isLeft := c.result.withLeftoverWorkload(c.Context, f, "delete it", w.ID); isLeft {
			applied, _ := asApplied(c.Context, w.ID)
			c.review.Gone = append(c.review.Gone, Gone{Leftover{ID: w.ID, Applied: applied}, f})
		}
	}
}

// AdviseDelete gives f a hint to delete an object of a cluster, with what that destroys. It gives no command where that is data.
func AdviseDelete(f finding.Finding, hint string, id kube.ID, facts *review.Facts) finding.Finding {
	return withoutHarm(withDelete(f, hint, id), id, facts)
}

// AdviseRecreate is [AdviseDelete] for an object in which a cluster refuses to change a field, such as "selector".
func AdviseRecreate(f finding.Finding, id kube.ID, facts *review.Facts, field string) finding.Finding {
	return withoutHarm(withRecreate(f, id, field), id, facts)
}

func withoutHarm(f finding.Finding, id kube.ID, facts *review.Facts) finding.Finding {
	if holdsData(&pair{id: id, old: facts}) {
		f.Command = ""
	}
	return f
}

// AdviseSwitch gives f the command that takes a running workload off rolling updates. key is its spec's field for the strategy.
func AdviseSwitch(f finding.Finding, id kube.ID, key, strategy string) finding.Finding {
	patch := fmt.Sprintf(`{"spec":{%q:{"type":%q,"rollingUpdate":null}}}`, key, strategy)
	f.Hint, f.Command = "switch the running one first", kubectl("patch", id, "-p", textfmt.ShellWord(patch))
	return f
}
