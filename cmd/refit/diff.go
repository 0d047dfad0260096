package main

import (
	"github.com/spf13/cobra"

	"refit/internal/engine"
)

func newDiffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff [RELEASE...]",
		Short: "Show what the overlay changes",
		Long: `Print a unified diff of the vendor's release against the patched one, which patch can
apply. The exit status is 0 whether or not there is a difference.`,
	}
	printResult(cmd, &overlayFlags{}, func(result *engine.Result) []string { return []string{result.Diff()} })
	return cmd
}
