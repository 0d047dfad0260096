package editing

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/config/setting"
	"refit/internal/kube/apitypes"
	"refit/internal/text/suggest"
	"refit/internal/yaml/tree"
)

// Form is a set of questions whose answers make an edit.
type Form struct {
	Title string
	// Verb is what Enter does, in a form that makes no edit.
	Verb string
	// Answers is what the form opens with, and Start the name of the field that it opens on.
	Answers Answers
	Start   string
	// Fields may depend on the answers so far.
	Fields func(Answers) []Field
	// Edit returns what the answers would do, and reads them back in words.
	Edit func(Answers) (edit Edit, reading string, err error)
	// Expand, unless nil, returns the answers that one field's text stands for, as pool=infra does for a key and a value.
	Expand func(field, text string) Answers
	// Paste, unless nil, returns the form that takes over when YAML is pasted into a field.
	Paste func(field, text string) *Form
	// IsPlacement is set if the edit is about where pods run.
	IsPlacement bool
	// IsWide is set if it is about the release, and not what the cursor is on.
	IsWide bool
	// ChangesNoObject is set if the edit shows only in the overlay.
	ChangesNoObject bool
}

// Answers holds the text of each field, by its name.
type Answers map[string]string

// Field is one question.
type Field struct {
	Name string
	// Label is the name if empty.
	Label, Help string
	// Placeholder is what holds while the field is blank.
	Placeholder string
	// Asked keeps the form from being applied before it has come here. Such fields precede the others.
	Asked   bool
	Options []Option
	// Closed allows nothing but the options.
	Closed bool
	// Complete, unless nil, offers whole answers that start with what has been typed.
	Complete func(typed string) []Option
	// Lines lets the answer have several.
	Lines bool
}

// Option is a suggested answer.
type Option struct {
	Text, Note string
	// Also answers other fields.
	Also Answers
}

// Blank is the error for a field that has yet to be filled in.
type Blank string

func (b Blank) Error() string { return "fill in the " + string(b) }

// Check returns the first field whose answer is not among its closed options, by index, and why.
func (f *Form) Check(answers Answers) (int, error) {
	for i, field := range f.Fields(answers) {
		if answer := answers[field.Name]; field.Closed && answer != "" {
			var valid []string
			for _, option := range field.Options {
				valid = append(valid, option.Text)
			}
			if !slices.Contains(valid, answer) {
				return i, fmt.Errorf("%s cannot be %q; %s", cmp.Or(field.Label, field.Name), answer, suggest.Hint(answer, valid))
			}
		}
	}
	return 0, nil
}

// Asking returns a form of one field that must be filled in, and makes no edit.
func Asking(title, verb string, field Field, reading func(Answers) string) *Form {
	return &Form{Title: title, Verb: verb, Answers: Answers{}, Fields: fixed(field), Edit: func(a Answers) (Edit, string, error) {
		if a[field.Name] == "" {
			return Edit{}, "", Blank(field.Name)
		}
		return Edit{}, reading(a), nil
	}}
}

func fixed(fields ...Field) func(Answers) []Field { return func(Answers) []Field { return fields } }

func options(texts ...string) []Option {
	all := make([]Option, len(texts))
	for i, text := range texts {
		all[i].Text = text
	}
	return all
}

// leaf is a field of a struct, at any depth, that one line of text can fill.
type leaf struct {
	apitypes.Field
	keys []string
}

// leavesOf puts shallow fields before nested ones, which are the rarer.
func leavesOf(t reflect.Type, above ...string) (leaves []leaf) {
	for _, field := range apitypes.Fields(t) {
		keys := append(slices.Clip(above), field.Name)
		if inner := leavesOf(field.Type, keys...); inner != nil {
			leaves = append(leaves, inner...)
		} else {
			leaves = append(leaves, leaf{field, keys})
		}
	}
	slices.SortStableFunc(leaves, func(a, b leaf) int { return len(a.keys) - len(b.keys) })
	return leaves
}

func (l leaf) name() string { return strings.Join(l.keys, ".") }

func (l leaf) field() Field {
	choices := setting.Choices(l.Type)
	return Field{Name: l.name(), Help: strings.TrimSpace(notation(l.Type) + " " + aboutTemplates(l.Help())), Options: options(choices...), Closed: choices != nil}
}

// withLeaf returns value with a part set or, for nil, taken out with the parents that this empties.
func withLeaf(value *tree.Value, keys []string, part *tree.Value) *tree.Value {
	if part == nil {
		return value.Prune(tree.Keys(keys...), 0)
	}
	return value.Set(tree.Keys(keys...), part)
}

// kubernetesHelp returns the API's description of the innermost field that p names, or "".
func kubernetesHelp(p setting.Path) string {
	owner := reflect.TypeFor[corev1.PodSpec]()
	if p.Scope == setting.Container {
		owner = reflect.TypeFor[corev1.Container]()
	}
	name := p.Key
	if last := len(p.Fields) - 1; last >= 0 {
		owner, name = setting.Path{Setting: p.Setting, Fields: p.Fields[:last]}.FieldType(), p.Fields[last]
	}
	return helpOf(owner, name)
}

func helpOf(owner reflect.Type, name string) string {
	if field, ok := apitypes.Lookup(owner, name); ok {
		return aboutTemplates(field.Help())
	}
	return ""
}

// aboutTemplates takes out of the API's help what holds only for a running pod.
func aboutTemplates(help string) string { return strings.ReplaceAll(help, " Cannot be updated.", "") }

// plain turns the Markdown of a setting's help into quotes.
func plain(help string) string {
	return strings.NewReplacer("`\"", `"`, "\"`", `"`, "`", `"`).Replace(help)
}
