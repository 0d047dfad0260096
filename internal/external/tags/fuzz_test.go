package tags

import (
	"strings"
	"testing"
)

// FuzzVersions holds that any list of refs gives tags with one order, and that no location makes finding another version panic.
func FuzzVersions(f *testing.F) {
	commit := strings.Repeat("a", 40)
	f.Add(commit+"\trefs/tags/v1.2.0\n"+commit+"\trefs/tags/chart/1.3.0-rc1+b2^{}\n", "https://example.com/acme/db/releases/download/v1.2.0/db-1.2.0.yaml")
	f.Add("003e"+commit+" refs/tags/v1.2.0\n0000", "https://example.com/acme/db/-/raw/"+commit+"/release-1.2/db.yaml?v=1.2.0")
	f.Fuzz(func(t *testing.T, refs, location string) {
		found, _ := parseRefs([]byte(refs))
		var all []*tag
		for name, commit := range found {
			if parsed := parseTag(name, commit); parsed != nil {
				all = append(all, parsed)
			}
		}
		NumberIn(location)
		for _, a := range all {
			addressOf(location, all).at(a)
			if b := all[0]; a != b && newestFirst(a, b)*newestFirst(b, a) >= 0 {
				t.Fatalf("%s and %s have no order", a.name, b.name)
			}
		}
	})
}
