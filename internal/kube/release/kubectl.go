package release

import (
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/yaml/yamledit"
)

// kubectlNotices reports what YAML allows and kubectl does not, since it cuts a file at each line that starts
// with "---" before it parses anything. isAlone says that the file is the whole input: [Release.Join] mends
// some of these where it joins several.
func kubectlNotices(documents []*Document, isAlone bool) (notices []finding.Finding) {
	isAllJSON := isAlone && !slices.ContainsFunc(documents, func(d *Document) bool { return d.Marker != "" || !yamledit.IsJSON(d.Body) })
	for i, d := range documents {
		warn := func(offset int, problem, hint string) {
			notice := finding.New(finding.Unread, kube.ID{}, "%s", problem).WithHint("%s", hint)
			notice.Location = finding.Location{File: d.File.Name, Line: d.Line - strings.Count(d.Marker, "\n") + strings.Count(d.Text[:offset], "\n")}
			notices = append(notices, notice)
		}
		if offset := badSeparator(d.Text); offset >= 0 {
			warn(offset, `kubectl refuses a line that starts with "---" and has more than a comment after it`,
				`move the rest to the next line, or indent the line if it is part of a value`)
		}
		if offset := directive(d.Marker); offset >= 0 && i == 0 {
			warn(offset, "kubectl refuses a file that starts with a %YAML directive", "delete that line")
		}
		if !isAlone || i == 0 {
			continue
		}
		switch previous := documents[i-1]; {
		case strings.HasPrefix(d.Text, byteOrderMark+"---"):
			warn(0, `kubectl does not see a "---" that follows a byte order mark, as where files were joined`, "delete the mark, or pass the files separately")
		case !isAllJSON && d.Marker == "" && !d.Unmarked && yamledit.IsJSON(previous.Body) && strings.HasPrefix(d.Body, "{"):
			warn(0, "kubectl skips or refuses a JSON object that directly follows another, unless the whole file is JSON", `put a "---" line before it`)
		}
	}
	return notices
}

// badSeparator returns the offset of the first line that kubectl takes for a separator and then refuses, or -1.
func badSeparator(text string) int {
	for offset := len(text) - len(strings.TrimPrefix(text, byteOrderMark)); ; {
		if rest, isSeparator := strings.CutPrefix(text[offset:], "---"); isSeparator {
			rest, _, _ = strings.Cut(rest, "\n")
			if rest = strings.TrimSpace(rest); rest != "" && rest[0] != '#' {
				return offset
			}
		}
		next := strings.Index(text[offset:], "\n---")
		if next < 0 {
			return -1
		}
		offset += next + 1
	}
}

// directive returns the offset of the first directive in a document's marker, or -1.
func directive(marker string) int {
	offset := 0
	for line := range strings.Lines(marker) {
		if strings.HasPrefix(strings.TrimPrefix(line, byteOrderMark), "%") {
			return offset
		}
		offset += len(line)
	}
	return -1
}
