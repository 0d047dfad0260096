package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"refit/internal/yaml/tree"
)

// outcome is what one command gave.
type outcome struct {
	status         int
	stdout, stderr string
	// files holds what it wrote into the folder "out".
	files map[string]string
}

// run runs the "old" or the "new" binary in dir, and takes away the folder that it exports.
func (c comparison) run(side, dir string, args []string) (outcome, error) {
	var stdout, stderr strings.Builder
	command := exec.Command(c.binary(side), args...)
	command.Dir, command.Stdout, command.Stderr = dir, &stdout, &stderr
	command.Env = []string{"HOME=" + c.scratch, "PATH=" + os.Getenv("PATH")}
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return outcome{}, err
	}
	result := outcome{command.ProcessState.ExitCode(), stdout.String(), stderr.String(), map[string]string{}}

	out := filepath.Join(dir, "out")
	err := fs.WalkDir(os.DirFS(out), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(out, name))
		result.files["out/"+name] = string(data)
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return outcome{}, err
	}
	return result, os.RemoveAll(out)
}

// difference describes the first way in which two outcomes of a command line differ, or is "".
func difference(old, current outcome, line string) string {
	if old.status != current.status {
		return fmt.Sprintf("exit status %d, and %d before\n  old: %.300s\n  new: %.300s", current.status, old.status, firstError(old), firstError(current))
	}
	switch {
	case strings.HasPrefix(line, "upgrade"): // its report is for people, and may be worded anew
	case strings.Contains(line, "--format json") && old.status == 0:
		if what := lostFromJSON(old.stdout, current.stdout); what != "" {
			return what
		}
	case old.stdout != current.stdout:
		return "stdout " + firstDifferentLine(old.stdout, current.stdout)
	}
	for _, name := range slices.Sorted(maps.Keys(current.files)) {
		if _, ok := old.files[name]; !ok {
			return name + " is new"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(old.files)) {
		if text, ok := current.files[name]; !ok {
			return name + " is missing"
		} else if text != old.files[name] {
			return name + " " + firstDifferentLine(old.files[name], text)
		}
	}
	return ""
}

func firstError(o outcome) string {
	words := strings.Join(strings.Fields(o.stderr), " ")
	return words[max(0, strings.Index(words, "error [")):]
}

// firstDifferentLine needs two texts that differ.
func firstDifferentLine(old, current string) string {
	at := 0
	for at < len(old) && at < len(current) && old[at] == current[at] {
		at++
	}
	start := max(strings.LastIndexByte(old[:at], '\n')+1, at-80)
	excerpt := func(text string) string { return strings.SplitAfterN(text[start:], "\n", 2)[0] }
	return fmt.Sprintf("differs at line %d\n  old: %.160q\n  new: %.160q", 1+strings.Count(old[:at], "\n"), excerpt(old), excerpt(current))
}

// lostFromJSON lets JSON gain fields, and nothing else.
func lostFromJSON(oldText, currentText string) (what string) {
	old, oldErr := tree.FromJSON([]byte(oldText))
	current, currentErr := tree.FromJSON([]byte(currentText))
	if err := errors.Join(oldErr, currentErr); err != nil {
		return "stdout is not JSON: " + err.Error()
	}
	old.Walk(func(path tree.Path, before *tree.Value) bool {
		after := current.At(path)
		isKept := tree.Equal(before, after)
		switch {
		case isKept || what != "":
			return false
		case before.Kind() == after.Kind() && (before.Kind() == tree.Map || before.Kind() == tree.List && before.Len() == after.Len()):
			return true
		}
		what = fmt.Sprintf("the JSON differs at %s\n  old: %.160s\n  new: %.160s", path, before, after)
		return false
	})
	return what
}
