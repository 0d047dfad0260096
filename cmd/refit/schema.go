package main

import (
	"github.com/spf13/cobra"

	"refit/internal/app/report"
	"refit/internal/app/workspace"
	"refit/internal/config/lock"
	"refit/internal/config/rules"
)

func newSchemaCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "Print the overlay's JSON Schema, for editors",
		Long: `Print the overlay's JSON Schema. Editors that use yaml-language-server pick it up from
this first line of an overlay:

  # yaml-language-server: $schema=refit.schema.json`,
		Example: "  refit schema -o refit.schema.json",
		Args:    cobra.NoArgs,
	}
	output := addOutputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		mayWrite := func(path string) error {
			return workspace.CheckOutput(path, []string{workspace.DefaultOverlay, lock.PathFor(workspace.DefaultOverlay)})
		}
		return write(cmd, *output, mayWrite, report.Encode(rules.JSONSchema()))
	}
	return cmd
}
