// Package status checks many overlays at once, each by itself and then against the others.
package status

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"refit/internal/app/report"
	"refit/internal/app/workspace"
	"refit/internal/external/source"
	"refit/internal/finding"
	"refit/internal/parallel"
	"refit/internal/text/suggest"
)

// Options is what the user adds to refit status.
type Options struct {
	Reader source.Reader
	// Locked makes any release but its lock's an error.
	Locked bool
	// Profile, unless "", is the one choice of profiles to check. Each overlay takes those of them that it has.
	Profile string
}

// Check checks each overlay under each of its profiles, and then all of them against each other. An overlay that
// cannot be read has that as its finding. mayWrite refuses a path that is an input of any.
func Check(ctx context.Context, overlays []workspace.Found, options Options) (_ report.Status, mayWrite func(path string) error, err error) {
	library := &workspace.Library{}
	for _, found := range overlays {
		if found.Overlay != nil {
			library.Remember(found.Overlay)
		}
	}
	all := parallel.Map(overlays, func(found workspace.Found) *checked { return checkOverlay(ctx, found, library, options) })
	if err := checkProfilesExist(all, options.Profile); err != nil {
		return report.Status{}, nil, err
	}
	findDuplicates(all, options.Profile)
	status := report.Status{Profile: options.Profile, Shared: sharedFiles(all, library, options.Profile != "")}
	for _, c := range all {
		// A policy has no release of its own, and is checked with each overlay that extends it.
		if !c.hasNoSource || !c.isExtendedIn(all) {
			finding.Sort(c.Findings)
			status.Overlays = append(status.Overlays, c.OverlayStatus)
		}
	}
	return status, func(path string) error {
		for _, c := range all {
			if err := c.mayWrite(path); err != nil {
				return err
			}
		}
		return workspace.CheckOutput(path, library.Paths())
	}, ctx.Err()
}

// checkProfilesExist refuses a name that no overlay has, which would leave every one with its base.
func checkProfilesExist(all []*checked, choice string) error {
	var known []string
	var chosen []string
	for _, c := range all {
		if c.overlay == nil {
			return nil // it may have the profile, and fails the run as it is
		}
		known = append(known, c.overlay.ProfileNames()...)
		// A profile may have a comma in its name, and an overlay that has it splits the choice into fewer.
		if names := c.overlay.SplitProfiles(choice); chosen == nil || len(names) < len(chosen) {
			chosen = names
		}
	}
	slices.Sort(known)
	for _, name := range chosen {
		if len(known) == 0 {
			return errors.New("no overlay has profiles, so leave --profile out")
		} else if !slices.Contains(known, name) {
			return fmt.Errorf("no overlay has the profile %q; %s", name, suggest.Hint(name, slices.Compact(known)))
		}
	}
	return nil
}
