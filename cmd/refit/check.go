package main

import (
	"github.com/spf13/cobra"

	"refit/internal/app"
	"refit/internal/app/report"
)

func newCheckCommand() *cobra.Command {
	flags := overlayFlags{checkOrder: true}
	cmd := &cobra.Command{
		Use:   "check [RELEASE...]",
		Short: "Say what Kubernetes would make of the result, and where it would run",
		Long: `Report the findings for every workload and, without -p, for every profile. With a node
list, also say on which nodes each workload's pods can run. No overlay is needed.`,
		Example: "  kubectl get nodes -o yaml | refit check driver-v1.yaml --nodes -\n  refit check --locked --strict --format github",
	}
	flags.register(cmd)
	flags.registerGates(cmd)
	output, format := addOutputFlag(cmd), addReportFormatFlag(cmd)
	verbose := cmd.Flags().BoolP("verbose", "v", false, "in text, say why nodes are out even where the pods fit, and list alike findings one by one")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		flags.OverlayMayBeMissing = !cmd.Flags().Changed("overlay")
		flags.Reviews = true
		w, in, err := flags.open(cmd, args)
		if err != nil {
			return err
		}
		assessment, err := app.Check(in, w.ClusterFor)
		if err != nil {
			return err
		}
		if err := writeReport(cmd, *output, w.CheckOutput, report.Report{Release: w.Release.Name(), Assessment: assessment, Verbose: *verbose}, *format); err != nil {
			return err
		}
		return flags.verdict(assessment.Findings)
	}
	return cmd
}
