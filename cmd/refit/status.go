package main

import (
	"github.com/spf13/cobra"

	"refit/internal/app"
	"refit/internal/app/workspace"
	"refit/internal/finding"
)

func newStatusCommand() *cobra.Command {
	var flags overlayFlags
	cmd := &cobra.Command{
		Use:   "status [PATH...]",
		Short: "Check every overlay under a folder, with each of its profiles",
		Long: `Check each overlay against its source, as refit check does, and sum that up in one table. PATH is an
overlay or a folder of them, and the current folder if left out. Also warn of a shared rule that no release
has a use for, and of an object that two releases hold. The exit status is 1 if any overlay has an error,
or cannot be read. With --profile, only that profile is checked, or that combination of several.`,
		Example: "  refit status\n  refit status -p prod -p airgap\n  refit status addons --locked --strict --format github",
	}
	cmd.Flags().VarP((*profileFlag)(&flags.Profile), "profile", "p", "check only the profile `NAME`, or the base where an overlay lacks it; several apply in order")
	flags.registerGates(cmd)
	addOfflineFlag(cmd)
	output, format := addOutputFlag(cmd), addReportFormatFlag(cmd)
	verbose := cmd.Flags().BoolP("verbose", "v", false, "list the notes too, as JSON always does")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		setGCPercent(statusGCPercent)
		overlays, err := workspace.FindOverlays(cmd.Context(), args...)
		if err != nil {
			return err
		}
		status, mayWrite, err := app.Status(cmd.Context(), overlays, app.StatusOptions{Reader: readerOf(cmd), Locked: flags.locked, Profile: flags.Profile})
		if err != nil {
			return err
		}
		status.Verbose = *verbose
		if err := writeReport(cmd, *output, mayWrite, status, *format); err != nil {
			return err
		}
		if finding.Fails(status.Findings(), flags.strict) {
			return exitError(exitFindings)
		}
		return nil
	}
	return cmd
}
