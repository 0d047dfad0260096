package report

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode"

	"refit/internal/engine/assess"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/placement"
	"refit/internal/yaml/tree"
)

var readableFormats = []Format{Text, Markdown, GitHub}

func deployment(name string) kube.ID {
	return kube.ID{Group: "apps", Kind: "Deployment", Namespace: "shop", Name: name}
}

func reportOf(findings ...finding.Finding) Report {
	return Report{Release: "release.yaml", Assessment: assess.Assessment{Findings: findings}}
}

func inRelease(name string, line int) finding.Finding {
	f := finding.New(finding.Suspect, deployment(name), "it is odd").WithHint("even it out")
	return f.In("replicas", finding.Location{File: "release.yaml", Line: line, Column: 3})
}

func inOverlay(name string, line int) finding.Finding {
	f := inRelease(name, 0).At("replicas", finding.Origin{File: "refit.yaml", Path: tree.Keys("workloads").Index(line)})
	f.Location = finding.Location{File: "refit.yaml", Line: line, Column: 5}
	return f
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func decodeFindings(t *testing.T, r Report) []jsonFinding {
	t.Helper()
	var decoded struct{ Findings []jsonFinding }
	if err := json.Unmarshal([]byte(r.Write(JSON)), &decoded); err != nil {
		t.Fatal(err)
	}
	return decoded.Findings
}

func TestEachFormat(t *testing.T) {
	r := reportOf(inOverlay("web", 7).As(finding.Error), finding.New(finding.Unread, kube.ID{}, "left out").As(finding.Note).In("", finding.Location{File: "a.yaml", Line: 9}))
	for format, want := range map[Format]string{
		Text: `refit.yaml:7:5: error [suspect]: Deployment/shop/web replicas
    it is odd; even it out
a.yaml:9: note [unread]
    left out

release.yaml: 1 error, 1 note.
`,
		Markdown: `## refit check

release.yaml: 1 error, 1 note.

### Findings

| severity | code | where | what | message |
| --- | --- | --- | --- | --- |
| error | suspect | refit.yaml:7:5 | Deployment/shop/web replicas | it is odd; even it out |
| note | unread | a.yaml:9 |  | left out |
`,
		GitHub: `::error file=refit.yaml,line=7,col=5,title=refit suspect::Deployment/shop/web replicas: it is odd; even it out
::notice file=a.yaml,line=9,col=1,title=refit unread::left out
`,
	} {
		if got := r.Write(format); got != want {
			t.Errorf("%s: got:\n%s\nwant:\n%s", format, got, want)
		}
	}
	wantParts(t, strings.Join(strings.Fields(r.Write(JSON)), " "), `{ "code": "suspect", "severity": "error", "target": "Deployment/shop/web", `+
		`"setting": "replicas", "message": "it is odd; even it out", "file": "refit.yaml", "line": 7, "column": 5 }`)
}

func TestNothingToReport(t *testing.T) {
	r := reportOf()
	wantParts(t, r.Write(Text)+r.Write(GitHub), "release.yaml: no findings.\n")
	wantParts(t, r.Write(Markdown), "no findings")
	wantParts(t, r.Write(JSON), `"findings": []`, `"renames": []`, `"placement": []`)
}

func TestAlikeFindingsBecomeOne(t *testing.T) {
	inProfile, otherWords, otherSetting := inRelease("b", 2), inRelease("b", 2).WithDetail("very"), inRelease("b", 2)
	inProfile.Profile, otherSetting.Setting = "edge", "strategy"
	untargeted := func(line int) finding.Finding {
		f := inRelease("", line)
		f.Target = kube.ID{}
		return f
	}
	for name, test := range map[string]struct {
		findings []finding.Finding
		entries  int
		want     string
	}{
		"across the release":   {[]finding.Finding{inRelease("a", 1), inRelease("b", 20)}, 1, "Deployment/shop/a and Deployment/shop/b replicas"},
		"many":                 {[]finding.Finding{inRelease("a", 1), inRelease("b", 2), inRelease("c", 3), inRelease("d", 4), inRelease("e", 5)}, 1, "shop/c and 2 more replicas"},
		"of one rule":          {[]finding.Finding{inOverlay("a", 4), inOverlay("b", 4), inOverlay("a", 4)}, 1, "Deployment/shop/a and Deployment/shop/b replicas"},
		"one target, twice":    {[]finding.Finding{inRelease("a", 1), inRelease("a", 8)}, 1, "Deployment/shop/a replicas (also at release.yaml:8:3)"},
		"with no target":       {[]finding.Finding{untargeted(1), untargeted(5), untargeted(9)}, 1, "(also at release.yaml:5:3 and release.yaml:9:3)"},
		"not of two rules":     {[]finding.Finding{inOverlay("a", 4), inOverlay("b", 6)}, 2, ""},
		"not rule and release": {[]finding.Finding{inOverlay("a", 4), inRelease("b", 4)}, 2, ""},
		"not two severities":   {[]finding.Finding{inRelease("a", 1), inRelease("b", 2).As(finding.Note)}, 2, ""},
		"not two profiles":     {[]finding.Finding{inRelease("a", 1), inProfile}, 2, "(profile edge)"},
		"not two messages":     {[]finding.Finding{inRelease("a", 1), otherWords}, 2, ""},
		"not two settings":     {[]finding.Finding{inRelease("a", 1), otherSetting}, 2, ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := reportOf(test.findings...)
			for _, format := range readableFormats {
				text := r.Write(format)
				if wantParts(t, text, test.want); strings.Count(text, "even it out") != test.entries {
					t.Errorf("want %d entries in:\n%s", test.entries, text)
				}
			}
			for i, got := range decodeFindings(t, r) {
				if f := test.findings[i]; got.Line != f.Location.Line || !strings.HasSuffix(got.Target, f.Target.Name) {
					t.Errorf("JSON has %+v for %+v", got, f)
				}
			}
			r.Verbose = true
			if inJSON, inText := len(decodeFindings(t, r)), strings.Count(r.Write(Text), "even it out"); inJSON != len(test.findings) || inText != inJSON {
				t.Errorf("of %d findings, JSON has %d and verbose text %d", len(test.findings), inJSON, inText)
			}
		})
	}
}

