package workspace

import (
	"context"
	"slices"
	"sync"

	"refit/internal/config/lock"
	"refit/internal/external/source"
	"refit/internal/external/tags"
	"refit/internal/kube/release"
)

// offerLockedRelease lets a review ask for the release of the lock, if that is not the workspace's own.
// It returns the error of a lock whose facts are damaged, since they are about to be needed.
func (w *Workspace) offerLockedRelease(ctx context.Context, options Options) error {
	if w.Lock == nil || w.Lock.Digest == w.Release.Digest() {
		return nil
	}
	digest, reader := w.Lock.Digest, options.Reader
	reader.Stdin, reader.Offline = nil, reader.Offline || !options.Reviews
	places := slices.CompactFunc([][]string{w.sourceLocations(), w.Lock.Source}, slices.Equal)
	places = slices.DeleteFunc(places, func(locations []string) bool { return len(locations) == 0 || slices.Equal(locations, w.Locations) })
	w.Lock.FindRelease = sync.OnceValue(func() *release.Release { return findRelease(ctx, reader, digest, places) })
	_, err := w.Lock.Facts()
	return err
}

// findRelease returns the release with a digest, from the cache or the first of some places that still has it, or nil.
func findRelease(ctx context.Context, reader source.Reader, digest string, places [][]string) *release.Release {
	if text, isCached := reader.Cache.Text(digest); isCached {
		file := release.File{Name: "the locked release", Text: text}
		if i := slices.IndexFunc(places, func(locations []string) bool { return slices.Contains(reader.Cache.Digests(locations[0]), digest) }); i >= 0 {
			file.Name, file.Version = source.Redact(places[i][0]), tags.NumberIn(places[i][0])
		}
		if found, err := release.Parse(file); err == nil {
			return found
		}
	}
	for _, locations := range places {
		if found, _, err := ReadRelease(ctx, reader, locations); err == nil && found.Digest() == digest {
			return found
		}
	}
	return nil
}

// withSource returns a lock of the workspace's release with the URLs that it came from, so that it
// can be found again after someone has changed the overlay's source.
func (w *Workspace) withSource(locked *lock.Lock) *lock.Lock {
	isPrivate := func(location string) bool { return !source.IsURL(location) || source.Redact(location) != location }
	if locked.Digest != w.Release.Digest() || len(w.Locations) == 0 || slices.ContainsFunc(w.Locations, isPrivate) {
		return locked
	}
	next := *locked
	next.Source = w.Locations
	return &next
}
