package safefile

import (
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
)

// Update has some folders to itself: another Update of one of them, in any process, waits for its end. Until
// then a signal that would end the process fails [Update.Write] instead, so that no temporary file stays.
type Update struct {
	locks               []*folderLock
	signals, brokenPipe chan os.Signal
}

// Begin waits for the folders that writes to the given paths would reach, and clears what a killed run left there.
func Begin(paths ...string) *Update {
	var folders []string
	for _, path := range paths {
		info, _ := os.Stat(path)
		// Write reports a path that leads nowhere.
		if target, err := resolve(path); err == nil && !isDescriptor(target) && (info == nil || !isStream(info)) {
			folders = append(folders, filepath.Dir(target))
		}
	}
	slices.Sort(folders) // so that two runs cannot each wait for the other
	u := &Update{signals: make(chan os.Signal, 1), brokenPipe: make(chan os.Signal, 1)}
	for _, folder := range slices.Compact(folders) {
		if slices.ContainsFunc(u.locks, func(held *folderLock) bool { return Same(held.folder, folder) }) {
			continue // one folder can have two paths, by a mount or by letter case
		}
		if lock := lockFolder(folder); lock != nil {
			u.locks = append(u.locks, lock)
			removeTemporaries(folder)
		}
	}
	for _, ending := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(ending) {
			signal.Notify(u.signals, ending)
		}
	}
	signal.Notify(u.brokenPipe, syscall.SIGPIPE) // which makes it an error of the write
	return u
}

// End lets others have the folders.
func (u *Update) End() {
	for _, lock := range u.locks {
		lock.release()
	}
	signal.Stop(u.signals)
	signal.Stop(u.brokenPipe)
}

// Interrupted is the error of a write that a signal has stopped.
type Interrupted struct{ Signal syscall.Signal }

func (e Interrupted) Error() string {
	return fmt.Sprintf("stopped by a signal (%s), so no file has changed", e.Signal)
}

// Write is [WriteAll] for files in the update's folders. announce, unless nil, runs once they are all
// staged, and if it fails none is replaced. A signal that comes after it lets the renames finish.
func (u *Update) Write(files []File, announce func() error) error {
	var replacements []staged
	defer func() {
		for _, s := range replacements {
			s.discard()
		}
	}()
	var outputs []func() error
	for _, file := range files {
		w, err := prepare(file)
		if err != nil {
			return explain(file.Path, err)
		}
		switch w := w.(type) {
		case staged:
			w.path = file.Path
			replacements = append(replacements, w)
		case direct:
			outputs = append(outputs, func() error { return explain(file.Path, w.commit()) })
		}
		if err := u.interruption(); err != nil {
			return err
		}
	}
	if announce != nil {
		outputs = append(outputs, announce)
	}
	for _, output := range outputs {
		if err := u.unlessInterrupted(output); err != nil {
			return err
		}
	}
	for _, s := range replacements {
		if err := s.commit(); err != nil {
			return explain(s.path, err)
		}
	}
	return nil
}

func (u *Update) interruption() error {
	select {
	case received := <-u.signals:
		return interrupted(received)
	default:
		return nil
	}
}

// unlessInterrupted runs output, which may wait for ever on a pipe that no one reads.
func (u *Update) unlessInterrupted(output func() error) error {
	done := make(chan error, 1)
	go func() { done <- output() }()
	select {
	case received := <-u.signals:
		return interrupted(received)
	case err := <-done:
		return err
	}
}

func interrupted(received os.Signal) error {
	number, _ := received.(syscall.Signal)
	return Interrupted{number}
}
