package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"refit/internal/app"
	"refit/internal/app/workspace"
	"refit/internal/finding"
)

func newCompareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "Review the step from one release to another, with no overlay",
		Long: `Review the move from one release to another: what a cluster refuses, what is left behind, what
the vendor may newly do, what may break, and what restarts. Each is a file, a folder, a URL, or -
for stdin. No overlay or lock is read, and the exit status is 1 only under --strict.`,
		Example: "  refit compare driver-v1.yaml driver-v2.yaml\n  refit compare driver-v1.yaml driver-v2.yaml --format markdown",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("compare takes two releases, the old one first; for a release of several files, name their folder")
			}
			return checkStdinIsUsedOnce(args)
		},
	}
	strict := cmd.Flags().Bool("strict", false, "fail on a warning")
	addOfflineFlag(cmd)
	cleansAll := addCleanupFlag(cmd)
	output, format := addOutputFlag(cmd), addReportFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		old, oldPaths, err := workspace.ReadRelease(cmd.Context(), readerOf(cmd), args[:1])
		if err != nil {
			return err
		}
		current, paths, err := workspace.ReadRelease(cmd.Context(), readerOf(cmd), args[1:])
		if err != nil {
			return err
		}
		r, err := app.Compare(old, current)
		if err != nil {
			return err
		}
		r.CleansAll = *cleansAll
		mayWrite := func(path string) error { return workspace.CheckOutput(path, slices.Concat(oldPaths, paths)) }
		if err := writeReport(cmd, *output, mayWrite, r, *format); err != nil {
			return err
		}
		if *strict && finding.Fails(r.Findings, true) {
			return exitError(exitFindings)
		}
		return nil
	}
	return cmd
}

func checkStdinIsUsedOnce(twoReleases []string) error {
	if twoReleases[0] == "-" && twoReleases[1] == "-" {
		return errors.New("stdin cannot hold both releases; save one of them to a file")
	}
	return nil
}
