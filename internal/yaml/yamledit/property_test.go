package yamledit

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// asKubectlReads is the second opinion in these tests.
func asKubectlReads(text string) (*tree.Value, error) {
	lines := text
	if text != "" && !isBreak(text[len(text)-1]) {
		lines += "\n" // as the line reader of k8s.io/apimachinery/pkg/util/yaml does
	}
	data, err := yaml.YAMLToJSON([]byte(lines))
	if err != nil && IsJSON(text) {
		return tree.FromJSON([]byte(strings.TrimPrefix(text, byteOrderMark)))
	}
	if err != nil {
		return nil, err
	}
	return tree.FromJSON(data)
}

func mustSplice(t *testing.T, text string, change func(*tree.Value) *tree.Value) string {
	t.Helper()
	doc, err := Parse(text)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	want := change(doc.Value())
	result, err := doc.Splice(want)
	if err != nil {
		s := splicer{Document: doc, json: IsJSON(text)}
		attempt, _ := s.run(want)
		t.Fatalf("%v\nwanted %s from:\n%s\ntried:\n%s", err, want, text, attempt)
	}
	if got, err := asKubectlReads(result.Text); err != nil || !tree.Equal(got, want) {
		t.Fatalf("wanted %s\nkubectl reads %s (%v) from:\n%s", want, got, err, result.Text)
	}
	return result.Text
}

func TestAnyEditOfAnyStyleGivesTheWantedValue(t *testing.T) {
	for seed := range uint64(6000) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
		text := g.document(g.mapOf(4, 4))
		var want *tree.Value
		edited := mustSplice(t, text, func(v *tree.Value) *tree.Value {
			for want = g.mutate(v, false); g.oneIn(2); {
				want = g.mutate(want, false)
			}
			return want
		})
		if again := mustSplice(t, edited, func(*tree.Value) *tree.Value { return want }); again != edited {
			t.Fatalf("seed %d: a second run changed\n%s\ninto\n%s", seed, edited, again)
		}
		if IsJSON(text) && !IsJSON(edited) {
			t.Fatalf("seed %d: no longer JSON:\n%s", seed, edited)
		}
		if strings.Contains(text, "\r\n") && strings.Count(edited, "\n") != strings.Count(edited, "\r\n") {
			t.Fatalf("seed %d: mixed line ends in %q", seed, edited)
		}
	}
}

func TestAGuessAtTheValueNeverChangesIt(t *testing.T) {
	for seed := range uint64(3000) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 5)), plainBlock: seed%2 == 0}
		text := g.document(g.mapOf(4, 4))
		want, scanned := scan(text, kubectl, wanted{build: true}, arenaFor(text))
		if !scanned {
			continue
		}
		reversed := slices.Clone(want.value.Fields())
		slices.Reverse(reversed)
		for _, guess := range []*tree.Value{want.value, g.mutate(want.value, false), tree.NewMap(reversed...), g.mapOf(4, 4)} {
			got, _ := scan(text, kubectl, wanted{build: true, like: guess}, arenaFor(text))
			if got.value.String() != want.value.String() || guess == want.value && got.value != guess {
				t.Fatalf("seed %d: guessing %s gave %s from:\n%s", seed, guess, got.value, text)
			}
		}
	}
}

func isSubsequence[T comparable](part, whole []T) bool {
	for _, element := range whole {
		if len(part) > 0 && part[0] == element {
			part = part[1:]
		}
	}
	return len(part) == 0
}

func TestAddingKeepsEveryByte(t *testing.T) {
	for seed := range uint64(3000) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 2)), plainBlock: seed%2 == 0}
		text := g.document(g.mapOf(4, 4))
		if strings.Contains(text, "*a") || !strings.HasSuffix(text, "\n") {
			continue
		}
		edited := mustSplice(t, text, func(v *tree.Value) *tree.Value { return g.mutate(v, true) })
		kept := isSubsequence([]byte(text), []byte(edited))
		if g.plainBlock {
			kept = isSubsequence(strings.Split(text, "\n"), strings.Split(edited, "\n"))
		}
		if !kept {
			t.Fatalf("seed %d: an addition changed\n%s\ninto\n%s", seed, text, edited)
		}
	}
}

func TestChangingOneScalarChangesNoOtherByte(t *testing.T) {
	for seed := range uint64(3000) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 3))}
		value := g.mapOf(4, 4)
		var path tree.Path
		value.Walk(func(at tree.Path, part *tree.Value) bool {
			if part.IsScalar() && (path == nil || g.oneIn(3)) {
				path = at.Join(nil)
			}
			return true
		})
		text := g.document(value.Set(path, tree.NewInt(12345)))
		if path == nil || strings.Contains(text, "*a") || strings.Contains(text, "&a") {
			continue
		}
		edited := mustSplice(t, text, func(v *tree.Value) *tree.Value { return v.Set(path, tree.NewInt(678)) })
		if edited != strings.Replace(text, "12345", "678", 1) {
			t.Fatalf("seed %d: changed\n%s\ninto\n%s", seed, text, edited)
		}
	}
}

