package textdiff_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"refit/internal/test/testenv"
	"refit/internal/text/textdiff"
)

func TestUnified(t *testing.T) {
	type pieces = []textdiff.Piece
	for _, c := range []struct {
		name   string
		pieces pieces
		want   string
	}{
		{"equal", pieces{{"a\n", "a\n"}, {"b", ""}, {"c", "bc"}}, ""},
		{"context across pieces", pieces{{"1\n2\n3\n", "1\n2\n3\n"}, {"4\n", "4\n"}, {"x\n", "y\n"}, {"5\n", "5\n"}, {"6\n7\n8\n", "6\n7\n8\n"}},
			"@@ -2,7 +2,7 @@\n 2\n 3\n 4\n-x\n+y\n 5\n 6\n 7\n"},
		{"pieces within a line", pieces{{"a: ", "a: "}, {"1", "2"}, {" # b\nc\n", " # b\nc\n"}}, "@@ -1,2 +1,2 @@\n-a: 1 # b\n+a: 2 # b\n c\n"},
		{"six lines apart", pieces{{"x\n1\n2\n3\n4\n5\n6\nz\n", "1\n2\n3\n4\n5\n6\n"}}, "@@ -1,8 +1,6 @@\n-x\n 1\n 2\n 3\n 4\n 5\n 6\n-z\n"},
		{"seven lines apart", pieces{{"x\n1\n2\n3\n4\n5\n6\n7\nz\n", "1\n2\n3\n4\n5\n6\n7\n"}}, "@@ -1,4 +1,3 @@\n-x\n 1\n 2\n 3\n@@ -6,4 +5,3 @@\n 5\n 6\n 7\n-z\n"},
		{"from nothing", pieces{{"", "a\r\n"}}, "@@ -0,0 +1 @@\n+a\r\n"},
		{"no last line end", pieces{{"a", "a"}, {"", "\nb"}}, "@@ -1 +1,2 @@\n-a\n\\ No newline at end of file\n+a\n+b\n\\ No newline at end of file\n"},
		{"an item stays whole", pieces{{"- a\n  x\nend\n", "- a\n  x\n- b\n  x\nend\n"}}, "@@ -1,3 +1,5 @@\n - a\n   x\n+- b\n+  x\n end\n"},
	} {
		if got := strings.TrimPrefix(textdiff.Unified("a", "b", c.pieces...), "--- a\n+++ b\n"); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", c.name, got, c.want)
		}
	}
}

func TestLines(t *testing.T) {
	got := textdiff.Lines("a\r\nb\r\nc\r\nd\r\ne\r\n", "b\r\nc\r\nd\r\ne\r\nf", 1)
	want := []textdiff.Line{
		{Kind: textdiff.Removed, Text: "a", OldNumber: 1},
		{Kind: textdiff.Context, Text: "b", OldNumber: 2, NewNumber: 1},
		{Kind: textdiff.Gap},
		{Kind: textdiff.Context, Text: "e", OldNumber: 5, NewNumber: 4},
		{Kind: textdiff.Added, Text: "f", NewNumber: 5},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

// checkWithPatch has the real tool find the file by the name in the diff, and turn it into the new text.
func checkWithPatch(t *testing.T, name string, pieces ...textdiff.Piece) {
	t.Helper()
	var before, after strings.Builder
	for _, piece := range pieces {
		before.WriteString(piece.Old)
		after.WriteString(piece.New)
	}
	file := testenv.Write(t, filepath.Join(t.TempDir(), name), before.String())
	diff := textdiff.Unified(name, name, pieces...)
	command := exec.Command(testenv.Tool(t, "patch"), "-p0", "--force", "--fuzz=0")
	command.Dir, command.Stdin = filepath.Dir(file), strings.NewReader(diff)
	out, err := command.CombinedOutput()
	if err != nil || strings.Contains(string(out), "offset") || string(testenv.Read(t, file)) != after.String() {
		t.Fatalf("patch did not give the new text: %v\n%s\npieces: %.300q\n%.2000s", err, out, pieces, diff)
	}
}

func TestPatchReadsFileNames(t *testing.T) {
	for _, name := range []string{"my release.yaml", `a"b\c.yaml`, "tab\tand\nline.yaml", " edge ", "größe.yaml"} {
		checkWithPatch(t, name, textdiff.Piece{Old: "a\n", New: "b\n"})
	}
}

func randomLines(random *rand.Rand, count, variety int) string {
	var text strings.Builder
	for range count {
		fmt.Fprintln(&text, random.IntN(variety))
	}
	return text.String()
}

func TestPatchAppliesRandomPieces(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		text := func() string {
			lines := randomLines(random, random.IntN(12), 4)
			if round%3 == 0 {
				lines = strings.ReplaceAll(lines, "\n", "\r\n")
			}
			return lines[:max(0, len(lines)-random.IntN(4))]
		}
		pieces := make([]textdiff.Piece, 1+random.IntN(8))
		for i := range pieces {
			pieces[i].Old = text()
			if pieces[i].New = pieces[i].Old; random.IntN(3) == 0 {
				pieces[i].New = text()
			}
		}
		checkWithPatch(t, "file", pieces...)
	}
}

func TestPatchAppliesUnrelatedTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	checkWithPatch(t, "file", textdiff.Piece{Old: randomLines(random, 30_000, 500), New: randomLines(random, 35_000, 500)})
}

