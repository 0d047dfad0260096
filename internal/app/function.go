package app

import (
	"context"

	"refit/internal/app/krm"
	"refit/internal/app/workspace"
)

// Function answers a KRM function's request, whose config is the overlay.
func Function(ctx context.Context, request *krm.Request, options workspace.Options) (*krm.Response, error) {
	overlay, err := request.Overlay()
	if err != nil {
		return nil, err
	}
	options.Overlay, options.GivenOverlay = krm.ConfigName, overlay
	w, err := workspace.OpenOverlay(ctx, options)
	if err != nil {
		return nil, err
	}
	in, err := w.Input()
	if err != nil {
		return nil, err
	}
	return request.Apply(in)
}
