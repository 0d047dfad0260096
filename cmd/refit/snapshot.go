package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"refit/internal/app"
	"refit/internal/app/report"
	"refit/internal/app/workspace"
)

func newSnapshotCommand() *cobra.Command {
	var options workspace.Options
	cmd := &cobra.Command{
		Use:   "snapshot --cluster",
		Short: "Save what check needs to know of a cluster, for where there is none",
		Long: `Write the cluster's nodes, the room that its pods take, its APIs and what admits pods, as a file
for --nodes. It holds no Secret, no ConfigMap's data, and no pod's variables or arguments.`,
		Example: "  refit snapshot --cluster -o prod.yaml\n  refit check --nodes prod.yaml",
		Args:    cobra.NoArgs,
	}
	addClusterFlags(cmd, &options, "read the cluster that the kubeconfig names")
	output := addOutputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if !options.Cluster {
			return errors.New("snapshot reads a live cluster; add --cluster")
		}
		text, missing, err := app.Snapshot(cmd.Context(), options.ClusterConfig())
		if err != nil {
			return err
		}
		fmt.Fprint(cmd.ErrOrStderr(), report.Findings(missing, nil))
		return write(cmd, *output, func(path string) error { return workspace.CheckOutput(path, options.ClusterConfig().Files()) }, text)
	}
	return cmd
}
