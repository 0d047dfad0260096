package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"refit/ui"
)

func newEditCommand() *cobra.Command {
	var flags overlayFlags
	cmd := &cobra.Command{
		Use:   "edit [RELEASE...]",
		Short: "Edit the overlay in the terminal",
		Long:  "Open the terminal UI on a release. Saving writes the overlay and its lock; ? lists the keys.",
	}
	flags.register(cmd)
	output := cmd.Flags().StringP("output", "o", "", "the `PATH` that export offers; - prints the manifest on stdout when you quit")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := ui.Run(cmd.Context(), ui.Config{
			Release: args, Offline: readerOf(cmd).Offline, Overlay: flags.Overlay, Profile: flags.Profile, Output: *output,
			Nodes: flags.Nodes, Cluster: flags.Cluster, Kubeconfig: flags.Kubeconfig, Context: flags.Context, RequestTimeout: flags.RequestTimeout,
		})
		var withStatus interface{ ExitStatus() int }
		if errors.As(err, &withStatus) {
			fmt.Fprint(cmd.ErrOrStderr(), errorLine(err))
			return exitError(withStatus.ExitStatus())
		}
		return err
	}
	return cmd
}
