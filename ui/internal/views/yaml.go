package views

import (
	"strconv"
	"strings"

	"refit/ui/internal/look"
)

// coloured sets off the parts of one line of YAML. It goes by that line alone, so the text in a block may look like YAML too.
func coloured(text string, key, value look.Tone) look.Line {
	rest := strings.TrimLeft(text, " ")
	for strings.HasPrefix(rest, "- ") {
		rest = rest[2:]
	}
	lead := key.Of(text[:len(text)-len(rest)])
	if strings.HasPrefix(rest, "#") {
		return look.Join(lead, commentTone(value).Of(rest))
	}
	var name, comment string
	if at := strings.Index(rest+" ", ": "); at > 0 && !strings.ContainsAny(rest[:at], " {[") {
		name, rest = rest[:at+1], rest[at+1:]
	}
	if at := strings.Index(rest, " #"); at >= 0 && !strings.ContainsAny(rest[:at], `"'`) {
		rest, comment = rest[:at], rest[at:]
	}
	scalar := value.Of(rest)
	if value != look.Plain {
		scalar = scalar.Bold()
	} else if isLiteral(strings.TrimSpace(rest)) {
		scalar = look.Inherited.Of(rest)
	}
	return look.Join(lead, key.Of(name), scalar, commentTone(value).Of(comment))
}

// folded is [coloured] in a width. What does not fit goes on below, further in than the line began.
func folded(text string, key, value look.Tone, width int) []look.Line {
	if whole := coloured(text, key, value); whole.Width() <= width {
		return []look.Line{whole}
	}
	const hang = 2
	indent := min(len(text)-len(strings.TrimLeft(text, " ")), width/2)
	lines := coloured(text[indent:], key, value).Wrapped(width - indent - hang)
	return append(look.Indented(indent, lines[:1]), look.Indented(indent+hang, lines[1:])...)
}

func commentTone(value look.Tone) look.Tone {
	if value == look.Plain {
		return look.Faint
	}
	return value
}

// isLiteral reports whether a scalar is a switch, or starts as a number or a quantity does.
func isLiteral(text string) bool {
	return text == "true" || text == "false" || text == "null" || text != "" && text[0] >= '0' && text[0] <= '9'
}

// YAML shows a text in colour, with line numbers.
func YAML(text string, width int) look.Text {
	text = strings.TrimRight(text, "\r\n")
	digits := len(strconv.Itoa(strings.Count(text, "\n") + 1))
	return func(yield func(look.Line) bool) {
		number := 0
		for l := range strings.SplitSeq(text, "\n") {
			number++
			body := folded(strings.TrimSuffix(l, "\r"), look.Key, look.Plain, width-digits-3)
			for _, drawn := range look.Hanging(look.Faint.F(" %*d  ", digits, number), body) {
				if !yield(drawn) {
					return
				}
			}
		}
	}
}

// Snippet shows a few lines of YAML in colour.
func Snippet(text string, width int) (lines []look.Line) {
	for l := range strings.Lines(text) {
		lines = append(lines, folded(strings.TrimRight(l, "\r\n"), look.Key, look.Plain, width)...)
	}
	return lines
}
