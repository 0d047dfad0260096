package workspace

import (
	"context"
	"slices"

	"refit/internal/config/lock"
	"refit/internal/external/source"
	"refit/internal/external/tags"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
)

// ReadRelease reads and parses a release, and returns the paths of its local files too.
func ReadRelease(ctx context.Context, reader source.Reader, locations []string) (*release.Release, []string, error) {
	return readRelease(ctx, reader, locations, nil, nil)
}

func (w *Workspace) readRelease(ctx context.Context, reader source.Reader, notices ...finding.Finding) (err error) {
	var paths []string
	w.Release, paths, err = readRelease(ctx, reader, w.Locations, w.Lock, notices)
	w.inputs = append(w.inputs, paths...)
	if err != nil {
		return err
	}
	return w.readOwnNamespaces(ctx)
}

// readRelease adds notices to those of the release. locked may be nil.
func readRelease(ctx context.Context, reader source.Reader, locations []string, locked *lock.Lock, notices []finding.Finding) (*release.Release, []string, error) {
	if locked != nil {
		reader.Preferred = []string{locked.Digest}
	}
	read, err := reader.Read(ctx, locations)
	if err != nil {
		return nil, nil, err
	}
	files := make([]release.File, len(read))
	var paths []string
	for i, file := range read {
		files[i] = release.File{Name: file.Name, Text: file.Text, Version: tags.NumberIn(file.Name), InFolder: file.InFolder}
		if file.Path != "" {
			paths = append(paths, file.Path)
		}
	}
	if len(files) > 0 {
		files[0].Notices = slices.Concat(notices, changedDownloads(reader.Cache, locations, read, locked))
	}
	parsed, err := release.Parse(files...)
	return parsed, paths, err
}

// changedDownloads warns of each URL that names a version, and has not always given the same file.
func changedDownloads(cache source.Cache, locations []string, read []source.File, locked *lock.Lock) (found []finding.Finding) {
	isFixed := func(location string) bool { return source.IsURL(location) && tags.IsFixed(location) }
	for _, location := range locations {
		if isFixed(location) && len(cache.Digests(location)) > 1 {
			found = append(found, sourceChanged(location, "it has given more than one file on this machine"))
		}
	}
	if locked == nil {
		return found
	}
	// A fresh machine has only the lock to go by, whose digest is of all the URLs together.
	isLockedURL := len(locations) > 0 && slices.Equal(locations, locked.Source) && !slices.ContainsFunc(locations, func(l string) bool { return !isFixed(l) })
	switch {
	case len(found) == 0 && !isLockedURL, locked.Digest == digestOf(read):
		return nil
	case isLockedURL && len(locations) == 1:
		return []finding.Finding{sourceChanged(locations[0], "it gives another file than when it was locked")}
	case len(found) == 0:
		return []finding.Finding{sourceChanged(locations[0], "it or another URL of the release gives another file than when it was locked")}
	}
	return found
}

func sourceChanged(location, how string) finding.Finding {
	f := finding.New(finding.SourceChanged, kube.ID{}, "this URL names a version, but %s", how)
	return f.WithHint("find out why the vendor replaced it, and accept it with refit upgrade").In("", finding.Location{File: source.Redact(location)})
}

func digestOf(files []source.File) string {
	texts := make([]string, len(files))
	for i, file := range files {
		texts[i] = file.Text
	}
	return release.DigestOf(texts...)
}

// ReadVersion takes for the release another version of the overlay's source, which a save then moves there.
func (w *Workspace) ReadVersion(ctx context.Context, options Options, sources []string, notices ...finding.Finding) error {
	w.Locations, w.nextSources = w.allBeside(sources), sources
	if err := w.readRelease(ctx, options.Reader, notices...); err != nil {
		return err
	}
	return w.offerLockedRelease(ctx, options)
}
