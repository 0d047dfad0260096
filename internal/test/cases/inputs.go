package cases

import (
	"cmp"
	"fmt"
	"strings"
)

// Overlay returns an overlay whose source is release.yaml, followed by rules.
func Overlay(rules string) string {
	return "apiVersion: refit/v1\nkind: Overlay\nsource: release.yaml\n" + rules + "\n"
}

// Release joins documents into one file. A [Workload] goes in as its YAML().
func Release(documents ...string) string {
	trimmed := make([]string, len(documents))
	for i, document := range documents {
		trimmed[i] = strings.Trim(document, "\n") + "\n"
	}
	return strings.Join(trimmed, "---\n")
}

// Workload describes a small workload of apps/v1, whose pods have the label app=Name and the container "main".
type Workload struct {
	// Kind is Deployment and Namespace is shop, unless they are given.
	Kind, Namespace, Name string
	// Spec, Pod and Container are further lines for those three maps, without their indentation.
	Spec, Pod, Container string
}

// YAML returns the workload in block style.
func (w Workload) YAML() string {
	return fmt.Sprintf(`apiVersion: apps/v1
kind: %s
metadata:
  name: %[2]s
  namespace: %[3]s
spec:
%[4]s  selector:
    matchLabels:
      app: %[2]s
  template:
    metadata:
      labels:
        app: %[2]s
    spec:
%[5]s      containers:
        - name: main
          image: registry.example.com/%[2]s:1.0
%[6]s`, cmp.Or(w.Kind, "Deployment"), w.Name, cmp.Or(w.Namespace, "shop"), indent(w.Spec, 2), indent(w.Pod, 6), indent(w.Container, 10))
}

func indent(text string, width int) string {
	var out strings.Builder
	for line := range strings.Lines(strings.Trim(text, "\n")) {
		out.WriteString(strings.Repeat(" ", width) + strings.TrimSuffix(line, "\n") + "\n")
	}
	return out.String()
}
