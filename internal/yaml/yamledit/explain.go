package yamledit

import (
	"errors"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// syntaxHints pairs a part of the parser's message with plain words for it.
var syntaxHints = []struct{ message, problem, hint string }{
	{"did not find expected key", "this line does not fit the lines above it", "line it up with its neighbours, and check the quotes"},
	{"did not find expected '-'", "this line does not fit the list above it", "line it up with its neighbours"},
	{"mapping values are not allowed", "a colon where no key can be", "check this line's indentation, or quote a value that holds \": \""},
	{"could not find expected ':'", "a key has no colon", "write it as \"key: value\", or check that the file is not cut off"},
	{"sequence entries are not allowed", "a dash where no list can start", "start the list on a line of its own"},
	{"tab character", "a tab in the indentation", "indent with spaces"},
	{"cannot start any token", "a tab, or a character that cannot start a value", "indent with spaces, and quote a value that starts with @, % or `"},
	{"unexpected end of stream", "a quote is never closed", "close it, or check that the file is not cut off"},
	{"unexpected document indicator", "a quote is never closed", "close it"},
	{"expected ',' or", "a bracket is not closed, or a comma is missing", "fix it, or check that the file is not cut off"},
	{"expected node content", "a value is missing", "add it, or check that the file is not cut off"},
	{"alphabetic or numeric", "a value starts with * or &", `put it in quotes, as in "*"`},
	{"unknown anchor", "", "define the anchor earlier in the same document, or put the value in quotes"},
	{"escape", "", "use single quotes, or double the backslash"},
	{"control characters", "", "remove the character, or check that this is a text file"},
	{"UTF-8", "", "save the file as UTF-8"},
	{"exceeded max depth", "values are nested too deep", "check that this is a Kubernetes manifest"},
}

// explain turns the full parser's error into one with the right line and a fix.
func explain(text string, d dialect, err error) *Error {
	line, message := splitMessage(err)
	isMisplaced := line == 0 || strings.Contains(message, "did not find expected key") || strings.Contains(message, "expected '-'")
	if isMisplaced && len(text) < 2<<20 {
		line = firstFailingLine(text, message)
	}
	syntaxErr := &Error{Position{Line: max(line, 1)}, message, "fix the YAML syntax"}
	if errors.Is(err, errSecondDocument) {
		syntaxErr.Hint = "end lines with LF or CRLF, and put --- on a line of its own"
	}
	for _, known := range syntaxHints {
		if strings.Contains(message, known.message) {
			if syntaxErr.Hint = known.hint; known.problem != "" {
				syntaxErr.Problem = known.problem
			}
			break
		}
	}
	if conflict := findLine(text, func(line string) bool { return strings.HasPrefix(line, "<<<<<<<") }); conflict > 0 {
		return &Error{Position{Line: conflict}, "git conflict markers", "finish the merge"}
	}
	if fence := findLine(text, func(line string) bool { return strings.HasPrefix(line, "```") }); fence > 0 {
		return &Error{Position{Line: fence}, "a Markdown code fence", "delete that line"}
	}
	return explainTemplate(text, d, syntaxErr)
}

func splitMessage(err error) (line int, message string) {
	message = strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, ok := strings.CutPrefix(message, "line "); ok {
		number, problem, _ := strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(number)
		return line, problem
	}
	return 0, message
}

// firstFailingLine exists because the parser blames the start of the enclosing map, or no line at all.
func firstFailingLine(text, message string) int {
	var ends []int
	for offset := 0; offset < len(text); ends = append(ends, offset) {
		offset = nextLine(text, offset)
	}
	return 1 + sort.Search(max(len(ends)-1, 0), func(i int) bool {
		_, err := decodeOne(text[:ends[i]])
		return err != nil && strings.HasSuffix(err.Error(), message)
	})
}

func findLine(text string, matches func(line string) bool) int {
	number := 0
	for line := range strings.Lines(text) {
		if number++; matches(line) {
			return number
		}
	}
	return 0
}

// explainTemplate replaces a syntax error that template actions have caused.
func explainTemplate(text string, d dialect, syntaxErr *Error) *Error {
	number := 0
	line := findLine(text, func(line string) bool {
		number++
		return strings.HasPrefix(line, "{{") && strings.Contains(line, "}}") || IsHelmAction(line) ||
			(number == syntaxErr.Line || number == syntaxErr.Line+1) && strings.Contains(line, "{{") && strings.Contains(line, "}}")
	})
	if line == 0 {
		return syntaxErr
	}
	if d == authored {
		return &Error{Position{Line: line}, "YAML takes {{ for the start of a map", `put the value in quotes, as in "{{name}}"; refit fills in no templates`}
	}
	return TemplateError(line)
}

// IsHelmAction reports whether text holds a template action that only a Helm chart would have.
func IsHelmAction(text string) bool {
	_, action, found := strings.Cut(text, "{{")
	return found && slices.ContainsFunc([]string{".Values", ".Release.", ".Chart.", `include "`}, func(sign string) bool {
		return strings.Contains(action, sign)
	})
}

// TemplateError is the error for a template action on the given line.
func TemplateError(line int) *Error {
	return &Error{Position{Line: line}, "this is an unrendered Helm template", "render it first: helm template NAME CHART | refit render -"}
}
