package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/external/source"
	"refit/internal/parallel"
	"refit/internal/text/lazy"
)

// Found is an overlay, or the error that keeps one, or a folder that may hold some, from being read.
type Found struct {
	Path    string
	Overlay *rules.Overlay
	Err     error
}

// Files returns the paths of the overlay and of its lock.
func (f Found) Files() []string { return []string{f.Path, lock.PathFor(f.Path)} }

// headSize is how far into a file its apiVersion may be, so that large releases are not read.
const headSize = 64 << 10

// header tells a malformed overlay, in YAML or JSON, from a file that only quotes one.
var header = lazy.Regexp(`(?m)(^\x{FEFF}?apiVersion|\A\x{FEFF}?\{\s*"?apiVersion"?): *["']?refit/v`)

// FindOverlays returns the overlays that paths name or hold at any depth, in the order of paths and then by name.
// With no paths it looks in the current folder. It enters no hidden folder, node_modules or symlink to a folder.
func FindOverlays(ctx context.Context, paths ...string) ([]Found, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	var all []Found
	seen := map[string]bool{}
	for _, path := range paths {
		found, err := overlaysAt(ctx, path)
		if err != nil {
			return nil, err
		}
		for _, f := range found {
			if absolute, _ := filepath.Abs(f.Path); !seen[absolute] {
				seen[absolute], all = true, append(all, f)
			}
		}
	}
	return all, nil
}

func overlaysAt(ctx context.Context, root string) ([]Found, error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		file, err := source.ReadFile(root)
		if err != nil {
			return nil, err
		}
		overlay, err := rules.Parse(root, file.Text)
		return []Found{{root, overlay, err}}, nil
	}
	var candidates []Found
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, filepath.FromSlash(name))
		switch {
		case err != nil:
			candidates = append(candidates, Found{Path: path, Err: fmt.Errorf("%s: cannot look in this folder: %w", path, errors.Unwrap(err))})
		case name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && source.IsYAMLOrJSON(name):
			candidates = append(candidates, Found{Path: path})
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	found := parallel.Map(candidates, func(f Found) Found {
		if f.Err == nil && ctx.Err() == nil {
			f.Overlay, f.Err = readIfOverlay(f.Path)
		}
		return f
	})
	return slices.DeleteFunc(found, func(f Found) bool { return f.Overlay == nil && f.Err == nil }), ctx.Err()
}

// readIfOverlay returns neither overlay nor error for a file that is something else.
func readIfOverlay(path string) (*rules.Overlay, error) {
	head := headOf(path)
	if !bytes.Contains(head, []byte("refit/v")) {
		return nil, nil
	}
	file, err := source.ReadFile(path)
	if err != nil {
		return nil, err
	}
	overlay, err := rules.Parse(path, file.Text)
	if err != nil && !header().Match(head) {
		return nil, nil //nolint:nilerr // it is no overlay
	}
	return overlay, err
}

// headOf returns the start of a regular file, without the zero bytes that UTF-16 puts between ASCII.
func headOf(path string) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	head := make([]byte, min(info.Size(), headSize))
	n, _ := io.ReadFull(f, head)
	if bytes.IndexByte(head[:n], 0) < 0 {
		return head[:n]
	}
	return bytes.TrimLeft(bytes.ReplaceAll(head[:n], []byte{0}, nil), "\xff\xfe")
}
