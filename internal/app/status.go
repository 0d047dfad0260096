package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"refit/internal/app/report"
	"refit/internal/app/workspace"
	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/external/source"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/parallel"
	"refit/internal/text/suggest"
)

// StatusOptions is what the user adds to refit status.
type StatusOptions struct {
	Reader source.Reader
	// Locked makes any release but its lock's an error.
	Locked bool
	// Profile, unless "", is the one choice of profiles to check. Each overlay takes those of them that it has.
	Profile string
}

// Status checks each overlay under each of its profiles, and then all of them against each other. An overlay that
// cannot be read has that as its finding. mayWrite refuses a path that is an input of any.
func Status(ctx context.Context, overlays []workspace.Found, options StatusOptions) (_ report.Status, mayWrite func(path string) error, err error) {
	library := &workspace.Library{}
	for _, found := range overlays {
		if found.Overlay != nil {
			library.Remember(found.Overlay)
		}
	}
	all := parallel.Map(overlays, func(found workspace.Found) *checked {
		c := &checked{OverlayStatus: report.OverlayStatus{Path: found.Path}, identity: library.Identity(found.Path)}
		c.mayWrite = func(path string) error { return workspace.CheckOutput(path, []string{found.Path}) }
		if found.Err == nil && ctx.Err() == nil {
			found.Err = c.check(ctx, found.Overlay, library, options)
		}
		if found.Err != nil {
			c.Findings = []finding.Finding{unreadable(found.Path, found.Err)}
		}
		return c
	})
	if err := checkProfilesExist(all, options.Profile); err != nil {
		return report.Status{}, nil, err
	}
	findDuplicates(all, options.Profile)
	status := report.Status{Profile: options.Profile, Shared: sharedFiles(all, library, options.Profile != "")}
	for _, c := range all {
		// A policy has no release of its own, and is checked with each overlay that extends it.
		if !c.hasNoSource || !slices.ContainsFunc(all, func(other *checked) bool { return other.extends[c.identity] }) {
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
	var linked *rules.Overlay
	for _, c := range all {
		if c.overlay == nil {
			return nil // it may have the profile, and fails the run as it is
		}
		known = append(known, c.overlay.ProfileNames()...)
		if linked == nil || len(c.overlay.SplitProfiles(choice)) < len(linked.SplitProfiles(choice)) {
			linked = c.overlay // it has a profile with a comma in its name
		}
	}
	if linked == nil {
		return nil
	}
	slices.Sort(known)
	for _, name := range linked.SplitProfiles(choice) {
		if len(known) == 0 {
			return errors.New("no overlay has profiles, so leave --profile out")
		} else if !slices.Contains(known, name) {
			return fmt.Errorf("no overlay has the profile %q; %s", name, suggest.Hint(name, slices.Compact(known)))
		}
	}
	return nil
}

// checked is the little that is kept of an overlay, so that a repository's releases need not be in memory at once.
type checked struct {
	report.OverlayStatus
	identity    string
	hasNoSource bool
	overlay     *rules.Overlay
	// extends holds the identities of the overlay's shared files.
	extends map[string]bool
	// runs has an entry for each of Profiles.
	runs     []profileRun
	mayWrite func(path string) error
}

// profileRun is what one profile of an overlay has to do with other overlays.
type profileRun struct {
	sections []*rules.Section
	spare    []finding.Finding
	objects  []heldObject
	// nodes is the identity of its node list, or "".
	nodes            string
	allowsDuplicates bool
}

func (c *checked) check(ctx context.Context, parsed *rules.Overlay, library *workspace.Library, options StatusOptions) (err error) {
	if c.overlay, err = parsed.Link(library); err != nil {
		return err
	}
	c.extends = map[string]bool{}
	for _, shared := range c.overlay.Shared {
		c.extends[library.Identity(shared.Name)] = true
	}
	if c.hasNoSource = len(parsed.Sources) == 0; c.hasNoSource {
		f := finding.New(finding.PassedOver, kube.ID{}, "it has no source, so there is no release to check")
		c.Findings = []finding.Finding{f.WithHint("set source, or give refit check the release").In("", finding.Location{File: c.Path})}
		return nil
	}
	chosen := slices.DeleteFunc(c.overlay.SplitProfiles(options.Profile), func(name string) bool { return !slices.Contains(c.overlay.ProfileNames(), name) })
	w, err := workspace.Open(ctx, workspace.Options{Overlay: c.Path, Profile: rules.JoinProfiles(chosen...), Reader: options.Reader, Library: library, Reviews: true})
	if w != nil {
		c.mayWrite = w.CheckOutput
		defer func() { w.Release, w.Lock = nil, nil }() // CheckOutput needs neither
	}
	if err != nil {
		return err
	}
	in, err := w.Input()
	if err != nil {
		return err
	}
	in.ValidateAll, in.CheckOrder, in.Locked, c.overlay = true, true, options.Locked, w.Overlay
	profiles, results := in.AllProfiles(), make([]*engine.Result, 1)
	if options.Profile == "" {
		results, err = engine.ApplyAllProfiles(in.Baseline(), in, w.ClusterFor, engine.Options{DryRun: true})
	} else {
		profiles = []string{in.Profile}
		results[0], err = engine.Apply(in)
	}
	if err != nil {
		return err
	}
	for i, profile := range profiles {
		c.Profiles = append(c.Profiles, report.ProfileStatus{Name: cmp.Or(options.Profile, profile), Counts: report.CountsOf(results[i].Findings)})
		run := profileRun{sections: results[i].Matches.Sections, spare: results[i].Spare, objects: heldBy(results[i], library)}
		run.allowsDuplicates = results[i].Matches.Allows(finding.New(finding.DuplicateObject, kube.ID{}, ""))
		if nodes := w.Overlay.NodesFile(profile); nodes != "" {
			run.nodes = library.Identity(nodes)
		}
		c.runs = append(c.runs, run)
	}
	merged := engine.Merge(results)
	c.Findings, c.Namesakes = merged.Findings, merged.Namesakes
	return nil
}

func unreadable(path string, err error) finding.Finding {
	fault, isPlaced := errors.AsType[*finding.InputError](err)
	if !isPlaced || fault.Location.File == "" {
		return finding.New(finding.Unreadable, kube.ID{}, "%v", err).In("", finding.Location{File: filepath.Clean(path)})
	}
	return finding.New(finding.Unreadable, kube.ID{}, "%s", fault.Problem).WithHint("%s", fault.Hint).In("", fault.Location)
}
