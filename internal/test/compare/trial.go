package main

import (
	"errors"
	"fmt"
	"hash/fnv"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"refit/internal/kube/release"
	"refit/internal/test/testenv/overlays"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// The commands that must give the same result under one overlay. Whatever they write goes to the folder "out".
var (
	unlocked = []string{
		"diff", "list release.yaml", "list -f refit.yaml", "list -f refit.yaml --format json", "list -f refit.yaml --images",
		"export --to split -o out", "export --to kustomize -o out", "export --to flux", "export --to terraform",
	}
	// These run with a lock that the old binary wrote.
	locked      = []string{"render --locked", "upgrade --dry-run"}
	nextRelease = []string{"render next.yaml", "render next.yaml --locked"}
)

// draws bounds the search for an overlay that the old binary accepts.
const draws = 10

// trial is one release under one random overlay.
type trial struct {
	comparison
	// next is the release to upgrade to, or "".
	release, next  string
	seed           uint64
	dir, oldSchema string

	commands    int
	isEdited    bool
	differences []string
}

func (t *trial) play() error {
	err := t.steps()
	if len(t.differences) == 0 {
		err = errors.Join(err, os.RemoveAll(t.dir))
	}
	return err
}

func (t *trial) steps() error {
	for from, to := range map[string]string{t.release: "release.yaml", t.next: "next.yaml"} {
		if from != "" {
			if err := copyFile(from, filepath.Join(t.dir, to)); err != nil {
				return err
			}
		}
	}
	// After render, the other commands would only repeat its difference.
	if err := t.chooseOverlay(); err != nil || len(t.differences) > 0 {
		return err
	}
	if err := t.compareEach(unlocked); err != nil || len(t.differences) > 0 {
		return err
	}
	if locking, err := t.run("old", t.dir, []string{"upgrade"}); err != nil || locking.status != 0 {
		return err
	}
	if err := t.compareEach(locked); err != nil || t.next == "" {
		return err
	}
	return t.compareEach(nextRelease)
}

// chooseOverlay compares render under each draw, the refused ones too, until the old binary accepts one.
// The working tree has no say, or an overlay that it wrongly refuses would never be tried.
func (t *trial) chooseOverlay() error {
	text, err := os.ReadFile(t.release)
	if err != nil {
		return err
	}
	// A release that cannot be read is compared under the empty overlay.
	parsed, parseErr := release.Parse(release.File{Name: "release.yaml", Text: string(text)})
	for draw := range draws + 1 {
		overlay := tree.NewStringMap("apiVersion", "refit/v1", "kind", "Overlay")
		if parseErr == nil && len(parsed.Objects()) > 0 && draw < draws {
			seed := fnv.New64a()
			fmt.Fprint(seed, t.seed, draw, filepath.Base(t.release))
			overlay = t.withoutNewKeys(overlays.Unchecked(fatal{}, parsed, seed.Sum64()))
		}
		overlay = overlay.With("source", tree.NewString("release.yaml"))
		if err := os.WriteFile(filepath.Join(t.dir, "refit.yaml"), []byte(yamledit.FormatCompact(overlay)), 0o644); err != nil {
			return err
		}
		old, err := t.run("old", t.dir, []string{"render"})
		if err != nil {
			return err
		}
		if old.status == 2 && draw < draws {
			continue // a form of value that the old binary does not know
		}
		if err := t.compareWith(old, "render"); err != nil || old.status == 0 || len(t.differences) > 0 {
			t.isEdited = old.status == 0 && old.stdout != string(text)
			return err
		}
	}
	return nil
}

// withoutNewKeys takes out of an overlay and its rules each key that the old binary's schema does not name.
func (t *trial) withoutNewKeys(value *tree.Value) *tree.Value {
	for _, key := range value.Keys() {
		if !strings.Contains(t.oldSchema, `"`+key+`":`) {
			value = value.With(key, nil)
		} else if slices.Contains([]string{"workloads", "containers", "objects"}, key) {
			var rules *tree.Value
			for _, rule := range value.Get(key).Items() {
				rules = rules.Append(t.withoutNewKeys(rule))
			}
			value = value.With(key, rules)
		}
	}
	return value
}

func (t *trial) compareEach(lines []string) error {
	for _, line := range lines {
		old, err := t.run("old", t.dir, strings.Fields(line))
		if err != nil {
			return err
		}
		if err := t.compareWith(old, line); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) compareWith(old outcome, line string) error {
	current, err := t.run("new", t.dir, strings.Fields(line))
	if err != nil {
		return err
	}
	t.commands++
	if what := difference(old, current, line); what != "" {
		t.differences = append(t.differences, fmt.Sprintf("%s, seed %d: refit %s: %s\n  to see it: cd %s; ../old/refit %[3]s; ../new/refit %[3]s",
			t.release, t.seed, line, what, t.dir))
	}
	return nil
}

// fatal stands in for a test, for the generator of overlays.
type fatal struct{ testing.TB }

func (fatal) Helper()                           {}
func (fatal) Fatal(args ...any)                 { log.Fatal(args...) }
func (fatal) Fatalf(format string, args ...any) { log.Fatalf(format, args...) }
