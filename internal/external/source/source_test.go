package source

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"refit/internal/test/testenv"
)

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want %q in it", err, part)
		}
	}
}

func readStdin(t *testing.T, stdin io.Reader) ([]File, error) {
	return Reader{Stdin: stdin}.Read(t.Context(), []string{"-"})
}

func symlink(t *testing.T, target, link string) {
	t.Helper()
	if err := os.Symlink(target, link); err != nil {
		t.Skip("needs symlinks:", err)
	}
}

func toUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestDecoding(t *testing.T) {
	const text = "a: é😀\uFFFD\r\nb: 1"
	long := strings.Repeat(text, 50_000)
	for name, test := range map[string]struct{ input, want string }{
		"empty":                   {"", ""},
		"one byte":                {"a", "a"},
		"UTF-8":                   {text, text},
		"UTF-8 with a mark":       {byteOrderMark + text, byteOrderMark + text},
		"many chunks":             {long, long},
		"conflict markers":        {"<<<<<<< HEAD\n", "<<<<<<< HEAD\n"},
		"UTF-16LE with a mark":    {toUTF16(byteOrderMark+text, binary.LittleEndian), text},
		"a lone UTF-16 surrogate": {"\xff\xfea\x00\x3d\xd8", "a\uFFFD"}, // as in kubectl
		"UTF-16BE with a mark":    {toUTF16(byteOrderMark+text, binary.BigEndian), text},
	} {
		files, err := readStdin(t, iotest.HalfReader(strings.NewReader(test.input)))
		if err != nil || !slices.Equal(files, []File{{Name: "stdin", Text: test.want}}) {
			t.Errorf("%s: got %.80v, %v", name, files, err)
		}
	}
}

func TestRefusesWhatIsNotText(t *testing.T) {
	for input, want := range map[string]string{
		"a: 1\nb: caf\xe9\n":            "stdin:2: byte 0xE9 is not valid UTF-8",
		"a: 1\n\nb: \x00":               "stdin:3: this is binary data",
		"\x7fELF\x02\x01\x01\x00":       "stdin:1: this is binary data",
		"\x1f\x8b\x08\x00":              "gunzip",
		"a\x00:\x00 \x001\x00":          "saved as UTF-8", // UTF-16 without a byte order mark
		"\ufeffa: caf\xe9\n":            "stdin:1: byte 0xE9 is not valid UTF-8",
		"\xff":                          "stdin:1: byte 0xFF is not valid UTF-8",
		"PK\x03\x04":                    "zip archive",
		"\n\n<!DOCTYPE html>\n<html>":   "HTML page",
		"\xff\xfe\x00\x00a\x00\x00\x00": "binary data",
	} {
		_, err := readStdin(t, strings.NewReader(input))
		wantError(t, err, want)
	}
}

func TestFolders(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"r/b.yaml", "r/a/z.json", "r/c.YML", "r/README.md", "r/.hidden.yaml", "r/.git/x.yaml", "other/d.yaml", "plain.txt"} {
		testenv.Write(t, path, "a: 1\n")
	}
	symlink(t, "../other", "r/linked")
	symlink(t, "..", "r/a/cycle")
	symlink(t, "nowhere", "r/stale.txt")

	files, err := Reader{}.Read(t.Context(), []string{"plain.txt", "r" + string(filepath.Separator)})
	want := []File{{Name: "plain.txt", Path: "plain.txt", Text: "a: 1\n"}}
	for _, path := range []string{"r/a/z.json", "r/b.yaml", "r/c.YML", "r/linked/d.yaml"} {
		path = filepath.FromSlash(path)
		want = append(want, File{Name: path, Path: path, Text: "a: 1\n", InFolder: true})
	}
	if err != nil || !slices.Equal(files, want) {
		t.Errorf("got %v, %v\nwant %v", files, err, want)
	}
}

func TestBadLocations(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.Write(t, "vendor/release.yaml", "a: 1\n")
	testenv.Write(t, "docs/README.md", "")
	symlink(t, "nowhere", "stale.yaml")
	suggestion := `did you mean "vendor`
	for location, want := range map[string]string{
		"vendor/release.yml":             suggestion,
		"vendr/relaese.yaml":             suggestion,
		"something/else.yaml":            "something/else.yaml: no such file or folder; check the path",
		"stale.yaml":                     `symlink to "nowhere"`,
		"docs":                           "holds no .yaml, .yml or .json file",
		"":                               "is empty",
		"bell\a":                         `bell\a: no such file`,
		"oci://me:hunter2@example.com/x": "oci://example.com/x: no such file; only a release can come from a URL",
	} {
		_, err := Reader{}.Read(t.Context(), []string{location})
		wantError(t, err, want)
	}
	_, err := Reader{Stdin: strings.NewReader("a")}.Read(t.Context(), []string{"-", "-"})
	wantError(t, err, "only once")
	_, err = ReadFile("vendor")
	wantError(t, err, "vendor: this is a folder")
	if _, err := ReadFile("refit.lock"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want fs.ErrNotExist", err)
	}
}

type endless struct{}

func (endless) Read(buffer []byte) (int, error) { return len(buffer), nil }

func TestSizeLimit(t *testing.T) {
	_, err := readStdin(t, endless{})
	wantError(t, err, "stdin: the input is larger than the limit of 128 MiB")

	path := testenv.Write(t, filepath.Join(t.TempDir(), "release.yaml"), "a: 1\n")
	b := batch{room: 10}
	wantError(t, b.addAll(t.Context(), []string{path, path, path}), "larger than the limit")
	if len(b.files) != 2 {
		t.Errorf("read %d files of 5 bytes with room for 10", len(b.files))
	}
}

func TestCancellingEndsABlockedRead(t *testing.T) {
	silent, writer := io.Pipe()
	defer writer.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (Reader{Stdin: silent}).Read(ctx, []string{"-"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
}

func BenchmarkReadFile(b *testing.B) {
	text := strings.Repeat("key: value\n", 2<<20)
	path := testenv.Write(b, filepath.Join(b.TempDir(), "release.yaml"), text)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := ReadFile(path); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkRefuseEndlessStream(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := (Reader{Stdin: endless{}}).Read(b.Context(), []string{"-"}); !errors.Is(err, ErrTooLarge) {
			b.Fatal(err)
		}
	}
}
