package main

import (
	"errors"
	"fmt"
	"strings"

	"refit/internal/app"
	"refit/internal/app/report"
	"refit/internal/engine/upgrade"
	"refit/internal/external/source"
	"refit/internal/external/tags"

	"github.com/spf13/cobra"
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
		Example: "  refit upgrade --to latest\n  refit upgrade driver-v2.yaml --dry-run --format markdown\n  refit upgrade driver-v2.yaml --rename agent=node-agent --drop agent#probe",
	}
	flags.register(cmd)
	flags.registerGates(cmd)
	cmd.Flags().StringVar(&flags.version, "to", "", "move the overlay's source to `VERSION`: latest, a tag, its number, or the start of one, such as 1.13")
	_ = cmd.RegisterFlagCompletionFunc("to", cobra.FixedCompletions([]string{tags.Latest}, cobra.ShellCompDirectiveNoFileComp))
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "report, but write nothing")
	cmd.Flags().StringArrayVar(&flags.renames, "rename", nil, "move the rules of a workload or container that is gone, as `OLD=NEW`; may be repeated")
	cmd.Flags().StringArrayVar(&flags.drops, "drop", nil, "delete the rules of the workload or container `OLD`, which is gone; may be repeated")
	cleansAll := addCleanupFlag(cmd)
	output, format := addOutputFlag(cmd), addReportFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case cmd.Flags().Changed("to") && flags.version == "":
			return errors.New("--to is empty; give a version or latest, and check that a shell variable is set")
		case flags.version != "" && len(args) > 0:
			return fmt.Errorf("--to and %s both name the release; use one", source.Redact(args[0]))
		}
		decisions, err := flags.decisions()
		if err != nil {
			return err
		}
		flags.Reviews = true
		w, in, err := flags.open(cmd, args)
		if err != nil {
			return err
		}
		options := app.UpgradeOptions{Decisions: decisions, DryRun: flags.dryRun, Strict: flags.strict, CleansAll: *cleansAll, ReportFormat: *format}
		if !isStdout(*output) {
			options.ReportPath = *output
		}
		options.Publish = func(r report.Report) error {
			if isStdout(*output) {
				return writeReport(cmd, "", nil, r, *format)
			}
			return addToJobSummary(r, *format)
		}
		r, err := app.Upgrade(w, in, options)
		if err != nil {
			return err
		}
		return flags.verdict(r.Findings)
	}
	return cmd
}

func (f *upgradeFlags) decisions() (decisions []upgrade.Decision, err error) {
	for _, rename := range f.renames {
		old, successor, _ := strings.Cut(rename, "=")
		if old == "" || successor == "" {
			return nil, fmt.Errorf("--rename %s needs both sides; write it as OLD=NEW", rename)
		}
		decisions = append(decisions, upgrade.Decision{Old: old, New: successor})
	}
	for _, old := range f.drops {
		decisions = append(decisions, upgrade.Decision{Old: old})
	}
	return decisions, nil
}
