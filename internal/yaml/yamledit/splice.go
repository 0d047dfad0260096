package yamledit

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"refit/internal/yaml/tree"
)

// ErrUnverified means that no edit was found whose result reads back as the wanted value.
var ErrUnverified = errors.New("this YAML is laid out in a way that refit cannot edit safely")

// Spliced is an edited document.
type Spliced struct {
	Text string
	// Copied lists the aliases that were replaced by a copy of their value, so that
	// an edit to their anchor would not reach them.
	Copied []Alias
}

// Alias is one use of an anchor.
type Alias struct {
	Name string
	Position
}

// Splice returns the document changed to mean want, with every byte that need not change
// as it was. It parses its result to prove that. The error is a [*DuplicateKey] if the
// edit passes through one, or else [ErrUnverified].
func (d *Document) Splice(want *tree.Value) (Spliced, error) { return d.SpliceAfter("", want) }

// SpliceAfter is [Document.Splice] with some text before the result, which saves a copy.
func (d *Document) SpliceAfter(prefix string, want *tree.Value) (Spliced, error) {
	if tree.Equal(d.Value(), want) {
		return Spliced{Text: prefix + d.text}, nil
	}
	// Edits work on whole lines, so a missing final line break is added and later removed.
	addedBreak := ""
	if d.text != "" && !isBreak(d.text[len(d.text)-1]) {
		addedBreak = lineBreakAt(d.text, len(d.text))
	}
	for _, try := range []struct{ reread, cautious bool }{{false, false}, {true, false}, {true, true}} {
		base := &Document{text: d.text + addedBreak, root: d.root, dialect: d.dialect}
		if try.reread {
			// In an authored file, a block scalar at the very end gains the added break, and must be told to drop it.
			if base, _ = parse(base.text, d.dialect); base == nil {
				break
			}
		}
		s := splicer{Document: base, prefix: prefix, cautious: try.cautious, json: IsJSON(d.text)}
		edited, err := s.run(want)
		if err != nil {
			return Spliced{}, err
		}
		for _, text := range slices.Compact([]string{strings.TrimSuffix(edited, addedBreak), edited}) {
			if s.readsBackAs(text[len(prefix):], want, d.owesBreak()) {
				return Spliced{Text: text, Copied: s.copied}, nil
			}
		}
	}
	return Spliced{}, ErrUnverified
}

// DryRun returns what [Document.Splice] would say of duplicate keys and aliases, without making or proving the text.
func (d *Document) DryRun(want *tree.Value) ([]Alias, error) {
	if d.FirstDuplicate() == nil && !strings.Contains(d.text, "*") {
		return nil, nil
	}
	s := splicer{Document: &Document{text: d.text + "\n", root: d.root, dialect: d.dialect}, json: IsJSON(d.text)}
	_, err := s.run(want)
	return s.copied, err
}

type splicer struct {
	*Document
	prefix string
	json   bool
	// cautious avoids the layouts that can merge with a block scalar or a comment nearby.
	cautious bool
	edits    []edit
	// anchors holds the new value of each anchored node that changed, and nil if its anchor is gone.
	anchors   map[*node]*tree.Value
	copied    []Alias
	duplicate *DuplicateKey
}

type edit struct {
	start, end int
	text       string
}

// layout is the style of the text around a node.
type layout struct {
	block  blockStyle
	flow   flowStyle
	inFlow bool
	inList bool
}

func (s *splicer) run(want *tree.Value) (string, error) {
	if s.root == nil || s.root.value.Kind() != want.Kind() || want.Len() == 0 || len(s.root.entries) == 0 {
		return s.prefix + s.rewrite(want), nil
	}
	around := layout{block: defaultStyle, flow: flowStyle{space: " "}}
	s.root.walk(func(n *node) {
		if n.style == block {
			around.block = around.block.learn(s.text, n)
		} else if quotes, ok := commonQuotes(n); ok {
			around.flow.values = quotes
		}
	})
	around.block.quoteLines = s.cautious
	s.updateCollection(s.root, want, around)
	if s.duplicate != nil {
		return "", s.duplicate
	}
	return s.apply(), nil
}

