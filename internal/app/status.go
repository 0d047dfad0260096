package app

import (
	"context"

	"refit/internal/app/report"
	"refit/internal/app/status"
	"refit/internal/app/workspace"
)

// StatusOptions is what the user adds to refit status.
type StatusOptions = status.Options

// Status checks many overlays; see [status.Check].
func Status(ctx context.Context, overlays []workspace.Found, options StatusOptions) (_ report.Status, mayWrite func(path string) error, err error) {
	return status.Check(ctx, overlays, options)
}
