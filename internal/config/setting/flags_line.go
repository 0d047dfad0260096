package setting

import (
	"path"
	"slices"
	"strings"

	"refit/internal/yaml/tree"
)

// commandLine is a container's command and args, as the one list of words that the program gets.
type commandLine struct{ container *tree.Value }

func (l commandLine) command() []string { return l.container.Get("command").Texts() }
func (l commandLine) args() []string    { return l.container.Get("args").Texts() }
func (l commandLine) words() []string   { return append(l.command(), l.args()...) }

// flags returns the flags and other words, with their positions in the whole line.
func (l commandLine) flags() []flag {
	flags, offset := parseFlags(l.command()), len(l.command())
	for _, f := range parseFlags(l.args()) {
		f.at += offset
		flags = append(flags, f)
	}
	return flags
}

func (l commandLine) uses(name string) []flag { return named(l.flags(), name) }

// replace puts tokens in place of count words. Between command and args, they go to args.
func (l commandLine) replace(at, count int, tokens []string) commandLine {
	if slices.Equal(l.words()[at:at+count], tokens) {
		return l
	}
	list := "command"
	if offset := len(l.command()); at >= offset {
		list, at = "args", at-offset
	}
	return commandLine{l.container.With(list, replaceTokens(l.container.Get(list), at, count, tokens))}
}

// indexOfProgram returns the position of the first word that is one of the given programs, or -1.
func (l commandLine) indexOfProgram(programs ...string) int {
	return slices.IndexFunc(l.words(), func(word string) bool { return slices.Contains(programs, strings.TrimSuffix(path.Base(word), ".exe")) })
}

// runsScript reports whether the command is a shell that is given a script.
func (l commandLine) runsScript() bool {
	words, shell := l.words(), l.indexOfProgram("sh", "bash", "ash", "dash", "zsh", "ksh", "powershell", "pwsh", "cmd")
	return shell >= 0 && slices.ContainsFunc(words[shell+1:min(shell+5, len(words))], func(word string) bool {
		return isScriptOption(word) || strings.EqualFold(word, "-command") || strings.EqualFold(word, "/c")
	})
}

func isScriptOption(word string) bool {
	return isFlag(word) && word[1] != '-' && len(word) < 6 && strings.Contains(word, "c")
}

// seemsToRunScript spots args that only a shell as the image's entrypoint would take, unlike postgres -c "a = b".
func (l commandLine) seemsToRunScript() bool {
	args := l.args()
	if len(l.command()) > 0 || len(args) != 2 || !isScriptOption(args[0]) || strings.Trim(args[0], "-celux") != "" {
		return false
	}
	words := strings.Fields(args[1])
	isSetting := len(words) > 1 && !strings.Contains(args[1], "\n") && (strings.Contains(words[0], "=") || words[1] == "=")
	return len(words) > 1 && !isSetting && !strings.Contains(args[1], "$@")
}

// wrappers run the program that follows their own flags and a "--".
var wrappers = []string{
	"tini", "tini-static", "dumb-init", "catatonit", "go-runner", "linkerd-await",
	"env", "nsenter", "chroot", "unshare", "setpriv", "flock", "timeout",
}

// endOfFlags returns the position of a "--" that ends the program's own flags, or -1.
func (l commandLine) endOfFlags() int {
	words, start := l.words(), 0
	if wrapper := l.indexOfProgram(wrappers...); wrapper >= 0 && wrapper < slices.Index(words, "--") {
		start = slices.Index(words, "--") + 1
	}
	// One that no flag comes before belongs to a wrapper too.
	if end := slices.Index(words[start:], "--"); end > 0 && slices.ContainsFunc(words[start:start+end], isFlag) {
		return start + end
	}
	return -1
}

// firstOperand returns the position of the plain words that end the line after its flags, or -1.
func (l commandLine) firstOperand() int {
	flags := l.flags()
	for i, f := range slices.Backward(flags) {
		switch {
		case f.name == "--" || isFlag(f.name) && i == len(flags)-1:
			return -1
		case isFlag(f.name) && f.at == len(l.command())-1 && !strings.Contains(f.tokens[0], "="):
			return -1 // the first of args may be its value
		case isFlag(f.name):
			return flags[i+1].at
		}
	}
	return -1
}

// jvmOptionsEnd returns the position before which the JVM takes its own options, or -1 if the line does not show one.
func (l commandLine) jvmOptionsEnd() int {
	words, java := l.words(), l.indexOfProgram("java")
	if java < 0 {
		return slices.Index(words, "-jar")
	}
	takesValue := []string{"-cp", "-classpath", "--class-path", "-p", "--module-path", "--add-opens", "--add-exports", "--add-modules"}
	for i := java + 1; i < len(words); i++ {
		switch word := words[i]; {
		case slices.Contains(takesValue, word):
			i++
		case word == "-jar" || word == "-m" || word == "--module" || !isFlag(word) && !strings.HasPrefix(word, "$(") && !strings.HasPrefix(word, "@"):
			return i
		}
	}
	return len(words)
}

// jvmOption returns what a word has in common with the JVM options that it overrides, or "" if it is no such option.
func jvmOption(word string) string {
	for _, size := range []string{"-Xmx", "-Xms", "-Xmn", "-Xss"} {
		if strings.HasPrefix(word, size) {
			return size
		}
	}
	if rest, found := strings.CutPrefix(word, "-XX:"); found {
		return "-XX:" + entryKey(strings.TrimLeft(rest, "+-"))
	}
	if strings.HasPrefix(word, "-X") && len(word) > 2 || strings.HasPrefix(word, "-javaagent:") || strings.HasPrefix(word, "-agentlib:") {
		return entryKey(word)
	}
	return ""
}
