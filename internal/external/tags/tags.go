// Package tags finds the other versions of a release, from the git tags of its repository.
package tags

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"refit/internal/external/source"
	"refit/internal/parallel"
	"refit/internal/text/textfmt"
)

const (
	// Latest asks for the newest version.
	Latest = "latest"
	// MaxPassedOver bounds the requests for a file that the vendor has stopped publishing.
	MaxPassedOver = 50
)

// These say that a location does not lead to other versions, which is no fault.
var (
	ErrNoRepository = errors.New("source shows no git repository; set tags in the overlay to its URL")
	ErrNoVersion    = errors.New("source shows no version; point it at a URL that has one")
	ErrNoTag        = errors.New("source follows a branch or commit, and no tag was found with its file; to move it, give refit upgrade another URL")
)

// Version is one version of a release. A tag does not promise that there is a file at URL.
type Version struct{ Tag, URL string }

// Finder lists each repository only once. It is safe for concurrent use.
type Finder struct {
	Reader source.Reader

	byRepository parallel.Answers[string, []*tag]
}

// Versions is the versions of one release.
type Versions struct {
	reader   source.Reader
	location string
	address  address
	// all holds every series, with the newest first.
	all []*tag
	// others holds the release's other files, which a version must have too.
	others []*Versions
}

// Find returns the versions of the release at location, whose other files are at others. repository may be "" if location shows it.
func (f *Finder) Find(ctx context.Context, location, repository string, others ...string) (*Versions, error) {
	hosted, _ := source.ParseHosted(location)
	if repository = cmp.Or(repository, hosted.Repository); repository == "" || location == "" {
		return nil, ErrNoRepository
	}
	all, err := f.byRepository.Get(repository, func() ([]*tag, error) { return listTags(ctx, f.Reader, repository) })
	if err != nil {
		return nil, err
	}
	v := &Versions{reader: f.Reader, location: location, address: addressOf(location, all), all: all}
	if v.address.current == nil && !v.address.isRefTheVersion {
		return nil, ErrNoVersion
	}
	for _, other := range others {
		v.others = append(v.others, &Versions{reader: f.Reader, location: other, address: addressOf(other, all), all: all})
	}
	return v, nil
}

// Current returns the tag that the location is at, or "" if it follows a branch or the latest release.
func (v *Versions) Current() string {
	if v.address.current == nil {
		return ""
	}
	return v.address.current.name
}

// Newer returns the versions after the current one, with the newest first. Prereleases count only from a prerelease.
func (v *Versions) Newer() ([]Version, error) {
	series, err := v.series()
	current := v.address.current
	return v.versions(series, func(t *tag) bool { return v.counts(t) && (current == nil || compare(t, current) > 0) }), err
}

func (v *Versions) counts(t *tag) bool {
	return !t.isPrerelease() || v.address.current != nil && v.address.current.isPrerelease()
}

func (v *Versions) versions(tags []*tag, isWanted func(*tag) bool) (versions []Version) {
	wanted := slices.DeleteFunc(slices.Clone(tags), func(t *tag) bool { return !isWanted(t) })
	for _, t := range slices.CompactFunc(wanted, func(a, b *tag) bool { return compare(a, b) == 0 }) {
		versions = append(versions, Version{t.name, v.address.at(t)})
	}
	return versions
}

// series returns the tags of the location's own product, of which there is at least one.
func (v *Versions) series() ([]*tag, error) {
	bySeries := map[string][]*tag{}
	var newest []string
	for _, t := range v.all {
		if bySeries[t.series()] == nil {
			newest = append(newest, t.name)
		}
		bySeries[t.series()] = append(bySeries[t.series()], t)
	}
	current := v.address.current
	switch {
	case len(v.all) == 0:
		return nil, errors.New("no tag of the repository is a version such as v1.2.0; if the versions are in another, set tags in the overlay to its URL")
	case current != nil && bySeries[current.series()] != nil:
		return bySeries[current.series()], nil
	case current != nil && v.address.isRefTheVersion:
		return nil, fmt.Errorf("the repository has no tag like %s, only such as %s; check source and tags in the overlay", current.name, textfmt.Join(newest, "and", 3))
	case bySeries[""] != nil:
		return bySeries[""], nil
	case len(bySeries) == 1:
		return v.all, nil
	}
	return nil, fmt.Errorf("source does not show which tags are its own: those like %s; name a whole tag, as in: refit upgrade --to TAG", textfmt.Join(newest, "or", 3))
}

// Choice is the version that was asked for.
type Choice struct {
	Version
	// PassedOver holds the newer tags that lack the file, with the newest first.
	PassedOver []string
}

// Latest returns the newest version that has every file, which may be the current one.
func (v *Versions) Latest(ctx context.Context) (Choice, error) {
	newer, err := v.Newer()
	if err != nil {
		return Choice{}, err
	}
	choice, err := v.firstWithFile(ctx, newer)
	if v.Current() == "" && !v.address.IsAsset && choice.Tag == "" && len(choice.PassedOver) > 0 && (err == nil || errors.Is(err, errTooMany)) {
		return choice, ErrNoTag
	}
	if err != nil || choice.Tag != "" {
		return choice, err
	}
	if v.Current() == "" {
		return choice, errNoFile(choice.PassedOver)
	}
	choice.Version = Version{v.Current(), v.location}
	return choice, nil
}

