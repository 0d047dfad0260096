package main

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"refit/internal/config/rules"
	"refit/internal/test/testenv"
	"refit/internal/text/textdiff"
)

var (
	generatedPart = regexp.MustCompile(`(?s)<!-- generated: (\S+) -->\n.*?<!-- end -->`)
	codeBlock     = regexp.MustCompile("(?s)(?:<!-- file: (\\S+) -->\n)?```(\\w+)\n(.*?)```")
	localLink     = regexp.MustCompile(`\]\(([^):#]*)(?:#([^):]*))?\)`)
	heading       = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor   = regexp.MustCompile(`[^\w -]`)
)

// TestDocsAreCurrent regenerates the tables of each page and runs its examples. Under
// REFIT_UPDATE=1 it rewrites the page.
func TestDocsAreCurrent(t *testing.T) {
	pages, _ := filepath.Glob(testenv.Root("docs", "*.md"))
	for _, page := range append(pages, testenv.Root("README.md")) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			old := string(testenv.Read(t, page))
			current := runExamples(t, generatedPart.ReplaceAllStringFunc(old, func(part string) string {
				name := generatedPart.FindStringSubmatch(part)[1]
				return "<!-- generated: " + name + " -->\n" + generators[name]() + "<!-- end -->"
			}))
			if os.Getenv("REFIT_UPDATE") != "" && current != old {
				testenv.Write(t, page, current)
			} else if current != old {
				t.Errorf("out of date; run this test with REFIT_UPDATE=1:\n%s", textdiff.Unified("page", "current", textdiff.Piece{Old: old, New: current}))
			}
		})
	}
}

// TestDocsOpenWithAnExample wants an example that a test runs on the first screen of each page.
func TestDocsOpenWithAnExample(t *testing.T) {
	const firstScreen = 30
	// No user comes to these to do a job.
	exempt := []string{"architecture.md", "keys.md", "performance.md", "testing.md"}
	// These examples need a server or a terminal, so the test that has one runs them.
	runBy := map[string]string{
		"plan.md":     "internal/test/installs/shop_test.go",
		"releases.md": "internal/test/cases/releases_test.go",
		"ui.md":       "ui/docs_example_test.go",
	}
	pages, _ := filepath.Glob(testenv.Root("docs", "*.md"))
	for _, page := range pages {
		name, start := filepath.Base(page), "```console\n$ "
		if test := runBy[name]; test != "" {
			start = "```text\n$ "
			if !strings.Contains(string(testenv.Read(t, testenv.Root(test))), `ShownOutput(t, "`+name+`"`) {
				t.Errorf("%s does not run the example of %s", test, name)
			}
		}
		before, _, found := strings.Cut(string(testenv.Read(t, page)), start)
		if (!found || strings.Count(before, "\n") >= firstScreen) && !slices.Contains(exempt, name) {
			t.Errorf("%s has no console block in its first %d lines; open it with a small example", name, firstScreen)
		}
	}
}

// TestDocsThatTheCodeNamesExist covers the pages that messages and comments send their readers to.
func TestDocsThatTheCodeNamesExist(t *testing.T) {
	mention := regexp.MustCompile(`[ "(]docs/([\w-]+\.md)(?:#([\w-]+))?`)
	for _, folder := range []string{"cmd", "internal", "manifest", "overlay", "ui"} {
		err := filepath.WalkDir(testenv.Root(folder), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
				return err
			}
			for _, link := range mention.FindAllStringSubmatch(string(testenv.Read(t, path)), -1) {
				page, err := os.ReadFile(testenv.Root("docs", link[1]))
				if err != nil || link[2] != "" && !slices.Contains(anchorsOf(string(page)), link[2]) {
					t.Errorf("%s names %s, which is not in the manual", path, link[0][1:])
				}
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	}
}

// TestDocsLinksLeadSomewhere follows each link to its file and heading, and wants each page in the README's index.
func TestDocsLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob(testenv.Root("docs", "*.md"))
	readme := testenv.Root("README.md")
	_, index, _ := strings.Cut(string(testenv.Read(t, readme)), "## Manual")
	for _, page := range append(pages, readme) {
		name := filepath.Base(page)
		if page != readme && !strings.Contains(index, "(docs/"+name+")") {
			t.Errorf("the README's index lacks %s", name)
		}
		for _, link := range localLink.FindAllStringSubmatch(string(testenv.Read(t, page)), -1) {
			target, anchor := filepath.Join(filepath.Dir(page), cmp.Or(link[1], name)), link[2]
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s has a broken link: %v", name, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(string(testenv.Read(t, target))), anchor) {
				t.Errorf("%s links to #%s, which is no heading of %s", name, anchor, filepath.Base(target))
			}
		}
	}
}

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(page string) []string {
	var anchors []string
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return anchors
}

// runExamples goes through a page's blocks in one folder. It parses each overlay, saves
// each block that names a file, and fills in the output of each "$" line.
func runExamples(t *testing.T, page string) string {
	folder := t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "testdata"), os.DirFS(testenv.Root("testdata"))); err != nil {
		t.Fatal(err)
	}
	return codeBlock.ReplaceAllStringFunc(page, func(block string) string {
		match := codeBlock.FindStringSubmatch(block)
		file, language, content := match[1], match[2], match[3]
		if _, err := rules.Parse("example", content); err != nil && !strings.HasPrefix(content, "$ ") && strings.Contains(content, "kind: Overlay") {
			t.Errorf("%v in:\n%s", err, content)
		}
		if file != "" {
			testenv.Write(t, filepath.Join(folder, file), content)
		}
		if language != "console" {
			return block
		}
		var session strings.Builder
		for line := range strings.Lines(content) {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				session.WriteString(line + runInShell(t, folder, command))
			}
		}
		return "```console\n" + session.String() + "```"
	})
}

func runInShell(t *testing.T, folder, command string) string {
	t.Helper()
	shell := exec.Command(testenv.Tool(t, "sh"), "-c", command)
	shell.Dir, shell.Env = folder, []string{"PATH=" + filepath.Dir(testenv.Binary(t)) + string(os.PathListSeparator) + os.Getenv("PATH")}
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Errorf("%s%v\n%s", command, err, output)
	}
	return string(output)
}
