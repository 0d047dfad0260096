package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"refit/internal/app"
	"refit/internal/app/krm"
	"refit/internal/app/report"
)

func newFnCommand() *cobra.Command {
	var flags overlayFlags
	cmd := &cobra.Command{
		Use:   "fn",
		Short: "Run as a KRM function, with the overlay as its config",
		Long: `Run as a KRM function: read a ResourceList on stdin, apply its functionConfig as the
overlay, and print it again. Findings go to its results and to stderr.

kustomize needs both --enable-alpha-plugins and --enable-exec. With only the first
it skips the function, and still succeeds.`,
		Example: `  # in the overlay, which the kustomization lists under transformers
  metadata:
    name: settings
    annotations:
      config.kubernetes.io/function: "exec: {path: refit, args: [fn, --strict]}"`,
		Args: cobra.NoArgs,
	}
	cmd.Flags().VarP((*profileFlag)(&flags.Profile), "profile", "p", profileUsage)
	cmd.Flags().Var(nodesFlag(&flags.Nodes), "nodes", "judge placement on the node list in `FILE`")
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "fail on a warning too")
	addOfflineFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		flags.Release, flags.Reader = []string{"-"}, readerOf(cmd)
		stdin, err := flags.Reader.Read(cmd.Context(), flags.Release)
		if err != nil {
			return err
		}
		request, err := krm.Parse(stdin[0].Text)
		if err != nil {
			return err
		}
		response, err := app.Function(cmd.Context(), request, flags.Options)
		if err != nil {
			return cmp.Or(write(cmd, "-", nil, request.Refusal(err)), err)
		}
		fmt.Fprint(cmd.ErrOrStderr(), report.Findings(response.Findings, nil))
		if err := flags.verdict(response.Findings); err != nil {
			return cmp.Or(write(cmd, "-", nil, response.Refusal()), err)
		}
		return write(cmd, "-", nil, response.Text())
	}
	return cmd
}
