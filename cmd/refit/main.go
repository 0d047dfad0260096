// Command refit sets scheduling and resources on a vendor's Kubernetes release, and
// keeps those settings across releases.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"refit/internal/external/safefile"
	"refit/internal/text/textfmt"
)

// The exit statuses.
const (
	exitDone     = 0
	exitFindings = 1
	exitBadInput = 2
	// exitBySignal plus its number is what a shell reports for a signal.
	exitBySignal = 128
)

// exitError ends a run whose findings have already been printed.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func main() {
	limitMemory()
	os.Exit(run(context.Background(), os.Args, os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(adoptProgramName(root, args))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	var status exitError
	switch {
	case err == nil:
		return exitDone
	case errors.As(err, &status):
		return int(status)
	}
	fmt.Fprint(stderr, errorLine(err))
	if stopped, ok := errors.AsType[safefile.Interrupted](err); ok {
		return exitBySignal + int(stopped.Signal)
	}
	return exitBadInput
}

// errorLine words an error for the user. It is "" for none, and for one that has been told already.
func errorLine(err error) string {
	if err == nil || errors.As(err, new(exitError)) {
		return ""
	}
	return "refit: " + textfmt.Printable(strings.Join(strings.Fields(err.Error()), " ")) + "\n"
}
