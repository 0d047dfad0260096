package setting

import (
	"slices"
	"strings"

	"refit/internal/yaml/tree"
)

// flag is one flag with its value, or one word that is no flag.
type flag struct {
	// name has its dashes. For a word that is no flag, it is the word.
	name   string
	tokens []string
	// at is the index of the first token in its list.
	at int
	// adds is set for --name+=value.
	adds bool
}

func isFlag(token string) bool {
	name := strings.TrimLeft(token, "-")
	return name != token && name != "" && (name[0] < '0' || name[0] > '9')
}

// parseFlags groups tokens. A word after a flag with no "=" is taken for its value.
func parseFlags(tokens []string) []flag {
	var flags []flag
	for i := 0; i < len(tokens); i++ {
		f := flag{name: tokens[i], tokens: tokens[i : i+1], at: i}
		if isFlag(tokens[i]) {
			if end := strings.IndexAny(f.name, "= "); end >= 0 {
				f.name = f.name[:end]
				if name, found := strings.CutSuffix(f.name, "+"); found && tokens[i][end] == '=' && isFlag(name) {
					f.name, f.adds = name, true
				}
			} else if i+1 < len(tokens) && !isFlag(tokens[i+1]) && tokens[i+1] != "--" {
				f.tokens = tokens[i : i+2]
				i++
			}
		}
		flags = append(flags, f)
	}
	return flags
}

// is reports whether f has the given name. Go programs take -v and --v alike.
func (f flag) is(name string) bool {
	return f.name == name || isFlag(f.name) && isFlag(name) && strings.TrimLeft(f.name, "-") == strings.TrimLeft(name, "-")
}

// value returns what the flag is set to, however that is spelt.
func (f flag) value() string {
	if len(f.tokens) > 1 {
		return f.tokens[1]
	}
	start := len(f.name) + 1
	if f.adds {
		start++
	}
	return f.tokens[0][min(start, len(f.tokens[0])):]
}

// withValue returns the flag's tokens with another value, spelt as before.
func (f flag) withValue(value string) []string {
	switch {
	case len(f.tokens) > 1:
		return []string{f.name, value}
	case f.isOneWord():
		return []string{f.name + " " + value}
	}
	return []string{f.name + "=" + value}
}

// isOneWord spots "--name value" in a single token.
func (f flag) isOneWord() bool { return isFlag(f.name) && strings.HasPrefix(f.tokens[0], f.name+" ") }

func named(flags []flag, name string) []flag {
	return slices.DeleteFunc(slices.Clone(flags), func(f flag) bool { return !f.is(name) })
}

// flagsOf returns a container's arguments, after the flags that its command has.
func flagsOf(container *tree.Value) *tree.Value {
	var tokens []string
	for _, f := range parseFlags(container.Get("command").Texts()) {
		if isFlag(f.name) {
			tokens = append(tokens, f.tokens...)
		}
	}
	return tree.NewStrings(tokens...).Append(container.Get("args").Items()...).OrNil()
}

func flagTokens(list *tree.Value, name string) (tokens *tree.Value) {
	for _, f := range named(parseFlags(list.Texts()), name) {
		tokens = tokens.Append(tree.NewStrings(f.tokens...).Items()...)
	}
	return tokens
}

func withoutFlag(list *tree.Value, name string) *tree.Value {
	for _, f := range slices.Backward(named(parseFlags(list.Texts()), name)) {
		list = replaceTokens(list, f.at, len(f.tokens), nil)
	}
	return list
}

func replaceTokens(list *tree.Value, at, count int, tokens []string) *tree.Value {
	return tree.NewList(slices.Concat(list.Items()[:at], tree.NewStrings(tokens...).Items(), list.Items()[at+count:])...)
}
