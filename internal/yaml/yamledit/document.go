// Package yamledit reads YAML as kubectl does, and changes it by the fewest byte
// edits that give a wanted value. It knows nothing of Kubernetes objects.
package yamledit

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"refit/internal/yaml/tree"
)

// Limits that keep hostile input from exhausting time or memory.
const (
	MaxDocuments = 200_000
	MaxDepth     = 200
	// MaxValues bounds the keys and values of one document. The full parser needs
	// several times the memory of the scanner, and so stops at MaxParsedValues.
	MaxValues       = 800_000
	MaxParsedValues = 200_000
	// MaxJSONValues leaves room for a List of 10,000 Deployments. No one list or map in it may exceed MaxValues.
	MaxJSONValues = 3_000_000
	// MaxAliasGrowth is how many times larger aliases may make a document.
	MaxAliasGrowth = 50
)

// Error is a syntax or size error in a document. Lines count from the document's first.
type Error struct {
	Position
	Problem, Hint string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s; %s", e.Line, e.Problem, e.Hint) }

// Position is a place in a document. Both numbers count from 1, and Column is 0 when unknown.
type Position struct{ Line, Column int }

// Document is one parsed YAML or JSON document. It is immutable.
type Document struct {
	text    string
	root    *node
	dialect dialect

	indexLines sync.Once
	lineBreaks []int
}

// dialect selects between kubectl's reading and the usual one, which differ in a few points.
type dialect bool

const (
	// kubectl turns the key `on` into "true", lets `<<` override the keys before it, and ends the last line.
	kubectl dialect = false
	// authored takes keys as typed, and lets a map's own keys win.
	authored dialect = true
)

// Parse reads one document as kubectl would. The error is an [*Error].
func Parse(text string) (*Document, error) { return parse(text, kubectl) }

// ParseAuthored reads one of refit's own files, in which keys stay as typed and
// a map's own keys win over merged ones wherever they stand.
func ParseAuthored(text string) (*Document, error) { return parse(text, authored) }

var parses atomic.Int64

// Parses counts the documents that this process has parsed in full, so that tests can hold work to a budget.
func Parses() int { return int(parses.Load()) }

// Borrow is [Parse] in far less memory. The document must not be used after giveBack, but its values may.
// Those share what they have in common with like, which may be nil.
func Borrow(text string, like *tree.Value) (_ *Document, giveBack func(), _ error) {
	nodes := borrowArena()
	parsed, err := parseInto(nodes, text, kubectl, like)
	return parsed, nodes.giveBack, err
}

// ReadAuthored is [ParseAuthored] in far less memory. use may keep the document's values, but not the document.
// Those share what they have in common with like, which may be nil.
func ReadAuthored(text string, like *tree.Value, use func(*Document, error)) {
	nodes := borrowArena()
	defer nodes.giveBack()
	use(parseInto(nodes, text, authored, like))
}

func parse(text string, d dialect) (*Document, error) { return parseInto(arenaFor(text), text, d, nil) }

func parseInto(nodes *arena, text string, d dialect, like *tree.Value) (*Document, error) {
	parses.Add(1)
	read := d.asRead(text)
	root, ok := scan(read, d, wanted{build: true, like: like}, nodes)
	if !ok {
		var err error
		if root, err = parseFully(read, d); err != nil {
			return nil, err
		}
	}
	if len(read) > len(text) {
		root.walk(func(n *node) {
			n.start, n.content, n.end = min(n.start, len(text)), min(n.content, len(text)), min(n.end, len(text))
		})
	}
	return &Document{text: text, root: root, dialect: d}, nil
}

// asRead gives the last line a break, as kubectl does before it parses. That matters only to a block scalar.
func (d dialect) asRead(text string) string {
	if d == kubectl && text != "" && !isBreak(text[len(text)-1]) && strings.ContainsAny(text, "|>") {
		return text + "\n"
	}
	return text
}

// owesBreak reports whether the document ends in a block scalar whose last break is not in the text.
func (d *Document) owesBreak() bool {
	last := d.root
	for last != nil && len(last.entries) > 0 {
		last = last.entries[len(last.entries)-1].value
	}
	return last != nil && last.style == blockScalar && last.end == len(d.text) && strings.HasSuffix(last.value.Text(), "\n")
}

// Selection names the keys to keep from a map. A nil Selection keeps everything.
type Selection map[string]Selection

// Skim checks a document's syntax and returns just the selected keys, far faster than
// [Parse]. When it reports true, Parse would succeed; otherwise only Parse can tell.
func Skim(text string, keep Selection) (*tree.Value, bool) {
	if len(text) > MaxParsedValues/2 && RoughValueCount(text) > MaxParsedValues {
		return nil, false
	}
	return Select(text, keep)
}

// Select is [Skim] for a document that may be too large to parse whole.
func Select(text string, keep Selection) (*tree.Value, bool) {
	nodes := borrowArena()
	defer nodes.giveBack()
	root, ok := scan(kubectl.asRead(text), kubectl, wanted{build: true, keys: keep}, nodes)
	if !ok || root == nil {
		return nil, ok
	}
	return root.value, true
}

// Text returns the document as it was read.
func (d *Document) Text() string { return d.text }

// Value returns what the document means, or nil if it holds only comments.
func (d *Document) Value() *tree.Value {
	if d.root == nil {
		return nil
	}
	return d.root.value
}

// Locate returns where the key or list item at path starts. For a path that is not
// there, it returns the place of the nearest parent that is.
func (d *Document) Locate(path tree.Path) Position { return d.position(d.Offset(path)) }

// Offset is [Document.Locate] as a byte offset.
func (d *Document) Offset(path tree.Path) int {
	if d.root == nil {
		return 0
	}
	offset, n := d.root.start, d.root
	for _, step := range path {
		e := n.child(step)
		if e == nil {
			break
		}
		offset, n = e.start, e.value
	}
	return offset
}

// Literal returns the scalar at path as it was typed, so 1.10 for the number 1.1.
func (d *Document) Literal(path tree.Path) string {
	n := d.find(path)
	if n == nil || n.style != plain || n.value.Kind() == tree.String {
		return d.Value().At(path).Text()
	}
	return d.text[n.content:n.end]
}

// Excerpt returns the map at path as a document of its own, in its original text where
// that is valid alone.
func (d *Document) Excerpt(path tree.Path) string {
	want := d.Value().At(path)
	if n := d.find(path); n != nil {
		margin := indentOf(d.text, n.content)
		if n.style == block {
			margin = strings.Repeat(" ", column(d.text, n.content))
		}
		end := n.end
		if n.style == block {
			end = lineEnd(d.text, end)
		}
		text := strings.ReplaceAll(d.text[n.content:end], "\n"+margin, "\n") + lineBreakAt(d.text, end)
		if alone, err := parse(text, d.dialect); err == nil && tree.Equal(alone.Value(), want) {
			return text
		}
	}
	return Format(want)
}

func (d *Document) find(path tree.Path) *node {
	n := d.root
	for _, step := range path {
		e := n.child(step)
		if e == nil {
			return nil
		}
		n = e.value
	}
	return n.resolved()
}

func (d *Document) position(offset int) Position {
	d.indexLines.Do(func() {
		for i := range len(d.text) {
			if d.text[i] == '\n' {
				d.lineBreaks = append(d.lineBreaks, i)
			}
		}
	})
	above, _ := slices.BinarySearch(d.lineBreaks, offset)
	return Position{Line: 1 + above, Column: 1 + utf8.RuneCountInString(d.text[lineStart(d.text, offset):offset])}
}

// DuplicateKey is a key that a map holds twice. Readers keep only the last.
type DuplicateKey struct {
	Key         string
	First, Last Position
}

func (e *DuplicateKey) Error() string {
	return fmt.Sprintf("duplicate key %s (lines %d and %d)", e.Key, e.First.Line, e.Last.Line)
}

// FirstDuplicate returns the first repeated key in the document, or nil.
func (d *Document) FirstDuplicate() *DuplicateKey {
	var found *DuplicateKey
	d.root.walk(func(n *node) {
		for i := range n.entries {
			if found == nil && n.entries[i].repeated {
				found = d.duplicate(n, &n.entries[i])
			}
		}
	})
	return found
}

// LostValue is the value under a key that comes again with another one.
type LostValue struct {
	*DuplicateKey
	// Path leads to the key.
	Path tree.Path
}

// LostValues returns the repeated keys whose values differ, in order. Their paths start from the part at within.
func (d *Document) LostValues(within tree.Path) (lost []LostValue) {
	var visit func(*node, tree.Path)
	visit = func(n *node, path tree.Path) {
		for i := range n.entries {
			e := &n.entries[i]
			step := tree.Step{Key: e.key}
			if n.value.Kind() == tree.List {
				step = tree.Step{Index: i, IsIndex: true}
			}
			if !e.repeated {
				visit(e.value, append(path, step))
			} else if !tree.Equal(e.value.value, n.value.Get(e.key)) {
				lost = append(lost, LostValue{d.duplicate(n, e), path.Key(e.key)})
			}
		}
	}
	if n := d.find(within); n != nil && n.hasRepeatedKey() {
		visit(n, make(tree.Path, 0, 32))
	}
	return lost
}

func (d *Document) duplicate(parent *node, first *entry) *DuplicateKey {
	last := parent.child(tree.Step{Key: first.key})
	return &DuplicateKey{Key: first.key, First: d.position(first.start), Last: d.position(last.start)}
}
