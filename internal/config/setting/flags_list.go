package setting

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"refit/internal/finding"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// flagEntries splits the value of a flag such as --feature-gates=A=true,B=false.
func flagEntries(value string) []string {
	_, inner := unquoted(value)
	return slices.DeleteFunc(splitOutside(inner, ','), func(entry string) bool { return strings.TrimSpace(entry) == "" })
}

const openers, closers = `([{"'`, `)]}"'`

// splitOutside cuts text at each separator that is in no brackets or quotes. One that never closes is plain text.
func splitOutside(text string, separator byte) (parts []string) {
	if !strings.ContainsAny(text, openers) {
		return strings.Split(text, string(separator))
	}
	start, ends := 0, endsOfGroups(text)
	for i := 0; i < len(text); i++ {
		if text[i] == separator {
			parts, start = append(parts, text[start:i]), i+1
		} else if kind := openerAt(text, i); kind >= 0 {
			i = max(i, ends[i+1][kind])
		}
	}
	return append(parts, text[start:])
}

// endsOfGroups returns, for each position and each of the openers, where a group that is open there closes, or 0 if it
// never does. It works from the end, so that many unclosed brackets do not each cost a search of the rest.
func endsOfGroups(text string) [][len(openers)]int {
	ends := make([][len(openers)]int, len(text)+2)
	for i := len(text) - 1; i > 0; i-- {
		inner := openerAt(text, i)
		for kind := range len(openers) {
			switch isQuote := openers[kind] == closers[kind]; {
			case text[i] == closers[kind]:
				ends[i][kind] = i
			case text[i] == '\\':
				ends[i][kind] = ends[i+2][kind]
			case inner < 0 || isQuote:
				ends[i][kind] = ends[i+1][kind]
			case ends[i+1][inner] > 0:
				ends[i][kind] = ends[ends[i+1][inner]+1][kind]
			}
		}
	}
	return ends
}

// openerAt returns which of the openers is at i, or -1. An apostrophe after a letter is none.
func openerAt(text string, i int) int {
	if text[i] == '\'' && i > 0 && unicode.IsLetter(rune(text[i-1])) {
		return -1
	}
	return strings.IndexByte(openers, text[i])
}

// unquoted takes off the quotes that some vendors leave in a value for the program to strip.
func unquoted(value string) (quote, inner string) {
	if last := len(value) - 1; last > 0 && value[0] == value[last] && (value[0] == '"' || value[0] == '\'') && strings.Count(value, value[:1]) == 2 {
		return value[:1], value[1:last]
	}
	return "", value
}

// entryKey is what makes two entries one: the key of key=value, and else all of it.
func entryKey(entry string) string {
	return strings.TrimSpace(splitOutside(entry, '=')[0])
}

func indexOfKey(entries []string, entry string) int {
	return slices.IndexFunc(entries, func(other string) bool { return entryKey(other) == entryKey(entry) })
}

// withEntry returns a comma list with entry in place of the one that has its key, or else at the end.
func withEntry(value, entry string) string {
	entries := flagEntries(value)
	switch i := indexOfKey(entries, entry); {
	case i < 0:
		entries = append(entries, entry)
	case strings.TrimSpace(entries[i]) == entry:
		return value
	default:
		entries[i] = entry
	}
	quote, _ := unquoted(value)
	return quote + strings.Join(entries, ",") + quote
}

// addToFlag carries out --flag+=a,b. Of a flag that the vendor repeats, it edits the last use that has the entry's key, or else the last.
func (e *Editor) addToFlag(at ContainerName, line commandLine, mine flag) commandLine {
	entries := flagEntries(mine.value())
	if len(entries) == 0 {
		e.report(finding.NoEffect, at, mine.name+"+= adds nothing", "list the entries after the =, with commas between them")
		return line
	}
	if len(line.uses(mine.name)) == 0 {
		line = e.addFlag(at, line, parseFlags([]string{mine.name + "="}))
	}
	for _, entry := range entries {
		uses := line.uses(mine.name)
		use := uses[len(uses)-1]
		for _, other := range uses {
			if indexOfKey(flagEntries(other.value()), entry) >= 0 {
				use = other
			}
		}
		line = line.replace(use.at, len(use.tokens), use.withValue(withEntry(use.value(), strings.TrimSpace(entry))))
	}
	return line
}

// noteLostEntries names what goes when mine replaces a value that looks like a comma list.
func (e *Editor) noteLostEntries(at ContainerName, old flag, mine []flag) {
	vendors := flagEntries(old.value())
	var wanted []string
	for _, f := range mine {
		wanted = append(wanted, flagEntries(f.value())...)
	}
	isPairs := func(entries []string) bool {
		return !slices.ContainsFunc(entries, func(entry string) bool {
			return !strings.Contains(strings.Trim(entry, "="), "=") || strings.Contains(entry, "?")
		})
	}
	isList := len(vendors) > 1 || isPairs(vendors) && isPairs(wanted)
	if !isList || len(wanted) == 0 || strings.ContainsAny(strings.ReplaceAll(old.value(), ", ", ","), " {[\n@") {
		return
	}
	lost := slices.DeleteFunc(vendors, func(entry string) bool { return indexOfKey(wanted, entry) >= 0 })
	if len(lost) > 0 {
		keys := textfmt.Printable(textfmt.Join(mapSlice(lost, entryKey), "and", 6))
		e.report(finding.ListReplaced, at, fmt.Sprintf("your %s replaces the vendor's list, which loses %s", old.name, keys),
			fmt.Sprintf("write %s+=... to keep them, or add remove: [args.%[1]s] if they should go", old.name))
	}
}

// AsAddition spells the tokens of one flag with +=, if they only add to the vendor's comma list. Otherwise it returns them as they are.
func AsAddition(vendor, wanted *tree.Value) *tree.Value {
	old, now := parseFlags(vendor.Texts()), parseFlags(wanted.Texts())
	if len(old) != 1 || len(now) != 1 || old[0].value() == "" || len(flagEntries(now[0].value())) < 2 {
		return wanted
	}
	value, vendors := old[0].value(), flagEntries(old[0].value())
	added := slices.DeleteFunc(flagEntries(now[0].value()), func(entry string) bool { return slices.Contains(vendors, entry) })
	for _, entry := range flagEntries(strings.Join(added, ",")) {
		value = withEntry(value, strings.TrimSpace(entry))
	}
	if len(added) == 0 || !slices.Equal(old[0].withValue(value), now[0].tokens) {
		return wanted
	}
	return tree.NewStrings(now[0].name + "+=" + strings.Join(added, ","))
}

// OnlyAdds reports whether mine, a value of p, adds to a comma list that the vendor has, and overrides none of its entries.
func (p Path) OnlyAdds(vendor, mine *tree.Value) bool {
	if p.Shape != Flags || vendor.IsEmpty() || mine.IsEmpty() {
		return false
	}
	var vendors []string
	for _, f := range parseFlags(vendor.Texts()) {
		vendors = append(vendors, flagEntries(f.value())...)
	}
	overrides := func(entry string) bool { return indexOfKey(vendors, entry) >= 0 && !slices.Contains(vendors, entry) }
	return !slices.ContainsFunc(parseFlags(mine.Texts()), func(f flag) bool { return !f.adds || slices.ContainsFunc(flagEntries(f.value()), overrides) })
}
