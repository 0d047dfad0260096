package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"refit/internal/app"
	"refit/internal/app/report"
	"refit/internal/app/workspace"
	"refit/internal/engine"
	"refit/internal/external/source"
	"refit/internal/finding"
)

func readerOf(cmd *cobra.Command) source.Reader {
	offline, _ := cmd.Flags().GetBool("offline") // false for a command without the flag
	return source.ForUser(cmd.InOrStdin(), cmd.ErrOrStderr(), offline)
}

// addOfflineFlag is for every command that reads a release.
func addOfflineFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("offline", false, "read URLs from the cache of earlier downloads")
}

// open reads all that a call names, and returns it as the engine's input too.
func (f *overlayFlags) open(cmd *cobra.Command, locations []string) (*workspace.Workspace, engine.Input, error) {
	f.Release, f.Reader = locations, readerOf(cmd)
	open := workspace.Open
	if f.version != "" {
		open = func(ctx context.Context, options workspace.Options) (*workspace.Workspace, error) {
			return app.OpenVersion(ctx, options, f.version)
		}
	}
	w, err := open(cmd.Context(), f.Options)
	if err != nil {
		return nil, engine.Input{}, err
	}
	if len(w.Release.Workloads()) > manyWorkloads {
		setGCPercent(largeReleaseGCPercent)
	}
	in, err := w.Input()
	in.Locked, in.CheckOrder, in.ByHelm = f.locked, f.checkOrder, f.byHelm
	return w, in, err
}

// apply is for the commands whose output is the result itself. It prints the findings
// on stderr, and returns a result only if they let it be used.
func (f *overlayFlags) apply(cmd *cobra.Command, locations []string) (*workspace.Workspace, *engine.Result, error) {
	w, in, err := f.open(cmd, locations)
	if err != nil {
		return nil, nil, err
	}
	result, err := app.Render(in)
	if err != nil {
		return nil, nil, err
	}
	if f.onlyLists {
		result.Findings = slices.DeleteFunc(result.Findings, func(found finding.Finding) bool { return found.Code == finding.Immutable })
	}
	fmt.Fprint(cmd.ErrOrStderr(), report.Findings(result.Findings, result.Namesakes))
	if err := f.verdict(result.Findings); err != nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "refit: %s, so nothing is written\n", report.Summary(result.Findings))
		return nil, nil, err
	}
	return w, result, nil
}

// printResult makes cmd apply the overlay, and write the text that show gives for the result.
func printResult(cmd *cobra.Command, flags *overlayFlags, show func(*engine.Result) []string) {
	flags.register(cmd)
	flags.registerGates(cmd)
	output := addOutputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		w, result, err := flags.apply(cmd, args)
		if err != nil {
			return err
		}
		return write(cmd, *output, w.CheckOutput, show(result)...)
	}
}

// verdict turns findings into the exit status.
func (f *overlayFlags) verdict(findings []finding.Finding) error {
	lacksInput := func(f finding.Finding) bool { return f.Code == finding.NeedsNodes && f.Severity == finding.Error }
	switch {
	case slices.ContainsFunc(findings, lacksInput):
		return exitError(exitBadInput)
	case finding.Fails(findings, f.strict):
		return exitError(exitFindings)
	}
	return nil
}
