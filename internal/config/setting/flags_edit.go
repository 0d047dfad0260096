package setting

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/yaml/tree"
)

func (e *Editor) refuseScript(at ContainerName, container *tree.Value) bool {
	if !(commandLine{container}).runsScript() {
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
		replaced := "the image's own CMD"
		if e.Workload.ID.Component != "" {
			replaced += ", or the operator's args"
		}
		e.report(finding.Suspect, at, "the vendor sets no command or args, so these replace "+replaced,
			"list all that it needs, then allow: [suspect]")
	}
	line, flags := commandLine{container}, parseFlags(mine.Texts())
	e.warnOfUnreadFlags(at, line, flags)
	sets := slices.DeleteFunc(slices.Clone(flags), func(f flag) bool { return f.adds })
	for i, f := range sets {
		if len(named(sets[:i], f.name)) == 0 {
			line = e.setFlag(at, line, named(sets, f.name))
		}
	}
	for _, f := range flags {
		if f.adds {
			line = e.addToFlag(at, line, f)
		}
	}
	e.Workload = e.Workload.Set(c.Path(), line.container)
}

// warnOfUnreadFlags reports flags that the program is unlikely to take for what they are, wherever they go.
func (e *Editor) warnOfUnreadFlags(at ContainerName, line commandLine, mine []flag) {
	if line.seemsToRunScript() && !slices.ContainsFunc(mine, func(f flag) bool { return f.is(line.args()[0]) }) {
		e.report(finding.Suspect, at, "the vendor's args look like a script for a shell, which would ignore your flags",
			"replace the script with an objects patch, or leave the container out with except")
	}
	for _, f := range mine {
		if f.isOneWord() && !slices.ContainsFunc(line.flags(), flag.isOneWord) {
			e.report(finding.Suspect, at, fmt.Sprintf("the program gets %s and its value as one word with a space in it", f.name),
				fmt.Sprintf("write %s=VALUE, or make them two entries", f.name))
		}
	}
}

// setFlag gives a container the user's uses of one flag.
func (e *Editor) setFlag(at ContainerName, line commandLine, mine []flag) commandLine {
	name, tokens := mine[0].name, tokensOf(mine)
	vendor := line.uses(name)
	switch {
	case len(vendor) == 0:
		return e.addFlag(at, line, mine)
	case slices.Equal(mapSlice(vendor, flag.value), mapSlice(mine, flag.value)):
		return line
	case len(vendor) > 1:
		e.report(finding.Refused, at, fmt.Sprintf("the vendor gives %s %d times, so it is unclear which to replace", name, len(vendor)),
			"add remove: [args."+name+"], and list every value that you want")
		return line
	}
	old, replaced := vendor[0], len(vendor[0].tokens)
	// Only the program knows whether the word after a flag is its value, so a doubtful case is reported.
	switch word, value := old.value(), mine[0].value(); {
	case len(tokens) == 2 && isBoolean(tokens[1]) && slices.Equal(old.tokens, []string{old.name}):
		// The vendor's use shows that this is a switch, which takes its value only after a "=".
		tokens = []string{name + "=" + value}
	case replaced == 1 && len(tokens) == 2 && isBoolean(tokens[1]) && isBoolean(word):
		e.doubtSwitch(at, line, mine[0])
	case replaced == 1:
	case value == "":
		return line
	case isSwitch(value) && !isSwitch(word):
		replaced = 1
		e.report(finding.SideEffect, at, fmt.Sprintf("%q stays, as an argument of its own", word),
			"if it was the value of "+name+", also add remove: [args."+name+"]")
	case startsWithDigit(value) != startsWithDigit(word) && !strings.HasPrefix(word, "$("):
		e.noteLostWord(at, old)
	}
	if replaced == len(old.tokens) {
		e.noteLostEntries(at, old, mine)
	}
	return line.replace(old.at, replaced, tokens)
}

// addFlag puts in a flag that the vendor does not have: last, unless the program would not read it there.
func (e *Editor) addFlag(at ContainerName, line commandLine, mine []flag) commandLine {
	name, tokens, words := mine[0].name, tokensOf(mine), line.words()
	position := len(words)
	e.doubtSwitch(at, line, mine[0])
	switch jvm, end, operand := line.jvmOptionsEnd(), line.endOfFlags(), line.firstOperand(); {
	case jvm >= 0 && len(tokens) == 1 && jvmOption(tokens[0]) != "":
		for i, word := range slices.Backward(words[:jvm]) {
			if jvmOption(word) == jvmOption(tokens[0]) {
				return line.replace(i, 1, tokens)
			}
		}
		position = jvm
	case jvm >= 0 && jvm < len(words) && strings.HasPrefix(name, "-D"):
		e.noteDoubt(at, name+" comes after the JVM's own options, so it is an argument of the application",
			"for a system property, put it in the variable JAVA_TOOL_OPTIONS")
	case end >= len(line.command()) && slices.ContainsFunc(words[len(line.command()):end], isFlag):
		position = end
	case !isFlag(name):
	case end >= 0 && !slices.ContainsFunc(words[end:], isFlag):
		e.report(finding.Suspect, at, name+` comes after "--", where a program takes it for a plain argument`,
			`put it into command with an objects patch, or if another program follows the "--", add allow: [suspect]`)
	case operand >= 0 && name[1] != '-' && len(name) > 2 && strings.ContainsAny(words[operand], "/."):
		// A long name with one dash is Go's flag package, which reads no flag after a plain word such as a file.
		position = operand
	case operand >= 0 && jvm < 0:
		e.noteDoubt(at, fmt.Sprintf("%s comes after the plain argument %q, where some programs stop reading flags", name, words[operand]),
			fmt.Sprintf("if this one does, add remove: [args.%s], and list that after your flags", words[operand]))
	}
	return line.replace(position, 0, tokens)
}

// doubtSwitch points out "--name false", unless the vendor writes its own switches so.
func (e *Editor) doubtSwitch(at ContainerName, line commandLine, mine flag) {
	isApart := func(f flag) bool { return len(f.tokens) == 2 && isBoolean(f.tokens[1]) }
	if isApart(mine) && !slices.ContainsFunc(line.flags(), isApart) {
		e.noteDoubt(at, fmt.Sprintf("most programs take %s alone for true, and %q for an argument of its own", mine.name, mine.value()),
			"write "+mine.name+"="+mine.value())
	}
}

// noteDoubt reports what only the program could tell to be wrong.
func (e *Editor) noteDoubt(at ContainerName, problem, hint string) {
	e.report(finding.Suspect, at, problem, hint)
	e.Findings[len(e.Findings)-1].Severity = finding.Note
}

func tokensOf(flags []flag) (tokens []string) {
	for _, f := range flags {
		tokens = append(tokens, f.tokens...)
	}
	return tokens
}

func isBoolean(word string) bool {
	return strings.EqualFold(word, "true") || strings.EqualFold(word, "false")
}

func isSwitch(word string) bool {
	return slices.Contains([]string{"true", "false", "yes", "no", "on", "off", "auto"}, strings.ToLower(word))
}

func startsWithDigit(word string) bool { return word != "" && word[0] >= '0' && word[0] <= '9' }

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
	if (commandLine{c.Value}).runsScript() {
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
			e.Workload, found = e.Workload.Set(c.Path(list), rest.OrNil()), true
		}
	}
	return found
}
