// Package pipelines runs the built refit with the real kustomize, Helm and kubectl.
// It holds only tests.
package pipelines
