package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"refit/internal/app"
	"refit/internal/app/report"
	"refit/internal/app/workspace"
	"refit/internal/config/rules"
	"refit/internal/engine"
)

func newListCommand() *cobra.Command {
	flags := overlayFlags{onlyLists: true}
	cmd := &cobra.Command{
		Use:   "list [RELEASE...]",
		Short: "List the workloads and containers with their settings",
		Long: `List the workloads and containers with the vendor's settings, or with -f or -p as the
overlay leaves them. The text has scheduling, images and resources; the JSON has every setting.`,
		Example: "  refit list driver-v1.yaml\n  refit list --images -f refit.yaml | xargs -n 2 crane copy",
	}
	flags.register(cmd)
	output := addOutputFlag(cmd)
	format := addChoiceFlag(cmd, "format", "the list's format", report.Text, report.Text, report.JSON)
	images := cmd.Flags().Bool("images", false, "print just the images; with -f or -p, those that the overlay changes, each beside its new reference")
	cmd.MarkFlagsMutuallyExclusive("images", "format")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		applied := cmd.Flags().Changed("overlay") || flags.Profile != ""
		load := flags.apply
		if !applied {
			load = flags.vendorOnly
		}
		w, result, err := load(cmd, args)
		if err != nil {
			return err
		}
		if *images {
			return write(cmd, *output, w.CheckOutput, report.Images(result, applied))
		}
		return write(cmd, *output, w.CheckOutput, report.List(result, *format))
	}
	return cmd
}

// vendorOnly is apply with no rules. The overlay is read only if its source is needed.
func (f *overlayFlags) vendorOnly(cmd *cobra.Command, locations []string) (*workspace.Workspace, *engine.Result, error) {
	f.OverlayMayBeMissing, f.IgnoreOverlay = true, len(locations) > 0
	w, _, err := f.open(cmd, locations)
	if err != nil {
		return nil, nil, err
	}
	result, err := app.Render(engine.Input{Release: w.Release, Overlay: rules.New("")})
	if err == nil {
		fmt.Fprint(cmd.ErrOrStderr(), report.Findings(result.Findings, result.Namesakes))
	}
	return w, result, err
}
