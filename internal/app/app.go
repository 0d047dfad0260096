// Package app has one function for each of refit's jobs. The command line, the terminal UI and
// the public packages all call these, so that a job has the same result wherever it is started.
package app

import (
	"refit/internal/engine"
	"refit/internal/engine/assess"
)

// Render lays an overlay over a release. See [engine.Apply] for its errors.
func Render(in engine.Input) (*engine.Result, error) { return engine.Apply(in) }

// Check validates every workload under the chosen profile or, with none, under each. clusterFor may be nil.
func Check(in engine.Input, clusterFor engine.ClusterFor) (assess.Assessment, error) {
	in.ValidateAll = true
	if in.Profile == "" {
		return engine.CheckAllProfiles(in.Baseline(), in, clusterFor, engine.Options{})
	}
	result, err := engine.Apply(in)
	if err != nil {
		return assess.Assessment{}, err
	}
	return result.Assessment, nil
}
