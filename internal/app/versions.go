package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"refit/internal/app/report"
	"refit/internal/app/workspace"
	"refit/internal/config/rules"
	"refit/internal/external/source"
	"refit/internal/external/tags"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/parallel"
	"refit/internal/text/textfmt"
)

// lookupsAtOnce is gentle on a host, and still hides most of the waiting.
const lookupsAtOnce = 6

// Outdated finds the newest version for each overlay. An overlay whose lookup fails has the error in its row.
func Outdated(ctx context.Context, reader source.Reader, overlays []workspace.Found) (report.Outdated, error) {
	finder := &tags.Finder{Reader: reader}
	return parallel.Requests(ctx, lookupsAtOnce, overlays, func(ctx context.Context, found workspace.Found) (report.OverlayVersions, error) {
		return versionsOf(ctx, finder, found), nil
	})
}

func versionsOf(ctx context.Context, finder *tags.Finder, found workspace.Found) report.OverlayVersions {
	row := report.OverlayVersions{Path: found.Path, Err: found.Err}
	if found.Err != nil {
		return row
	}
	location := versionedSource(found.Overlay)
	row.Current = tags.VersionIn(location)
	together, apart := otherURLs(found.Overlay, location)
	for _, other := range apart {
		row.NotLookedUp = append(row.NotLookedUp, source.Redact(other))
	}
	versions, err := finder.Find(ctx, location, found.Overlay.Tags, together...)
	switch {
	case location == "":
		row.Note = "it has no source"
	case !source.IsURL(location) && found.Overlay.Tags == "":
		row.Note = "source is a local path"
	case errors.Is(err, tags.ErrNoRepository), errors.Is(err, tags.ErrNoVersion):
		row.Note = err.Error()
	case err != nil:
		row.Err = err
	default:
		var latest tags.Choice
		latest, row.Err = versions.Latest(ctx)
		row.Current, row.Latest, row.PassedOver = versions.Current(), latest.Tag, latest.PassedOver
		if errors.Is(row.Err, tags.ErrNoTag) {
			row.Note, row.Err, row.PassedOver = row.Err.Error(), nil, nil
		} else if row.Current == "" {
			row.Note = "source names no tag; refit upgrade --to latest pins it"
		}
	}
	return row
}

// versionedSource returns the entry of an overlay's source that gives its version, or "": the first URL that shows one,
// else the first URL, else the first entry.
func versionedSource(overlay *rules.Overlay) string {
	showsVersion := func(location string) bool { return source.IsURL(location) && tags.IsFixed(location) }
	if len(overlay.Sources) == 0 {
		return ""
	}
	i := slices.IndexFunc(overlay.Sources, showsVersion)
	if i < 0 {
		i = slices.IndexFunc(overlay.Sources, source.IsURL)
	}
	return overlay.Sources[max(i, 0)]
}

// otherURLs sorts the rest of an overlay's source into the URLs that move with the one at location, and those that do not.
func otherURLs(overlay *rules.Overlay, location string) (together, apart []string) {
	for _, other := range overlay.Sources {
		switch {
		case other == location || !source.IsURL(other):
		case tags.MoveTogether(location, other):
			together = append(together, other)
		default:
			apart = append(apart, other)
		}
	}
	return together, apart
}

// sourcesAt returns an overlay's source with the URL at location moved to a version, and with it each URL of the same release.
func sourcesAt(ctx context.Context, finder *tags.Finder, overlay *rules.Overlay, location string, version tags.Version) ([]string, error) {
	sources := slices.Clone(overlay.Sources)
	hosted, _ := source.ParseHosted(location)
	for i, other := range sources {
		if other == location {
			sources[i] = version.URL
		} else if source.IsURL(other) && tags.MoveTogether(location, other) {
			choice, err := finder.Choose(ctx, other, cmp.Or(overlay.Tags, hosted.Repository), version.Tag)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", source.Redact(other), err)
			}
			sources[i] = choice.URL
		}
	}
	return sources, nil
}

// NewerVersions lists the versions after that of an overlay's source, with the newest first. It asks only
// for the tags, so one of them may yet turn out to lack the file.
func NewerVersions(ctx context.Context, reader source.Reader, overlay *rules.Overlay) ([]tags.Version, error) {
	versions, err := (&tags.Finder{Reader: reader}).Find(ctx, versionedSource(overlay), overlay.Tags)
	if err != nil {
		return nil, err
	}
	return versions.Newer()
}

// OpenVersion is [workspace.Open] at another version of the overlay's source, as [tags.Finder.Choose] takes it.
// [Upgrade] and [Save] then move the source there.
func OpenVersion(ctx context.Context, options workspace.Options, wanted string) (*workspace.Workspace, error) {
	w, err := workspace.OpenOverlay(ctx, options)
	if err != nil {
		return nil, err
	}
	location := versionedSource(w.Overlay)
	if !source.IsURL(location) {
		return nil, fmt.Errorf("%s: another version can be found only for a source that is a URL; name the release itself, as in: refit upgrade URL", w.OverlayPath)
	}
	finder := &tags.Finder{Reader: options.Reader}
	together, _ := otherURLs(w.Overlay, location)
	choice, err := finder.Choose(ctx, location, w.Overlay.Tags, wanted, together...)
	var sources []string
	if err == nil {
		sources, err = sourcesAt(ctx, finder, w.Overlay, location, choice.Version)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", w.OverlayPath, err)
	}
	var notices []finding.Finding
	if len(choice.PassedOver) > 0 {
		f := finding.New(finding.PassedOver, kube.ID{}, "the vendor has no such file in %s, so this is %s", textfmt.Join(choice.PassedOver, "or", 3), choice.Tag)
		f = f.WithHint("if the vendor has moved the file, give refit upgrade the new URL")
		notices = append(notices, f.In("source", finding.Location{File: w.OverlayPath}))
	}
	return w, w.ReadVersion(ctx, options, sources, notices...)
}
