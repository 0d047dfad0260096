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

// chosen returns the sections for a choice of profiles, with the top level first.
func (o *Overlay) chosen(choice string) ([]*Section, error) {
	names, known := o.SplitProfiles(choice), o.ProfileNames()
	for _, name := range names {
		if !slices.Contains(known, name) {
			hint := "it has no profiles, so leave --profile out"
			if len(known) > 0 {
				hint = suggest.Hint(name, known)
			}
			return nil, &finding.InputError{Location: finding.Location{File: o.Name}, Problem: fmt.Sprintf("no profile %q", name), Hint: hint}
		}
	}
	return o.joined(append([]string{""}, names...)), nil
}

// joined returns every file's section for each of the profiles in turn.
func (o *Overlay) joined(profiles []string) (sections []*Section) {
	files := o.Files()
	for _, name := range profiles {
		for _, file := range files {
			if section := file.profile(name); section != nil {
				sections = append(sections, section)
			}
		}
	}
	return sections
}

// profile returns this file's section for one profile, or for "" its top level. It may return nil.
func (o *Overlay) profile(name string) *Section {
	if name == "" {
		return o.Base
	}
	if i := slices.IndexFunc(o.Profiles, func(s *Section) bool { return s.Profile == name }); i >= 0 {
		return o.Profiles[i]
	}
	return nil
}

// ProfileOf returns the profile that a part of an overlay is in, or "" for the top level.
func ProfileOf(origin finding.Origin) string {
	if len(origin.Path) > 1 && origin.Path[0].Key == "profiles" {
		return origin.Path[1].Key
	}
	return ""
}
