package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"refit/internal/app"
	"refit/internal/app/workspace"
	"refit/internal/external/cluster"
	"refit/internal/external/source"
	"refit/internal/external/tags"
)

// pickVersion lists the versions after that of the overlay's source. Only a URL has such a list, so for files it asks.
func (m *model) pickVersion() {
	overlay := m.shown().Overlay
	if !slices.ContainsFunc(overlay.Sources, source.IsURL) {
		location := m.session.Files().Locations[0]
		folder, _ := filepath.Split(filepath.Clean(location))
		m.askRelease("Move to", textIf(!source.IsURL(location), folder), (*model).moveToLocation)
		return
	}
	m.start("Finding newer versions", func(ctx context.Context, reader source.Reader) (finished, error) {
		newer, err := app.NewerVersions(ctx, reader, overlay)
		return func(m *model) {
			if len(newer) == 0 {
				m.status = done("this is the newest version")
				return
			}
			var choices []choice
			for i, version := range newer {
				// The newest is asked for as such, so that a tag without the file is passed over.
				wanted := version.Tag
				if i == 0 {
					wanted = tags.Latest
				}
				choices = append(choices, choice{version.Tag, textIf(i == 0, "newest"), func(m *model) { m.moveToVersion(version.Tag, wanted) }})
			}
			m.pick("Move to", choices)
		}, err
	})
}

func (m *model) moveToVersion(tag, wanted string) {
	m.moveTo("Downloading "+tag, func(ctx context.Context, options workspace.Options) (*workspace.Workspace, error) {
		return app.OpenVersion(ctx, options, wanted)
	})
}

func (m *model) moveToLocation(location string) {
	name, now := source.Redact(location), m.session.Files().Release
	m.moveTo("Opening "+name, func(ctx context.Context, options workspace.Options) (*workspace.Workspace, error) {
		options.Release = []string{location}
		files, err := workspace.Open(ctx, options)
		switch {
		case err != nil:
			return nil, err
		case files.Release.Digest() == now.Digest():
			return nil, fmt.Errorf("%s is the release that is open", name)
		case files.Sources() == nil:
			return nil, cmp.Or(files.CheckWholeSource(), fmt.Errorf("%s cannot be saved as the overlay's source; start refit with it", name))
		}
		return files, nil
	})
}

func (m *model) moveTo(title string, open func(context.Context, workspace.Options) (*workspace.Workspace, error)) {
	if m.session.ChangedOnDisk() {
		m.fail(errors.New("the overlay has changed on disk; ^s settles that first"))
		return
	}
	options := workspace.Options{Overlay: m.session.Files().OverlayPath}
	if !m.session.Files().HasOverlayFile() {
		options.GivenOverlay = m.shown().Overlay
	}
	m.start(title, func(ctx context.Context, reader source.Reader) (finished, error) {
		options.Reader, options.Reviews = reader, true
		files, err := open(ctx, options)
		return func(m *model) {
			if m.do(m.session.MoveTo(files)) && nothingToReview(m) == "" {
				m.review = reviewPane{}
				m.show(reviewScreen)
			}
		}, err
	})
}

// pickContext lists the kubeconfig's contexts, with the current one first.
func (m *model) pickContext(title string, take func(m *model, name string)) {
	names, current, err := cluster.Contexts(m.config.options().ClusterConfig())
	if err == nil && len(names) == 0 {
		err = errors.New("the kubeconfig has no contexts; name another with --kubeconfig or $KUBECONFIG")
	}
	if err != nil {
		m.report("No cluster", err)
		return
	}
	var choices []choice
	for _, name := range names {
		c := choice{name, textIf(name == current, "current"), func(m *model) { take(m, name) }}
		if name == current {
			choices = slices.Insert(choices, 0, c)
		} else {
			choices = append(choices, c)
		}
	}
	m.pick(title, choices)
}

func (m *model) pickCluster() { m.pickContext("Read the nodes and pods of", (*model).readCluster) }

func (m *model) readCluster(name string) {
	config := m.config
	config.Cluster, config.Context, config.Nodes = true, name, ""
	options := config.options()
	options.GivenOverlay, options.Profile = m.shown().Overlay, ""
	m.start("Reading "+name, func(ctx context.Context, _ source.Reader) (finished, error) {
		files, err := workspace.OpenOverlay(ctx, options)
		return func(m *model) {
			if err := m.session.UseCluster(files.GivenCluster()); err != nil {
				m.fail(err)
				return
			}
			m.config, m.plan.context, m.status = config, name, done("placement is judged on "+name)
			if m.detail.turnTo(nodesTab); m.shown().Nodes() == nil {
				m.status = caution("this context may not list nodes, so placement is not judged")
			}
		}, err
	})
}
