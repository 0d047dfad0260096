// Command compare runs a released refit and the working tree's on the same inputs, and prints
// where they differ. Its exit status is 1 if they do.
//
//	go run ./internal/test/compare [FLAGS] COMMIT|BINARY [RELEASE...]
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"refit/internal/parallel"
	"refit/internal/test/testenv"
)

func main() {
	log.SetFlags(0)
	var c comparison
	flag.Uint64Var(&c.seed, "seed", 1, "the first seed")
	flag.Uint64Var(&c.overlays, "overlays", 2, "how many random overlays to try on each release")
	newBinary := flag.String("new", "", "a binary to use in place of the working tree's")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Print("usage: go run ./internal/test/compare [FLAGS] COMMIT|BINARY [RELEASE...]")
		flag.PrintDefaults()
		os.Exit(2)
	}

	var err error
	if c.scratch, err = os.MkdirTemp("", "refit-compare-"); err != nil {
		log.Fatal(err)
	}
	differences := 0
	if err = c.install(flag.Arg(0), *newBinary); err == nil {
		differences, err = c.all(os.Stdout, releasesOr(flag.Args()[1:]))
	}
	if differences == 0 {
		os.RemoveAll(c.scratch)
	}
	if err != nil {
		log.Print(err)
		os.Exit(2)
	}
	os.Exit(min(differences, 1))
}

// comparison keeps its two binaries, and the folders of the trials that differ, in scratch.
type comparison struct {
	scratch        string
	seed, overlays uint64
}

// The binaries differ only in their folder, since refit goes by the name that it is called with.
func (c comparison) binary(side string) string { return filepath.Join(c.scratch, side, "refit") }

// install puts both binaries in place. old is a commit or a file, and current is a file or "".
func (c comparison) install(old, current string) error {
	if info, err := os.Stat(old); err == nil && info.Mode().IsRegular() {
		if err := copyFile(old, c.binary("old")); err != nil {
			return err
		}
	} else if err := c.buildCommit(old); err != nil {
		return err
	}
	if current != "" {
		return copyFile(current, c.binary("new"))
	}
	return build(testenv.Root(), c.binary("new"))
}

func (c comparison) buildCommit(commit string) error {
	source, archive := filepath.Join(c.scratch, "source"), filepath.Join(c.scratch, "source.tar")
	if err := tool(testenv.Root(), "git", "archive", "--prefix=source/", "--output="+archive, "--end-of-options", commit); err != nil {
		return fmt.Errorf("%s is neither a file nor a commit: %w", commit, err)
	}
	if err := tool(c.scratch, "tar", "-xf", archive); err != nil {
		return err
	}
	return errors.Join(build(source, c.binary("old")), os.RemoveAll(source), os.Remove(archive))
}

func build(source, binary string) error {
	return tool(source, "go", "build", "-buildvcs=false", "-o", binary, "./cmd/refit")
}

func tool(dir, name string, args ...string) error {
	command := exec.Command(name, args...)
	command.Dir = dir
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w\n%s", name, args[0], err, out)
	}
	return nil
}

func copyFile(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o755)
}

// releasesOr returns the named releases, or else the project's own samples and the corpus's releases.
func releasesOr(named []string) []string {
	if len(named) > 0 {
		return named
	}
	corpus, _ := testenv.Corpus()
	for _, pattern := range []string{
		testenv.Root("testdata", "driver-v*.yaml"), testenv.Root("testdata", "scenarios", "*", "v*.yaml"), testenv.Root("testdata", "shapes", "*"),
		filepath.Join(corpus, "releases", "*", "*"),
	} {
		files, _ := filepath.Glob(pattern)
		named = append(named, files...)
	}
	return named
}

// all prints each difference and a summary, and returns how many there are.
func (c comparison) all(out io.Writer, releases []string) (int, error) {
	schema, err := c.run("old", c.scratch, []string{"schema"})
	if err != nil {
		return 0, err
	}
	var trials []*trial
	for i, release := range releases {
		next := ""
		if i+1 < len(releases) && filepath.Dir(releases[i+1]) == filepath.Dir(release) {
			next = releases[i+1]
		}
		for seed := c.seed; seed < c.seed+c.overlays; seed++ {
			dir := filepath.Join(c.scratch, fmt.Sprint("trial-", len(trials)))
			trials = append(trials, &trial{comparison: c, release: release, next: next, seed: seed, dir: dir, oldSchema: schema.stdout})
		}
	}
	errs := parallel.Map(trials, (*trial).play)

	differences, commands, edited := 0, 0, 0
	for _, t := range trials {
		for _, difference := range t.differences {
			fmt.Fprintln(out, difference)
		}
		differences, commands = differences+len(t.differences), commands+t.commands
		if t.isEdited {
			edited++
		}
	}
	fmt.Fprintf(out, "%d differences in %d commands, on %d releases; %d of %d overlays changed their release\n", differences, commands, len(releases), edited, len(trials))
	return differences, errors.Join(errs...)
}
