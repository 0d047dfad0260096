// Package cases runs the real refit binary in a temporary folder, as an operator would.
// Its tests are grouped as the corpus's cases/cases.tsv is, with a file for each group.
package cases

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

// Files maps a path inside a case's folder to its content.
type Files map[string]string

// Case is a folder to run refit in, with none of the user's own settings.
type Case struct {
	Dir string
	// Env is the whole environment of each command. Of two entries with one name, the later counts.
	Env []string

	tb testing.TB
	// commands is the case's cell of cases.tsv.
	commands string
}

// New makes a case of the given files.
func New(tb testing.TB, files Files) *Case {
	tb.Helper()
	home := tb.TempDir()
	c := &Case{tb: tb, Dir: tb.TempDir(), Env: []string{
		"PATH=" + filepath.Dir(testenv.Binary(tb)) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + home,
		"KUBECONFIG=" + testenv.Write(tb, filepath.Join(home, "kubeconfig"), "apiVersion: v1\nkind: Config\n"),
	}}
	for name, content := range files {
		c.Write(name, content)
	}
	return c
}

// With makes a case of release.yaml and a refit.yaml that has it as its source, followed by rules.
func With(tb testing.TB, release, rules string) *Case {
	tb.Helper()
	return New(tb, Files{"release.yaml": release, "refit.yaml": Overlay(rules)})
}

// Copy makes a case of a copy of a folder.
func Copy(tb testing.TB, folder string) *Case {
	tb.Helper()
	c := New(tb, nil)
	if err := os.CopyFS(c.Dir, os.DirFS(folder)); err != nil {
		tb.Fatal(err)
	}
	return c
}

// Shared makes a case of a copy of one of the corpus's cases, or skips the test without the corpus.
func Shared(tb testing.TB, name string) *Case {
	tb.Helper()
	for _, row := range testenv.Table(tb, testenv.Shared(tb, "cases", "cases.tsv")) {
		if row[0] == name {
			c := Copy(tb, testenv.Shared(tb, "cases", name))
			c.commands = row[2]
			return c
		}
	}
	tb.Fatalf("cases.tsv has no case %s", name)
	return nil
}

// Run runs refit with the given arguments.
func (c *Case) Run(args ...string) Result {
	c.tb.Helper()
	return c.run("refit "+strings.Join(args, " "), exec.Command(testenv.Binary(c.tb), args...))
}

// Shell runs a command line, for pipes, redirections and other tools. refit is on its PATH.
func (c *Case) Shell(line string) Result {
	c.tb.Helper()
	return c.run(line, exec.Command(testenv.Tool(c.tb, "sh"), "-c", line))
}

// RunListed runs the commands that cases.tsv lists for a [Shared] case, and returns the result of each.
func (c *Case) RunListed() []Result {
	c.tb.Helper()
	if c.commands == "" {
		c.tb.Fatal("only a case of the corpus has listed commands")
	}
	var results []Result
	for line := range strings.SplitSeq(c.commands, "; ") {
		results = append(results, c.Shell(line))
	}
	return results
}

// Lock runs a first refit upgrade, which must succeed.
func (c *Case) Lock() *Case {
	c.tb.Helper()
	c.Run("upgrade").WantStatus(0)
	return c
}

// Findings runs a command, such as check or upgrade, with --format json, and returns its findings.
func (c *Case) Findings(args ...string) Findings {
	c.tb.Helper()
	return c.Run(append([]string{args[0], "--format", "json"}, args[1:]...)...).Findings()
}

func (c *Case) run(line string, command *exec.Cmd) Result {
	c.tb.Helper()
	var stdout, stderr strings.Builder
	command.Dir, command.Env, command.Stdout, command.Stderr = c.Dir, c.Env, &stdout, &stderr
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		c.tb.Fatalf("%s: %v", line, err)
	}
	result := Result{tb: c.tb, command: line, Stdout: stdout.String(), Stderr: stderr.String(), Status: command.ProcessState.ExitCode()}
	// A panic exits with 2, as bad input does.
	if strings.Contains(result.Stderr, "\ngoroutine ") {
		c.tb.Fatalf("refit crashed: %s", result)
	}
	return result
}

// Write creates or replaces a file of the case.
func (c *Case) Write(name, content string) {
	c.tb.Helper()
	testenv.Write(c.tb, filepath.Join(c.Dir, name), content)
}

// Read returns a file of the case as it is at this moment.
func (c *Case) Read(name string) string {
	c.tb.Helper()
	return string(testenv.Read(c.tb, filepath.Join(c.Dir, name)))
}

// Files returns every file of the case as it is at this moment.
func (c *Case) Files() Files {
	c.tb.Helper()
	files := Files{}
	err := fs.WalkDir(os.DirFS(c.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[name] = c.Read(name)
		}
		return err
	})
	if err != nil {
		c.tb.Fatal(err)
	}
	return files
}
