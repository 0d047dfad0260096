package main

import (
	"errors"

	"github.com/spf13/cobra"

	"refit/internal/app"
	"refit/internal/app/report"
	"refit/internal/app/workspace"
)

func newOutdatedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "outdated [PATH...]",
		Short: "List each overlay with its release's version and the newest one",
		Long: `Look up the newest version of each overlay's source, in the git tags of its repository. PATH is
an overlay or a folder of them, and the current folder if left out. The exit status is 0 whether or
not one is outdated, and 2, after the whole list, if an overlay or its tags could not be read.`,
		Example: "  refit outdated\n  refit outdated clusters/prod --format json",
	}
	output := addOutputFlag(cmd)
	format := addChoiceFlag(cmd, "format", "the list's format", report.Text, report.Text, report.JSON, report.Markdown)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		overlays, err := workspace.FindOverlays(cmd.Context(), args...)
		if err != nil {
			return err
		}
		outdated, err := app.Outdated(cmd.Context(), readerOf(cmd), overlays)
		if err != nil {
			return err
		}
		var inputs []string
		for _, found := range overlays {
			inputs = append(inputs, found.Files()...)
		}
		if err := write(cmd, *output, func(path string) error { return workspace.CheckOutput(path, inputs) }, outdated.Write(*format)); err != nil {
			return err
		}
		if outdated.HasErrors() {
			return errors.New("not every overlay could be looked up; the list says why")
		}
		return nil
	}
	return cmd
}
