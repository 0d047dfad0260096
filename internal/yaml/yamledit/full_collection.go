package yamledit

import (
	yaml "go.yaml.in/yaml/v3"

	"refit/internal/yaml/tree"
)

func (c *converter) convertCollection(source *yaml.Node, n *node, parent context) {
	in := context{indent: parent.indent, depth: parent.depth + 1, inFlow: parent.inFlow, after: n.content}
	switch {
	case source.Style&yaml.FlowStyle == 0:
		n.style, in.indent = block, column(c.text, n.content)
	case c.isBarePair(source, n):
		n.style = barePair
	default:
		n.style, in.inFlow, in.after = flow, true, min(n.content+1, len(c.text))
	}
	for rest := source.Content; len(rest) > 0 && c.err == nil; {
		var e entry
		if source.Kind == yaml.MappingNode {
			e, rest = c.convertPair(rest[0], rest[1], in), rest[2:]
		} else {
			e, rest = c.convertItem(rest[0], in), rest[1:]
		}
		n.entries, n.hasAlias = append(n.entries, e), n.hasAlias || e.value.hasAlias
		n.end, in.after = e.value.end, e.value.end
	}
	if n.style == flow {
		n.end = min(c.nextEntry(in)+1, len(c.text))
	}
	if source.Kind == yaml.MappingNode {
		n.value = mapValue(n.entries, c.dialect)
	} else {
		n.value = listValue(n.entries)
	}
}

func (c *converter) isBarePair(source *yaml.Node, n *node) bool {
	return source.Kind == yaml.MappingNode && byteAt(c.text, n.content) != '{'
}

// nextEntry returns the offset of a collection's next entry, or of its closing bracket.
func (c *converter) nextEntry(in context) int {
	offset := skipSpace(c.text, in.after)
	if in.inFlow && byteAt(c.text, offset) == ',' {
		offset = skipSpace(c.text, offset+1)
	}
	return offset
}

func (c *converter) convertItem(source *yaml.Node, in context) entry {
	e := entry{start: c.nextEntry(in)}
	if e.after = e.start; !in.inFlow {
		e.after = min(e.start+1, len(c.text))
	}
	in.after = e.after
	e.value = c.convert(source, in)
	return e
}

func (c *converter) convertPair(keySource, valueSource *yaml.Node, in context) entry {
	e := entry{start: c.nextEntry(in), after: -1}
	in.after = e.start
	key := c.convert(keySource, in)
	in.after = key.end
	if colon := skipSpace(c.text, key.end); byteAt(c.text, colon) == ':' && (in.inFlow || isSeparated(c.text, colon+1)) {
		e.after, in.after = colon+1, colon+1
	}
	e.value = c.convert(valueSource, in)
	e.isMerge = keySource.Tag == "!!merge" && keySource.Value == "<<"
	isKey := key.value.IsScalar()
	e.key = key.value.Text()
	if named := key.resolved(); named.style == plain && (named.value.Kind() != tree.String) {
		e.key, isKey = resolveKey(c.text[named.content:named.end], c.dialect)
	}
	if !isKey {
		c.fail(keySource, "a key is "+key.value.Kind().String()+", not a string", "put it in quotes")
	}
	for _, source := range e.mergeSources() {
		if source.value.Kind() != tree.Map {
			c.fail(valueSource, "<< merges something that is not a map", "give it an alias of a map")
		}
	}
	return e
}
