package setting

import (
	"strings"
	"testing"

	"refit/internal/yaml/tree"
)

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
