package yamledit

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"refit/internal/yaml/tree"
)

// parseFully reads any YAML. The full parser gives the structure and where each node
// starts; the ends, which no library gives, are found in the text.
func parseFully(text string, d dialect) (*node, error) {
	if count := RoughValueCount(text); count > MaxParsedValues {
		return nil, tooManyValues(count, startsLikeJSON(text))
	}
	readable := JSONAsYAML(text)
	parsed, err := decodeOne(readable)
	if err != nil {
		return nil, explain(readable, d, err)
	}
	if parsed == nil {
		return nil, nil
	}
	c := converter{
		text: text, dialect: d, cursor: newCursor(text), anchors: map[*yaml.Node]*anchor{},
		aliasBudget: min(MaxAliasGrowth*len(text)+64<<10, 32<<20),
	}
	root := c.convert(parsed, context{indent: -1})
	if c.err != nil {
		return nil, explainTemplate(text, d, c.err)
	}
	if root.style == omitted {
		return nil, nil
	}
	return root, nil
}

// tooManyValues names the limit that a document has met, once the scanner has given up on it.
func tooManyValues(count int, isJSON bool) *Error {
	limit, form, fix := MaxValues, "plain block YAML", "look for a syntax error, an anchor or a long [flow] list in it"
	if isJSON {
		limit, form, fix = MaxJSONValues, "valid JSON", "look for a syntax error with jq"
	}
	if count > limit {
		return &Error{Position{Line: 1}, fmt.Sprintf("this document has more than the limit of %d keys and values", limit), "split it into several documents"}
	}
	problem := fmt.Sprintf("this document has more than %d keys and values, which refit reads only as %s", MaxParsedValues, form)
	return &Error{Position{Line: 1}, problem, fix + ", or split it into several documents"}
}

// RoughValueCount is at least the number of keys and values in text.
func RoughValueCount(text string) int {
	// A colon stands between two values, and a comma before one more.
	colons := strings.Count(text, ":")
	count := colons + max(colons, strings.Count(text, ","))
	for _, separator := range []string{"- ", "-\n", "-\r", "? ", "[", "{"} {
		count += strings.Count(text, separator)
	}
	return count
}

var errSecondDocument = errors.New("a second document starts here")

func decodeOne(text string) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document, second yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&second); err == nil {
		return nil, errSecondDocument
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return document.Content[0], nil
}

type converter struct {
	text    string
	dialect dialect
	cursor  cursor
	anchors map[*yaml.Node]*anchor
	// size and deepest describe the value so far, with its aliases expanded.
	size, deepest int
	aliasBudget   int
	err           *Error
}

type anchor struct {
	node        *node
	size, depth int
}

// context is what a node needs to know of its parent.
type context struct {
	indent int
	depth  int
	inFlow bool
	// after is where the parent's last token ended.
	after int
}

func (c *converter) fail(at *yaml.Node, problem, hint string) {
	if c.err == nil {
		c.err = &Error{Position{at.Line, at.Column}, problem, hint}
	}
}

func (c *converter) convert(source *yaml.Node, in context) *node {
	n := &node{value: tree.NewNull(), anchored: source.Anchor != "", start: in.after, content: in.after, end: in.after}
	if c.reach(source, in.depth); c.err != nil {
		return n
	}
	start := c.cursor.seek(source.Line, source.Column)
	if isOmitted(source) && !hasProperties(source) && !c.isBareTag(start) {
		return n
	}
	n.start = start
	n.content, n.end = c.skipProperties(source, n.start)
	sizeBefore, deepestBefore := c.size, c.deepest
	c.size, c.deepest = c.size+1+len(source.Value), in.depth
	switch source.Kind {
	case yaml.AliasNode:
		c.convertAlias(source, n, in)
	case yaml.ScalarNode:
		c.convertScalar(source, n, in)
	default:
		c.convertCollection(source, n, in)
	}
	if n.anchored {
		c.anchors[source] = &anchor{n, c.size - sizeBefore, c.deepest - in.depth}
	}
	c.deepest = max(c.deepest, deepestBefore)
	return n
}

func (c *converter) reach(source *yaml.Node, depth int) {
	if c.deepest = max(c.deepest, depth); depth > MaxDepth {
		c.fail(source, fmt.Sprintf("values are nested more than %d deep", MaxDepth), "check that this is a Kubernetes manifest")
	}
}

