package main

import (
	"debug/buildinfo"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// The linker's own record is the second opinion. .ci/packages asks it of the other systems' binaries.
func TestEveryLinkedModuleHasANotice(t *testing.T) {
	linked, err := linkedPackages([]string{runtime.GOOS})
	if err != nil {
		t.Fatal(err)
	}
	text, err := notices(linked)
	if err != nil {
		t.Fatal(err)
	}
	if count := strings.Count(text, "==== Go standard library: LICENSE\n"); count != 1 {
		t.Errorf("Go's own licence is there %d times", count)
	}
	info, err := buildinfo.ReadFile(testenv.Binary(t))
	if err != nil || len(info.Deps) == 0 {
		t.Fatalf("the binary lists no module: %v", err)
	}
	wanted := []string{"TERMS AND CONDITIONS FOR USE"}
	for _, dependency := range info.Deps {
		wanted = append(wanted, "\n==== "+dependency.Path+" "+dependency.Version+": ")
	}
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing", want)
		}
	}
}

func TestWhereALicenceIsFound(t *testing.T) {
	for files, want := range map[string]string{
		"LICENSE NOTICE copied/LICENSE.txt copied/used/license.go unused/LICENSE": "LICENSE NOTICE copied/LICENSE.txt",
		"README.md copied/used/a.go": "README.md",
		"NOTICE copied/used/LICENSE": "",
	} {
		m := module{"example.com/m v1.0.0", t.TempDir()}
		for name := range strings.FieldsSeq(files) {
			testenv.Write(t, filepath.Join(m.folder, name), "## License\n\nMIT\n")
		}
		got, err := m.licenceFiles([]string{filepath.Join(m.folder, "copied", "used")})
		if filepath.ToSlash(strings.Join(got, " ")) != want || (err != nil) != (want == "") {
			t.Errorf("of %s: got %q and %v, want %q", files, got, err, want)
		}
	}
}
