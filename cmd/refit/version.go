package main

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by a release's build. Any other build has what the Go tool recorded.
var version string

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version and the commit",
		Args:  cobra.NoArgs,
		RunE:  printVersion,
	}
}

// addVersionFlag stands in for cobra's, whose words only a template can change. A program that can run
// a template keeps every method of every type, which adds 5 MB to refit.
func addVersionFlag(root *cobra.Command) {
	isAsked, run := root.Flags().BoolP("version", "v", false, "version for refit"), root.RunE
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if *isAsked {
			return printVersion(cmd, args)
		}
		return run(cmd, args)
	}
}

func printVersion(cmd *cobra.Command, _ []string) error {
	return write(cmd, "", nil, versionText(), "\n")
}

func versionText() string {
	var built, revision string
	if info, ok := debug.ReadBuildInfo(); ok {
		built = info.Main.Version
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				revision = setting.Value
			}
		}
	}
	return fmt.Sprintf("refit %s, commit %s", cmp.Or(version, built, "(devel)"), cmp.Or(revision, "unknown"))
}
