package yamledit

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"

	"refit/internal/yaml/tree"
)

var (
	sampleKeys    = []string{"name", "image", "a", "b", "spec", "on", "80", "kubernetes.io/os", "ключ", "with space", "x:y"}
	sampleStrings = []string{
		"web", "two words", "", "true", "yes", "1.10", "0755", "1e3", "1:30", "2001-01-01", "a: b", "a #b", "--v=2", "*", "- x",
		"日本語 😀", "it's", `say "hi"`, `back\slash`, "${VAR}", "x]", "{a,b}", "one\ntwo\n", "one\n\n  two", " lead", "tab\there",
		"---", "bell\a", "line\u2028break", "two\n\n", "null", "<<", "http://example.com/a?b=c",
	}
)

// generator makes seeded values, formats them in every style, and edits them.
type generator struct {
	*rand.Rand
	comments int
	anchors  []*tree.Value
	// plainBlock keeps to block style, without anchors or tags.
	plainBlock bool
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) value(depth int) *tree.Value {
	switch roll := g.IntN(10); {
	case depth > 0 && roll < 4:
		return g.mapOf(depth, g.IntN(4))
	case depth > 0 && roll < 6:
		list := tree.NewList()
		for range g.IntN(4) {
			list = list.Append(g.value(depth - 1))
		}
		return list
	case roll == 6:
		return pick(g, tree.NewInt(int64(g.IntN(100))), tree.NewBool(g.oneIn(2)), tree.NewNumber("0.5"), tree.NewNull())
	}
	return tree.NewString(pick(g, sampleStrings...))
}

func (g *generator) mapOf(depth, size int) *tree.Value {
	result := tree.NewMap()
	for range size {
		value := g.value(depth - 1)
		if result.Len() > 0 && g.oneIn(4) {
			// A repeat, or a near one, can be spelt with an alias or a merge key.
			if value = pick(g, result.Fields()...).Value; value.Kind() == tree.Map && g.oneIn(2) {
				value = value.With("extra", g.value(0))
			}
		}
		result = result.With(pick(g, sampleKeys...), value)
	}
	return result
}

// mutate makes one change somewhere in v. With addOnly, it only adds to a collection that has entries.
func (g *generator) mutate(v *tree.Value, addOnly bool) *tree.Value {
	var paths []tree.Path
	v.Walk(func(path tree.Path, part *tree.Value) bool {
		if part.Len() > 0 || !addOnly {
			paths = append(paths, path.Join(nil))
		}
		return true
	})
	path := pick(g, paths...)
	switch part, roll := v.At(path), g.IntN(3); {
	case !addOnly && len(path) > 0 && roll == 0:
		return v.Set(path, nil)
	case !addOnly && len(path) > 0 && (roll == 1 || part.IsScalar()):
		return v.Set(path, g.value(2))
	case part.Kind() == tree.List && !addOnly && g.oneIn(3):
		return v.Set(path, tree.NewList(g.value(2)).Append(part.Items()...))
	case part.Kind() == tree.List:
		return v.Set(path, part.Append(g.value(2)))
	}
	return v.Set(path.Key(fmt.Sprint("new", g.IntN(1e6))), g.value(2))
}

func (g *generator) document(v *tree.Value) string {
	text := strings.TrimPrefix(g.block(v, 0), "\n") + "\n"
	switch roll := g.IntN(8); {
	case g.plainBlock:
	case roll == 0:
		data, _ := json.MarshalIndent(v, "", pick(g, "\t", "  "))
		text = strings.ReplaceAll(string(data), "\u2028", `\u2028`) + "\n"
	case roll == 1:
		text = v.String() + "\n"
	case roll == 2:
		g.anchors = nil
		text = g.flow(v, 0) + "\n"
	}
	if g.oneIn(5) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if g.oneIn(5) {
		text = strings.TrimRight(text, "\r\n")
	}
	return pick(g, "", "", "", byteOrderMark) + text
}

func (g *generator) comment() string {
	if !g.oneIn(5) {
		return ""
	}
	g.comments++
	return fmt.Sprintf("  # note %d: ] }", g.comments)
}

