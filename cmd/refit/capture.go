package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"refit/internal/app"
	"refit/internal/app/installed"
	"refit/internal/app/report"
	"refit/internal/app/workspace"
	"refit/internal/config/rules"
	"refit/internal/kube/release"
	"refit/internal/text/textfmt"
)

type captureFlags struct {
	output        *string
	strict, force bool
	cluster       workspace.Options
	namespace     string
}

func newCaptureCommand() *cobra.Command {
	var flags captureFlags
	cmd := &cobra.Command{
		Use:   "capture VENDOR (EDITED | --cluster)",
		Short: "Turn an edited copy of a release, or the hand edits in a cluster, into an overlay",
		Long: `Print the overlay that turns VENDOR into EDITED: settings where they exist,
patches for the rest, and add for the objects that only EDITED has. Each side
is a file, a folder, a URL, or - for stdin.

Formatting, order and what tools leave behind are no difference. The overlay is
rendered and compared with EDITED, and whatever it does not give is listed on
stderr and in a comment at its top.

With --cluster, or if EDITED is what kubectl get -o yaml printed, the overlay
holds what was edited in the cluster, and says which field manager did it. The
server's defaults, what controllers fill in, and a Secret's data are left out.`,
		Example: "  refit capture driver-v1.yaml our-fork.yaml -o refit.yaml\n  kustomize build overlays/prod | refit capture driver-v1.yaml -\n  refit capture driver-v1.yaml --cluster",
		Args:    flags.checkArgs,
		RunE:    flags.run,
	}
	flags.output = addOutputFlag(cmd)
	addOfflineFlag(cmd)
	addClusterFlags(cmd, &flags.cluster, "take the edits from a live cluster, which is only read")
	cmd.Flags().StringVarP(&flags.namespace, "namespace", "n", "", "for --cluster, the `NAME` of the namespace that the release is in, if that is not the vendor's or the context's")
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "fail, and write nothing, if anything is left over")
	cmd.Flags().BoolVar(&flags.force, "force", false, "replace the output file if it holds something else")
	return cmd
}

func (f *captureFlags) checkArgs(_ *cobra.Command, args []string) error {
	switch {
	case f.cluster.Cluster && len(args) != 1:
		return errors.New("with --cluster, capture takes just the vendor's release; for several files, name their folder")
	case f.cluster.Cluster:
	case f.cluster.Kubeconfig+f.cluster.Context+f.namespace != "":
		return errors.New("--kubeconfig, --context and --namespace are only for --cluster; add that")
	case len(args) != 2:
		return errors.New("capture takes the vendor's release and then your edited copy, or --cluster; for several files, name their folder")
	default:
		return checkStdinIsUsedOnce(args)
	}
	return nil
}

func (f *captureFlags) run(cmd *cobra.Command, args []string) error {
	vendor, vendorPaths, err := workspace.ReadRelease(cmd.Context(), readerOf(cmd), args[:1])
	if err != nil {
		return err
	}
	name := cmp.Or(*f.output, workspace.DefaultOverlay)
	home := workspace.Workspace{Overlay: rules.New(name), OverlayPath: name, Locations: args[:1]}
	var result *app.Captured
	var editedPaths []string
	if f.cluster.Cluster {
		target := installed.Target{Config: f.cluster.ClusterConfig(), Namespace: f.namespace}
		editedPaths = target.Files()
		result, err = app.CaptureCluster(cmd.Context(), name, home.Sources(), vendor, target)
	} else {
		var edited *release.Release
		if edited, editedPaths, err = workspace.ReadRelease(cmd.Context(), readerOf(cmd), args[1:]); err == nil {
			result, err = app.Capture(name, home.Sources(), vendor, edited)
		}
	}
	if err != nil {
		return err
	}
	explainCapture(cmd.ErrOrStderr(), result)
	if why := home.WhyNoSource(); why != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), why)
	}
	if f.strict && len(result.Left) > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "refit: %s, so nothing is written\n", textfmt.Count(len(result.Left), "leftover"))
		return exitError(exitFindings)
	}
	if f.strict && result.ReadNothing {
		fmt.Fprintln(cmd.ErrOrStderr(), "refit: no object was read, so nothing is written")
		return exitError(exitFindings)
	}
	text := result.Overlay.Text()
	return write(cmd, *f.output, func(path string) error {
		return cmp.Or(workspace.CheckOutput(path, slices.Concat(vendorPaths, editedPaths)), f.checkNothingIsLost(path, text))
	}, text)
}

// explainCapture prints whose edits it holds, the warnings that rendering the overlay will give, and what it lacks.
func explainCapture(stderr io.Writer, result *app.Captured) {
	fmt.Fprint(stderr, report.Edits(result.Edits), report.Findings(result.Findings, nil))
	for _, id := range result.Secrets {
		fmt.Fprintf(stderr, "secret: %s\n    the overlay holds its data; keep the overlay private, or take that data out of it\n", textfmt.Printable(id.String()))
	}
	for _, leftover := range result.Left {
		fmt.Fprintf(stderr, "left over: %s\n    %s\n", textfmt.Printable(leftover.ID.String()), textfmt.Printable(leftover.Message))
	}
}

// checkNothingIsLost protects an overlay that someone has worked on since it was captured.
func (f *captureFlags) checkNothingIsLost(path, text string) error {
	if info, err := os.Stat(path); f.force || err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil //nolint:nilerr // writing reports what is wrong with the path
	}
	if old, err := os.ReadFile(path); err == nil && string(old) == text {
		return nil
	}
	return fmt.Errorf("%s already holds something else; choose another path, or pass --force to replace it", path)
}
