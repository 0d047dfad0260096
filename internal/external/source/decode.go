package source

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

const byteOrderMark = "\uFEFF"

var errWebPage = errors.New("this is an HTML page, not YAML or JSON; use the address of the raw file, and check that it needs no login")

// textError is a fault on one line of a text.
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
	if order := utf16Order(data); order != nil {
		var err error
		if data, err = fromUTF16(data, order); err != nil {
			return "", err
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
		return errWebPage
	case "application/x-gzip":
		return errors.New("this is gzip data, not text; unpack it with gunzip or tar, or render a Helm chart with helm template")
	case "application/zip":
		return errors.New("this is a zip archive, not text; unpack it first")
	}
	return nil
}

func checkText(data []byte) error {
	if i := bytes.IndexByte(data, 0); i >= 0 {
		return errorAfter(data[:i], "this is binary data, not text (it holds a NUL byte); give a YAML or JSON file")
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

// utf16Order returns the byte order of UTF-16 text, or nil for anything else.
// Like YAML itself, it expects either a byte order mark or an ASCII first character.
func utf16Order(data []byte) binary.ByteOrder {
	if len(data) < 2 {
		return nil
	}
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if first := order.Uint16(data); first == 0xFEFF || first >= '\t' && first <= '~' {
			return order
		}
	}
	return nil
}

func fromUTF16(data []byte, order binary.ByteOrder) ([]byte, error) {
	const broken = "this is binary data, or UTF-16 that is damaged or cut off; save the file again as UTF-8"
	text := make([]byte, 0, len(data)/2)
	for ; len(data) >= 2; data = data[2:] {
		r := rune(order.Uint16(data))
		if utf16.IsSurrogate(r) {
			if data = data[2:]; len(data) < 2 {
				return nil, errorAfter(text, broken)
			}
			if r = utf16.DecodeRune(r, rune(order.Uint16(data))); r == utf8.RuneError {
				return nil, errorAfter(text, broken)
			}
		}
		text = utf8.AppendRune(text, r)
	}
	if len(data) > 0 {
		return nil, errorAfter(text, broken)
	}
	return bytes.TrimLeft(text, byteOrderMark), nil
}
