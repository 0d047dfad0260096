// Package workspace is the engine's link to the outside: it reads the release, the
// overlay, the lock and the node list that a user names, and saves overlay and lock.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/engine/assess"
	"refit/internal/external/source"
	"refit/internal/kube/release"
)

// DefaultOverlay is the overlay's path when none is given.
const DefaultOverlay = "refit.yaml"

// Options is what the user asked for.
type Options struct {
	// Release holds files, folders, URLs or "-". Without any, the overlay's source is read.
	Release []string
	Overlay string
	// OverlayMayBeMissing starts with an empty overlay if the file is not there.
	OverlayMayBeMissing bool
	// IgnoreOverlay starts with an empty overlay and no lock, whatever is on disk.
	IgnoreOverlay bool
	// GivenOverlay, unless nil, is used with no lock, whatever is on disk.
	GivenOverlay *rules.Overlay
	// Profile may name several, as [rules.JoinProfiles] does, and one may be "auto".
	Profile string
	// Nodes is a node list's location. Cluster reads a live cluster instead.
	Nodes               string
	Cluster             bool
	Kubeconfig, Context string
	RequestTimeout      time.Duration
	// NeedsCluster is for a job that reads the live cluster itself. Its nodes are then read only to pick the profile.
	NeedsCluster bool
	// Reviews lets the locked release be downloaded, where the lock cannot answer for it.
	Reviews bool

	Reader source.Reader
	// Library, unless nil, shares the reading of extended overlays and node lists with other workspaces.
	Library *Library
}

// Workspace is the files of one call.
type Workspace struct {
	Release *release.Release
	// Overlay and Lock are as they were last read or saved. Lock may be nil.
	Overlay *rules.Overlay
	Lock    *lock.Lock
	// Profile is never "auto".
	Profile     string
	OverlayPath string
	// Locations is where the release was read from.
	Locations []string

	// onDisk is the overlay's text as it was last read or saved, or nil if there is no file. lockOnDisk is the lock's.
	onDisk, lockOnDisk *string
	// nextSources is the overlay's source at another version, if the release was read from there.
	nextSources []string
	// inputs holds the paths of the release's files, and of the node list of Options.
	inputs []string
	added  addedFiles
	// given is the cluster from Nodes or Cluster.
	given    *assess.Cluster
	narrowed *narrowedCluster
	library  *Library
}

// Open reads everything that the options name.
func Open(ctx context.Context, options Options) (*Workspace, error) {
	w, err := OpenOverlay(ctx, options)
	if err != nil {
		return nil, err
	}
	w.Locations = options.Release
	if len(w.Locations) == 0 {
		if len(w.Overlay.Sources) == 0 {
			return nil, fmt.Errorf("no release given; name a file, folder or URL, or - for stdin, or set source in %s", w.OverlayPath)
		}
		w.Locations = w.sourceLocations()
	}
	err = w.readRelease(ctx, options.Reader)
	if err == nil && len(options.Release) == 0 {
		err = w.checkNotLeftBehind()
	}
	if err == nil {
		err = w.offerLockedRelease(ctx, options)
	}
	return w, err
}

// OpenOverlay is [Open] for a caller that brings the release itself.
func OpenOverlay(ctx context.Context, options Options) (*Workspace, error) {
	w := &Workspace{OverlayPath: cmp.Or(options.Overlay, DefaultOverlay), library: cmp.Or(options.Library, &Library{})}
	if options.Nodes == "-" && slices.Contains(options.Release, "-") {
		return nil, errors.New("stdin cannot hold both the release and the node list; save one of them to a file")
	}
	if options.GivenOverlay != nil {
		w.Overlay = options.GivenOverlay
	} else if options.IgnoreOverlay {
		w.Overlay = rules.New(w.OverlayPath)
	} else if err := w.readOverlay(options.OverlayMayBeMissing); err != nil {
		return nil, err
	}
	var err error
	if w.Overlay, err = w.Overlay.Link(w.library); err != nil {
		return nil, err
	}
	if err := w.readCluster(ctx, options); err != nil {
		return nil, err
	}
	return w, w.chooseProfile(options.Profile)
}

func (w *Workspace) readOverlay(mayBeMissing bool) error {
	// A save replaces the lock last. Read first, it is never newer than the overlay, which would lose renames.
	lockFile, lockErr := source.ReadFile(w.LockPath())
	file, err := source.ReadFile(w.OverlayPath)
	switch {
	case errors.Is(err, fs.ErrNotExist) && mayBeMissing:
		w.Overlay = rules.New(w.OverlayPath)
	case errors.Is(err, fs.ErrNotExist) && w.OverlayPath == DefaultOverlay:
		return fmt.Errorf("there is no %s here; name an overlay with -f, or make one with: refit edit RELEASE", DefaultOverlay)
	case err != nil:
		return err
	default:
		w.onDisk = &file.Text
		if w.Overlay, err = rules.Parse(w.OverlayPath, file.Text); err != nil {
			return err
		}
	}
	if errors.Is(lockErr, fs.ErrNotExist) {
		return nil
	} else if lockErr != nil {
		return lockErr
	}
	w.lockOnDisk = &lockFile.Text
	w.Lock, err = lock.Parse(w.LockPath(), lockFile.Text)
	return err
}

// LockPath returns where the lock is, or would be.
func (w *Workspace) LockPath() string { return lock.PathFor(w.OverlayPath) }

// HasOverlayFile reports whether the overlay exists on disk.
func (w *Workspace) HasOverlayFile() bool { return w.onDisk != nil }

// beside resolves a location that the overlay gives.
func (w *Workspace) beside(location string) string {
	if source.IsURL(location) || filepath.IsAbs(location) {
		return location
	}
	return rules.Beside(w.OverlayPath, location)
}

// Input returns the engine's input for the chosen profile.
func (w *Workspace) Input() (engine.Input, error) {
	cluster, err := w.ClusterFor(w.Profile)
	return engine.Input{Release: w.Release, Overlay: w.Overlay, Profile: w.Profile, Lock: w.Lock, Cluster: cluster, ReadAdded: w.ReadAdded}, err
}

// Load reads the overlay at a path with all that it extends, for a caller that brings the release and the lock itself.
func Load(path string) (*Workspace, error) {
	file, err := source.ReadFile(path)
	if err != nil {
		return nil, err
	}
	overlay, err := rules.Parse(path, file.Text)
	if err != nil {
		return nil, err
	}
	return OpenOverlay(context.Background(), Options{Overlay: path, GivenOverlay: overlay})
}
