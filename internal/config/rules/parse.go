package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/text/suggest"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// MaxSize bounds an overlay's text.
const MaxSize = 16 << 20

var (
	sectionKeys = []string{"workloads", "objects", "add", "namespace", "namespaces", "nodes", "allow", "kubernetes", "pools"}
	topKeys     = append([]string{"apiVersion", "kind", "metadata", "extends", "source", "tags", "kinds", "profiles"}, sectionKeys...)
)

// Parse reads one file strictly; [Overlay.Link] reads those that it extends. The error is a [*finding.InputError].
func Parse(name, text string) (*Overlay, error) { return parse(name, text, false) }

func parse(name, text string, isShared bool) (*Overlay, error) {
	p := parser{Overlay: &Overlay{Name: name, firstLine: 1, isShared: isShared}}
	if p.readDocument(text); p.err == nil {
		p.readTop()
	}
	if p.err != nil {
		return nil, p.err
	}
	return p.Overlay, nil
}

// parser keeps its first error, so that reading can go on without a check at each step.
type parser struct {
	*Overlay
	err *finding.InputError
}

func (p *parser) failAt(at yamledit.Position, problem, hint string) {
	if p.err == nil {
		p.err = &finding.InputError{Location: p.location(at), Problem: problem, Hint: hint}
	}
}

func (p *parser) fail(path tree.Path, problem, hint string) {
	if p.err == nil {
		p.failAt(p.document.Locate(path), problem, hint)
	}
}

func (p *parser) at(path tree.Path) *tree.Value { return p.Value().At(path) }

// readDocument finds the one document among any markers and comments.
func (p *parser) readDocument(text string) {
	start := yamledit.Position{Line: 1}
	if len(text) > MaxSize {
		p.failAt(start, fmt.Sprintf("larger than %d MiB", MaxSize>>20), "check that -f names the overlay")
		return
	}
	chunks, err := yamledit.Split(text)
	p.failOn(err)
	offset, bodyLine := 0, 1
	for _, chunk := range chunks {
		offset, p.firstLine = offset+len(chunk.Marker), chunk.Line
		document, err := yamledit.ParseAuthored(chunk.Body)
		switch {
		case err != nil:
			p.failOn(err)
		case document.Value() == nil:
		case p.document != nil && p.Value().Get("kind").Text() == Kind:
			p.failAt(start, "a second document", "an overlay is one document; put these rules under its workloads, or in a profile")
		case p.document == nil:
			p.document, p.head, p.tail, bodyLine = document, text[:offset], text[offset+len(chunk.Body):], chunk.Line
		}
		offset += len(chunk.Body)
	}
	p.firstLine = bodyLine
	if p.document == nil {
		p.failAt(start, "the overlay is empty", headerHint)
	} else if duplicate := p.document.FirstDuplicate(); duplicate != nil {
		p.failAt(duplicate.Last, fmt.Sprintf("duplicate key %q, first on line %d", duplicate.Key, p.location(duplicate.First).Line), "merge the two")
	}
}

func (p *parser) failOn(err error) {
	var fault *yamledit.Error
	if errors.As(err, &fault) {
		p.failAt(fault.Position, fault.Problem, fault.Hint)
	}
}

const headerHint = `an overlay starts with "apiVersion: ` + APIVersion + `" and "kind: ` + Kind + `"`

func (p *parser) readTop() {
	version, kind := p.Value().Get("apiVersion").Text(), p.Value().Get("kind").Text()
	switch {
	case version != APIVersion && strings.HasPrefix(version, "refit/"):
		p.fail(tree.Keys("apiVersion"), fmt.Sprintf("this refit reads %s, not %s", APIVersion, version), "correct it, or install a newer refit")
	case version != "" && kind != "" && (version != APIVersion || kind != Kind):
		p.fail(tree.Keys("kind"), fmt.Sprintf("this is a %s of %s, not an overlay", kind, version), headerHint)
	}
	p.checkKeys(nil, topKeys)
	if version == "" || kind == "" {
		p.fail(nil, "apiVersion or kind is missing", headerHint)
	}
	p.collection(tree.Keys("metadata"), tree.Map)
	p.Sources = p.sources(tree.Keys("source"))
	p.Extends = p.extends(tree.Keys("extends"))
	p.Tags = p.repository(tree.Keys("tags"))
	p.Kinds = p.kinds(tree.Keys("kinds"))
	p.Base = p.section("", nil)
	for _, name := range p.collection(tree.Keys("profiles"), tree.Map).Keys() {
		path := tree.Keys("profiles", name)
		if name == "auto" || name == "" {
			p.fail(path, fmt.Sprintf("a profile cannot be called %q", name), "rename it; --profile auto picks single, ha or external")
		}
		p.checkKeys(path, sectionKeys)
		p.Profiles = append(p.Profiles, p.section(name, path))
	}
}

