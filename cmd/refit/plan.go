package main

import (
	"errors"

	"github.com/spf13/cobra"

	"refit/internal/app"
	"refit/internal/app/installed"
	"refit/internal/app/report"
	"refit/internal/app/workspace"
)

func newPlanCommand() *cobra.Command {
	flags := overlayFlags{Options: workspace.Options{NeedsCluster: true}}
	cmd := &cobra.Command{
		Use:   "plan [RELEASE...] --cluster",
		Short: "Say what applying the result would do to a live cluster",
		Long: `Say of each object whether kubectl apply would create it, leave it, update it, restart its pods
or be refused, and which objects it would leave as orphans. Show the hand edits that it would
undo, and those that would stay. The cluster is only read. No overlay is needed.`,
		Example: "  refit plan --cluster\n  refit plan driver-v2.yaml --cluster --context prod --format markdown",
	}
	flags.register(cmd)
	flags.registerGates(cmd)
	output, format := addOutputFlag(cmd), addReportFormatFlag(cmd)
	namespace := cmd.Flags().StringP("namespace", "n", "", "the `NAME` that you give to kubectl apply, for the objects that state none; else the context's")
	verbose := cmd.Flags().BoolP("verbose", "v", false, "in text and Markdown, list every object and every change")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !flags.Cluster {
			return errors.New("plan reads a live cluster; add --cluster")
		}
		target := installed.Target{Config: flags.ClusterConfig(), Namespace: *namespace}
		flags.OverlayMayBeMissing = !cmd.Flags().Changed("overlay")
		w, in, err := flags.open(cmd, args)
		if err != nil {
			return err
		}
		plan, err := app.Plan(cmd.Context(), in, target)
		if err != nil {
			return err
		}
		mayWrite := func(path string) error {
			return errors.Join(w.CheckOutput(path), workspace.CheckOutput(path, target.Files()))
		}
		if err := writeReport(cmd, *output, mayWrite, report.Plan{Plan: plan, Verbose: *verbose}, *format); err != nil {
			return err
		}
		return flags.verdict(plan.Findings)
	}
	return cmd
}
