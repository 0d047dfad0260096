package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"refit/internal/app"
	"refit/internal/app/export"
)

func newExportCommand() *cobra.Command {
	var flags overlayFlags
	cmd := &cobra.Command{
		Use:   "export [RELEASE...] --to FORMAT",
		Short: "Write the result for kustomize, Flux or Terraform, or as a file per object",
		Long: `Write the same objects as render, in the form that another tool takes:

  split      a folder with a file for each object, named in a safe apply order
  kustomize  a folder with the vendor's release as its base, and guarded patches
  flux       those patches, as a block for a Kustomization or a HelmRelease
  terraform  a JSON map from each object's identity to its YAML, for for_each

In a folder, refit replaces and removes only the files of an earlier export.`,
		Example: "  refit export --to split -o deploy\n  refit export -p edge --to flux",
	}
	flags.register(cmd)
	flags.registerGates(cmd)
	format := addChoiceFlag(cmd, "to", "the export's format", "", export.Formats...)
	output := cmd.Flags().StringP("output", "o", "", "write to the folder or file at `PATH`; flux and terraform go to stdout without it")
	copyBase := cmd.Flags().Bool("copy-base", false, "for kustomize, copy the release even if it has a URL")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *format == "" {
			return fmt.Errorf("--to is missing; it names %s", cmd.Flag("to").Usage)
		}
		w, result, err := flags.apply(cmd, args)
		if err != nil {
			return err
		}
		summary, err := app.Export(w, result, app.ExportOptions{Format: *format, Path: *output, Stdout: cmd.OutOrStdout(), CopyBase: *copyBase})
		if err == nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "refit:", summary)
		}
		return err
	}
	return cmd
}