// fewestEdits is the textbook table of common subsequences.
func fewestEdits(before, after string) int {
	a, b := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	row := make([]int, len(b)+1)
	for _, line := range a {
		above := slices.Clone(row)
		for j := range b {
			if row[j+1] = max(row[j], above[j+1]); line == b[j] {
				row[j+1] = above[j] + 1
			}
		}
	}
	return len(a) + len(b) - 2*row[len(b)]
}

func TestDiffIsShortest(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 5000 {
		size, variety := 12, 1+random.IntN(8)
		if round%50 == 0 {
			size = 600
		}
		before, after := randomLines(random, random.IntN(size), variety), randomLines(random, random.IntN(size), variety)
		edits, rebuilt := 0, ""
		for _, line := range textdiff.Lines(before, after, size) {
			if line.Kind != textdiff.Context {
				edits++
			}
			if line.Kind != textdiff.Removed {
				rebuilt += line.Text + "\n"
			}
		}
		if want := fewestEdits(before, after); edits != want || edits > 0 && rebuilt != after {
			t.Fatalf("%q to %q: got %q in %d edits, want %d", before, after, rebuilt, edits, want)
		}
	}
}

func TestUpgradesAreAsShortAsGNUDiff(t *testing.T) {
	countEdits := func(diff string) int { return strings.Count(diff, "\n+") + strings.Count(diff, "\n-") }
	for _, vendor := range []string{"argo-cd", "falcon-operator", "vsphere-csi"} {
		files := testenv.SharedGlob(t, "releases/"+vendor+"/*.yaml")
		first, last := files[0], files[len(files)-1]
		theirs, _ := exec.Command(testenv.Tool(t, "diff"), "--minimal", "-u", first, last).Output() // a difference is exit status 1
		ours := textdiff.Unified("a", "b", textdiff.Piece{Old: string(testenv.Read(t, first)), New: string(testenv.Read(t, last))})
		if got, want := countEdits(ours), countEdits(string(theirs)); got > want || got == 0 {
			t.Errorf("%s: %d edits, diff has %d", vendor, got, want)
		}
	}
}

// BenchmarkUnified compares 20 MB in 10,000 documents.
func BenchmarkUnified(b *testing.B) {
	var changed, equal []textdiff.Piece
	var before, after strings.Builder
	for i := range 10_000 {
		document := fmt.Sprintf("---\nname: app-%d\n", i)
		for j := range 80 {
			document += fmt.Sprintf("      field-%02d: value-%02d\n", j, (i+j)%7)
		}
		edited := strings.Replace(document, "      field-40", "      added: true\n      field-00: value-00\n      field-40", 1)
		changed, equal = append(changed, textdiff.Piece{Old: document, New: edited}), append(equal, textdiff.Piece{Old: document, New: document})
		before.WriteString(document)
		after.WriteString(edited)
	}
	equal[5000] = changed[5000]
	for name, pieces := range map[string][]textdiff.Piece{"one changed": equal, "all changed": changed, "one piece": {{Old: before.String(), New: after.String()}}} {
		b.Run(name, func(b *testing.B) {
			var diff string
			for b.Loop() {
				diff = textdiff.Unified("a", "b", pieces...)
			}
			b.ReportMetric(float64(strings.Count(diff, "\n+ ")+strings.Count(diff, "\n- ")), "edits")
		})
	}
}
