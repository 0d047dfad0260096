package app

import (
	"slices"

	"refit/internal/app/report"
	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/engine/upgrade"
	"refit/internal/finding"
	"refit/internal/kube/release"
)

// Compare reviews the move from one release to another, as an upgrade under an empty overlay would.
func Compare(old, current *release.Release) (report.Report, error) {
	overlay := rules.New("")
	locked := upgrade.NewLock(old, overlay)
	locked.FindRelease = func() *release.Release { return old }
	planned, err := upgrade.Preview(engine.Input{Release: current, Overlay: overlay, Lock: locked}, nil, nil)
	if err != nil {
		return report.Report{}, err
	}
	// Without an overlay, there is no rule that should have reached what is new. The report lists it all the same.
	planned.Findings = slices.DeleteFunc(planned.Findings, func(f finding.Finding) bool { return f.Code == finding.Added })
	r := report.Report{Release: current.Name(), OldRelease: old.Name(), Assessment: planned.Assessment, Upgrade: planned}
	if r.Review == nil {
		r.Outcome = "It is the same as " + old.Name() + "."
	}
	return r, nil
}
