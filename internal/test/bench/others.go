//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

// others times the jobs that are each held to one other command.
func (b bench) others(corpus string) error {
	folder, err := b.folderWith(corpus, "argo-cd/v3.5.0.yaml", "argocd-server")
	if err != nil {
		return err
	}
	earlier, err := filepath.Abs(filepath.Join(corpus, "argo-cd", "v3.4.1.yaml"))
	deployment := fmt.Sprintf(deploymentFormat, "service-NUMBER", 0)
	err = errors.Join(err, write(folder, "all.yaml", fmt.Sprintf(overlayFormat, "*")),
		writeList(filepath.Join(folder, "1000.json"), deployment, 1000), writeList(filepath.Join(folder, "10000.json"), deployment, 10000),
		writeList(filepath.Join(folder, "nodes.json"), node(), 5000), writeList(filepath.Join(folder, "nodes.yaml"), node(), 5000))
	if err != nil {
		return err
	}
	render := func(file string) command { return command{b.refit, "render", "-f", "all.yaml", file} }
	check := func(nodes string) command { return command{b.refit, "check", "--nodes", nodes, releaseFile} }
	fmt.Println("\n| job | time | against | time | ratio | the job's peak memory |\n| --- | --- | --- | --- | --- | --- |")
	for _, row := range []struct {
		title, otherTitle string
		job, other        command
	}{
		{"`compare` of argo-cd v3.4.1 and v3.5.0", "one `kustomize build`", command{b.refit, "compare", earlier, releaseFile}, command{"kustomize", "build"}},
		{"`render` of a JSON List of 10,000 Deployments", "of 1,000", render("10000.json"), render("1000.json")},
		{"`check` of argo-cd with 5,000 nodes as JSON", "as YAML", check("nodes.json"), check("nodes.yaml")},
	} {
		results, err := race(folder, row.job, row.other)
		if err != nil {
			return err
		}
		job, other := results[0], results[1]
		fmt.Printf("| %s | %s | %s | %s | %.2f | %d MB |\n", row.title, job, row.otherTitle, other, job.over(other), job.megabytes)
	}
	return nil
}

// node lists 50 images, as a kubelet does by default. They are most of a real node's text.
func node() string {
	text := `apiVersion: v1
kind: Node
metadata: {name: node-NUMBER, labels: {kubernetes.io/hostname: node-NUMBER, kubernetes.io/os: linux, pool: infra}}
status:
  allocatable: {cpu: 3920m, memory: 15057044Ki, pods: "58"}
  images:
`
	for i := range 50 {
		text += fmt.Sprintf("  - {sizeBytes: 52428800, names: ['example.com/app-%d@sha256:%064[1]d', 'example.com/app-%[1]d:v1']}\n", i)
	}
	return text
}

// writeList writes copies of an item as kubectl get prints them, in the format of the path's extension. Each has its own NUMBER.
func writeList(path, item string, size int) error {
	asJSON, err := yaml.YAMLToJSON([]byte(item))
	if err != nil {
		return err
	}
	head, between, tail := "apiVersion: v1\nitems:\n", "", "kind: List\n"
	printed, err := yaml.Marshal([]json.RawMessage{asJSON})
	if filepath.Ext(path) == ".json" {
		const margin = "        "
		head, between, tail = "{\n    \"apiVersion\": \"v1\",\n    \"items\": [\n"+margin, ",\n"+margin, "\n    ],\n    \"kind\": \"List\"\n}\n"
		printed, err = json.MarshalIndent(json.RawMessage(asJSON), margin, "    ")
	}
	if err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	for i := range size {
		fmt.Fprint(out, head, strings.ReplaceAll(string(printed), "NUMBER", fmt.Sprint(i)))
		head = between
	}
	fmt.Fprint(out, tail)
	return errors.Join(out.Flush(), file.Close())
}
