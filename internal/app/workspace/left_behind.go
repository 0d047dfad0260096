package workspace

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"refit/internal/config/lock"
	"refit/internal/external/source"
	"refit/internal/finding"
)

// A source that differs from the lock is usually ahead of it, as Renovate leaves it. It is behind only after a release
// with no location, such as stdin, was locked. So the lock keeps a mark of what the source gave at that moment.

// withLeftBehind returns the lock to save: with that mark, if it is of this release and the source cannot follow.
func (w *Workspace) withLeftBehind(locked *lock.Lock) *lock.Lock {
	marked, locations := *locked, w.sourceLocations()
	switch {
	case len(locations) == 0 || w.Sources() != nil:
		return locked
	case locked.Digest != w.Release.Digest():
		return locked // a review is under way, and the lock is still of the earlier release
	case slices.ContainsFunc(locations, source.IsURL):
		marked.LeftBehind = markOfURLs(locations) // a download could be slow, or impossible, where stdin is used
	default:
		if old, _, err := ReadRelease(context.Background(), source.Reader{}, locations); err == nil && old.Digest() != locked.Digest {
			marked.LeftBehind = old.Digest()
		}
	}
	return &marked
}

func markOfURLs(locations []string) string {
	hash := sha256.New()
	for _, location := range locations {
		if source.IsURL(location) {
			fmt.Fprintln(hash, source.Redact(location))
		}
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

// checkNotLeftBehind refuses a release, read through the overlay's source, that the lock has moved on from.
func (w *Workspace) checkNotLeftBehind() error {
	if w.Lock == nil || w.Lock.LeftBehind == "" || w.Lock.Digest == w.Release.Digest() {
		return nil
	}
	if w.Lock.LeftBehind != w.Release.Digest() && w.Lock.LeftBehind != markOfURLs(w.Locations) {
		return nil
	}
	names := make([]string, len(w.Locations))
	for i, location := range w.Locations {
		names[i] = source.Redact(location)
	}
	return &finding.InputError{
		Location: finding.Location{File: w.OverlayPath},
		Problem: fmt.Sprintf("its source is still %s, but %s has moved on to a release that came from elsewhere, such as stdin, so this would roll that back",
			strings.Join(names, " and "), w.LockPath()),
		Hint: "point source at the locked release, or name a release on the command line",
	}
}
