package setting

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/yaml/tree"
)

// runsScript reports whether a container's command is a shell that is given a script.
func runsScript(container *tree.Value) bool {
	tokens := append(container.Get("command").Texts(), container.Get("args").Texts()...)
	shells := []string{"sh", "bash", "ash", "dash", "zsh", "ksh", "powershell", "pwsh", "cmd"}
	shell := slices.IndexFunc(tokens, func(token string) bool {
		return slices.Contains(shells, strings.TrimSuffix(path.Base(token), ".exe"))
	})
	if shell < 0 {
		return false
	}
	return slices.ContainsFunc(tokens[shell+1:min(shell+5, len(tokens))], func(token string) bool {
		isShort := isFlag(token) && token[1] != '-' && len(token) < 6
		return isShort && strings.Contains(token, "c") || strings.EqualFold(token, "-command") || strings.EqualFold(token, "/c")
	})
}

func (e *Editor) refuseScript(at ContainerName, container *tree.Value) bool {
	if !runsScript(container) {
		return false
	}
	e.report(finding.Refused, at, "the container runs a shell script, where refit cannot edit flags",
		"replace the script with an objects patch, or leave the container out with except")
	return true
}

func (e *Editor) setFlags(at ContainerName, mine *tree.Value) {
	c, _ := e.Workload.Container(string(at))
	container := c.Value
	if mine.IsEmpty() || e.refuseScript(at, container) {
		return
	}
	if vendor, _ := e.vendor.Container(c.Name); vendor.Value.Get("command").IsEmpty() && vendor.Value.Get("args").IsEmpty() {
		e.report(finding.Suspect, at, "the vendor sets no command or args, so these replace the image's own CMD",
			"list all that it needs, then allow: [suspect]")
	}
	flags := parseFlags(mine.Texts())
	for i, f := range flags {
		if len(named(flags[:i], f.name)) == 0 {
			container = e.setFlag(at, container, named(flags, f.name))
		}
	}
	e.Workload = e.Workload.Set(c.Path, container)
}

// setFlag gives a container the user's uses of one flag.
func (e *Editor) setFlag(at ContainerName, container *tree.Value, mine []flag) *tree.Value {
	name := mine[0].name
	inCommand, inArgs := named(parseFlags(container.Get("command").Texts()), name), named(parseFlags(container.Get("args").Texts()), name)
	vendor, list := slices.Concat(inCommand, inArgs), "args"
	var tokens []string
	for _, f := range mine {
		tokens = append(tokens, f.tokens...)
	}
	switch {
	case len(vendor) == 0:
		return container.With(list, replaceTokens(container.Get(list), endOfFlags(container.Get(list).Texts()), 0, tokens))
	case slices.Equal(mapSlice(vendor, flag.value), mapSlice(mine, flag.value)):
		return container
	case len(vendor) > 1:
		e.report(finding.Refused, at, fmt.Sprintf("the vendor gives %s %d times, so it is unclear which to replace", name, len(vendor)),
			"add remove: [args."+name+"], and list every value that you want")
		return container
	case len(inCommand) > 0:
		list = "command"
	}
	old, replaced := vendor[0], len(vendor[0].tokens)
	// Only the program knows whether the word after a flag is its value, so a doubtful case is reported.
	switch word, value := old.value(), mine[0].value(); {
	case replaced == 1:
	case value == "":
		return container
	case isSwitch(value) && !isSwitch(word):
		replaced = 1
		e.report(finding.SideEffect, at, fmt.Sprintf("%q stays, as an argument of its own", word),
			"if it was the value of "+name+", also add remove: [args."+name+"]")
	case startsWithDigit(value) != startsWithDigit(word) && !strings.HasPrefix(word, "$("):
		e.noteLostWord(at, old)
	}
	return container.With(list, replaceTokens(container.Get(list), old.at, replaced, tokens))
}

func isSwitch(word string) bool {
	return slices.Contains([]string{"true", "false", "yes", "no", "on", "off", "auto"}, strings.ToLower(word))
}

func startsWithDigit(word string) bool { return word != "" && word[0] >= '0' && word[0] <= '9' }

// endOfFlags returns where a new flag goes: last, or before a "--" that ends the flags.
// One that comes first belongs to a wrapper such as tini.
func endOfFlags(tokens []string) int {
	if end := slices.Index(tokens, "--"); end > 0 && slices.ContainsFunc(tokens[:end], isFlag) {
		return end
	}
	return len(tokens)
}

func (e *Editor) noteLostWord(at ContainerName, f flag) {
	e.report(finding.SideEffect, at, fmt.Sprintf("%q went too, as the value of %s", f.value(), f.name),
		"if it is an argument of its own, list it under args")
}

func (e *Editor) warnOfLastArgument() {
	for _, c := range e.Workload.Containers() {
		vendor, _ := e.vendor.Container(c.Name)
		if c.Value.Get("command").IsEmpty() && c.Value.Get("args").IsEmpty() && !vendor.Value.Get("args").IsEmpty() {
			e.report(finding.Suspect, ContainerName(c.Name), "no argument is left, so the image's own CMD applies again",
				"if that is right, add allow: [suspect]")
		}
	}
}

func (e *Editor) removeFlag(at ContainerName, name string) (found bool) {
	c, _ := e.Workload.Container(string(at))
	if runsScript(c.Value) {
		isInScript := func(word string) bool { return strings.Contains(word, name) }
		return slices.ContainsFunc(append(c.Value.Get("command").Texts(), c.Value.Get("args").Texts()...), isInScript) && e.refuseScript(at, c.Value)
	}
	for _, list := range []string{"command", "args"} {
		old := c.Value.Get(list)
		for _, f := range named(parseFlags(old.Texts()), name) {
			if len(f.tokens) > 1 {
				e.noteLostWord(at, f)
			}
		}
		if rest := withoutFlag(old, name); rest != old {
			e.Workload, found = e.Workload.Set(c.Path.Key(list), rest.OrNil()), true
		}
	}
	return found
}
