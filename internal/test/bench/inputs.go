//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	releaseFile = "release.yaml"
	renamedFile = "renamed.yaml"

	// Each tool adds this toleration and the selector key pool: infra.
	toleration = `{"key": "dedicated", "operator": "Equal", "value": "infra", "effect": "NoSchedule"}`

	overlayFormat = `apiVersion: refit/v1
kind: Overlay
workloads:
  - name: %q
    nodeSelector: {pool: infra}
    tolerations: [` + toleration + `]
`
	kustomizationFormat = `resources: [` + releaseFile + `]
patches:
  - target: {kind: Deployment, name: %q}
    patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: any}
      spec: {template: {spec: {nodeSelector: {pool: infra}, tolerations: [` + toleration + `]}}}
`
	deploymentFormat = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: %[1]s
  namespace: fleet
  labels:
    app.kubernetes.io/name: %[1]s
    app.kubernetes.io/part-of: fleet
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: %[1]s
  template:
    metadata:
      labels:
        app.kubernetes.io/name: %[1]s
    spec:
      serviceAccountName: fleet
      containers:
        - name: main
          image: registry.example.com/fleet/service-%[2]d:1.0.0
          args:
            - --listen=:8080
            - --log-level=info
          env:
            - name: SHARD
              value: "%[2]d"
          ports:
            - name: http
              containerPort: 8080
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
            limits:
              memory: 256Mi
`
)

func yqEdit(workload string) command {
	edit := `with(select(.kind == "Deployment" and .metadata.name == %q) | .spec.template.spec; .nodeSelector.pool = "infra" | .tolerations += [%s])`
	return command{"yq", fmt.Sprintf(edit, workload, toleration), releaseFile}
}

// folderWith sets up one comparison, on a file of the corpus or, for "", on 1,000 Deployments.
func (b bench) folderWith(corpus, file, workload string) (string, error) {
	folder, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return "", err
	}
	if file == "" {
		err = writeFleet(filepath.Join(folder, releaseFile), 1000, false)
	} else if data, readErr := os.ReadFile(filepath.Join(corpus, file)); readErr != nil {
		err = readErr
	} else {
		err = write(folder, releaseFile, string(data))
	}
	return folder, errors.Join(err,
		write(folder, "refit.yaml", fmt.Sprintf(overlayFormat, workload)),
		write(folder, "kustomization.yaml", fmt.Sprintf(kustomizationFormat, strings.ReplaceAll(workload, "*", ".*"))))
}

// fleets sets up a folder for each size, with a lock and a next release in which a tenth are renamed.
func (b bench) fleets(sizes ...int) (string, error) {
	overlay := fmt.Sprintf(overlayFormat, "*")
	err := write(b.scratch, "refit.yaml", overlay)
	for _, size := range sizes {
		folder := filepath.Join(b.scratch, strconv.Itoa(size))
		err = errors.Join(err, os.Mkdir(folder, 0o755), write(folder, "locked.yaml", overlay),
			writeFleet(filepath.Join(folder, releaseFile), size, false), writeFleet(filepath.Join(folder, renamedFile), size, true))
		if err == nil {
			_, err = command{b.refit, "upgrade", "-f", "locked.yaml", releaseFile}.run(folder)
		}
	}
	return b.scratch, err
}

func write(folder, name, text string) error {
	return os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644)
}

// writeFleet streams, since a child process reports this one's peak memory if that is higher.
func writeFleet(path string, size int, renameATenth bool) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	for i := range size {
		name := fmt.Sprint("service-", i)
		if renameATenth && i%10 == 0 {
			name += "-api"
		}
		fmt.Fprintf(out, deploymentFormat, name, i)
	}
	return errors.Join(out.Flush(), file.Close())
}
