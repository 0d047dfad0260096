package assess

import (
	"maps"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/rename"
	"refit/internal/text/textfmt"
)

// locateNews keeps the places of what is new or renamed in a workload, for the release checks.
func (s *Summary) locateNews(c *Context, w *Workload) {
	if !c.History.Differs() {
		return
	}
	added := c.History.AddedIn(w.Source)
	isNews := func(id kube.ID) bool {
		_, isRenamed := c.History.FormerID(id)
		return isRenamed || slices.Contains(added, id)
	}
	if isNews(w.ID) {
		s.newAt = append(s.newAt, located{w.ID, w.Locate(nil)})
	}
	for _, container := range w.Vendor.Containers() {
		if id := w.ID.In(container.Name); isNews(id) {
			s.newAt = append(s.newAt, located{id, w.Locate(container.Path())})
		}
	}
}

type located struct {
	id       kube.ID
	location finding.Location
}

func (r *Release) newLocations() map[kube.ID]finding.Location {
	locations := map[kube.ID]finding.Location{}
	for _, s := range r.Summaries {
		for _, l := range s.newAt {
			locations[l.id] = l.location
		}
	}
	return locations
}

func followersOf(c *Context, summaries []*Summary) map[kube.ID][]finding.Origin {
	followers := maps.Clone(c.Matches.Followers)
	for _, s := range summaries {
		for _, m := range s.containers {
			if m.Followed {
				followers[m.Container] = append(followers[m.Container], m.Origin)
			}
		}
	}
	return followers
}

// checkRenamed reports the workloads and containers that have a new identity since the lock.
func checkRenamed(c *Context, r *Release) (found []finding.Finding) {
	locations := r.newLocations()
	for _, renamed := range c.History.Renames {
		f := finding.New(finding.Renamed, renamed.To, "it was %s (%s)", formerName(renamed), strings.Join(renamed.Evidence, ", "))
		f.Former = renamed.From
		f = r.withOrphan(c, f, renamed).WithActions(finding.FollowRename, finding.Retarget)
		if followers := r.followers[renamed.To]; len(followers) > 0 {
			f = f.WithDetail("its rules follow it").WithActions(finding.DropRule).At("", followers[0])
			f = withSharedFollowers(c, f, renamed, followers)
		} else if f = f.In("", locations[renamed.To]); f.Hint == "" || renamed.From.Kind == "Job" {
			f.Severity = finding.Note // no rule is affected, and nothing is left running
		}
		if changes := changesOfReach(c, renamed); len(changes) > 0 {
			f = f.WithDetail("%s, so check the glob", textfmt.Join(changes, "and", 3)).As(finding.Warning)
		}
		found = append(found, f)
	}
	for _, decided := range c.Decided {
		f := finding.New(finding.Renamed, decided.To, "it was %s, as you said", decided.From.Short()).As(finding.Note)
		f.Former = decided.From
		found = append(found, r.withOrphan(c, f, decided))
	}
	return found
}

// withOrphan gives f the advice to delete what a rename leaves behind, if it leaves anything.
func (r *Release) withOrphan(c *Context, f finding.Finding, renamed rename.Rename) finding.Finding {
	if renamed.From.Kind != "" && renamed.From == renamed.From.Object() {
		f, _ = r.withLeftoverWorkload(c, f, "the old one stays in the cluster, so delete it", renamed.From)
	}
	return f
}

// formerName is as much of the old identity as has changed.
func formerName(r rename.Rename) string {
	switch {
	case r.From.Container != "":
		return r.From.Container
	case r.From.Object() == r.To.Object():
		return r.From.Component
	case r.From.Component == r.To.Component && r.From.Kind == r.To.Kind && r.From.Group == r.To.Group && r.From.Namespace == r.To.Namespace:
		return r.From.Name
	}
	return r.From.Full()
}
