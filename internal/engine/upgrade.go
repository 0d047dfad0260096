package engine

import (
	"slices"

	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/rename"
	"refit/internal/parallel"
)

// Upgrade is a move of overlay and lock to a release, and what that means for the user.
type Upgrade struct {
	Assessment
	// Overlay follows the renames, and Lock is of the release. Neither is fit to be
	// saved while there is an error among the findings.
	Overlay *rules.Overlay
	Lock    *lock.Lock
	// IsFirst is set if there was no lock to compare with.
	IsFirst bool

	Rules   []RuleStatus
	Changes []Change
	// Added and Removed hold workloads, and containers of the workloads that stay.
	Added, Removed []kube.ID
}

// PlanUpgrade carries out the user's decisions, follows the clear renames, and assesses every profile.
func PlanUpgrade(in Input, decisions []Decision, clusterFor func(profile string) (*Cluster, error)) (*Upgrade, error) {
	u := &Upgrade{IsFirst: in.Lock == nil}
	in.Cache = &Cache{historyOnly: true}
	decided, err := decideAll(&in, decisions)
	if err != nil {
		return nil, err
	}
	survey, err := TakeSurvey(in, clusterFor)
	if err != nil {
		return nil, err
	}
	u.Assessment = survey.Assessment
	// An upgrade is no deployment, so it need not know every profile's cluster.
	u.Findings = slices.DeleteFunc(withoutUpgradeAdvice(u.Findings), func(f finding.Finding) bool { return f.Code == finding.NeedsNodes })
	for _, d := range decided {
		u.Renames = append(slices.Clip(u.Renames), d)
		u.Findings = append(u.Findings, renamedByHand(d, movesOf(in.Overlay.Sections()[:1])))
	}
	finding.Sort(u.Findings)
	h := in.past()
	u.Rules = ruleStatuses(in, survey, decided)
	u.listTurnover(h)
	if in.Overlay, err = follow(in, survey.Renames); err != nil {
		return nil, err
	}
	u.Overlay, u.Lock = in.Overlay, NewLock(in.Release, in.Overlay)
	return u, nil
}

func renamedByHand(d rename.Rename, namespaces moves) finding.Finding {
	f := finding.New(finding.Renamed, d.To, "it was %s, as you said", d.From.Short()).As(finding.Note)
	f.Former = d.From
	if d.From.Container == "" && d.From.Kind != "" {
		f.Message += namespaces.orphanAdvice(d)
	}
	return f
}

func (u *Upgrade) listTurnover(h *history) {
	if !h.differs() {
		return
	}
	u.Changes = slices.Concat(parallel.Map(h.release.Workloads(), func(o *release.Object) []Change { return h.changesOf(o.Workload()) })...)
	u.Added = h.added()
	for _, doubt := range h.Doubts {
		u.Removed = append(u.Removed, doubt.From)
	}
}

// NewLock records a release, with the vendor's values of all that any profile of the overlay touches.
func NewLock(current *release.Release, overlay *rules.Overlay) *lock.Lock {
	m := Input{Release: current, Overlay: overlay}.matchAll()
	locked := &lock.Lock{Digest: current.Digest(), Objects: map[kube.ID]lock.Values{}}
	locked.Workloads = parallel.Map(current.Workloads(), func(object *release.Object) *lock.Workload {
		w := object.Workload()
		entry := lock.Of(w)
		for _, t := range touchesOf(m.history.binder().plan(w, m.rulesOf[object])) {
			entry.Track(w, t.at, t.Setting)
		}
		for _, rule := range m.rulesOf[object] {
			for _, label := range labelPaths(rule) {
				entry.Track(w, "", label)
			}
		}
		return entry
	})
	for _, object := range m.patchedObjects() {
		for _, t := range m.patchTouches(object, object.Value()) {
			locked.Objects[object.ID] = locked.Objects[object.ID].Record(t.Name, t.Vendor)
		}
	}
	return locked
}
