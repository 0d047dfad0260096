package snapshot

import (
	"errors"
	"fmt"
	"strings"

	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// cutter takes the items out of a document. It also returns how many lines come before them.
type cutter func(body string) (rest string, items []string, linesBefore int)

func (s *Snapshot) readYAML(text string, keep yamledit.Selection, cut cutter) error {
	chunks, err := yamledit.Split(text)
	if err != nil {
		return err
	}
	for _, chunk := range chunks {
		err := s.readDocument(chunk, keep, cut)
		if _, hasLine := errors.AsType[*syntaxError](err); err != nil && !hasLine && len(chunks) > 1 {
			return fmt.Errorf("the document at line %d: %w", chunk.Line, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (s *Snapshot) readDocument(chunk yamledit.Chunk, keep yamledit.Selection, cut cutter) error {
	rest, items, linesBefore := cut(chunk.Body)
	l, line := list{Snapshot: s}, chunk.Line+linesBefore
	for _, text := range items {
		item, err := readItem(text, line, keep)
		if err == nil {
			err = l.addItem(item)
		}
		if err != nil {
			return err
		}
		line += strings.Count(text, "\n")
	}
	document, err := readSelected(rest, chunk.Line, keep)
	if err != nil {
		return err
	}
	return l.finish(document)
}

func readItem(text string, line int, keep yamledit.Selection) (*tree.Value, error) {
	if inline, isJSON := strings.CutPrefix(text, `- {"`); isJSON {
		r := jsonReader{text: text, pos: len(text) - len(inline) - len(`{"`)}
		if item := r.value(keep); !r.failed && r.peek() == 0 {
			return item, nil
		}
	}
	items, err := readSelected(text, line, keep)
	return items.Item(0), err
}

// readSelected builds only the selected fields where it can: most of a real node is its list of images.
func readSelected(text string, line int, keep yamledit.Selection) (*tree.Value, error) {
	if value, ok := yamledit.Select(text, keep); ok {
		return value, nil
	}
	parsed, err := yamledit.Parse(text)
	if fault, ok := errors.AsType[*yamledit.Error](err); ok {
		return nil, &syntaxError{line + fault.Line - 1, fault.Problem}
	} else if err != nil {
		return nil, err
	}
	return parsed.Value(), nil
}

// cutItems is the [cutter] for a block list under a top-level "items:". Each item keeps its dash.
func cutItems(body string) (rest string, items []string, linesBefore int) {
	const notYet = -1
	first, start, offset, dashColumn := notYet, 0, 0, notYet
	for line := range strings.Lines(body) {
		if first == notYet {
			offset, linesBefore = offset+len(line), linesBefore+1
			if strings.TrimRight(line, " \r\n") == "items:" {
				first, start = offset, offset
			}
			continue
		}
		// Most lines lie deeper than the dashes.
		if dashColumn != notYet && len(line) > dashColumn && line[0] == ' ' && line[dashColumn] == ' ' {
			offset += len(line)
			continue
		}
		content := strings.TrimLeft(line, " ")
		column, token := len(line)-len(content), strings.TrimSpace(content)
		isDash := token == "-" || strings.HasPrefix(token, "- ")
		if isDash && dashColumn == notYet {
			dashColumn = column
		} else if isDash && column == dashColumn && len(items) <= MaxObjects {
			items, start = append(items, body[start:offset]), offset
		} else if token != "" && token[0] != '#' {
			break
		}
		offset += len(line)
	}
	if dashColumn == notYet {
		return body, nil, 0
	}
	return body[:first] + body[offset:], append(items, body[start:offset]), linesBefore
}
