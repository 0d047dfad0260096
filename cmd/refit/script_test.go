package main

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/rogpeppe/go-internal/testscript"

	"refit/internal/test/testenv"
)

// TestScripts drives the real binary through the stories in testdata/script. Each starts
// with the samples as v1.yaml, v2.yaml and nodes.yaml, and with $VENDOR serving them.
func TestScripts(t *testing.T) {
	binary := testenv.Binary(t)
	files := http.FileServer(http.Dir(testenv.Root("testdata")))
	vendor := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/latest" {
			http.Redirect(w, r, "/driver-v2.yaml", http.StatusFound)
			return
		}
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(vendor.Close)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("VENDOR", strings.TrimPrefix(vendor.URL, "http://"))
			for name, sample := range map[string]string{"v1.yaml": "driver-v1.yaml", "v2.yaml": "driver-v2.yaml", "nodes.yaml": "nodes.yaml"} {
				testenv.Write(t, filepath.Join(env.WorkDir, name), string(testenv.Read(t, testenv.Root("testdata", sample))))
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": execWithStatus, "utf16": saveAsUTF16},
	})
}

// execWithStatus is "status N PROGRAM ARGS...", which requires that very exit status.
func execWithStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if exit := (*exec.ExitError)(nil); errors.As(ts.Exec(args[1], args[2:]...), &exit) {
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// saveAsUTF16 is "utf16 FROM TO", which saves a file as PowerShell's > does.
func saveAsUTF16(ts *testscript.TestScript, _ bool, args []string) {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + ts.ReadFile(args[0]))) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), data, 0o644))
}
