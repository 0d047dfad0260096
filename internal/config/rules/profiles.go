package rules

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/text/suggest"
)

// Wherever a profile is chosen, several may be: their names joined by commas, in the order that they apply.
const profileSeparator = ","

// JoinProfiles returns the choice of several profiles, in order.
func JoinProfiles(names ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" }), profileSeparator)
}

// SplitProfiles returns the names in a choice of profiles. A profile's own name may have a comma, and
// of a name that is given twice the later counts.
func (o *Overlay) SplitProfiles(choice string) (names []string) {
	if choice == "" {
		return nil
	}
	known := o.ProfileNames()
	for parts := strings.Split(choice, profileSeparator); len(parts) > 0; {
		n := len(parts)
		for n > 1 && !slices.Contains(known, strings.Join(parts[:n], profileSeparator)) {
			n--
		}
		name := strings.Join(parts[:n], profileSeparator)
		names, parts = append(slices.DeleteFunc(names, func(earlier string) bool { return earlier == name }), name), parts[n:]
	}
	return names
}

// chosen returns the overlay's own sections for a choice of profiles, with the top level first.
func (o *Overlay) chosen(choice string) ([]*Section, error) {
	sections, known := []*Section{o.Base}, o.ProfileNames()
	for _, name := range o.SplitProfiles(choice) {
		i := slices.Index(known, name)
		if i < 0 {
			hint := "it has no profiles, so leave --profile out"
			if len(known) > 0 {
				hint = suggest.Hint(name, known)
			}
			return nil, &finding.InputError{Location: finding.Location{File: o.Name}, Problem: fmt.Sprintf("no profile %q", name), Hint: hint}
		}
		sections = append(sections, o.Profiles[i])
	}
	return sections, nil
}
