//go:build linux

// Command bench times whole refit processes beside kustomize and yq, and prints the
// tables of docs/performance.md. Run it from the repository's root.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"refit/internal/test/testenv"
)

func main() {
	log.SetFlags(0)
	folder, _ := testenv.Corpus()
	corpus := flag.String("corpus", filepath.Join(folder, "releases"), "the folder of real releases")
	only := flag.String("only", "", "print just one table: render, scale, others or status")
	flag.Parse()
	scratch, err := os.MkdirTemp("", "refit-bench-")
	if err != nil {
		log.Fatal(err)
	}
	b := bench{scratch: scratch, refit: filepath.Join(scratch, "refit")}
	err = b.all(*corpus, *only)
	os.RemoveAll(scratch)
	if err != nil {
		log.Fatal(err)
	}
}

type bench struct{ scratch, refit string }

func (b bench) all(corpus, only string) error {
	if _, err := (command{"env", "CGO_ENABLED=0", "go", "build", "-ldflags=-s -w", "-o", b.refit, "./cmd/refit"}).run(""); err != nil {
		return err
	}
	for _, table := range []struct {
		name  string
		print func(corpus string) error
	}{{"render", b.compare}, {"scale", func(string) error { return b.scale() }}, {"others", b.others}, {"status", b.status}} {
		if only != "" && only != table.name {
			continue
		}
		if err := table.print(corpus); err != nil {
			return err
		}
	}
	return nil
}

func (b bench) compare(corpus string) error {
	fmt.Println("| input | refit | kustomize | yq | than kustomize | than yq | refit's peak memory |")
	fmt.Println("| --- | --- | --- | --- | --- | --- | --- |")
	for _, input := range []struct{ title, file, workload string }{
		{"vsphere-csi v3.1.1, one workload", "vsphere-csi/v3.1.1.yaml", "vsphere-csi-controller"},
		{"falcon-operator v1.13.0, one workload", "falcon-operator/v1.13.0.yaml", "falcon-operator-controller-manager"},
		{"argo-cd v3.5.0, one workload", "argo-cd/v3.5.0.yaml", "argocd-server"},
		{"1,000 Deployments, all edited", "", "*"},
	} {
		folder, err := b.folderWith(corpus, input.file, input.workload)
		if err != nil {
			return err
		}
		results, err := race(folder, command{b.refit, "render", releaseFile}, command{"kustomize", "build"}, yqEdit(input.workload))
		if err != nil {
			return err
		}
		refit, kustomize, yq := results[0], results[1], results[2]
		fmt.Printf("| %s | %s | %s | %s | %.1f | %.1f | %d MB |\n", input.title, refit, kustomize, yq, kustomize.over(refit), yq.over(refit), refit.megabytes)
	}
	return nil
}

// scale runs all its commands in turns, so that they can be held to each other.
func (b bench) scale() error {
	folder, err := b.fleets(1000, 10000)
	if err != nil {
		return err
	}
	verbs := []string{"render", "check", "upgrade"}
	var commands []command
	for _, verb := range verbs {
		for _, size := range []string{"1000", "10000"} {
			if verb == "upgrade" {
				commands = append(commands, command{b.refit, verb, "--dry-run", "-f", size + "/locked.yaml", size + "/" + renamedFile})
			} else {
				commands = append(commands, command{b.refit, verb, size + "/" + releaseFile})
			}
		}
	}
	results, err := race(folder, commands...)
	if err != nil {
		return err
	}
	fmt.Println("\n| command | 1,000 Deployments | 10,000 | growth | times `render` | peak memory at 10,000 |")
	fmt.Println("| --- | --- | --- | --- | --- | --- |")
	for i, verb := range verbs {
		small, large := results[2*i], results[2*i+1]
		fmt.Printf("| %s | %s | %s | %.1f | %.2f | %d MB |\n", verb, small, large, large.over(small), large.over(results[1]), large.megabytes)
	}
	return nil
}
