package overlay

import (
	"maps"
	"slices"

	"refit/internal/app"
	"refit/internal/engine"
	"refit/internal/engine/assess"
	"refit/internal/engine/upgrade"
	"refit/internal/finding"
	"refit/internal/kube/release"
	"refit/manifest"
)

// Check does what refit check does: it validates every workload, under the chosen profile or, with none,
// under each. With [ErrFindings] the findings are still returned.
func (o *Overlay) Check(vendor *manifest.Release, options Options) ([]Finding, error) {
	in, err := o.input(vendor, options)
	if err != nil {
		return nil, err
	}
	in.CheckOrder = true
	assessed, err := app.Check(in, o.clusterFor(in))
	if err != nil {
		return nil, err
	}
	return findingsOf(assessed)
}

// Upgrade does what refit upgrade does, but writes nothing and leaves source alone. It reviews the move from the
// release in options.Lock to vendor, and returns the overlay with the renames written into it. Save that together with its
// [Overlay.Lock] of vendor. With [ErrFindings] there are findings, but no overlay.
//
// renames, which may be nil, settles what has no clear successor, as --rename OLD=NEW does. A new name of "" is --drop.
func (o *Overlay) Upgrade(vendor *manifest.Release, options Options, renames map[string]string) (*Overlay, []Finding, error) {
	in, err := o.input(vendor, options)
	if err != nil {
		return nil, nil, err
	}
	var decisions []upgrade.Decision
	for _, old := range slices.Sorted(maps.Keys(renames)) {
		decisions = append(decisions, upgrade.Decision{Old: old, New: renames[old]})
	}
	planned, err := app.PlanUpgrade(in, decisions, o.clusterFor(in))
	if err != nil {
		return nil, nil, err
	}
	findings, err := findingsOf(planned.Assessment)
	if err != nil {
		return nil, findings, err
	}
	return &Overlay{planned.Overlay, o.files}, findings, nil
}

// Compare does what refit compare does: it says what is risky about the move from one release to another.
func Compare(old, next *manifest.Release) ([]Finding, error) {
	compared, err := app.Compare((*release.Release)(old), (*release.Release)(next))
	if err != nil {
		return nil, err
	}
	return findingsOf(compared.Assessment)
}

// clusterFor gives the chosen profile the input's cluster, and the others those that the overlay names.
func (o *Overlay) clusterFor(in engine.Input) engine.ClusterFor {
	return func(profile string) (*assess.Cluster, error) {
		if profile == in.Profile {
			return in.Cluster, nil
		}
		return o.namedCluster(profile)
	}
}

func (o *Overlay) namedCluster(profile string) (*assess.Cluster, error) {
	if o.files == nil {
		return nil, nil
	}
	return o.files.NamedCluster(o.rules.NodesFile(profile))
}

// findingsOf returns [ErrFindings] too, if one is an error.
func findingsOf(assessed assess.Assessment) (findings []Finding, err error) {
	for _, f := range assessed.Findings {
		findings = append(findings, Finding{
			Code: string(f.Code), Severity: Severity(f.Severity), Target: assessed.Namesakes.Name(f.Target), Setting: f.Setting,
			Message: f.Message(), File: f.Location.File, Line: f.Location.Line, Profile: f.Profile,
		})
	}
	if finding.Fails(assessed.Findings, false) {
		return findings, ErrFindings
	}
	return findings, nil
}
