//go:build unix

package safefile

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"refit/internal/test/testenv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func lstat(t *testing.T, path string) fs.FileInfo {
	t.Helper()
	info, err := os.Lstat(path)
	must(t, err)
	return info
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got := string(testenv.Read(t, path)); got != want {
		t.Errorf("%s holds %q, want %q", path, got, want)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q in it", err, want)
	}
}

// wantEntries also proves that no temporary file is left.
func wantEntries(t *testing.T, want ...string) {
	t.Helper()
	got, err := fs.Glob(os.DirFS("."), "*")
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the folder holds %q (%v), want %q", got, err, want)
	}
}

func TestNewFileObeysTheUmaskAndOldFileKeepsItsMode(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o027))
	must(t, os.Chmod(testenv.Write(t, "old", "before"), 0o775))
	must(t, WriteAll(File{"old", []byte("after")}, File{"new", nil}))
	wantContent(t, "old", "after")
	wantEntries(t, "new", "old")
	if old, created := lstat(t, "old").Mode(), lstat(t, "new").Mode(); old != 0o775 || created != 0o640 {
		t.Errorf("got modes %v and %v", old, created)
	}
}

func TestKeepsTheOwner(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Chown(testenv.Write(t, "file", "before"), 1234, 5678); err != nil {
		t.Skip("needs the right to give a file away")
	}
	must(t, Write("file", []byte("after")))
	if stat := lstat(t, "file").Sys().(*syscall.Stat_t); stat.Uid != 1234 || stat.Gid != 5678 {
		t.Errorf("got owner %d:%d", stat.Uid, stat.Gid)
	}
}

func TestSymlinksStay(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.Write(t, "deep/er/file", "before")
	for link, target := range map[string]string{"folder": "deep/er", "link": "folder/file", "chain": "link", "dangling": "folder/../new"} {
		must(t, os.Symlink(target, link))
	}
	for link, target := range map[string]string{"chain": "deep/er/file", "dangling": "deep/new"} {
		must(t, Write(link, []byte("after")))
		wantContent(t, target, "after")
		if !isLink(link) {
			t.Errorf("%s is no longer a symlink", link)
		}
	}
}

func TestUnchangedFileIsLeftAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Chmod(testenv.Write(t, "file", "same"), 0o444))
	before := lstat(t, "file")
	must(t, Write("file", []byte("same")))
	if !os.SameFile(before, lstat(t, "file")) {
		t.Error("the file was replaced")
	}
}

func TestOneRefusalChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.Write(t, "first", "before")
	must(t, os.Chmod(testenv.Write(t, "locked", "before"), 0o444))
	must(t, os.Symlink("loop", "loop"))
	for path, want := range map[string]string{
		"locked":       "cannot write locked: it is read-only",
		"missing/file": "create its folder first",
		"first/file":   "create its folder first",
		".":            "it is a folder",
		"loop":         "symbolic links",
		"":             "name is empty",
	} {
		wantError(t, WriteAll(File{"first", []byte("after")}, File{path, []byte("after")}), want)
		wantContent(t, "first", "before")
		wantEntries(t, "first", "locked", "loop")
	}
}

func TestReadOnlyFolder(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write in any folder")
	}
	folder := t.TempDir()
	path := testenv.Write(t, folder+"/file", "before")
	must(t, os.Chmod(folder, 0o555))
	defer func() { must(t, os.Chmod(folder, 0o755)) }()
	wantError(t, Write(path, []byte("after")), "make the file and its folder writable")
	wantContent(t, path, "before")
}

func TestFullDiskChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.Write(t, "overlay", "before")
	testenv.Write(t, "lock", "before")

	// A limit on file size fails a write part-way, as a full disk does.
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := WriteAll(File{"overlay", []byte("after")}, File{"lock", make([]byte, 2<<20)})
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))

	wantError(t, err, "cannot write lock: file too large; free some space")
	wantContent(t, "overlay", "before")
	wantContent(t, "lock", "before")
	wantEntries(t, "lock", "overlay")
}

func TestPipeIsWrittenDirectly(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("pipe", 0o600))
	reader, err := os.OpenFile("pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	defer reader.Close()
	must(t, Write("pipe", []byte("text")))
	if got, err := io.ReadAll(reader); err != nil || string(got) != "text" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRedirectedDescriptorIsNotReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	log, err := os.Create("log")
	must(t, err)
	defer log.Close()
	path := fmt.Sprintf("/dev/fd/%d", log.Fd())

	stdout := os.Stdout
	os.Stdout = log
	fmt.Print("one ")
	err = Write(path, []byte("two "))
	fmt.Print("three ")
	os.Stdout = stdout

	must(t, err)
	must(t, Write(path, []byte("four")))
	wantContent(t, "log", "one two three four")
}

func TestSame(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.Write(t, "file", "text")
	testenv.Write(t, "copy", "text")
	must(t, os.Symlink("file", "soft"))
	must(t, os.Link("file", "hard"))
	must(t, os.Symlink("absent", "dangling"))
	for paths, want := range map[[2]string]bool{
		{"file", "./file"}: true, {"file", "soft"}: true, {"soft", "hard"}: true, {"./absent", "dangling"}: true,
		{"file", "copy"}: false, {"file", "absent"}: false, {"absent", "other"}: false, {"", ""}: false, {os.DevNull, os.DevNull}: false,
	} {
		if Same(paths[0], paths[1]) != want {
			t.Errorf("Same(%q, %q) = %t", paths[0], paths[1], !want)
		}
	}
}
