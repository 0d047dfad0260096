package main

import (
	"bufio"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"refit/internal/app/report"
	"refit/internal/external/safefile"
)

func isStdout(path string) bool { return path == "" || path == "-" }

// write sends a finished result to stdout or, atomically, to the file at path.
// mayWrite is asked first, so that no input is overwritten.
func write(cmd *cobra.Command, path string, mayWrite func(path string) error, pieces ...string) error {
	if isStdout(path) {
		out := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
		for _, piece := range pieces {
			_, _ = out.WriteString(piece) // Flush reports the first failure
		}
		if err := out.Flush(); err != nil {
			return fmt.Errorf("the output is incomplete: %w", err)
		}
		return nil
	}
	if err := mayWrite(path); err != nil {
		return err
	}
	size := 0
	for _, piece := range pieces {
		size += len(piece)
	}
	data := make([]byte, 0, size)
	for _, piece := range pieces {
		data = append(data, piece...)
	}
	return safefile.Write(path, data)
}

// formatted is any report.
type formatted interface{ Write(report.Format) string }

func writeReport(cmd *cobra.Command, path string, mayWrite func(path string) error, r formatted, format report.Format) error {
	if err := write(cmd, path, mayWrite, r.Write(format)); err != nil {
		return err
	}
	return addToJobSummary(r, format)
}

// addToJobSummary gives a GitHub job the whole report, since a step shows few annotations.
func addToJobSummary(r formatted, format report.Format) error {
	summary := os.Getenv("GITHUB_STEP_SUMMARY")
	if format != report.GitHub || summary == "" {
		return nil
	}
	file, err := os.OpenFile(summary, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err == nil {
		defer file.Close()
		_, err = file.WriteString(r.Write(report.Markdown))
	}
	if err != nil {
		return fmt.Errorf("cannot add to the job summary: %w; check GITHUB_STEP_SUMMARY", err)
	}
	return nil
}
