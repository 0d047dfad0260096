// Package recovery keeps unsaved edits in the user's state folder, so that they outlive
// a dropped connection or a crash.
package recovery

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"refit/internal/external/safefile"
)

// Draft is the unsaved state of one overlay.
type Draft struct {
	Time    time.Time
	Overlay string
	// Saved is the overlay that the edits started from.
	Saved   string
	Profile string
	// Lock holds what has been settled in a review of the release with the given Digest, or is "".
	Lock, Digest string
}

// Keeper stores the drafts of one overlay. It writes in the background, so that no key waits for the disk.
type Keeper struct {
	path   string
	latest chan func() *Draft
	done   chan struct{}
	err    error
}

// For returns the keeper of the overlay at a path. It must be closed.
func For(overlayPath string) *Keeper {
	k := &Keeper{latest: make(chan func() *Draft, 1), done: make(chan struct{})}
	k.path, k.err = draftPath(overlayPath)
	go func() {
		defer close(k.done)
		for draft := range k.latest {
			if k.path != "" {
				k.err = k.write(draft())
			}
		}
	}()
	return k
}

func draftPath(overlayPath string) (string, error) {
	absolute, err := filepath.Abs(overlayPath)
	folder := os.Getenv("XDG_STATE_HOME")
	if err == nil && !filepath.IsAbs(folder) {
		folder, err = os.UserCacheDir()
	}
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(absolute))
	return filepath.Join(folder, "refit", "drafts", hex.EncodeToString(sum[:12])+".json"), nil
}

// Find returns the draft that an earlier run left, or nil.
func (k *Keeper) Find() *Draft {
	var draft Draft
	if data, err := os.ReadFile(k.path); err != nil || json.Unmarshal(data, &draft) != nil {
		return nil
	}
	return &draft
}

// Keep replaces the stored draft with the one that draft will return. It serves one goroutine.
func (k *Keeper) Keep(draft func() *Draft) {
	select {
	case <-k.latest:
	default:
	}
	k.latest <- draft
}

// Forget deletes the stored draft.
func (k *Keeper) Forget() { k.Keep(func() *Draft { return nil }) }

// Close waits for the last write, and returns its error.
func (k *Keeper) Close() error {
	close(k.latest)
	<-k.done
	return k.err
}

func (k *Keeper) write(draft *Draft) error {
	if draft == nil {
		return os.RemoveAll(k.path)
	}
	data, err := json.Marshal(draft)
	if err != nil {
		return err
	}
	// An overlay can hold proxy passwords, so the folder is private.
	if err := os.MkdirAll(filepath.Dir(k.path), 0o700); err != nil {
		return err
	}
	// A signal stops any write that is under way, but it is just what a draft is for.
	for {
		if err := safefile.Write(k.path, data); !errors.As(err, new(safefile.Interrupted)) {
			return err
		}
	}
}
