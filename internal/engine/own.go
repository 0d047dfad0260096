package engine

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"refit/internal/config/rules"
	"refit/internal/engine/assess"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
)

// mostJoins bounds the sets of added objects that are remembered, since an editor makes ever new ones.
const mostJoins = 16

// ownObjects joins the user's objects to the vendor's release. Profiles that add the same files, and an editor's
// successive results, share their parses.
type ownObjects struct {
	vendors *Baseline

	mutex  sync.Mutex
	parsed map[[sha256.Size]byte]*release.Release
	joins  []join
}

type join struct {
	parts    []*release.Release
	baseline *Baseline
}

// WithAllAdded returns the baseline with what any profile adds, for a caller that matches all rules at once.
// What cannot be read is left out here, and is an error for the run of its profile.
func (b *Baseline) WithAllAdded(in Input) *Baseline {
	var all []*release.Release
	isKnown := map[kube.ID]bool{}
	for _, section := range in.Overlay.Sections() {
		parts, _ := b.own.read(in, []*rules.Section{section})
		for _, part := range parts {
			// Two profiles may each have their own version of an object.
			if slices.ContainsFunc(part.Objects(), func(object *release.Object) bool { return !isKnown[object.ID] }) {
				all = append(all, part)
			}
			for _, object := range part.Objects() {
				isKnown[object.ID] = true
			}
		}
	}
	return b.own.join(all)
}

// read returns the objects of each entry of add. A path that is named twice counts once.
func (o *ownObjects) read(in Input, sections []*rules.Section) (parts []*release.Release, _ error) {
	count := 0
	for _, section := range sections {
		for _, entry := range section.Add {
			part, err := o.readEntry(in, entry)
			if err != nil {
				return nil, locatedError(err, entry, in.Overlay.Locate(entry.Origin))
			}
			if slices.Contains(parts, part) {
				continue
			}
			parts = append(parts, part)
			if count += len(part.Objects()); count > rules.MaxAddedObjects {
				return nil, rules.TooManyAdded(in.Overlay.Locate(entry.Origin))
			}
		}
	}
	return parts, nil
}

// locatedError points an error at its entry of add, unless it has a place in a file of its own.
func locatedError(err error, entry rules.Addition, at finding.Location) error {
	fault, hasLocation := errors.AsType[*finding.InputError](err)
	if !hasLocation {
		return fmt.Errorf("%s: add: %w", at, err)
	}
	if entry.Path == "" {
		fault.Location = at
	}
	return fault
}

func (o *ownObjects) readEntry(in Input, entry rules.Addition) (*release.Release, error) {
	if entry.Path == "" {
		return o.parseOnce(release.File{Name: entry.Origin.String(), Text: entry.Text, Origin: entry.Origin})
	}
	if in.ReadAdded == nil {
		return nil, fmt.Errorf("%s is a path, and no file is read here; write its objects inline", entry.Path)
	}
	files, err := in.ReadAdded(entry)
	if err != nil {
		return nil, err
	}
	return o.parseOnce(files...)
}

// parse reads each file on its own.
func (o *ownObjects) parse(files []release.File) (parts []*release.Release, err error) {
	parts = make([]*release.Release, len(files))
	for i, file := range files {
		if parts[i], err = o.parseOnce(file); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

func (o *ownObjects) parseOnce(files ...release.File) (*release.Release, error) {
	hash := sha256.New()
	for _, file := range files {
		fmt.Fprintf(hash, "%s\x00%s\x00", file.Name, file.Text)
	}
	key := [sha256.Size]byte(hash.Sum(nil))
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if known := o.parsed[key]; known != nil {
		return known, nil
	}
	part, err := o.vendors.History.Release.ParseOwn(files...)
	if o.parsed == nil {
		o.parsed = map[[sha256.Size]byte]*release.Release{}
	}
	o.parsed[key] = part
	return part, err
}

// join returns the vendor's baseline with more objects. They have no bearing on how the release relates to the lock.
func (o *ownObjects) join(parts []*release.Release) *Baseline {
	if len(parts) == 0 {
		return o.vendors
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if i := slices.IndexFunc(o.joins, func(j join) bool { return slices.Equal(j.parts, parts) }); i >= 0 {
		return o.joins[i].baseline
	}
	joined := *o.vendors
	joined.History = joined.History.Of(joined.History.Release.With(parts...))
	joined.vendor = assess.ReadVendor(joined.History.Release)
	o.joins = append(o.joins[max(len(o.joins)-mostJoins, 0):], join{slices.Clone(parts), &joined})
	return &joined
}

// forgetUnjoined drops the parses that no remembered join holds. It is for between runs, as a run tells objects apart by their pointers.
func (o *ownObjects) forgetUnjoined() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	isJoined := map[*release.Release]bool{}
	for _, j := range o.joins {
		for _, part := range j.parts {
			isJoined[part] = true
		}
	}
	maps.DeleteFunc(o.parsed, func(_ [sha256.Size]byte, part *release.Release) bool { return !isJoined[part] })
}
