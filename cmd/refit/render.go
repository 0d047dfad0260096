package main

import (
	"github.com/spf13/cobra"

	"refit/internal/app/export"
	"refit/internal/engine"
)

func newRenderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render [RELEASE...]",
		Short: "Print the release with the overlay applied",
		Long: `Print the release with the overlay applied. Only the lines that must change do.
The workloads that a rule reaches are validated, and on an error nothing is written.`,
		Example: "  refit render driver-v1.yaml | kubectl apply --server-side -f -\n  refit render -p edge -o edge.yaml",
	}
	var flags overlayFlags
	inApplyOrder := cmd.Flags().Bool("apply-order", false, "sort the objects so that a first kubectl apply works: Namespaces first, webhooks last")
	cmd.PreRun = func(*cobra.Command, []string) { flags.checkOrder = !*inApplyOrder }
	printResult(cmd, &flags, func(result *engine.Result) []string {
		if *inApplyOrder {
			return export.InApplyOrder(result)
		}
		return result.Pieces()
	})
	return cmd
}
