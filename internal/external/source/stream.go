package source

import (
	"bytes"
	"io"
)

const (
	firstChunk   = 64 << 10
	largestChunk = 4 << 20
)

// readAll reads r to its end, unless that is more than limit bytes away.
// Given the right size, it allocates once. Given 0, it gathers chunks, since
// growing one buffer would take several times the limit to refuse an endless stream.
func readAll(r io.Reader, size int64, limit int) ([]byte, error) {
	if size > int64(limit) {
		return nil, ErrTooLarge
	}
	next := firstChunk
	if size > 0 {
		next = int(size) + 1 // the spare byte lets a read meet the end
	}
	var chunks [][]byte
	for total := 0; ; next = min(max(2*next, firstChunk), largestChunk) {
		chunk, err := fill(r, make([]byte, next))
		chunks = append(chunks, chunk)
		total += len(chunk)
		ended := err == io.EOF //nolint:errorlint // a wrapped EOF is a broken connection, not a clean end
		switch {
		case total > limit:
			return nil, ErrTooLarge
		case ended && len(chunks) == 1:
			return chunk, nil
		case ended:
			return bytes.Join(chunks, nil), nil
		case err != nil:
			return nil, err
		}
	}
}

// fill differs from io.ReadFull in that it keeps a clean end apart from a cut-off one.
func fill(r io.Reader, buffer []byte) (filled []byte, err error) {
	total := 0
	for total < len(buffer) && err == nil {
		var n int
		n, err = r.Read(buffer[total:])
		total += n
	}
	return buffer[:total], err
}
