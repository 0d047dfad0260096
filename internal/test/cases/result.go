package cases

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// Result is what one command gave. Its Want methods return it, so that they chain.
type Result struct {
	Stdout, Stderr string
	Status         int

	tb      testing.TB
	command string
}

func (r Result) String() string {
	return fmt.Sprintf("%s: exit status %d\n-- stdout --\n%.4000s\n-- stderr --\n%.4000s", r.command, r.Status, r.Stdout, r.Stderr)
}

// WantStatus ends the test unless the command had this exit status.
func (r Result) WantStatus(status int) Result {
	r.tb.Helper()
	if r.Status != status {
		r.tb.Fatalf("want exit status %d of %s", status, r)
	}
	return r
}

// WantStdout fails the test for each part that stdout lacks.
func (r Result) WantStdout(parts ...string) Result {
	r.tb.Helper()
	return r.want("stdout", r.Stdout, parts)
}

// WantStderr fails the test for each part that stderr lacks.
func (r Result) WantStderr(parts ...string) Result {
	r.tb.Helper()
	return r.want("stderr", r.Stderr, parts)
}

func (r Result) want(stream, text string, parts []string) Result {
	r.tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.tb.Errorf("want %q in the %s of %s", part, stream, r)
		}
	}
	return r
}

// WantNowhere fails the test for each part that stdout or stderr has.
func (r Result) WantNowhere(parts ...string) Result {
	r.tb.Helper()
	for _, part := range parts {
		if strings.Contains(r.Stdout, part) || strings.Contains(r.Stderr, part) {
			r.tb.Errorf("want no %q in %s", part, r)
		}
	}
	return r
}

// WantChanges fails the test unless stdout is a diff with just these lines, such as "+replicas: 2",
// in this order. Indentation is left out.
func (r Result) WantChanges(lines ...string) Result {
	r.tb.Helper()
	var changed []string
	_, hunks, _ := strings.Cut(r.Stdout, "\n@@")
	for line := range strings.Lines(hunks) {
		if line[0] == '+' || line[0] == '-' {
			changed = append(changed, line[:1]+strings.TrimSpace(line[1:]))
		}
	}
	if !slices.Equal(changed, lines) {
		r.tb.Errorf("want the changes %q, got %q from %s", lines, changed, r)
	}
	return r
}

// Decode reads stdout as JSON into the value that into points at.
func (r Result) Decode(into any) {
	r.tb.Helper()
	if err := json.Unmarshal([]byte(r.Stdout), into); err != nil {
		r.tb.Fatalf("%v in the JSON of %s", err, r)
	}
}

// Findings returns the findings of a command that ran with --format json.
func (r Result) Findings() Findings {
	r.tb.Helper()
	var report struct{ Findings *[]Finding }
	if r.Decode(&report); report.Findings == nil {
		r.tb.Fatalf("want a list of findings from %s", r)
	}
	return Findings{List: *report.Findings, tb: r.tb}
}

// Objects reads stdout as kubectl would.
func (r Result) Objects() []*tree.Value {
	r.tb.Helper()
	return testenv.Objects(r.tb, []byte(r.Stdout))
}

// Object returns the one object of stdout that has this kind and name.
func (r Result) Object(kind, name string) *tree.Value {
	r.tb.Helper()
	found := slices.DeleteFunc(r.Objects(), func(object *tree.Value) bool {
		return object.Get("kind").Text() != kind || object.Get("metadata", "name").Text() != name
	})
	if len(found) != 1 {
		r.tb.Fatalf("want one %s named %s, got %d from %s", kind, name, len(found), r)
	}
	return found[0]
}

// WantValue fails the test unless got is the value that the YAML text want has.
func WantValue(tb testing.TB, got *tree.Value, want string) {
	tb.Helper()
	if !tree.Equal(got, testenv.Value(tb, want)) {
		tb.Errorf("got %s\nwant %s", got, want)
	}
}
