package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"refit/internal/app/report"
	"refit/internal/app/workspace"
	"refit/internal/engine"
	"refit/internal/external/safefile"
	"refit/internal/finding"
)

type upgradeFlags struct {
	overlayFlags
	dryRun         bool
	renames, drops []string
}

func newUpgradeCommand() *cobra.Command {
	var flags upgradeFlags
	cmd := &cobra.Command{
		Use:   "upgrade [RELEASE...]",
		Short: "Move the overlay and the lock to a release, and say what changed",
		Long: `Compare a release with the locked one, write clear renames into every profile of the
overlay, move its source, and lock the release. The first run creates the lock. On an error,
or a warning under --strict, nothing is written.

OLD and NEW are identities (Kind/namespace/name, with #container for a container) or just names.`,
		Example: "  refit upgrade driver-v2.yaml --dry-run --format markdown\n  refit upgrade driver-v2.yaml --rename agent=node-agent --drop agent#probe",
	}
	flags.register(cmd)
	flags.registerGates(cmd)
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "report, but write nothing")
	cmd.Flags().StringArrayVar(&flags.renames, "rename", nil, "move the rules of a workload or container that is gone, as `OLD=NEW`; may be repeated")
	cmd.Flags().StringArrayVar(&flags.drops, "drop", nil, "delete the rules of the workload or container `OLD`, which is gone; may be repeated")
	output, format := addOutputFlag(cmd), addReportFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		w, upgrade, err := flags.plan(cmd, args)
		if err == nil && *output != "" {
			err = w.CheckOutput(*output)
		}
		if err != nil {
			return err
		}
		r := report.Report{Release: w.Release.Name(), Assessment: upgrade.Assessment, Upgrade: upgrade}
		switch {
		case finding.Fails(upgrade.Findings, flags.strict):
			r.Outcome = "Nothing is written until that is settled."
			err = writeReport(cmd, *output, w.CheckOutput, r, *format)
		case flags.dryRun:
			r.Outcome = "Nothing is written in a dry run."
			err = writeReport(cmd, *output, w.CheckOutput, r, *format)
		default:
			err = saveAndReport(cmd, w, r, *output, *format)
		}
		if err != nil {
			return err
		}
		return flags.verdict(upgrade.Findings)
	}
	return cmd
}

func (f *upgradeFlags) plan(cmd *cobra.Command, locations []string) (*workspace.Workspace, *engine.Upgrade, error) {
	var decisions []engine.Decision
	for _, rename := range f.renames {
		old, successor, _ := strings.Cut(rename, "=")
		if old == "" || successor == "" {
			return nil, nil, fmt.Errorf("--rename %s needs both sides; write it as OLD=NEW", rename)
		}
		decisions = append(decisions, engine.Decision{Old: old, New: successor})
	}
	for _, old := range f.drops {
		decisions = append(decisions, engine.Decision{Old: old})
	}
	w, in, err := f.open(cmd, locations)
	if err != nil {
		return nil, nil, err
	}
	upgrade, err := engine.PlanUpgrade(in, decisions, w.ClusterFor)
	return w, upgrade, err
}

// saveAndReport writes an upgrade and its report. A report bound for a file is written
// in the same step, since a second run would have nothing to report.
func saveAndReport(cmd *cobra.Command, w *workspace.Workspace, r report.Report, output string, format report.Format) (err error) {
	overlay, remark := r.Upgrade.Overlay, ""
	if overlay.Source != "" && w.Source() == "" {
		remark = " Its source is as it was, since this release has no one location."
	} else if overlay.Source != "" {
		if overlay, err = overlay.WithSource(w.Source()); err != nil {
			return err
		}
	}
	wrote := w.LockPath()
	if overlay.Text() != w.Overlay.Text() {
		wrote = w.OverlayPath + " and " + wrote
	}
	r.Outcome = "Wrote " + wrote + "." + remark
	if isStdout(output) {
		if err := w.Save(overlay, r.Upgrade.Lock); err != nil {
			return err
		}
		return writeReport(cmd, output, w.CheckOutput, r, format)
	}
	if err := w.Save(overlay, r.Upgrade.Lock, safefile.File{Path: output, Data: []byte(r.Write(format))}); err != nil {
		return err
	}
	return addToJobSummary(r, format)
}
