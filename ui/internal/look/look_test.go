package look

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestEveryCutTakesTheCellsThatItSays(t *testing.T) {
	l := Join(Bad.Of("a宽b"), Rendered(Good.Of("存储x").Render())[0], Plain.Of("e\u0301🚀\x1b"))
	for from := range l.Width() {
		for to := from; to <= l.Width(); to++ {
			if part := l.Cut(from, to); part.Width() != to-from || ansi.StringWidth(part.Render()) != to-from {
				t.Errorf("%d to %d gives %q", from, to, part.Render())
			}
		}
	}
}

func TestAListCountsAnEntryThatIsCutOff(t *testing.T) {
	var l List
	l.Window(2, 3, func(int) []Line { return make([]Line, 2) })
	if got := l.Position().String(); got != "↓ 1 more" {
		t.Errorf("the position is %q", got)
	}
	if l.Click(2); l.Cursor != 1 || !l.Click(2) {
		t.Errorf("the third line is of entry %d", l.Cursor)
	}
}

func TestAPagerReadsLittleMoreThanItShows(t *testing.T) {
	var p Pager
	made := 0
	p.Show(func(yield func(Line) bool) {
		for i := 0; i < 10000 && yield(Plain.Of("line "+strconv.Itoa(i)+".")); i++ {
			made++
		}
	})
	texts := func() (all []string) {
		for _, l := range p.View(20, 5) {
			all = append(all, strings.TrimSpace(l.String()))
		}
		return all
	}
	if texts(); made > 20 {
		t.Errorf("it made %d lines to show 5", made)
	}
	p.SetFilter("LINE 77.")
	if got := texts(); !slices.Equal(got, []string{"line 75.", "line 76.", "line 77.", "line 78.", "line 79."}) {
		t.Errorf("the search shows %q", got)
	}
}

func TestWrappingKeepsEveryCharacterWithinTheWidth(t *testing.T) {
	l := Join(Bad.Of("a word 存储控制器x存储 "), Plain.Of("registry.example.com/long_name:v1 end"))
	for width := 2; width <= l.Width(); width++ {
		var all string
		for _, part := range l.Wrapped(width) {
			if all += part.String(); part.Width() > width {
				t.Errorf("%q is wider than %d", part, width)
			}
		}
		if strings.ReplaceAll(all, " ", "") != strings.ReplaceAll(l.String(), " ", "") {
			t.Errorf("a width of %d gives %q", width, all)
		}
	}
}

func TestAListOfNamesCountsThoseThatDoNotFit(t *testing.T) {
	names := []Line{Plain.Of("first"), Plain.Of("second"), Plain.Of("third")}
	for width, want := range map[int]string{20: "first, second, third", 19: "first, second +1", 15: "first +2", 7: "fir… +2"} {
		if got := Listed(names, width).String(); got != want {
			t.Errorf("a width of %d gives %q", width, got)
		}
	}
}