func (g *generator) scalar(v *tree.Value, inFlow bool) string {
	return scalarText(v, pick(g, plain, plain, singleQuoted, doubleQuoted), inFlow)
}

// block formats a collection with entries; each of its lines starts with a line break.
func (g *generator) block(v *tree.Value, indent int) string {
	var out strings.Builder
	start := func() {
		if g.oneIn(10) {
			out.WriteString("\n" + strings.TrimLeft(g.comment(), " "))
		}
		out.WriteString("\n" + spaces(indent))
	}
	var inherited *tree.Value
	if i := g.anchorOf(v.With("extra", nil)); i >= 0 && v.Get("extra") != nil {
		start()
		fmt.Fprintf(&out, "<<: *a%d", i)
		inherited = g.anchors[i]
	}
	for _, field := range v.Fields() {
		if inherited.Get(field.Key) == nil {
			start()
			out.WriteString(g.scalar(tree.NewString(field.Key), false) + ":" + g.blockValue(field.Value, indent, true))
		}
	}
	for _, item := range v.Items() {
		start()
		out.WriteString("-" + g.blockValue(item, indent, false))
	}
	return out.String()
}

func (g *generator) anchorOf(v *tree.Value) int {
	for i, anchored := range g.anchors {
		if tree.Equal(anchored, v) {
			return i
		}
	}
	return -1
}

func (g *generator) blockValue(v *tree.Value, parent int, inMap bool) string {
	if i := g.anchorOf(v); i >= 0 {
		return fmt.Sprintf(" *a%d%s", i, g.comment())
	}
	if g.plainBlock || !g.oneIn(4) {
		return g.bareValue(v, parent, inMap, !inMap)
	}
	if v.Kind() == tree.String && g.oneIn(3) {
		return " !!str" + g.bareValue(v, parent, inMap, false)
	}
	text := g.bareValue(v, parent, inMap, false)
	g.anchors = append(g.anchors, v)
	return fmt.Sprintf(" &a%d%s", len(g.anchors)-1, text)
}

func (g *generator) bareValue(v *tree.Value, parent int, inMap, mayShareLine bool) string {
	indent := parent + 2 + g.IntN(3)
	header, lines := literalLines(v)
	switch {
	case lines != nil && !g.oneIn(4):
		return " " + header + g.comment() + "\n" + spaces(indent) + strings.Join(lines, "\n"+spaces(indent))
	case v.Kind() == tree.Null && g.oneIn(2):
		return g.comment()
	case v.Text() == "two words" && g.oneIn(2):
		return " " + pick(g, "two\n"+spaces(indent)+"words", "'two\n"+spaces(indent)+"words'", ">-\n"+spaces(indent)+"two\n"+spaces(indent)+"words")
	case v.Len() == 0 || !g.plainBlock && g.oneIn(4):
		return pick(g, " ", " ", " ", "   ", g.comment()+"\n"+spaces(indent)) + g.flow(v, indent) + g.comment()
	case inMap && v.Kind() == tree.List && g.oneIn(2):
		return g.comment() + g.block(v, parent)
	}
	text := g.block(v, indent)
	if rest, ok := strings.CutPrefix(text, "\n"+spaces(indent)); ok && mayShareLine && !g.oneIn(6) {
		return spaces(indent-parent-1) + rest
	}
	return g.comment() + text
}

func (g *generator) flow(v *tree.Value, indent int) string {
	if v.Len() == 0 {
		return g.scalar(v, true)
	}
	ownLines := g.oneIn(3)
	gap := func() string {
		if ownLines || g.oneIn(10) {
			return g.comment() + "\n" + spaces(indent+2)
		}
		return pick(g, " ", " ", "")
	}
	var parts []string
	for _, field := range v.Fields() {
		parts = append(parts, gap()+g.scalar(tree.NewString(field.Key), true)+": "+g.flow(field.Value, indent+2))
	}
	for _, item := range v.Items() {
		parts = append(parts, gap()+g.flow(item, indent+2))
	}
	inner := strings.Join(parts, ",") + pick(g, "", "", ",") + gap()
	if v.Kind() == tree.Map {
		return "{" + inner + "}"
	}
	return "[" + inner + "]"
}
