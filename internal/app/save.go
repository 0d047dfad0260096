package app

import (
	"refit/internal/app/workspace"
	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/engine/upgrade"
	"refit/internal/kube/release"
)

// Lock records a release as reviewed.
func Lock(vendor *release.Release, overlay *rules.Overlay) *lock.Lock {
	return upgrade.NewLock(vendor, overlay)
}

// Save writes an edited overlay, with a lock that holds only what has been reviewed, and returns that lock.
func Save(w *workspace.Workspace, in engine.Input) (*lock.Lock, error) {
	locked, err := upgrade.LockToSave(in)
	if err != nil {
		return nil, err
	}
	return locked, w.Save(in.Overlay, locked)
}

// SaveAs is [Save] under another path, and returns the workspace there.
func SaveAs(w *workspace.Workspace, in engine.Input, path string) (*workspace.Workspace, error) {
	locked, err := upgrade.LockToSave(in)
	if err != nil {
		return nil, err
	}
	return w.SaveAs(path, in.Overlay, locked)
}
