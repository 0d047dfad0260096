package ui

import (
	"context"
	"errors"
	"slices"

	"refit/internal/app"
	"refit/internal/app/workspace"
	"refit/internal/config/rules"
	"refit/internal/external/cluster"
	"refit/internal/external/source"
	"refit/internal/external/tags"
	"refit/ui/internal/look"
)

// pickVersion lists the versions after that of the overlay's source.
func (m *model) pickVersion() {
	overlay := m.shown().Overlay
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
				choices = append(choices, choice{version.Tag, textIf(i == 0, "newest"), func(m *model) { m.moveTo(version.Tag, wanted) }})
			}
			m.pick("Move to", choices)
		}, err
	})
}

func (m *model) moveTo(tag, wanted string) {
	if m.session.ChangedOnDisk() {
		m.fail(errors.New("the overlay has changed on disk; ^s settles that first"))
		return
	}
	options := workspace.Options{Overlay: m.session.Files().OverlayPath}
	if !m.session.Files().HasOverlayFile() {
		options.GivenOverlay = m.shown().Overlay
	}
	m.start("Downloading "+tag, func(ctx context.Context, reader source.Reader) (finished, error) {
		options.Reader, options.Reviews = reader, true
		files, err := app.OpenVersion(ctx, options, wanted)
		return func(m *model) {
			if m.do(m.session.MoveTo(files)) && nothingToReview(m) == "" {
				m.review = reviewPane{}
				m.show(reviewScreen)
			}
		}, err
	})
}

func noVersions(m *model) string { return whyNoVersions(m.shown().Overlay) }

func whyNoVersions(overlay *rules.Overlay) string {
	return textIf(!slices.ContainsFunc(overlay.Sources, source.IsURL), "versions are found from a source that is a URL; to move to a file, start refit with it")
}

// pickContext lists the kubeconfig's contexts, with the current one first.
func (m *model) pickContext(title string, take func(m *model, name string)) {
	names, current, err := cluster.Contexts(m.config.options().ClusterConfig())
	if err == nil && len(names) == 0 {
		err = errors.New("the kubeconfig has no contexts")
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
				m.status = look.Warning.Of("! this context may not list nodes, so placement is not judged")
			}
		}, err
	})
}
