package rules

import (
	"fmt"
	"slices"

	"refit/internal/finding"
	"refit/internal/text/suggest"
	"refit/internal/yaml/tree"
)

// allowed reads the codes of an `allow` key.
func (p *parser) allowed(path tree.Path) (codes []finding.Code) {
	for i, text := range p.texts(path) {
		code := finding.Code(text)
		switch {
		case slices.Contains(finding.Allowable(), text):
			codes = append(codes, code)
		case slices.ContainsFunc(finding.Catalog, func(entry finding.Entry) bool { return entry.Code == code }):
			p.fail(path.Index(i), fmt.Sprintf("%q is an error that cannot be allowed", code), "take it out, and correct what the error reports")
		default:
			p.fail(path.Index(i), fmt.Sprintf("unknown code %q", code), suggest.Hint(text, finding.Allowable()))
		}
	}
	return codes
}

func allowSchema(description string) *Schema {
	return described(oneOrList(&Schema{Enum: finding.Allowable()}), description)
}

// WithAllowed returns the overlay with a code allowed for the whole release, in a profile or for "" at the top level.
func (o *Overlay) WithAllowed(profile string, code finding.Code) (*Overlay, error) {
	path := o.Section(profile).Origin.Path
	section := o.Value().At(path)
	codes := join(section.Get("allow"), tree.NewStrings(string(code)))
	return o.Change(o.Value().Set(path, withBefore(section, "allow", codes, "workloads", "objects", "profiles")))
}
