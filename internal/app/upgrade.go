package app

import (
	"cmp"
	"fmt"

	"refit/internal/app/report"
	"refit/internal/app/workspace"
	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/engine/upgrade"
	"refit/internal/external/safefile"
	"refit/internal/finding"
)

// UpgradeOptions is what the user adds to an upgrade.
type UpgradeOptions struct {
	Decisions []upgrade.Decision
	// DryRun writes nothing, and Strict nothing if there is a warning.
	DryRun, Strict bool
	// CleansAll is the report's.
	CleansAll bool
	// ReportPath, unless "", is where the report goes, in the same step as the overlay and
	// the lock: a second run would have nothing to report.
	ReportPath   string
	ReportFormat report.Format
	// Publish, unless nil, sends the report elsewhere, in that step too. If it fails, no file changes.
	Publish func(report.Report) error
}

// Upgrade moves the workspace's overlay and lock to its release, unless a finding stands in the way.
func Upgrade(w *workspace.Workspace, in engine.Input, options UpgradeOptions) (report.Report, error) {
	if err := w.CheckWholeSource(); err != nil && !options.DryRun {
		return report.Report{}, err
	}
	plan := PlanUpgrade
	if options.DryRun {
		plan = upgrade.Preview
	}
	planned, err := plan(in, options.Decisions, w.ClusterFor)
	if err == nil && options.ReportPath != "" {
		err = w.CheckOutput(options.ReportPath)
	}
	if err != nil {
		return report.Report{}, err
	}
	r := report.Report{Release: w.Release.Name(), Assessment: planned.Assessment, Upgrade: planned, CleansAll: options.CleansAll}
	reportFile := func() []safefile.File {
		if options.ReportPath == "" {
			return nil
		}
		return []safefile.File{{Path: options.ReportPath, Data: []byte(r.Write(options.ReportFormat))}}
	}
	publish := func() error {
		if options.Publish == nil {
			return nil
		}
		if err := options.Publish(r); err != nil {
			return fmt.Errorf("%w; the overlay and the lock are as they were", err)
		}
		return nil
	}
	switch {
	case finding.Fails(planned.Findings, options.Strict):
		r.Outcome = "Nothing is written until that is settled."
	case options.DryRun:
		r.Outcome = "Nothing is written in a dry run."
	default:
		var overlay *rules.Overlay
		if overlay, r.Outcome, err = withNewSource(w, planned.Overlay); err != nil {
			return r, err
		}
		return r, w.SaveWith(overlay, planned.Lock, workspace.SaveOptions{Others: reportFile(), Announce: publish, UnlessChanged: true})
	}
	if err := safefile.WriteAll(reportFile()...); err != nil {
		return r, err
	}
	return r, publish()
}

// PlanUpgrade is [Upgrade] for a caller that saves the result itself. clusterFor may be nil.
func PlanUpgrade(in engine.Input, decisions []upgrade.Decision, clusterFor engine.ClusterFor) (*upgrade.Upgrade, error) {
	return upgrade.Plan(in, decisions, clusterFor)
}

// withNewSource points an overlay that has a source at the workspace's release, and says what saving it writes.
func withNewSource(w *workspace.Workspace, overlay *rules.Overlay) (_ *rules.Overlay, outcome string, err error) {
	remark := ""
	if len(overlay.Sources) > 0 && w.Sources() == nil {
		remark = " " + cmp.Or(w.WhyNoSource(), "This release has no location to write, so source is as it was: point it at this release, or go on naming the release.")
	} else if len(overlay.Sources) > 0 {
		if overlay, err = overlay.WithSource(w.Sources()...); err != nil {
			return nil, "", err
		}
	}
	wrote := w.LockPath()
	if overlay.Text() != w.Overlay.Text() {
		wrote = w.OverlayPath + " and " + wrote
	}
	return overlay, "Wrote " + wrote + "." + remark, nil
}
