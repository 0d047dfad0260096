package testenv

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

var binaryFolder string

var buildBinary = sync.OnceValues(func() (string, error) {
	err := noteSources()
	if err != nil {
		return "", err
	}
	if binaryFolder, err = os.MkdirTemp("", "refit-test-"); err != nil {
		return "", err
	}
	path := filepath.Join(binaryFolder, "refit")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", path, "./cmd/refit")
	build.Dir, build.Env = Root(), startingEnvironment
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return path, nil
})

// noteSources lists the product's folders. go test reuses a result until something that the test
// itself opened has changed, and does not see what go build reads.
func noteSources() error {
	for _, name := range []string{"go.mod", "cmd", "internal", "manifest", "overlay", "ui"} {
		if err := filepath.WalkDir(Root(name), func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			return err
		}
	}
	return nil
}

// startingEnvironment keeps a test's own HOME from emptying the build cache.
var startingEnvironment = os.Environ()

// Binary builds refit once, alone in a folder, and returns its path. A package that
// uses it must run its tests through [Main].
func Binary(tb testing.TB) string {
	tb.Helper()
	path, err := buildBinary()
	if err != nil {
		tb.Fatalf("building refit: %v", err)
	}
	return path
}

// Main runs a package's tests, and then deletes what [Binary] built.
func Main(m *testing.M) {
	m.Run()
	if binaryFolder != "" {
		os.RemoveAll(binaryFolder)
	}
}
