package app

import (
	"context"
	"slices"

	"refit/internal/app/capture"
	"refit/internal/app/installed"
	"refit/internal/kube/live"
	"refit/internal/kube/release"
)

// CaptureCluster is [Capture] for the release as a live cluster has it, which it only reads.
func CaptureCluster(ctx context.Context, name string, sources []string, vendor *release.Release, target installed.Target) (*Captured, error) {
	cluster, err := installed.Connect(target)
	if err != nil {
		return nil, err
	}
	return captureInstalled(ctx, name, sources, vendor, cluster)
}

func captureInstalled(ctx context.Context, name string, sources []string, vendor *release.Release, source installed.Source) (*Captured, error) {
	fork, err := installed.ForkOf(ctx, vendor, source)
	if err != nil {
		return nil, err
	}
	result, err := captureFork(name, sources, vendor, fork.Release)
	if err != nil {
		return nil, err
	}
	result.Edits, result.Findings = fork.Edits, slices.Concat(result.Findings, fork.Gaps, fork.OtherVersion)
	result.ReadNothing = fork.ReadNothing
	var origins []string
	for _, object := range fork.Edits {
		if object.IsAbsent {
			origins = append(origins, object.ID.String()+": not there")
		}
		for _, c := range object.Changes {
			origin := object.ID.String() + " " + c.Field + ": " + c.Author()
			if c.IsSecret {
				origin += ", and left out, as a Secret's data"
			}
			origins = append(origins, origin)
		}
		if slices.ContainsFunc(object.Changes, func(c live.Change) bool { return c.IsSecret }) {
			result.Left = append(result.Left, capture.Leftover{ID: object.ID, Message: "its data is not the vendor's, and refit copies no Secret's data out of a cluster; set it where you keep your secrets"})
		}
	}
	result.Overlay, err = capture.WithComment(result.Overlay, "Captured from "+source.Name()+":", origins)
	return result, err
}
