package app

import (
	"context"
	"slices"

	"refit/internal/app/capture"
	"refit/internal/app/installed"
	"refit/internal/engine"
	"refit/internal/finding"
	"refit/internal/kube/release"
)

// Captured is an overlay that was derived from an edited release.
type Captured struct {
	*capture.Result
	// Findings holds what is odd about the edited release, and the warnings that rendering the overlay will give.
	Findings []finding.Finding
	// Edits says how the objects of a cluster differ from the vendor's, and who made them so.
	Edits []installed.Edits
	// ReadNothing is set if the cluster showed no object, so that the overlay says nothing of it.
	ReadNothing bool
}

// Capture returns the overlay that turns vendor into edited. name is its file, and sources its source, if any.
// Where edited is what kubectl get printed, it is read as the cluster would be.
func Capture(name string, sources []string, vendor, edited *release.Release) (*Captured, error) {
	if installed.IsSaved(edited) && !installed.IsSaved(vendor) {
		return captureInstalled(context.Background(), name, sources, vendor, installed.NewSaved(edited, vendor))
	}
	return captureFork(name, sources, vendor, edited)
}

func captureFork(name string, sources []string, vendor, edited *release.Release) (*Captured, error) {
	result, err := capture.Capture(name, vendor, edited)
	if err != nil {
		return nil, err
	}
	if result.Overlay, err = result.Overlay.WithSource(sources...); err != nil {
		return nil, err
	}
	rendered, err := Render(engine.Input{Release: vendor, Overlay: result.Overlay})
	if err != nil {
		return nil, err
	}
	warnings := slices.DeleteFunc(rendered.Findings, func(f finding.Finding) bool { return f.Severity != finding.Warning })
	return &Captured{Result: result, Findings: slices.Concat(edited.Notices(), warnings)}, nil
}
