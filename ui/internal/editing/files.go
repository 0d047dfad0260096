package editing

import (
	"cmp"
	"time"

	"refit/internal/app"
	"refit/internal/app/workspace"
	"refit/internal/config/lock"
	"refit/internal/engine/upgrade"
	"refit/internal/external/tags"
	"refit/internal/finding"
	"refit/internal/kube/release"
	"refit/ui/internal/recovery"
)

// IsUnsaved reports whether leaving now would lose anything.
func (s *Session) IsUnsaved() bool {
	return s.now.files != s.saved.files || s.now.Lock != s.saved.Lock || s.now.Overlay != s.saved.Overlay && s.now.Overlay.Text() != s.saved.Overlay.Text()
}

// ChangedOnDisk reports whether saving would overwrite someone else's change.
func (s *Session) ChangedOnDisk() bool { return s.now.files.ChangedOnDisk() }

// Save writes the overlay, and a lock that holds only what has been reviewed.
func (s *Session) Save() error {
	locked, err := app.Save(s.now.files, s.now.input())
	if err != nil {
		return err
	}
	for i := range s.history {
		if s.history[i].Lock == s.now.Lock {
			s.history[i].Lock = locked
		}
	}
	s.saved = s.history[s.at].State
	return s.goTo(s.at)
}

// SaveAs writes the overlay and its lock under another path, and returns a session on those.
func (s *Session) SaveAs(path string) (*Session, error) {
	files, err := app.SaveAs(s.now.files, s.now.input(), path)
	if err != nil {
		return nil, err
	}
	files.Profile = s.now.Profile
	next, err := Open(files)
	if err != nil {
		return nil, err
	}
	next.given, next.givenFor = s.given, s.givenFor
	next.history[0].replaced = s.now.replaced
	return next, next.goTo(0)
}

// MoveTo returns the edit that takes the overlay, with its unsaved edits, to another version of the release.
// The review is then against the lock that a save would have written.
func (s *Session) MoveTo(files *workspace.Workspace) (Edit, error) {
	locked, err := upgrade.LockToSave(s.now.input())
	if err != nil {
		return Edit{}, err
	}
	overlay, err := s.now.Overlay.WithSource(files.Sources()...)
	if err != nil {
		return Edit{}, err
	}
	edit := s.now.withOverlay(overlay, "move to "+cmp.Or(tags.VersionIn(files.Locations[0]), files.Release.Name()))
	edit.files, edit.Lock = files, locked
	for _, notice := range files.Release.Notices() {
		if notice.Code == finding.PassedOver && notice.Setting == "source" {
			edit.Caveat = notice.Problem
		}
	}
	if former := s.now.files.Release; locked != nil && locked.Digest == former.Digest() {
		edit.Lock = new(*locked)
		edit.Lock.FindRelease = func() *release.Release { return former }
	}
	return edit, nil
}

// Discard goes back to the state that was last saved.
func (s *Session) Discard() error {
	edit := s.now.withOverlay(s.saved.Overlay, "discard the edits")
	edit.Lock, edit.files = s.saved.Lock, s.saved.files
	_, err := s.Do(edit)
	return err
}

// Reload returns the edit that takes the overlay as it is on disk now.
func (s *Session) Reload() (Edit, error) {
	overlay, err := s.now.files.Reread()
	if err != nil {
		return Edit{}, err
	}
	s.saved.Overlay = overlay
	return s.now.withOverlay(overlay, "load "+overlay.Name+" from disk"), nil
}

// Draft returns a function that gives the current state for recovery. Any goroutine may call it.
func (s *Session) Draft() func() *recovery.Draft {
	now, saved, release := s.now.State, s.saved, s.now.files.Release
	return func() *recovery.Draft {
		draft := &recovery.Draft{Time: time.Now(), Overlay: now.Overlay.Text(), Saved: saved.Overlay.Text(), Profile: now.Profile}
		if now.Lock != saved.Lock && now.Lock != nil {
			draft.Lock, draft.Digest = now.Lock.Text(), release.Digest()
		}
		return draft
	}
}

// Restore returns the edit that brings a draft back. What was settled for another release stays out.
func (s *Session) Restore(draft *recovery.Draft) (Edit, error) {
	overlay, err := s.now.Overlay.Reparse(draft.Overlay)
	if err == nil && len(overlay.Sources) > 0 && len(s.now.Overlay.Sources) > 0 {
		overlay, err = overlay.WithSource(s.now.Overlay.Sources...)
	}
	if err != nil {
		return Edit{}, err
	}
	edit := s.now.withOverlay(overlay, "restore the unsaved edits")
	edit.PlacesDaemonSets = placesDaemonSets(overlay)
	if edit.Profile == "" && overlay.Section(draft.Profile) != nil {
		edit.Profile = draft.Profile
	}
	if draft.Lock != "" && draft.Digest == s.now.files.Release.Digest() {
		edit.Lock, err = lock.Parse(s.now.files.LockPath(), draft.Lock)
		if saved := s.saved.Lock; err == nil && saved != nil && saved.Digest == edit.Lock.Digest {
			edit.Lock.FindRelease = saved.FindRelease
		}
	}
	return edit, err
}
