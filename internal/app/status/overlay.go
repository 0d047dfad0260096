package status

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"refit/internal/app/report"
	"refit/internal/app/workspace"
	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/finding"
	"refit/internal/kube"
)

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

func checkOverlay(ctx context.Context, found workspace.Found, library *workspace.Library, options Options) *checked {
	c := &checked{OverlayStatus: report.OverlayStatus{Path: found.Path}, identity: library.Identity(found.Path)}
	c.mayWrite = func(path string) error { return workspace.CheckOutput(path, found.Files()) }
	err := found.Err
	if err == nil && ctx.Err() == nil {
		err = c.check(ctx, found.Overlay, library, options)
	}
	if err != nil {
		c.Findings = []finding.Finding{unreadable(found.Path, err)}
	}
	return c
}

func (c *checked) isExtendedIn(all []*checked) bool {
	return slices.ContainsFunc(all, func(other *checked) bool { return other.extends[c.identity] })
}

func (c *checked) check(ctx context.Context, parsed *rules.Overlay, library *workspace.Library, options Options) (err error) {
	if c.overlay, err = parsed.Link(library); err != nil {
		return err
	}
	c.extends = map[string]bool{}
	for _, shared := range c.overlay.Shared {
		c.extends[library.Identity(shared.Name)] = true
	}
	if len(parsed.Sources) == 0 {
		c.hasNoSource = true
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
	return c.checkProfiles(w, library, options)
}

func (c *checked) checkProfiles(w *workspace.Workspace, library *workspace.Library, options Options) error {
	in, err := w.Input()
	if err != nil {
		return err
	}
	c.overlay = w.Overlay
	in.ValidateAll, in.CheckOrder, in.Locked = true, true, options.Locked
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