func (p *parser) section(profile string, path tree.Path) *Section {
	s := &Section{Profile: profile, Origin: p.origin(path), Nodes: p.text(path.Key("nodes")), Namespaces: p.namespaces(path.Key("namespaces"))}
	s.Allow, s.Kubernetes = p.allowed(path.Key("allow")), p.kubernetes(path.Key("kubernetes"))
	s.Namespace, s.Add = p.namespace(path.Key("namespace")), p.additions(path.Key("add"))
	s.Pools = p.pools(path.Key("pools"))
	for i := range p.collection(path.Key("workloads"), tree.List).Len() {
		s.Workloads = append(s.Workloads, p.rule(path.Key("workloads").Index(i)))
	}
	for i := range p.collection(path.Key("objects"), tree.List).Len() {
		s.Objects = append(s.Objects, p.objectRule(path.Key("objects").Index(i)))
	}
	return s
}

// checkKeys holds the map at path to the given keys.
func (p *parser) checkKeys(path tree.Path, valid []string) {
	for _, key := range p.collection(path, tree.Map).Keys() {
		if !slices.Contains(valid, key) {
			p.fail(path.Key(key), fmt.Sprintf("unknown key %q", key), suggest.Hint(key, valid))
		}
	}
}

// collection returns the list or map at path, which may be absent.
func (p *parser) collection(path tree.Path, kind tree.Kind) *tree.Value {
	value := p.at(path)
	switch value.Kind() {
	case kind, tree.Absent:
		return value
	case tree.Null:
		p.failNull(path)
	case tree.Map:
		p.fail(path, name(path)+" is a map, but must be a list", `start each entry with "- "`)
	default:
		hint := map[tree.Kind]string{tree.List: "put it in [brackets]", tree.Map: `write it as "key: value" lines`}[kind]
		p.fail(path, fmt.Sprintf("%s is %s, but must be %s", name(path), value.Kind(), kind), hint)
	}
	return nil
}

// text returns the scalar at path as it was typed, or "" if it is absent.
func (p *parser) text(path tree.Path) string {
	switch value := p.at(path); {
	case value.Kind() == tree.Null:
		p.failNull(path)
	case value != nil && !value.IsScalar():
		p.fail(path, fmt.Sprintf("%s is %s, but must be a string", name(path), value.Kind()), "write one value, in quotes if it has brackets")
	}
	return p.document.Literal(path)
}

// texts reads one string, or a list of them.
func (p *parser) texts(path tree.Path) []string {
	if p.at(path).IsScalar() {
		return []string{p.text(path)}
	}
	var texts []string
	for i := range p.collection(path, tree.List).Len() {
		texts = append(texts, p.text(path.Index(i)))
	}
	return texts
}

func (p *parser) boolean(path tree.Path) bool {
	value := p.at(path)
	if value != nil && value.Kind() != tree.Bool {
		p.fail(path, name(path)+" is neither true nor false", "write one of them, without quotes")
	}
	return value.IsTrue()
}

func (p *parser) failNull(path tree.Path) {
	p.fail(path, name(path)+" has no value",
		`give it one ("" is the empty string), or delete the line; to take something of the vendor's away, list it under remove`)
}

// name calls the value at path by its key.
func name(path tree.Path) string {
	switch last := len(path) - 1; {
	case last < 0:
		return "the overlay"
	case path[last].IsIndex:
		return "an entry of " + name(path[:last])
	default:
		return path[last].Key
	}
}
