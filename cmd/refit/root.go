package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"refit/internal/text/suggest"
)

func newRootCommand() *cobra.Command {
	root := newEditCommand()
	root.Use = "refit [RELEASE...]"
	root.Short = "Set scheduling and resources on a vendor's Kubernetes release"
	root.Long = `refit gives a vendor's release YAML the values file that it never came with.
Your settings live in a small overlay, which applies to every later release.

RELEASE is one or more files, folders or http(s) URLs, or - for stdin. Left out,
it is the overlay's source. With no command, refit opens the terminal UI.`
	root.Example = `  refit driver-v1.yaml                              edit in the terminal, and save refit.yaml
  refit render | kubectl apply --server-side -f -   apply the result
  refit upgrade driver-v2.yaml                      move to the next release`
	root.SilenceErrors, root.SilenceUsage = true, true
	root.Args = checkNotAMisspeltCommand
	addVersionFlag(root)
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(
		newEditCommand(), newListCommand(), newRenderCommand(), newDiffCommand(), newCheckCommand(), newPlanCommand(),
		newExportCommand(), newFnCommand(), newPostRenderCommand(),
		newStatusCommand(), newOutdatedCommand(), newUpgradeCommand(), newCompareCommand(), newCaptureCommand(), newSnapshotCommand(), newSchemaCommand(), newVersionCommand(),
	)
	return root
}

// checkNotAMisspeltCommand keeps "refit rendr" from being taken for a release called rendr.
func checkNotAMisspeltCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	_, err := os.Stat(args[0])
	switch {
	case err == nil || cmd.HasParent():
	case suggest.Nearest(args[0], names) != "":
		return fmt.Errorf("%q is neither a command nor a file; %s", args[0], suggest.Hint(args[0], names))
	case args[0] != "-" && !strings.ContainsAny(args[0], `./\`):
		return fmt.Errorf("%q is neither a command nor a file; %s --help lists the commands", args[0], cmd.CommandPath())
	}
	return nil
}

func explainFlagError(cmd *cobra.Command, err error) error {
	// The flag may well be right for the command that was meant.
	if misspelt := checkNotAMisspeltCommand(cmd, cmd.Flags().Args()); misspelt != nil {
		return misspelt
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	var unknown string
	if _, scanErr := fmt.Sscanf(err.Error(), "unknown flag: %s", &unknown); scanErr == nil && suggest.Nearest(unknown, names) != "" {
		return fmt.Errorf("%w; %s", err, suggest.Hint(unknown, names))
	}
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}
