package assess

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"

	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube/placement"
)

// Total is what the release asks of one pool of nodes, and what is free there.
type Total struct {
	placement.Total
	Profile string
}

// nodeGroups returns the nodes that an autoscaler can start: the overlay's pools, and Karpenter's NodePools.
func (c *Context) nodeGroups() []placement.NodeGroup {
	if c.Cluster == nil {
		return nil
	}
	var pools []rules.Pool
	for _, section := range c.Matches.Sections {
		for _, pool := range section.Pools {
			pools = append(slices.DeleteFunc(pools, func(earlier rules.Pool) bool { return earlier.Name == pool.Name }), pool)
		}
	}
	var groups []placement.NodeGroup
	for _, pool := range pools {
		groups = append(groups, placement.NewNodeGroup(pool.Name, pool.Labels, pool.Taints, pool.Allocatable, int(ptr.Deref(pool.Max, -1))))
	}
	return append(groups, c.Cluster.nodePools...)
}

// judgeTogether completes the placements with how they fit beside each other and the running pods.
func (a *Assessment) judgeTogether(c *Context, earlier placement.Outlook) (found []finding.Finding) {
	if len(a.Placements) == 0 {
		return nil
	}
	release := placement.Release{IsPartial: !c.ValidateAll, Nodes: c.Cluster.Nodes, Pods: c.Cluster.pods, Groups: c.groups, Earlier: earlier}
	release.Workloads = make([]placement.Workload, len(a.Placements))
	for i, p := range a.Placements {
		release.Workloads[i] = placement.Workload{Verdict: p.Verdict, Preempts: p.preempts}
	}
	outlook := release.Judge()
	a.outlook = outlook
	for _, total := range outlook.Totals {
		a.Totals = append(a.Totals, Total{total, c.Profile})
	}
	for i, now := range outlook.Now {
		p := &a.Placements[i]
		if p.Now, p.KnowsPods = now, release.Pods != nil; p.KnowsPods {
			p.NotSimulated = p.NotSimulatedBesidePods()
		}
		if now.Deadlock != "" {
			found = append(found, p.about(finding.New(finding.Suspect, p.Target, "%s", now.Deadlock).WithHint("%s", placement.RolloutFix), "strategy"))
		}
	}
	report := func(code finding.Code, s placement.Shortage) finding.Finding {
		p := &a.Placements[s.Workload]
		f := finding.New(code, p.Target, "%s", s.Problem)
		f.Details = s.Details
		return p.about(f, "")
	}
	for _, s := range outlook.Shortages {
		if f := report(finding.NoRoom, s); s.Relief != "" {
			found = append(found, f.As(finding.Note).WithDetail("%s", s.Relief))
		} else {
			found = append(found, f.WithHint("%s", cmp.Or(s.Fix, "ask for less, add a node, or list what an autoscaler can start under pools")))
		}
	}
	for _, s := range release.OverQuota(c.neighbours.QuotasIn) {
		found = append(found, report(finding.OverQuota, s).WithHint("%s", cmp.Or(s.Fix, "raise the quota, or lower the resources or the replicas")))
	}
	return found
}

// Caveat says what the placements leave out.
func (a Assessment) Caveat() string {
	return placement.Caveat(!slices.ContainsFunc(a.Placements, func(p Placement) bool { return !p.KnowsPods }))
}

func roomFindings(_ *Context, r *Release) []finding.Finding { return r.room }