var errTooMany = fmt.Errorf("past the limit of %d tags without the file", MaxPassedOver)

func errNoFile(tags []string) error {
	if len(tags) == 0 {
		return errors.New("the repository has only prereleases; name one, as in: refit upgrade --to VERSION")
	}
	return fmt.Errorf("the vendor has no such file in %s; if it has moved, give refit upgrade the new URL", textfmt.Join(tags, "or", 3))
}

func (v *Versions) firstWithFile(ctx context.Context, candidates []Version) (choice Choice, _ error) {
	// A host may answer 403 or a web page for a file that it lacks, and a private one 404 for a file that it has. The current file tells which.
	probeCurrent := sync.OnceValue(func() error { return v.reader.Probe(ctx, v.location) })
	for _, candidate := range candidates {
		var err error
		if source.IsURL(candidate.URL) {
			err = v.reader.Probe(ctx, candidate.URL)
		}
		answer, _ := errors.AsType[*source.StatusError](err)
		switch {
		case err == nil:
			if isWhole, err := v.othersHave(ctx, candidate.Tag); err != nil {
				return choice, err
			} else if isWhole {
				choice.Version = candidate
				return choice, nil
			}
		case errors.Is(err, source.ErrWebPage) && probeCurrent() == nil:
		case !isHidden(err), answer.IsDenied() && probeCurrent() != nil:
			return choice, err
		}
		if len(choice.PassedOver) == MaxPassedOver {
			return choice, fmt.Errorf("%w: %w", errTooMany, errNoFile(choice.PassedOver))
		}
		choice.PassedOver = append(choice.PassedOver, candidate.Tag)
	}
	if len(candidates) > 0 {
		return choice, probeCurrent()
	}
	return choice, nil
}

// othersHave reports whether the release's other files are all at a tag.
func (v *Versions) othersHave(ctx context.Context, name string) (bool, error) {
	for _, other := range v.others {
		series, _ := other.series() // without one, the whole name still finds the tag
		if choice, err := other.firstWithFile(ctx, other.matching(name, series)); err != nil || choice.Tag == "" {
			return false, err
		}
	}
	return true, nil
}

// Choose returns the version that a user asks for: [Latest], a tag, its number, or the start of one, such as 1.13.
func (f *Finder) Choose(ctx context.Context, location, repository, wanted string, others ...string) (Choice, error) {
	v, err := f.Find(ctx, location, repository, others...)
	switch {
	case err != nil && ctx.Err() == nil:
		// A whole version needs no list of tags.
		if version, ok := byText(location, wanted); ok {
			return Choice{Version: version}, nil
		}
		return Choice{}, err
	case err != nil:
		return Choice{}, err
	case wanted == Latest:
		return v.Latest(ctx)
	}
	return v.named(ctx, wanted)
}

// byText puts a whole version into a location that shows one.
func byText(location, wanted string) (Version, bool) {
	a, t := addressOf(location, nil), parseTag(wanted, "")
	if a.current == nil || t == nil || !t.hasPatch() && a.current.hasPatch() {
		return Version{}, false
	}
	if t.series() == "" {
		t = parseTag(a.current.prefix+t.number, "")
	}
	return Version{t.name, a.at(t)}, true
}

// matching returns the versions that wanted may mean, with the newest first.
func (v *Versions) matching(wanted string, series []*tag) []Version {
	number := strings.TrimLeft(wanted, "vV")
	isInLine := func(t *tag) bool {
		return v.counts(t) && (strings.HasPrefix(t.number, number+".") || strings.HasPrefix(t.name, wanted+"."))
	}
	candidates := v.versions(series, func(t *tag) bool { return t.hasPatch() && t.number == number })
	if len(candidates) == 0 {
		candidates = v.versions(series, func(t *tag) bool { return t.number == number || isInLine(t) })
	}
	if len(candidates) == 0 {
		candidates = v.versions(v.all, func(t *tag) bool { return t.name == wanted })
	}
	return candidates
}

func (v *Versions) named(ctx context.Context, wanted string) (Choice, error) {
	series, err := v.series()
	candidates := v.matching(wanted, series)
	if len(candidates) == 0 {
		return Choice{}, cmp.Or(err, v.errUnknown(wanted, series))
	}
	if len(candidates) == 1 {
		// There is nothing to fall back on, and the error of each other file can then name it.
		v = &Versions{reader: v.reader, location: v.location}
	}
	choice, err := v.firstWithFile(ctx, candidates)
	if err == nil && choice.Tag == "" {
		err = errNoFile(choice.PassedOver)
	}
	return choice, err
}

func (v *Versions) errUnknown(wanted string, series []*tag) error {
	var names []string
	for _, version := range v.versions(series, v.counts) {
		names = append(names, version.Tag)
	}
	return fmt.Errorf("no tag is version %s; choose %s", wanted, textfmt.Join(append([]string{Latest}, names...), "or", 6))
}
