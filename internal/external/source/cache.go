package source

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"refit/internal/kube/release"
	"refit/internal/text/lazy"
)

// Cache is a folder of downloads, or "" for none. files/ has each text under its digest, which is that of a
// lock of it. urls/ has the digests that each URL has given, under a hash of the URL without its credentials.
type Cache string

var digestForm = lazy.Regexp(`^sha256:([0-9a-f]{64})$`)

func userCache() Cache {
	folder, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return Cache(filepath.Join(folder, "refit", "downloads"))
}

// Text returns the download with the given digest, if the cache has it undamaged.
func (c Cache) Text(digest string) (string, bool) {
	data, err := c.bytesOf(digest, MaxSize)
	return string(data), err == nil
}

// Digests returns those of the files that a URL has given, with the latest last.
func (c Cache) Digests(location string) []string {
	if c == "" {
		return nil
	}
	data, _ := os.ReadFile(c.urlPath(location)) // a URL that was never read has none
	return slices.DeleteFunc(strings.Fields(string(data)), func(line string) bool { return !digestForm().MatchString(line) })
}

func (c Cache) urlPath(location string) string {
	// A parameter that may or may not be a credential could be all that tells two files apart.
	return filepath.Join(string(c), "urls", fmt.Sprintf("%x", sha256.Sum256([]byte(redact(location, credential)))))
}

func (c Cache) filePath(digest string) string {
	return filepath.Join(string(c), "files", strings.TrimPrefix(digest, "sha256:"))
}

func (c Cache) bytesOf(digest string, limit int) ([]byte, error) {
	if c == "" || !digestForm().MatchString(digest) {
		return nil, os.ErrNotExist
	}
	data, err := readPath(c.filePath(digest), limit)
	if err == nil && release.DigestOf(string(data)) != digest {
		return nil, errors.New("its digest is wrong")
	}
	return data, err
}

func (c Cache) bytesAt(location string, preferred []string, limit int) ([]byte, error) {
	const hint = "run once without --offline"
	digests := c.Digests(location)
	switch {
	case c == "":
		return nil, errors.New("there is no cache folder to read it from; set HOME, and " + hint)
	case len(digests) == 0:
		return nil, fmt.Errorf("it is not in the cache, %s; %s, with that folder writable", c, hint)
	}
	chosen := slices.IndexFunc(digests, func(digest string) bool { return slices.Contains(preferred, digest) })
	if chosen < 0 {
		chosen = len(digests) - 1
	}
	data, err := c.bytesOf(digests[chosen], limit)
	if err != nil && !errors.Is(err, ErrTooLarge) {
		return nil, fmt.Errorf("its copy in the cache, %s, is damaged or gone; %s", c.filePath(digests[chosen]), hint)
	}
	return data, err
}

// put keeps a download if it can. A read-only or full disk must not fail a run that has what it needs.
func (c Cache) put(location, text string) {
	if c == "" {
		return
	}
	digest := release.DigestOf(text)
	if writePrivate(c.filePath(digest), text) == nil {
		earlier := slices.DeleteFunc(c.Digests(location), func(other string) bool { return other == digest })
		_ = writePrivate(c.urlPath(location), strings.Join(append(earlier, digest), "\n")+"\n")
	}
}

// writePrivate replaces a file at one stroke, with one that only its owner can read.
func writePrivate(path, text string) error {
	if old, err := os.ReadFile(path); err == nil && string(old) == text {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), ".*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.WriteString(text)
	if err = cmp.Or(err, f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
