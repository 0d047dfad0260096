package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"refit/internal/app/report"
	"refit/internal/app/workspace"
	"refit/internal/external/cluster"
	"refit/internal/text/suggest"
	"refit/internal/text/textfmt"
)

// overlayFlags are those of every command that applies an overlay.
type overlayFlags struct {
	workspace.Options
	strict, locked bool
	// checkOrder is set where the documents come out in the order of the input, for kubectl.
	checkOrder bool
	byHelm     bool
	// onlyLists is set where nothing is applied, so that what a cluster would refuse to update is beside the point.
	onlyLists bool
	// version, unless "", is that of the overlay's source to read.
	version string
}

func (f *overlayFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.Overlay = workspace.DefaultOverlay
	flags.VarP(&onceFlag{value: &f.Overlay, hint: "to combine overlays, list the earlier under extends in the later"}, "overlay", "f", "the overlay's `FILE`")
	flags.VarP((*profileFlag)(&f.Profile), "profile", "p", profileUsage+"; auto picks single, ha or external from the node list")
	flags.Var(nodesFlag(&f.Nodes), "nodes", "judge by the node list in `FILE`, from kubectl get nodes -o yaml, kubectl get nodes,pods -A -o yaml or refit snapshot; - is stdin")
	addClusterFlags(cmd, &f.Options, "judge by a live cluster, which is only read")
	addOfflineFlag(cmd)
	_ = cmd.MarkFlagFilename("overlay", "yaml", "yml", "json")
	_ = cmd.RegisterFlagCompletionFunc("profile", f.completeProfile)
}

// addClusterFlags adds --cluster, and the flags that say how to reach it.
func addClusterFlags(cmd *cobra.Command, options *workspace.Options, usage string) {
	flags := cmd.Flags()
	flags.BoolVar(&options.Cluster, "cluster", false, usage)
	flags.StringVar(&options.Kubeconfig, "kubeconfig", "", "the kubeconfig `FILE` for --cluster")
	flags.StringVar(&options.Context, "context", "", "the kubeconfig context `NAME` for --cluster")
	flags.DurationVar(&options.RequestTimeout, "request-timeout", cluster.DefaultTimeout, "the `TIME` that each request of --cluster may take, not counting a login")
}

// registerGates adds the flags that make a run fail sooner.
func (f *overlayFlags) registerGates(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.strict, "strict", false, "fail on a warning too")
	cmd.Flags().BoolVar(&f.locked, "locked", false, "fail unless the release is the one in the lock")
}

func (f *overlayFlags) completeProfile(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	names := []string{workspace.AutoProfile}
	if overlay, err := new(workspace.Library).Read(f.Overlay); err == nil {
		names = append(overlay.ProfileNames(), names...)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// choiceFlag takes one of a few words, which the shell can complete.
type choiceFlag[T ~string] struct {
	value   T
	choices []string
}

func addChoiceFlag[T ~string](cmd *cobra.Command, name, usage string, initial T, choices ...T) *T {
	flag := &choiceFlag[T]{value: initial}
	for _, choice := range choices {
		flag.choices = append(flag.choices, string(choice))
	}
	cmd.Flags().Var(flag, name, usage+": "+textfmt.Join(flag.choices, "or", len(choices)))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(flag.choices, cobra.ShellCompDirectiveNoFileComp))
	return &flag.value
}

func addReportFormatFlag(cmd *cobra.Command) *report.Format {
	return addChoiceFlag(cmd, "format", "the report's format", report.Text, report.Text, report.JSON, report.Markdown, report.GitHub)
}

func (f *choiceFlag[T]) String() string { return string(f.value) }
func (f *choiceFlag[T]) Type() string   { return "FORMAT" }

func (f *choiceFlag[T]) Set(text string) error {
	if !slices.Contains(f.choices, text) {
		return errors.New(suggest.Hint(text, f.choices))
	}
	f.value = T(text)
	return nil
}

func addOutputFlag(cmd *cobra.Command) *string {
	return cmd.Flags().StringP("output", "o", "", "write to `FILE` in place of stdout")
}

func addCleanupFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("cleanup-all", false, "put what may hold data, such as CRDs, Namespaces and claims, into the printed clean-up command too")
}