func isOmitted(source *yaml.Node) bool {
	return source.Kind == yaml.ScalarNode && source.Value == "" && source.Style&^yaml.TaggedStyle == 0
}

func hasProperties(source *yaml.Node) bool {
	return source.Anchor != "" || source.Style&yaml.TaggedStyle != 0
}

// isBareTag spots the tag "!", which makes a string of any scalar, and which the parser does not report.
func (c *converter) isBareTag(offset int) bool {
	return byteAt(c.text, offset) == '!' && isSeparated(c.text, offset+1)
}

// skipProperties steps over a node's own anchor and tag, and returns where its content
// starts and where they end.
func (c *converter) skipProperties(source *yaml.Node, start int) (content, end int) {
	anchor, tag := source.Anchor != "", source.Style&yaml.TaggedStyle != 0 || source.Kind == yaml.ScalarNode
	for content, end = start, start; ; content = skipSpace(c.text, end) {
		switch next := byteAt(c.text, content); {
		case next == '&' && anchor:
			end, anchor = content+1+len(source.Anchor), false
		case next == '!' && tag:
			for end, tag = content, false; !isSeparated(c.text, end); {
				end++
			}
		default:
			return content, end
		}
	}
}

func (c *converter) convertAlias(source *yaml.Node, n *node, in context) {
	target := c.anchors[source.Alias]
	if target == nil {
		c.fail(source, fmt.Sprintf("alias *%s is inside its own anchor", source.Value), "write the value out")
		return
	}
	c.reach(source, in.depth+target.depth)
	c.size += target.size
	if c.aliasBudget -= target.size; c.aliasBudget < 0 {
		c.fail(source, fmt.Sprintf("aliases make this document more than %d times larger", MaxAliasGrowth), "check that this is a Kubernetes manifest")
	}
	n.style, n.target, n.value, n.hasAlias = alias, target.node, target.node.value, true
	n.end = min(n.content+1+len(source.Value), len(c.text))
}

func (c *converter) convertScalar(source *yaml.Node, n *node, in context) {
	switch {
	case isOmitted(source):
		n.content = n.end
	case source.Style&yaml.DoubleQuotedStyle != 0:
		n.style, n.end = doubleQuoted, quotedEnd(c.text, min(n.content, len(c.text)-1))
	case source.Style&yaml.SingleQuotedStyle != 0:
		n.style, n.end = singleQuoted, quotedEnd(c.text, min(n.content, len(c.text)-1))
	case source.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		n.style, n.end = blockScalar, min(blockScalarEnd(c.text, n.content, in.indent), len(c.text))
	default:
		n.style, n.end = plain, foldedEnd(c.text, n.content, source.Value)
	}
	if n.value = c.scalarValue(source, n); n.value == nil {
		n.value = tree.NewNull()
		c.fail(source, fmt.Sprintf("%q is not a value that Kubernetes can read", source.Value), "put it in quotes, with no tag")
	}
}

// foldedEnd finds the end of an unquoted scalar, whose value differs from its text only in white space.
func foldedEnd(text string, start int, value string) int {
	end := start
	for i := range len(value) {
		if isSeparated(value, i) {
			continue
		}
		for end < len(text) && text[end] != value[i] {
			end++
		}
		end = min(end+1, len(text))
	}
	return end
}

func (c *converter) scalarValue(source *yaml.Node, n *node) *tree.Value {
	if source.Style&yaml.TaggedStyle == 0 {
		hasBareTag := c.isBareTag(n.start) || n.anchored && c.isBareTag(skipSpace(c.text[:n.end], min(n.start+1+len(source.Anchor), n.end)))
		if n.style > plain || hasBareTag {
			return tree.NewString(source.Value)
		}
		return resolve(source.Value)
	}
	kinds := map[string]tree.Kind{"!!null": tree.Null, "!!bool": tree.Bool, "!!int": tree.Number, "!!float": tree.Number}
	if kind, ok := kinds[source.Tag]; ok {
		if value := resolve(source.Value); value.Kind() == kind {
			return value
		}
		return nil
	}
	if source.Tag != "!!binary" {
		return tree.NewString(source.Value)
	}
	data, err := base64.StdEncoding.DecodeString(source.Value)
	if err != nil {
		return nil
	}
	return tree.NewString(string([]rune(string(data))))
}