func TestReasonsOnlyWherePodsDoNotFit(t *testing.T) {
	placed := func(name string, fits, wanted, groups int, eligible ...string) assess.Placement {
		p := assess.Placement{Target: deployment(name), Verdict: placement.Verdict{Fits: fits, Wanted: wanted, Eligible: eligible}}
		for i := range groups {
			p.Excluded = append(p.Excluded, placement.Exclusion{Nodes: []string{fmt.Sprint("node-", i)}, Reasons: []string{fmt.Sprint("reason ", i, " of ", name)}})
		}
		return p
	}
	r := reportOf()
	r.Placements = []assess.Placement{placed("fitting", 2, 2, 1, "big"), placed("short", 1, 2, 9, "big"), placed("nowhere", 0, 0, 1)}
	r.Placements[0].NotSimulated = []string{"its affinity is not judged"}

	text := r.Write(Text)
	wantParts(t, text, "2/2  Deployment/shop/fitting", "its affinity is not judged", "reason 7 of short", "and 1 more group of nodes", "reason 0 of nowhere", "--verbose")
	if strings.Contains(text, "of fitting") || strings.Contains(text, "reason 8") {
		t.Errorf("too many reasons in:\n%s", text)
	}
	wantParts(t, r.Write(JSON), "reason 0 of fitting", "reason 8 of short")
	wantParts(t, r.Write(Markdown), "| 1/2 | Deployment/shop/short | big |", "| 0/0 | Deployment/shop/nowhere | none |")

	r.Verbose = true
	if text = r.Write(Text); strings.Contains(text, "--verbose") {
		t.Errorf("it offers what was asked for:\n%s", text)
	}
	wantParts(t, text, "reason 0 of fitting", "reason 8 of short")
}

// everywhere returns a report with a name in each place that a release or an overlay can fill.
func everywhere(name string) Report {
	f := finding.New(finding.Suspect, deployment(name).In(name), "%s", name).WithHint("%s", name).In(name, finding.Location{File: name, Line: 1, Column: 1})
	f.Profile = name
	r := reportOf(f)
	r.Release = name
	r.Placements = []assess.Placement{{Target: deployment(name), Profile: name, Verdict: placement.Verdict{
		Wanted: 2, Eligible: []string{name}, Excluded: []placement.Exclusion{{Nodes: []string{name}, Reasons: []string{name}}}, Limit: name, NotSimulated: []string{name},
	}}}
	return r
}

func TestNamesCannotControlATerminalOrAddALine(t *testing.T) {
	for _, name := range []string{"a\x1b[2Jb", "a\x1b]0;title\a", "a\n::error::b", "a\rb", "a\tb", "a\u202eb", "a\u2028b", "a\u009bb", "a\xffb"} {
		for _, format := range readableFormats {
			text := everywhere(name).Write(format)
			isObeyed := func(r rune) bool {
				return r != '\n' && (unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl))
			}
			if strings.ContainsFunc(text, isObeyed) || strings.Contains(text, "\xff") || strings.Count(text, "\n") != strings.Count(everywhere("a").Write(format), "\n") {
				t.Errorf("%q in %s:\n%q", name, format, text)
			}
		}
		if got := decodeFindings(t, everywhere(name))[0].Setting; got != strings.ToValidUTF8(name, "\ufffd") {
			t.Errorf("JSON has %q for %q", got, name)
		}
	}
}

func TestNamesStayTextInMarkdown(t *testing.T) {
	for name, markup := range map[string]string{
		"a|b": "a|b", "<img src=x>": "<img", "[a](//example.com)": "[a](", "**a**": "**a", "_a_": "_a_", "`a`": "`a`", "~~a~~": "~~a",
		"@team": "@team", "https://example.com": "https://", "$a$": "$a$", "&lt;a": " &lt;a", `a\|b`: `a\\|b`,
	} {
		if text := everywhere(name).Write(Markdown); strings.Contains(text, markup) {
			t.Errorf("%q is markup in:\n%s", name, text)
		}
	}
}

func TestNamesStayTextInGitHubCommands(t *testing.T) {
	head, message, _ := strings.Cut(strings.TrimPrefix(everywhere("a,title=b::c%0Ad").Write(GitHub), "::"), "::")
	if head != "warning file=a%2Ctitle=b%3A%3Ac%250Ad,line=1,col=1,title=refit suspect" || strings.Contains(message, "%0A") {
		t.Errorf("got %q and %q", head, message)
	}
	for _, file := range []string{"stdin", "https://example.com/release.yaml"} {
		if got := everywhere(file).Write(GitHub); !strings.HasPrefix(got, "::warning title=") {
			t.Errorf("%s is no file of the repository: %s", file, got)
		}
	}
}
