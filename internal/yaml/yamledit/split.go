package yamledit

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Chunk is one document of a stream. The texts of all chunks, in order, are the stream again.
type Chunk struct {
	// Text is Marker and then Body.
	Text string
	// Marker is the `---` line before the body, with any directives, or "".
	Marker string
	Body   string
	// Line is the number in the stream of the body's first line.
	Line int
	// Unmarked is set for a document that follows `...` with no `---`, which kubectl drops.
	Unmarked bool
}

// Split cuts a stream of YAML documents or JSON values into chunks, without parsing them.
func Split(text string) ([]Chunk, error) {
	var chunks []Chunk
	for line, unmarked := 1, false; text != ""; {
		if len(chunks) >= MaxDocuments {
			return nil, &Error{Position{Line: line}, fmt.Sprintf("more than %d documents", MaxDocuments), "split the input"}
		}
		marker := text[:markerLength(text)]
		rest := text[len(marker):]
		length, nextUnmarked := bodyLength(rest, marker == "")
		line += strings.Count(marker, "\n")
		for _, body := range splitJSON(rest[:length]) {
			size := len(marker) + len(body)
			chunks = append(chunks, Chunk{Text: text[:size], Marker: marker, Body: body, Line: line, Unmarked: unmarked})
			text, line, marker = text[size:], line+strings.Count(body, "\n"), ""
		}
		unmarked = nextUnmarked
	}
	return chunks, nil
}

func hasMarker(text string, offset int, marker string) bool {
	return strings.HasPrefix(text[offset:], marker) && (isSeparated(text, offset+3) || marker == "---" && text[offset+3] == '#')
}

// markerLength measures the bare `---` line that starts text, with the directives before it.
func markerLength(text string) int {
	offset := len(text) - len(strings.TrimPrefix(text, byteOrderMark))
	for at := skipSpace(text, offset); strings.HasPrefix(text[at:], "%YAML"); at = skipSpace(text, offset) {
		offset = skipSpace(text, lineEnd(text, at))
	}
	if hasMarker(text, offset, "---") && endsLine(text, offset+3) {
		return nextLine(text, offset)
	}
	return 0
}

// bodyLength finds where the next chunk starts, and whether it lacks its `---`.
func bodyLength(text string, ownsFirstLine bool) (length int, unmarked bool) {
	for offset := 0; offset < len(text); {
		if offset > 0 || !ownsFirstLine {
			if first := text[offset]; (first == '-' || first == byteOrderMark[0]) && startsDocument(text[offset:]) {
				return offset, false
			}
		}
		ends := text[offset] == '.' && hasMarker(text, offset, "...")
		lineLength := strings.IndexByte(text[offset:], '\n')
		if lineLength < 0 {
			break
		}
		offset += lineLength + 1
		if !ends {
			continue
		}
		if next := skipSpace(text, offset); next < len(text) && !hasMarker(text, next, "---") && !hasMarker(text, next, "...") {
			return offset, text[next] != '%'
		}
	}
	return len(text), false
}

func startsDocument(text string) bool {
	return hasMarker(strings.TrimPrefix(text, byteOrderMark), 0, "---")
}

// splitJSON cuts JSON objects that simply follow one another, as jq prints them.
func splitJSON(text string) []string {
	const space = " \t\r\n"
	if !strings.HasPrefix(strings.TrimLeft(text, space+byteOrderMark), "{") {
		return []string{text}
	}
	var bodies []string
	content := strings.TrimPrefix(text, byteOrderMark)
	decoder, start := json.NewDecoder(strings.NewReader(content)), 0
	for len(bodies) <= MaxDocuments && decoder.Decode(&struct{}{}) == nil {
		end := len(text) - len(content) + int(decoder.InputOffset())
		next := len(text) - len(strings.TrimLeft(text[end:], space))
		if byteAt(text, next) != '{' {
			break
		}
		bodies, start = append(bodies, text[start:next]), next
	}
	return append(bodies, text[start:])
}
