package validate

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/text/lazy"
)

var anchor = lazy.Regexp(`[:\-\[{,] *&\w`)

// CRDFitsByText is [FitsClientSideApply] for the text of one CRD, unless that is too near the limit to tell.
// CRDs are most of a release, and parsing them would take longer than all other checks together.
func CRDFitsByText(text string) (fits, isSure bool) {
	// Without indentation and comments, a schema is about as long as its JSON, which adds quotes and commas.
	size, lines, keys := 0, 0, 0
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		} else if strings.Contains(line, "&") && anchor().MatchString(line) {
			return false, false
		}
		size, lines = size+len(line), lines+1
		if strings.HasSuffix(line, ":") || strings.Contains(line, ": ") {
			keys++
		}
	}
	least := (size + 2*keys) * 95 / 100
	most := size*6/5 + 4*lines + 2*strings.Count(text, ",") + strings.Count(text, `"`) + escapeGrowth(text)
	switch {
	case most < AnnotationsLimit:
		return true, true
	case least > AnnotationsLimit && !strings.Contains(text, corev1.LastAppliedConfigAnnotation):
		return false, true
	}
	return false, false
}
