package setting

import (
	"slices"
	"strings"
	"testing"

	"refit/internal/yaml/tree"
)

func TestFlagEntries(t *testing.T) {
	for value, want := range map[string][]string{
		`a=[b,c],d={e,(f,g)}`: {`a=[b,c]`, `d={e,(f,g)}`},
		`a="b\",(",c`:         {`a="b\",("`, `c`},
		`it's,a=(b,'c,d'`:     {`it's`, `a=(b`, `'c,d'`},
		`(a,[b),c]`:           {`(a`, `[b),c]`},
	} {
		if got := flagEntries(value); !slices.Equal(got, want) {
			t.Errorf("%s gives %q, not %q", value, got, want)
		}
	}
	// A search from each bracket would not end.
	const many = 1 << 19
	if got := len(flagEntries(strings.Repeat("(,", many))); got != many {
		t.Errorf("%d unclosed brackets give %d entries", many, got)
	}
}

// FuzzFlagList holds that a flag which is spelt with += gives the wanted list again.
func FuzzFlagList(f *testing.F) {
	f.Add("A=true,B=false", "A=true,B=true,C=true")
	f.Add(`"a, b"`, `"a, b,c"`)
	f.Add("a=[b,c]", "a=[b,c],d={e,f}")
	f.Fuzz(func(t *testing.T, vendor, wanted string) {
		addition := AsAddition(tree.NewStrings("--gates="+vendor), tree.NewStrings("--gates="+wanted)).Item(0).Text()
		if !strings.HasPrefix(addition, "--gates+=") {
			return
		}
		for _, entry := range flagEntries(parseFlags([]string{addition})[0].value()) {
			vendor = withEntry(vendor, strings.TrimSpace(entry))
		}
		if vendor != wanted {
			t.Fatalf("%s gives %q", addition, vendor)
		}
	})
}
