package assess

import (
	"slices"

	"refit/internal/finding"
	"refit/internal/kube/release"
	"refit/internal/parallel"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// checkDuplicateKeys reports a value that a repeated key hides, in an object that the user has asked about.
func checkDuplicateKeys(c *Context, o *Object) []finding.Finding {
	if !c.ValidateAll && !c.Matches.Reaches(o.Source) {
		return nil
	}
	return duplicateKeys(o.Source, o.original.Parsed, o.Result)
}

// checkOtherDuplicateKeys does the same under refit check, for the objects that nothing else has parsed.
func checkOtherDuplicateKeys(c *Context, _ *Release) []finding.Finding {
	if !c.ValidateAll {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.vendor.duplicateKeys()), func(f finding.Finding) bool {
		return slices.ContainsFunc(c.Release.Find(f.Target).Document.Objects, c.Needs)
	})
}

// readDuplicateKeys leaves out workloads, which refit check parses anyway, and CRDs, which are large and written by programs.
func readDuplicateKeys(current *release.Release) []finding.Finding {
	return slices.Concat(parallel.Map(current.Objects(), func(object *release.Object) []finding.Finding {
		if len(object.Workloads) > 0 || object.ID.Kind == "CustomResourceDefinition" {
			return nil
		}
		parsed := object.Document.Parse()
		return duplicateKeys(object, parsed, object.In(parsed))
	})...)
}

func duplicateKeys(object *release.Object, parsed *yamledit.Document, result *tree.Value) (found []finding.Finding) {
	for _, lost := range parsed.LostValues(object.Path) {
		if !tree.Equal(object.In(parsed).At(lost.Path), result.At(lost.Path)) {
			continue // an edit through the key is refused, which says the same
		}
		first, last := object.Document.Location(lost.First), object.Document.Location(lost.Last)
		f := finding.New(finding.DuplicateKey, object.ID, "duplicate key %s (lines %d and %d), of which Kubernetes keeps only the last",
			textfmt.Printable(lost.Key), first.Line, last.Line)
		found = append(found, f.WithHint("if the first matters, merge the two in a copy of the file, and tell the vendor").In(lost.Path.String(), last))
	}
	return found
}
