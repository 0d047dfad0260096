package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"refit/internal/app/workspace"
	"refit/internal/config/lock"
	"refit/internal/external/safefile"
)

func newPostRenderCommand() *cobra.Command {
	flags := overlayFlags{byHelm: true}
	cmd := &cobra.Command{
		Use:   "post-render",
		Short: "Run as Helm's post-renderer, from stdin to stdout",
		Long: `Apply the overlay to the manifest that Helm sends on stdin. Helm hides a post-renderer's
stderr, so findings also go to the terminal, and to the file that --report or
REFIT_REPORT names. Helm 4 runs this through the plugin in contrib/helm.`,
		Example: `  helm install app ./chart --post-renderer refit                                     # Helm 4
  helm install app ./chart --post-renderer refit --post-renderer-args post-render    # Helm 3`,
	}
	flags.register(cmd)
	flags.registerGates(cmd)
	reportPath := cmd.Flags().String("report", "", "also write the findings to `FILE`, whatever the outcome (default $REFIT_REPORT)")
	// finish takes the outcome to the user, who cannot see stderr.
	finish := func(messages string, failure error, mayWrite func(string) error) error {
		err := saveReport(cmp.Or(*reportPath, os.Getenv("REFIT_REPORT")), messages+errorLine(failure), mayWrite)
		failure = cmp.Or(failure, err)
		showOnTerminal(messages+errorLine(failure), failure != nil)
		return failure
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return finish("", explainFlagError(cmd, err), flags.checkNotNamed)
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var messages strings.Builder
		cmd.SetErr(io.MultiWriter(&messages, cmd.ErrOrStderr()))
		w, pieces, err := postRender(cmd, args, &flags)
		mayWrite := flags.checkNotNamed
		if w != nil {
			mayWrite = w.CheckOutput
		}
		if err := finish(messages.String(), err, mayWrite); err != nil {
			return err
		}
		return write(cmd, "-", nil, pieces...)
	}
	return cmd
}

func postRender(cmd *cobra.Command, args []string, flags *overlayFlags) (*workspace.Workspace, []string, error) {
	if len(args) > 0 {
		return nil, nil, fmt.Errorf("post-render reads stdin and takes only flags, not %q; pass each as --post-renderer-args=--flag=value", args[0])
	}
	w, result, err := flags.apply(cmd, []string{"-"})
	if err != nil {
		return nil, nil, err
	}
	return w, result.Pieces(), nil
}

// checkNotNamed guards the inputs of a run that failed before it had a workspace.
func (f *overlayFlags) checkNotNamed(path string) error {
	var library workspace.Library
	_, _ = library.Read(f.Overlay) // even a failure shows which files it extends
	return workspace.CheckOutput(path, append(library.Paths(), f.Overlay, lock.PathFor(f.Overlay), f.Nodes))
}

// saveReport writes a clean run's report too, so that an old one cannot mislead.
func saveReport(path, messages string, mayWrite func(string) error) error {
	if path == "" {
		return nil
	}
	if err := mayWrite(path); err != nil {
		return err
	}
	return safefile.Write(path, []byte(cmp.Or(messages, "refit: no findings\n")))
}

// showOnTerminal goes round Helm 4, which discards stderr, and Helm 3, which shows it only on failure.
func showOnTerminal(messages string, failed bool) {
	isHelm4 := os.Getenv("HELM_PLUGIN_NAME") != ""
	if messages == "" || failed && !isHelm4 || term.IsTerminal(int(os.Stderr.Fd())) {
		return
	}
	device := "/dev/tty"
	if runtime.GOOS == "windows" {
		device = "CONOUT$"
	}
	if terminal, err := os.OpenFile(device, os.O_WRONLY, 0); err == nil {
		defer terminal.Close()
		_, _ = terminal.WriteString(messages)
	}
}