// rewrite replaces the whole value, and keeps the comments around it.
func (s *splicer) rewrite(want *tree.Value) string {
	text := strings.ReplaceAll(Format(want), "\n", lineBreakAt(s.text, 0))
	switch {
	case s.root == nil:
		return s.text + text
	case s.json:
		text = want.String()
	}
	return s.text[:s.root.start] + strings.TrimRight(text, "\r\n") + s.text[s.root.end:]
}

func (s *splicer) readsBackAs(text string, want *tree.Value, mayOweBreak bool) bool {
	nodes := borrowArena()
	defer nodes.giveBack()
	result, err := parseInto(nodes, text, s.dialect, want)
	// Only kubectl supplies a missing last break, so the text may rely on that only if the original did.
	return err == nil && tree.Equal(result.Value(), want) && (!s.json || IsJSON(text)) && (mayOweBreak || !result.owesBreak())
}

func (s *splicer) replace(start, end int, text string) {
	s.edits = append(s.edits, edit{start, end, text})
}

// apply makes the edits. Insertions at one offset keep the order they were made in,
// which is from the innermost collection outwards.
func (s *splicer) apply() string {
	slices.SortStableFunc(s.edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	size := len(s.prefix) + len(s.text)
	for _, e := range s.edits {
		size += len(e.text)
	}
	var out strings.Builder
	out.Grow(size)
	out.WriteString(s.prefix)
	done := 0
	for _, e := range s.edits {
		out.WriteString(s.text[done:max(done, e.start)])
		out.WriteString(e.text)
		done = max(done, e.end)
	}
	out.WriteString(s.text[done:])
	return out.String()
}

// update makes the value of e mean want.
func (s *splicer) update(e *entry, want *tree.Value, around layout) {
	n := e.value
	switch {
	case n.style == alias && tree.Equal(s.current(n), want), s.isIntact(n) && tree.Equal(n.value, want):
		return
	case (n.style == block || n.style == flow) && len(n.entries) > 0 && want.Len() > 0 && n.value.Kind() == want.Kind():
		s.updateCollection(n, want, around)
		return
	case n.style == alias && tree.Equal(n.value, want):
		s.noteCopy(n)
	}
	s.forget(n)
	if around.inFlow {
		s.replaceInFlow(e, want, around)
	} else {
		s.replaceInBlock(e, want, around)
	}
}

func (s *splicer) updateCollection(n *node, want *tree.Value, around layout) {
	var p plan
	if around.inList = want.Kind() == tree.List; around.inList {
		p = planList(n, want)
	} else {
		p = s.planMap(n, want)
	}
	if n.style == block {
		around.block = around.block.learn(s.text, n)
		s.editBlock(n, p, around)
	} else {
		around.inFlow, around.flow = true, around.flow.learn(s.text, n, s.json)
		s.editFlow(n, p, around)
	}
	if n.anchored {
		s.setAnchor(n, want)
	}
}

// isIntact reports whether n still means what it did, given the anchors changed so far.
func (s *splicer) isIntact(n *node) bool { return !n.hasAlias || len(s.anchors) == 0 }

// current returns what n means after the edits so far, or nil for an alias that has lost its anchor.
func (s *splicer) current(n *node) *tree.Value {
	if value, changed := s.anchors[n.resolved()]; changed {
		return value
	}
	return n.value
}

// forget records that the text of n goes, and with it the anchors in there.
func (s *splicer) forget(n *node) {
	n.walk(func(part *node) {
		if part.anchored {
			s.setAnchor(part, nil)
		}
	})
}

func (s *splicer) setAnchor(n *node, value *tree.Value) {
	if s.anchors == nil {
		s.anchors = map[*node]*tree.Value{}
	}
	s.anchors[n] = value
}

func (s *splicer) noteCopy(n *node) {
	s.copied = append(s.copied, Alias{Name: s.text[n.content:n.end], Position: s.position(n.content)})
}
