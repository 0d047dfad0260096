package yamledit

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"refit/internal/yaml/tree"
)

func TestSpliceFollowsItsNeighbours(t *testing.T) {
	for _, c := range []struct{ name, text, want, result string }{
		{"indentless list", "a:\n- x: 1\nb: 2\n", "{a: [{x: 1}], b: 2, c: [{z: 1, w: 2}]}", "a:\n- x: 1\nb: 2\nc:\n- z: 1\n  w: 2\n"},
		{"four spaces", "a:\n    b:\n        -   x: 1\n", "{a: {b: [{x: 1}], c: {d: [{e: 1, f: 2}]}}}",
			"a:\n    b:\n        -   x: 1\n    c:\n        d:\n            -   e: 1\n                f: 2\n"},
		{"comment and quotes", "a: 'x'   # why\nb: \"y\"\n", "{a: p, b: q}", "a: 'p'   # why\nb: \"q\"\n"},
		{"quoted list", "a:\n  - \"-x\"\n", "{a: [-x, -z]}", "a:\n  - \"-x\"\n  - \"-z\"\n"},
		{"flow items", "a:\n  - {k: x}\n", "{a: [{k: x}, {k: z, v: 1}]}", "a:\n  - {k: x}\n  - {k: z, v: 1}\n"},
		{"empty becomes block", "a: {}  # site\nb:\n  []\n", "{a: {x: 1}, b: [2]}", "a:  # site\n  x: 1\nb:\n  - 2\n"},
		{"first key of an item", "- a: 1\n  b: 2\n", "[{b: 2}]", "- b: 2\n"},
		{"removal keeps comments", "# about a\na: 1\n# about b\nb: 2\n", "{b: 2}", "# about a\n# about b\nb: 2\n"},
		{"one line of a block", "a: |\n    x\n    y\nb: 1\n", `{a: "x\nz\n", b: 1}`, "a: |\n    x\n    z\nb: 1\n"},
		{"open block scalar", "a: |\n  x\n  y", `{a: "x\ny\n", b: 1}`, "a: |\n  x\n  y\nb: 1"},
		{"open block scalar stays last", "b: 1\na: >\n  x", `{b: 2, a: "x\n"}`, "b: 2\na: >\n  x"},
		{"block scalar becomes last", "a: |\n  x\nb: 1", `{a: "x\n"}`, "a: |\n  x\n"},
		{"typed look-alikes", "a: 1\n", `{a: "on", b: "1.10", c: "0755", d: "1:30", e: v1.2.3}`, "a: \"on\"\nb: \"1.10\"\nc: \"0755\"\nd: \"1:30\"\ne: v1.2.3\n"},
		{"padded flow", "a: { x: 1, z: 2 }\n", "{a: {z: 2, w: {v: 3}}}", "a: { z: 2, w: { v: 3 } }\n"},
		{"minified JSON", `{"a":{"b":"\/\ud83d\ude00"}}`, `{a: {b: /😀, c: [x]}}`, `{"a":{"b":"\/\ud83d\ude00","c":["x"]}}`},
		{"JSON", "{\n\t\"a\": {}\n}\n", "{a: {b: x}, c: [1]}", "{\n\t\"a\": {\n\t\t\"b\": \"x\"\n\t},\n\t\"c\": [\n\t\t1\n\t]\n}\n"},
		{"KYAML", "{\n  a: [{\n    k: \"x\",\n  }],\n}\n", "{a: [{k: x}, {k: z}], b: {c: d}, e: f}",
			"{\n  a: [{\n    k: \"x\",\n  }, {\n    k: \"z\",\n  }],\n  b: {\n    c: \"d\",\n  },\n  e: \"f\",\n}\n"},
		{"anchor edited", "a: &x {k: 1}\nb: *x\n", "{a: {k: 2}, b: {k: 1}}", "a: &x {k: 2}\nb:\n  k: 1\n"},
		{"anchor and alias edited alike", "a: &x {k: 1}\nb: *x\n", "{a: {k: 2}, b: {k: 2}}", "a: &x {k: 2}\nb: *x\n"},
		{"override before the merge key", "a: &x {k: 1}\nb:\n  k: 5\n  <<: *x\n", "{a: {k: 1}, b: {k: 2}}", "a: &x {k: 1}\nb:\n  <<: *x\n  k: 2\n"},
		{"duplicate elsewhere", "a: 1\na: 2\nb: 1\n", "{a: 2, b: 3}", "a: 1\na: 2\nb: 3\n"},
		{"mixed line ends", "a:\r\n  x: 1\r\nb:\n  x: 1\n", "{a: {x: 1, z: 2}, b: {x: 1, z: 2}}", "a:\r\n  x: 1\r\n  z: 2\r\nb:\n  x: 1\n  z: 2\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			want, err := Parse(c.want)
			if err != nil {
				t.Fatal(err)
			}
			if got := mustSplice(t, c.text, func(*tree.Value) *tree.Value { return want.Value() }); got != c.result {
				t.Errorf("got:\n%s\nwant:\n%s", got, c.result)
			}
		})
	}
}

