//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const statusOverlays = 50

// status times refit status on a repository of real releases, beside one kustomize build of each.
func (b bench) status(corpus string) error {
	repository := filepath.Join(b.scratch, "repository")
	if err := os.Mkdir(repository, 0o755); err != nil {
		return err
	}
	if err := write(repository, "policy.yaml", fmt.Sprintf(overlayFormat, "*")+"    kind: Deployment\n"); err != nil {
		return err
	}
	var kustomize measurement
	count := 0
	for _, file := range byTurns(corpus) {
		if count == statusOverlays {
			break
		}
		if built, isFit, err := b.addOn(corpus, file, filepath.Join(repository, fmt.Sprint(count))); err != nil {
			return err
		} else if isFit {
			count, kustomize.wall = count+1, kustomize.wall+built.wall
		}
	}
	results, err := race(repository, command{b.refit, "status"})
	if err != nil {
		return err
	}
	fmt.Println("\n| overlays | refit status | kustomize build of each | than kustomize | refit's peak memory |\n| --- | --- | --- | --- | --- |")
	fmt.Printf("| %d | %s | %s | %.1f | %d MB |\n", count, results[0], kustomize, kustomize.over(results[0]), results[0].megabytes)
	return nil
}

// addOn makes a folder for a release that has a Deployment and that both tools accept, and times kustomize on it.
func (b bench) addOn(corpus, file, folder string) (built measurement, isFit bool, err error) {
	made, err := b.folderWith(corpus, file, "*")
	if err == nil {
		err = write(made, "refit.yaml", "apiVersion: refit/v1\nkind: Overlay\nextends: ../policy.yaml\nsource: "+releaseFile+"\n")
	}
	if err == nil {
		err = os.Rename(made, folder)
	}
	if err != nil {
		return built, false, err
	}
	_, unfit := command{"grep", "-q", "^kind: Deployment", releaseFile}.run(folder)
	if unfit == nil {
		_, unfit = command{b.refit, "check"}.run(folder)
	}
	if unfit == nil {
		built, unfit = command{"kustomize", "build"}.run(folder)
	}
	if unfit != nil {
		return built, false, os.RemoveAll(folder)
	}
	return built, true, nil
}

// byTurns lists the corpus's releases with one of each project, then a second of each, and so on.
func byTurns(corpus string) []string {
	paths, _ := filepath.Glob(filepath.Join(corpus, "*", "*.yaml"))
	turn, counts := map[string]int{}, map[string]int{}
	for i, path := range paths {
		paths[i], _ = filepath.Rel(corpus, path)
		project, _, _ := strings.Cut(paths[i], "/")
		turn[paths[i]], counts[project] = counts[project], counts[project]+1
	}
	slices.SortStableFunc(paths, func(a, b string) int { return turn[a] - turn[b] })
	return paths
}
