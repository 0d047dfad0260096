package ui

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

const keysIntroduction = "# Keys\n" + `
The keys of the terminal UI. ~?~ lists those of the current screen, and ~:~ searches every action and setting.
~^~ stands for Ctrl. This page is made from the table of bindings, by ~REFIT_UPDATE=1 go test ./ui~.

In a text field, letters are text, and the first one typed replaces what the field held. The usual
line-editing keys work there: the arrows, Home, End, ~^a~, ~^e~, ~^w~, ~^u~ and ~^k~.
`

func keysPage() string {
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(keysIntroduction, "~", "`"))
	var current scope
	for _, b := range newKeymap() {
		if b.scope != current {
			current = b.scope
			fmt.Fprintf(&page, "\n## %s\n\n| keys | action |\n| --- | --- |\n", current)
		}
		fmt.Fprintf(&page, "| `%s` | %s |\n", strings.Join(b.keyNames(), "` `"), b.help)
	}
	return page.String()
}

func TestDocsHaveTheCurrentKeys(t *testing.T) {
	path := testenv.Root("docs", "keys.md")
	if os.Getenv("REFIT_UPDATE") != "" {
		testenv.Write(t, path, keysPage())
	}
	if strings.ReplaceAll(string(testenv.Read(t, path)), "\r\n", "\n") != keysPage() {
		t.Error("docs/keys.md is out of date; run REFIT_UPDATE=1 go test ./ui")
	}
}
