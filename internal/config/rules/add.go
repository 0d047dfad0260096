package rules

import (
	"fmt"
	"strings"

	"refit/internal/finding"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// These bound all that an overlay adds, over its profiles.
const (
	MaxAddedSize    = 16 << 20
	MaxAddedObjects = 5000
)

// Addition is one entry of add: a path, or else an object.
type Addition struct {
	Origin finding.Origin
	// Path names a file or folder, from the folder of Origin.File.
	Path string
	// Text is an inline object, as a document of its own.
	Text string
}

// TooManyAdded is the error for more objects than [MaxAddedObjects].
func TooManyAdded(at finding.Location) *finding.InputError {
	return &finding.InputError{
		Location: at, Problem: fmt.Sprintf("add has more than the limit of %d objects", MaxAddedObjects), Hint: "list so many under source",
	}
}

// additions reads one entry, or a list of them.
func (p *parser) additions(path tree.Path) (all []Addition) {
	switch value := p.at(path); {
	case value.IsScalar(), value.Get("kind") != nil:
		return []Addition{p.addition(path)}
	case value.Len() > MaxAddedObjects:
		fault := TooManyAdded(finding.Location{})
		p.fail(path, fault.Problem, fault.Hint)
		return nil
	}
	for i := range p.collection(path, tree.List).Len() {
		all = append(all, p.addition(path.Index(i)))
	}
	return all
}

func (p *parser) addition(path tree.Path) Addition {
	a := Addition{Origin: p.origin(path)}
	if p.at(path).Kind() == tree.Map {
		a.Text = p.inlineObject(path)
		return a
	}
	switch a.Path = p.text(path); {
	case a.Path == "" || a.Path == "-":
		p.fail(path, fmt.Sprintf("%q names no file", a.Path), "give the path of a file or folder, or write the object here")
	case strings.Contains(a.Path, "://"):
		p.fail(path, "add takes your own files, and no URL", "list the URL under source, so that the lock covers it")
	}
	return a
}

// inlineObject keeps the user's text and comments, where kubectl would take them to mean the same.
func (p *parser) inlineObject(path tree.Path) string {
	value := p.at(path)
	for _, key := range []string{"apiVersion", "kind"} {
		if value.Get(key).Text() == "" {
			p.fail(path, "this object has no "+key, "write the whole object, or the path of a file that holds it")
		}
	}
	if !strings.HasSuffix(value.Get("kind").Text(), "List") && value.Get("metadata", "name").Text()+value.Get("metadata", "generateName").Text() == "" {
		p.fail(path, "this object has no metadata.name", "give it one")
	}
	value = (&ObjectRule{patch: value, typed: p.typed(path)}).PatchFor(value)
	text := p.document.Excerpt(path)
	if alone, err := yamledit.Parse(text); err == nil && !strings.HasPrefix(text, "{") && tree.Equal(alone.Value(), value) {
		return text
	}
	return yamledit.Format(value)
}

func addSchema() *Schema {
	inline := &Schema{Type: []string{"object"}, Required: []string{"apiVersion", "kind"}}
	return described(oneOrList(&Schema{AnyOf: []*Schema{anyScalar(), inline}}),
		"Your own objects: files or folders, from this file's folder, or objects inline. Rules reach them as they do the vendor's.")
}
