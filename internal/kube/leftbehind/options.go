package leftbehind

import (
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/text/lazy"
	"refit/internal/yaml/tree"
)

// option is a variable, or a flag with its value, wherever it stands: in args, a script or a variable such as JAVA_OPTS.
type option struct {
	name, value string
	path        tree.Path
}

// optionsOf returns a container's options. Of two with one name, the program usually takes the later.
func optionsOf(c kube.Container) (options []option) {
	awaitsValue := false
	for _, t := range c.Texts() {
		if t.Variable != "" {
			options = append(options, option{t.Variable, t.Text, t.Path})
		}
		for word := range strings.FieldsSeq(t.Text) {
			name, value, hasValue := strings.Cut(unquoted(word), "=")
			switch isFlag := strings.HasPrefix(name, "-"); {
			case isFlag, hasValue && !awaitsValue:
				options = append(options, option{name, unquoted(value), t.Path})
				awaitsValue = !hasValue
			case awaitsValue:
				options[len(options)-1].value, awaitsValue = unquoted(word), false
			}
		}
		awaitsValue = awaitsValue && t.Variable == ""
	}
	return options
}

func unquoted(word string) string { return strings.Trim(word, `"';`) }

// lastNamed returns the option of that name that counts. Go programs take -v and --v alike.
func lastNamed(options []option, name string) (option, bool) {
	for _, o := range slices.Backward(options) {
		if strings.TrimLeft(o.name, "-") == strings.TrimLeft(name, "-") {
			return o, true
		}
	}
	return option{}, false
}

var wordPattern = lazy.Regexp(`[A-Z]?[a-z0-9]+|[A-Z0-9]+`)

// wordsOf splits a name such as --health-port, HEALTH_PORT or healthPort into lower-case words.
func wordsOf(name string) []string {
	words := wordPattern().FindAllString(name, -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

// hasWord reports whether name has any of the words.
func hasWord(name string, words ...string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(words, word) })
}