func addSeeds(f *testing.F, add func(text string)) {
	f.Helper()
	for seed := range uint64(200) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 4)), plainBlock: seed%2 == 0}
		add(g.document(g.mapOf(3, 3)))
	}
}

// checkScanner holds the fast path to the full parser, positions included.
func checkScanner(t *testing.T, text string) {
	t.Helper()
	text = kubectl.asRead(text) // as Skim and Parse do
	skimmed, vouched := Skim(text, Selection{"name": nil})
	quick, scanned := scan(text, kubectl, wanted{build: true}, arenaFor(text))
	if !vouched && !scanned {
		return
	}
	full, err := parseFully(text, kubectl)
	if err != nil {
		t.Fatalf("the scanner vouched for %q, but: %v", text, err)
	}
	fullValue := (&Document{root: full}).Value()
	if vouched && !tree.Equal(skimmed.Get("name"), fullValue.Get("name")) {
		t.Fatalf("skimmed %s from %q, which means %s", skimmed, text, fullValue)
	}
	if !scanned {
		return
	}
	if got := (&Document{root: quick}).Value(); !tree.Equal(got, fullValue) {
		t.Fatalf("scanned %s from %q, which means %s", got, text, fullValue)
	}
	if got, want := offsets(quick), offsets(full); len(got) != len(want) || !isSubsequence(got, want) {
		t.Fatalf("offsets %v, want %v, in %q", got, want, text)
	}
}

func offsets(root *node) (all []int) {
	root.walk(func(n *node) {
		all = append(all, n.start, n.end)
		for _, e := range n.entries {
			all = append(all, e.start, e.after)
		}
	})
	return all
}

func FuzzScanner(f *testing.F) {
	f.Add("{\r\n\t\"name\": [1, -2.5e3, true, null, {}, [ ]],\"a\\/\":\"\\u003c\\n\\ud83d\\ude00\", \"<<\": {\"on\":0}\n}\n")
	addSeeds(f, func(text string) { f.Add(text) })
	f.Fuzz(checkScanner)
}

func FuzzSplicer(f *testing.F) {
	addSeeds(f, func(text string) { f.Add(text, uint64(len(text))) })
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		checkSplit(t, text)
		doc, err := Parse(text)
		if err != nil || doc.Value().Kind() != tree.Map {
			return
		}
		if theirs, err := asKubectlReads(text); err != nil || !tree.Equal(theirs, doc.Value()) {
			// Keys such as 1 and "1" collide in JSON, where kubectl's choice is random.
			if err == nil && doc.FirstDuplicate() == nil {
				t.Fatalf("read %s, kubectl reads %s, from %q", doc.Value(), theirs, text)
			}
			return
		}
		want := (&generator{Rand: rand.New(rand.NewPCG(seed, 5))}).mutate(doc.Value(), false)
		result, err := doc.Splice(want)
		var duplicate *DuplicateKey
		if errors.Is(err, ErrUnverified) || errors.As(err, &duplicate) {
			return
		}
		if got, err := asKubectlReads(result.Text); (err != nil || !tree.Equal(got, want)) && doc.FirstDuplicate() == nil {
			t.Fatalf("wanted %s from %q, kubectl reads %s (%v) from %q", want, text, got, err, result.Text)
		}
	})
}

func checkSplit(t *testing.T, text string) []Chunk {
	t.Helper()
	chunks, err := Split(text)
	var joined strings.Builder
	for _, chunk := range chunks {
		joined.WriteString(chunk.Text)
	}
	if err != nil || joined.String() != text {
		t.Fatalf("the chunks of %q make %q (%v)", text, joined.String(), err)
	}
	return chunks
}

func TestRealReleasesReadAsKubectlReadsThem(t *testing.T) {
	var total, vouched int
	for _, file := range testenv.SharedGlob(t, "releases/*/*.*") {
		for _, chunk := range checkSplit(t, string(testenv.Read(t, file))) {
			checkScanner(t, chunk.Body)
			doc, err := Parse(chunk.Body)
			if err != nil {
				t.Fatalf("%s, from line %d: %v", file, chunk.Line, err)
			}
			if want, _ := asKubectlReads(chunk.Body); !want.IsUnset() && !tree.Equal(doc.Value(), want) {
				t.Errorf("%s: the document at line %d reads differently", file, chunk.Line)
			}
			total += len(chunk.Body)
			if _, ok := Skim(chunk.Body, Selection{"kind": nil}); ok {
				vouched += len(chunk.Body)
			}
		}
	}
	if vouched < total/100*95 {
		t.Errorf("the scanner vouched for only %d of %d bytes", vouched, total)
	}
}
