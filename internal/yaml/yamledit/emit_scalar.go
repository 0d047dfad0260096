package yamledit

import (
	"strings"

	"refit/internal/yaml/tree"
)

// scalarText formats a scalar or an empty collection on one line. A string takes the
// preferred style where that is safe, and double quotes otherwise.
func scalarText(v *tree.Value, preferred style, inFlow bool) string {
	if v.Kind() != tree.String {
		return v.String()
	}
	text := v.Text()
	switch {
	case preferred == singleQuoted && !strings.ContainsFunc(text, tree.NeedsEscape):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case preferred != doubleQuoted && isSafePlain(text, inFlow):
		return text
	}
	return v.String()
}

func keyText(key string, preferred style, inFlow bool) string {
	return scalarText(tree.NewString(key), preferred, inFlow)
}

// isSafePlain reports whether readers of YAML 1.1 and 1.2 all take text for this very string.
func isSafePlain(text string, inFlow bool) bool {
	if !startsPlain(text) || resolve(text).Kind() != tree.String || looksTyped(text) {
		return false
	}
	if strings.HasSuffix(text, " ") || strings.HasSuffix(text, ":") || strings.Contains(text, ": ") || strings.Contains(text, " #") {
		return false
	}
	return !strings.ContainsFunc(text, tree.NeedsEscape) && (!inFlow || !strings.ContainsAny(text, ",[]{}?:#"))
}

// looksTyped spots markers, dates, base 60 and huge numbers, which some readers take for something else.
func looksTyped(text string) bool {
	if text == "=" || text == "<<" || strings.HasPrefix(text, "---") || strings.HasPrefix(text, "...") {
		return true
	}
	isDate := len(text) >= 8 && strings.Trim(text[:4], "0123456789") == "" && text[4] == '-'
	isNumeric := strings.Trim(text, "0123456789:_.+-eE") == "" && strings.ContainsAny(text, "0123456789") && strings.Count(text, ".") < 2
	return isDate || isNumeric || strings.HasPrefix(text, "0x")
}

// literalLines returns a multi-line string as a block scalar's header and lines, if that form can hold it.
func literalLines(v *tree.Value) (header string, lines []string) {
	text, header := v.Text(), "|-"
	if trimmed, ok := strings.CutSuffix(text, "\n"); ok {
		text, header = trimmed, "|"
	}
	isOdd := func(r rune) bool { return r != '\n' && r != '\t' && tree.NeedsEscape(r) }
	if !strings.Contains(v.Text(), "\n") || isSeparated(text, 0) || strings.HasSuffix(text, "\n") || strings.ContainsFunc(text, isOdd) {
		return "", nil
	}
	return header, strings.Split(text, "\n")
}
