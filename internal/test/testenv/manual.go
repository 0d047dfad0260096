package testenv

import (
	"strings"
	"testing"
)

// ShownOutput returns the lines that a page of the manual shows under a command, which starts a block.
func ShownOutput(tb testing.TB, page, command string) []string {
	tb.Helper()
	_, rest, found := strings.Cut(string(Read(tb, Root("docs", page))), "\n$ "+command+"\n")
	if !found {
		tb.Fatalf("%s does not show %s", page, command)
	}
	output, _, _ := strings.Cut(rest, "\n```")
	return strings.Split(output, "\n")
}
