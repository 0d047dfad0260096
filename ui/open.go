package ui

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"refit/internal/app/workspace"
	"refit/internal/external/source"
	"refit/ui/internal/editing"
)

func (c Config) options() workspace.Options {
	return workspace.Options{
		Release: c.Release, Overlay: c.Overlay, OverlayMayBeMissing: true, Reviews: true, Profile: c.Profile,
		Nodes: c.Nodes, Cluster: c.Cluster, Kubeconfig: c.Kubeconfig, Context: c.Context, RequestTimeout: c.RequestTimeout,
	}
}

func openSession(ctx context.Context, config Config, reader source.Reader) (*editing.Session, error) {
	options := config.options()
	options.Reader = reader
	files, err := workspace.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	return editing.Open(files)
}

// open returns the model to start with. What is on this machine is read at once, so that an error in it never
// takes over the screen. What is not is read behind a progress bar.
func open(ctx context.Context, config Config, keys keymap) (*model, error) {
	m, locations := newModel(ctx, config, keys), config.Release
	isNew := false
	if len(locations) == 0 {
		files, err := workspace.OpenOverlay(ctx, workspace.Options{Overlay: config.Overlay, OverlayMayBeMissing: true})
		if err != nil {
			return nil, err
		}
		locations, isNew = files.Overlay.Sources, !files.HasOverlayFile()
	}
	inputs := append([]string{config.Nodes}, locations...)
	switch {
	case len(locations) == 0 && config.Nodes != "-":
		if m.goHome(); isNew && cmp.Or(config.Overlay, workspace.DefaultOverlay) != workspace.DefaultOverlay {
			m.status = caution("there is no " + config.Overlay + "; open a release to start it")
		}
	case (config.Cluster || slices.ContainsFunc(inputs, source.IsURL)) && !slices.Contains(inputs, "-"):
		m.load(config, nil).failed = func(m *model, err error) {
			if errors.Is(err, context.Canceled) {
				err = errors.New("cancelled")
			}
			m.stop(err)
		}
	default:
		session, err := openSession(ctx, config, source.ForUser(os.Stdin, os.Stderr, config.Offline))
		if err != nil {
			return nil, err
		}
		m.begin(session)
	}
	return m, nil
}

// load opens a release in the background. then may be nil.
func (m *model) load(config Config, then finished) *job {
	name := cmp.Or(config.Overlay, workspace.DefaultOverlay)
	if len(config.Release) > 0 {
		name = source.Redact(config.Release[0])
	}
	return m.start("Opening "+name, func(ctx context.Context, reader source.Reader) (finished, error) {
		session, err := openSession(ctx, config, reader)
		return func(m *model) {
			if m.begin(session); then != nil {
				then(m)
			}
		}, err
	})
}

// isTaken reports whether a file is there, and is anything but an overlay that has yet to get its release.
func isTaken(ctx context.Context, path string) bool {
	found, err := workspace.FindOverlays(ctx, path)
	return err == nil && (len(found) != 1 || found[0].Err != nil || len(found[0].Overlay.Sources) > 0)
}
