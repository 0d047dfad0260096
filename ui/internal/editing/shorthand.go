package editing

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/text/lazy"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// The screen shows an entry as pool=infra, and the YAML tab as YAML. A form takes both back.

// splitAt lets the field key take key=value.
func splitAt(key, value string) func(field, text string) Answers {
	return func(field, text string) Answers {
		before, after, isPair := strings.Cut(text, "=")
		if field != key || !isPair {
			return nil
		}
		if after = strings.TrimSpace(after); after == `""` {
			after = ""
		}
		return Answers{key: strings.TrimSpace(before), value: after}
	}
}

// splitTaint lets a toleration's key take key=value:effect, as kubectl taint does.
func splitTaint(field, text string) Answers {
	rest, effect, hasEffect := strings.Cut(text, ":")
	answers := splitAt("key", "value")(field, rest)
	if field != "key" || !hasEffect {
		return answers
	}
	if answers == nil {
		answers = Answers{"key": rest, "value": ""}
	}
	answers["effect"] = effect
	return answers
}

// splitCondition lets the key of an affinity's condition take key=a,b.
func splitCondition(field, text string) Answers {
	if number, isKey := strings.CutPrefix(field, "key "); isKey {
		return splitAt(field, "values "+number)(field, text)
	}
	return nil
}

var yamlStart = lazy.Regexp(`^(- |[{\[]|[\w./"-]+:(\s|$))`)

// LooksLikeYAML reports whether a paste is a map or a list, and not one value.
func LooksLikeYAML(text string) bool {
	text = strings.TrimSpace(text)
	return strings.Contains(text, "\n") || yamlStart().MatchString(text)
}

// yamlForm takes a setting's value as YAML, with or without its key. With keys, it may hold other settings too.
func (s Subject) yamlForm(row *setting.Setting, text string) *Form {
	field := Field{Name: "yaml", Asked: true, Lines: true, Help: "As in a manifest or an overlay. It is added to what your rule has."}
	return &Form{Title: row.Key + " of " + s.Name(), Answers: Answers{"yaml": dedented(text)}, Fields: fixed(field), IsPlacement: row.IsPlacement(),
		Edit: func(a Answers) (Edit, string, error) {
			fragment, err := s.parseFragment(row, a["yaml"])
			if err != nil {
				return Edit{}, "", err
			}
			edit, phrases := Edit{State: s.State}, []string(nil)
			for _, field := range fragment.Fields() {
				named := setting.Named(field.Key)
				for _, address := range s.addresses(named) {
					if edit.Overlay, err = edit.Overlay.Merge(address, tree.NewMap(field)); err != nil {
						return Edit{}, "", err
					}
				}
				phrases = append(phrases, named.Describe(field.Value)...)
			}
			edit.Label, edit.Reach = "set "+strings.Join(fragment.Keys(), ", ")+" on "+s.Name(), len(s.Workloads())
			return edit, strings.Join(phrases, ", "), nil
		},
	}
}

func (s Subject) parseFragment(row *setting.Setting, text string) (fragment *tree.Value, err error) {
	document, err := yamledit.ParseAuthored(text)
	if err != nil {
		return nil, fmt.Errorf("this is not YAML: %w", err)
	}
	value := document.Value()
	if value.IsEmpty() {
		return nil, Blank("yaml")
	}
	keys := setting.Keys(s.Container != "")
	if value.Kind() != tree.Map || slices.ContainsFunc(value.Keys(), func(key string) bool { return !slices.Contains(keys, key) }) {
		if value.Get(row.Key) != nil {
			return nil, errors.New("beside " + row.Key + ", this has keys that are no settings here; delete those")
		}
		if row.Shape == setting.KeyedList && value.Kind() == tree.Map {
			text = "- " + strings.ReplaceAll(text, "\n", "\n  ")
		}
		text = row.Key + ":\n  " + strings.ReplaceAll(text, "\n", "\n  ")
	}
	return readSettings(text, s.Container != "")
}

// readSettings reads settings as an overlay would, so that a label of 1.10 stays 1.10.
func readSettings(text string, ofContainer bool) (*tree.Value, error) {
	head, indent := "workloads:\n- name: w\n", "  "
	if ofContainer {
		head, indent = head+"  containers:\n  - name: c\n", "    "
	}
	overlay, err := rules.Parse("", "apiVersion: "+rules.APIVersion+"\nkind: "+rules.Kind+"\n"+head+indent+strings.ReplaceAll(asBlock(text), "\n", "\n"+indent))
	switch {
	case err != nil:
		return nil, err
	case ofContainer:
		return overlay.Base.Workloads[0].Containers[0].Values, nil
	}
	return overlay.Base.Workloads[0].Values, nil
}

// asBlock rewrites a map in braces, which cannot stand among a rule's keys.
func asBlock(text string) string {
	if document, err := yamledit.Parse(text); err == nil && strings.HasPrefix(strings.TrimSpace(text), "{") {
		return yamledit.Format(document.Value())
	}
	return text
}

// dedented takes off the indentation that text had in its file, and ends it with a line end.
func dedented(text string) string {
	lines := strings.Split(strings.Trim(strings.TrimRight(text, " \n"), "\n"), "\n")
	indentOf := func(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
	indent := indentOf(lines[0])
	for i, line := range lines {
		lines[i] = line[min(indent, indentOf(line)):]
	}
	return strings.Join(lines, "\n") + "\n"
}