func TestEditThroughADuplicateKeyIsRefused(t *testing.T) {
	doc, _ := Parse("a: {x: 1}\nb: 1\na: {x: 2}\n")
	_, err := doc.Splice(doc.Value().Set(tree.Keys("a", "x"), tree.NewInt(3)))
	if err == nil || err.Error() != "duplicate key a (lines 1 and 3)" {
		t.Errorf("got %v", err)
	}
}

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 9 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	for text, want := range map[string]string{
		"a:\n  b: 1\n  c:\n    d: 1\n   e: 2\n":                 "line 5: this line does not fit",
		"a:\n  b: 1\n\tc: 2\n":                                  "tab",
		"a: 1\nb: *nowhere\n":                                   "line 2: unknown anchor",
		"a: 1\nb: *\n":                                          `line 2: a value starts with * or &; put it in quotes`,
		"a: 1\nb: \"open\n":                                     "a quote is never closed",
		"a: 1\nb: {{ .Values.b }}\n":                            "line 2: this is an unrendered Helm template",
		"{{- if .Values.on }}\na: 1\n{{- end }}\n":              "line 1: this is an unrendered Helm template",
		"a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n":             "line 2: git conflict markers",
		"a: 1\nb: \x00\n":                                       "line 2: control characters",
		"a: &a [*a]\n":                                          "inside its own anchor",
		"a: [" + strings.Repeat("a,", MaxValues) + "]":          "more than the limit of 800000 keys and values",
		"a: &a [" + strings.Repeat("a,", MaxParsedValues) + "]": "more than 200000 keys and values, which refit reads only as plain block YAML",
		`{"a": [` + strings.Repeat("1,", MaxJSONValues) + "1]}": "more than the limit of 3000000 keys and values",
		"a: .inf\n": "not a value that Kubernetes can read",
		bomb:        "aliases make this document",
		"a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300): "nested more than 200 deep",
	} {
		_, err := Parse(text)
		var syntaxErr *Error
		if !errors.As(err, &syntaxErr) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %q", text, err, want)
		}
	}
}

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1\n--- # c\nb: 2\n---\n":           `1:"a: 1\n" 3:"b: 2\n" 5:""`,
		"%YAML 1.2\n---\na: 1\n":               `3:"a: 1\n"`,
		"a: |\n  ---\n---x: 1\n":               `1:"a: |\n  ---\n---x: 1\n"`,
		"a: 1\n...\n# c\n---\nb: 2\n":          `1:"a: 1\n...\n# c\n" 5:"b: 2\n"`,
		"a: 1\n...\nb: 2\n":                    `1:"a: 1\n...\n" 3!:"b: 2\n"`,
		"--- {a: 1}\n--- {b: 2}\n":             `1:"--- {a: 1}\n" 2:"--- {b: 2}\n"`,
		"{\"a\": 1}\n{\"b\": 2}\n":             `1:"{\"a\": 1}\n" 2:"{\"b\": 2}\n"`,
		"\ufeff---\r\na: 1\r\n\ufeff---\r\nb:": `2:"a: 1\r\n" 4:"b:"`,
	} {
		var got []string
		for _, chunk := range checkSplit(t, text) {
			got = append(got, fmt.Sprintf("%d%s:%q", chunk.Line, map[bool]string{true: "!"}[chunk.Unmarked], chunk.Body))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q splits into %s, want %s", text, got, want)
		}
	}
}

func TestAuthoredFilesAreTakenAsTyped(t *testing.T) {
	doc, err := ParseAuthored("a: &x {k: 1}\nb: {k: 1.10, <<: *x, on: 0755}\n")
	if err != nil {
		t.Fatal(err)
	}
	if k, on := doc.Literal(tree.Keys("b", "k")), doc.Literal(tree.Keys("b", "on")); k != "1.10" || on != "0755" {
		t.Errorf("got %s and %s", k, on)
	}
	if got := doc.Locate(tree.Keys("b", "on", "missing")); got != (Position{2, 22}) {
		t.Errorf("located at %v", got)
	}
}
