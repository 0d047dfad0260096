package slot

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/text/lazy"
	"refit/internal/text/suggest"
	"refit/internal/yaml/tree"
)

// Fault is a mistake in a row.
type Fault struct {
	// Path leads from the row to the key at fault.
	Path          tree.Path
	Problem, Hint string
}

// Check returns the first mistake in a row that its types do not rule out, or nil.
func (r *Row) Check() *Fault {
	switch {
	case r.Kind == "" || strings.Contains(r.Kind, wildcard):
		return &Fault{nil, "this row names no kind", "add one, such as kind: Cluster.postgresql.cnpg.io"}
	case r.At == "":
		return &Fault{nil, "this row has no at", "add the path of the component's block, such as at: spec"}
	case len(r.Each) > 0 && !strings.Contains(r.At+r.Component, "{}"):
		return &Fault{tree.Keys("each"), "neither at nor component has a {} to fill in", `write one, as in at: "spec.{}"`}
	case strings.Contains(r.Component, "#"):
		return &Fault{tree.Keys("component"), "a component's name cannot hold #", "choose another"}
	}
	row := tree.From(r)
	for _, list := range []string{"has", "lacks"} {
		for i, name := range row.Get(list).Texts() {
			if fault := checkFieldName(tree.Keys(list).Index(i), name); fault != nil {
				return fault
			}
		}
	}
	for _, name := range row.Get("overriddenBy").Keys() {
		if fault := checkFieldName(tree.Keys("overriddenBy", name), name); fault != nil {
			return fault
		}
	}
	return r.checkPaths(row)
}

func checkFieldName(at tree.Path, name string) *Fault {
	if slices.Contains(FieldNames(), name) {
		return nil
	}
	return &Fault{at, fmt.Sprintf("unknown field %q", name), suggest.Hint(name, FieldNames())}
}

func (r *Row) checkPaths(row *tree.Value) (fault *Fault) {
	check := func(key tree.Path, text string) {
		for _, word := range r.words() {
			if problem, hint := faultInPath(strings.ReplaceAll(text, "{}", word), key[0].Key == "at"); problem != "" && fault == nil {
				fault = &Fault{key, problem, hint}
			}
		}
	}
	for _, f := range row.Fields() {
		if slices.Contains([]string{"at", "template", "pod", "when", "unless"}, f.Key) || slices.Contains(FieldNames(), f.Key) {
			check(tree.Keys(f.Key), f.Value.Text())
		}
	}
	for _, group := range []string{"inherits", "adds"} {
		for _, f := range row.Get(group).Fields() {
			check(tree.Keys(group, f.Key), f.Value.Text())
		}
	}
	for _, f := range row.Get("overriddenBy").Fields() {
		check(tree.Keys("overriddenBy", f.Key), strings.ReplaceAll(f.Value.Text(), wildcard, "any"))
	}
	for i, text := range r.Containers {
		check(tree.Keys("containers").Index(i), text)
	}
	for _, text := range row.Get("requires").Keys() {
		check(tree.Keys("requires", text), text)
	}
	return fault
}

var positionInList = lazy.Regexp(`\[\d*\]`)

// faultInPath returns what is wrong with a path or its alternatives. Only that of a component's block may have a wildcard.
func faultInPath(text string, isOfBlock bool) (problem, hint string) {
	for alternative := range strings.SplitSeq(text, "|") {
		p := parsePath(strings.TrimSpace(alternative))
		switch {
		case len(p) == 0 || strings.Count(alternative, "[") != strings.Count(alternative, "]") || strings.Contains(alternative, ".."):
			return fmt.Sprintf("%q is not a path", text), "write it as spec.server.resources, or spec.pools[name=*] for a list"
		case positionInList().MatchString(alternative):
			return "a position in a list would not last", "pick the item by a field, as in [name=main], or [name=*] for each"
		case isOfBlock && alternative != text:
			return "at takes one path", "write a row for each"
		case !isOfBlock && slices.ContainsFunc(p, func(s step) bool { return s.key == wildcard }):
			return "only at can have a *", "name one key or item, as in containers[name=main]"
		}
	}
	return "", ""
}
