// Package source reads text from files, folders, standard input and URLs.
package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"refit/internal/text/textfmt"
)

// MaxSize is the most bytes that one call reads, over all its locations.
const MaxSize = 128 << 20

// ErrTooLarge is input past a limit.
var ErrTooLarge = fmt.Errorf("the input is larger than the limit of %d MiB for all files together; check the path, or give each part an overlay of its own", MaxSize>>20)

// File is one input.
type File struct {
	// Name is for messages: a path, "stdin", or a URL without credentials.
	Name string
	// Path is the local path, or "" for standard input and URLs.
	Path string
	// Text is UTF-8. A UTF-8 byte order mark is kept; UTF-16 is converted and loses its mark.
	Text string
	// InFolder is set for a file that was found in a folder rather than named.
	InFolder bool
}

// Reader reads locations. Its zero value reads all but standard input.
type Reader struct {
	// Stdin is what "-" stands for.
	Stdin io.Reader
	// Progress, unless nil, gets a line now and then once a download proves slow.
	Progress io.Writer
	// Watch, unless nil, is told of each part of a download. The expected size is not positive where the server states none.
	Watch func(received, expected int64)
	// Timeout is how long a server may stay silent, while connecting or later. Zero means 30 seconds.
	Timeout time.Duration
	// Transport, unless nil, carries the requests in place of the network.
	Transport http.RoundTripper
	// GitHubToken, unless "", goes to GitHub's API for what GitHub does not serve without it.
	GitHubToken string

	// Cache keeps each download. Offline reads URLs from it, and makes no request.
	Cache   Cache
	Offline bool
	// Preferred holds digests. Of several files that one URL has given, Offline takes a preferred one before the latest.
	Preferred []string
}

// ForUser returns a reader with the user's cache and GitHub token.
func ForUser(stdin io.Reader, progress io.Writer, offline bool) Reader {
	token := strings.TrimSpace(cmp.Or(os.Getenv("GH_TOKEN"), os.Getenv("GITHUB_TOKEN")))
	return Reader{Stdin: stdin, Progress: progress, GitHubToken: token, Cache: userCache(), Offline: offline}
}

// Read returns the files at locations, in order. A location is a file, a pipe, a folder, "-" or an http(s) URL.
// A folder gives the YAML and JSON files at any depth below it, by name, without hidden entries.
func (r Reader) Read(ctx context.Context, locations []string) ([]File, error) {
	// Nothing interrupts a read from a pipe or a terminal, so a cancelled one is left behind.
	b := batch{Reader: r, room: MaxSize}
	done := make(chan error, 1)
	go func() { done <- b.addAll(ctx, locations) }()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		if err != nil {
			return nil, err
		}
		return b.files, nil
	}
}

// ReadFile reads one local file or pipe. If there is none, the error matches [io/fs.ErrNotExist].
func ReadFile(path string) (File, error) {
	b := batch{room: MaxSize}
	if err := b.addFile(File{Name: path, Path: path}); err != nil {
		return File{}, err
	}
	return b.files[0], nil
}

// ReadPath reads a local file or folder as [Reader.Read] does. Past limit bytes, the error is [ErrTooLarge].
func ReadPath(path string, limit int) ([]File, error) {
	b := batch{room: limit}
	err := b.addPath(path)
	return b.files, err
}

// batch gathers the files of one call.
type batch struct {
	Reader
	files     []File
	room      int
	usedStdin bool
}

func (b *batch) addAll(ctx context.Context, locations []string) error {
	for _, location := range locations {
		var err error
		switch {
		case location == "-":
			err = b.addStdin()
		case IsURL(location):
			err = b.addURL(ctx, location)
		default:
			err = b.addPath(location)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) addStdin() error {
	file := File{Name: "stdin"}
	if b.Stdin == nil || b.usedStdin {
		return file.wrapError(errors.New("it cannot be read a second time; give - only once"))
	}
	b.usedStdin = true
	data, err := readAll(b.Stdin, 0, b.room)
	if err != nil {
		return file.wrapError(err)
	}
	return b.add(file, data)
}

// add takes ownership of data.
func (b *batch) add(file File, data []byte) (err error) {
	if file.Text, err = decode(data); err != nil {
		return file.wrapError(err)
	}
	b.room -= len(data)
	b.files = append(b.files, file)
	return nil
}

// wrapError puts the file's name, and the line if there is one, before err.
func (f File) wrapError(err error) error {
	place := textfmt.Printable(Redact(f.Name))
	if bad, ok := errors.AsType[*textError](err); ok {
		place += fmt.Sprintf(":%d", bad.line)
	}
	return &placedError{place, err}
}

// placedError words its cause only when printed, which [fmt.Errorf] would do at once.
type placedError struct {
	place string
	cause error
}

func (e *placedError) Error() string { return e.place + ": " + e.cause.Error() }
func (e *placedError) Unwrap() error { return e.cause }
