package source

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
)

const byteOrderMark = "\uFEFF"

// ErrWebPage goes by the text, since some hosts call YAML text/html.
var ErrWebPage = errors.New("this is an HTML page, not YAML or JSON; use the address of the raw file, and check that it needs no login")

// textError is an error on one line of a text.
type textError struct {
	line    int
	message string
}

func (e *textError) Error() string { return e.message }

func errorAfter(text []byte, message string) error {
	return &textError{line: 1 + bytes.Count(text, []byte("\n")), message: message}
}

// decode returns data as UTF-8 text. It takes ownership of data.
func decode(data []byte) (string, error) {
	if err := checkFormat(data); err != nil {
		return "", err
	}
	if !utf8.Valid(data) { // UTF-8 is neither copied nor changed
		if converted, err := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data); err == nil {
			data = converted
		}
	}
	if err := checkText(data); err != nil {
		return "", err
	}
	// Nothing writes to data again, and a copy would double the memory that a large release takes.
	return unsafe.String(unsafe.SliceData(data), len(data)), nil
}

// checkFormat names the things that are commonly mistaken for a manifest.
func checkFormat(data []byte) error {
	mediaType, _, _ := strings.Cut(http.DetectContentType(bytes.TrimPrefix(data, []byte(byteOrderMark))), ";")
	switch mediaType {
	case "text/html":
		return ErrWebPage
	case "application/x-gzip":
		return errors.New("this is gzip data, not text; unpack it with gunzip or tar, or render a Helm chart with helm template")
	case "application/zip":
		return errors.New("this is a zip archive, not text; unpack it first")
	}
	return nil
}

func checkText(data []byte) error {
	if i := bytes.IndexByte(data, 0); i >= 0 {
		return errorAfter(data[:i], "this is binary data, not text (it holds a NUL byte); give a YAML or JSON file, saved as UTF-8")
	}
	if utf8.Valid(data) {
		return nil
	}
	for i := 0; ; {
		r, size := utf8.DecodeRune(data[i:])
		if r == utf8.RuneError && size == 1 {
			return errorAfter(data[:i], fmt.Sprintf("byte 0x%02X is not valid UTF-8; if this is a text file, save it as UTF-8", data[i]))
		}
		i += size
	}
}
