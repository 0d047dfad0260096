// Package pipelines runs the built refit with real deployment tools, and the manual's recipes for them.
// It holds only tests.
package pipelines
