package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"refit/internal/external/source"
	"refit/internal/finding"
	"refit/internal/text/textfmt"
)

// github writes workflow commands, worst first, since a step shows only ten of each level.
func (r Report) github() string {
	var out strings.Builder
	for _, g := range groupFindings(r.Findings, r.Namesakes) {
		out.WriteString(g.annotation(g.subject()))
	}
	return out.String()
}

// annotation is the workflow command for a group, whose text starts with what it is about.
func (g *group) annotation(about string) string {
	levels := map[finding.Severity]string{finding.Error: "error", finding.Warning: "warning", finding.Note: "notice"}
	// Printable takes care of line breaks.
	message := strings.NewReplacer("%", "%25")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	var properties []string
	if file := g.Location.File; file != "" && file != "stdin" && !source.IsURL(file) {
		properties = append(properties, "file="+property.Replace(textfmt.Printable(filepath.ToSlash(filepath.Clean(file)))))
		if g.Location.Line > 0 {
			properties = append(properties, fmt.Sprintf("line=%d,col=%d", g.Location.Line, max(g.Location.Column, 1)))
		}
	}
	properties = append(properties, "title=refit "+string(g.Code))
	text := strings.TrimPrefix(about+": "+g.message, ": ")
	return fmt.Sprintf("::%s %s::%s\n", levels[g.Severity], strings.Join(properties, ","), message.Replace(textfmt.Printable(text)))
}
