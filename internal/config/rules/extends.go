package rules

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/yaml/tree"
)

// The limits of extends. The files of one overlay are also no larger together than [MaxSize].
const (
	MaxExtendsDepth = 16
	MaxExtended     = 100
)

// Files is where extended overlays come from.
type Files interface {
	// Shared returns the overlay at a path, as [ParseShared] reads it.
	Shared(path string) (*Overlay, error)
	// Identity is equal for paths that lead to one file.
	Identity(path string) string
}

// ParseShared is [Parse] for an overlay that another extends. It does not follow the file's own extends.
func ParseShared(name, text string) (*Overlay, error) { return parse(name, text, true) }

func (p *parser) extends(path tree.Path) []string {
	if p.at(path).Len() > MaxExtended {
		p.fail(path, fmt.Sprintf("extends names more than %d files", MaxExtended), "merge some of them")
		return nil
	}
	paths := p.texts(path)
	for i, text := range paths {
		if text == "" {
			p.fail(path.Index(i), "an entry of extends is empty", "give the path of an overlay, from this file's folder")
		} else if httpURL().MatchString(text) {
			p.fail(path.Index(i), "extends takes paths, not URLs", "keep a copy of that overlay in your repository, and give its path")
		}
	}
	return paths
}

// Beside resolves a path that the overlay of the given name holds.
func Beside(name, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(name), filepath.FromSlash(path))
}

// Link returns a newly parsed overlay together with all that it extends. Its edits stay linked.
func (o *Overlay) Link(files Files) (*Overlay, error) {
	l := linker{files: files, isRead: map[string]bool{}}
	if err := l.follow(o, files.Identity(o.Name)); err != nil {
		return nil, err
	}
	return o.linked(files, l.shared), nil
}

// linker gathers overlays depth first, each after those that it extends.
type linker struct {
	files  Files
	shared []*Overlay
	isRead map[string]bool
	size   int
	// names and identities are of the files that lead to the current one.
	names, identities []string
}

func (l *linker) follow(o *Overlay, identity string) error {
	depth := len(l.names)
	l.names, l.identities = append(l.names, o.Name), append(l.identities, identity)
	defer func() { l.names, l.identities = l.names[:depth], l.identities[:depth] }()
	for i, entry := range o.Extends {
		path := Beside(o.Name, entry)
		identity := l.files.Identity(path)
		fail := func(problem, hint string) error {
			return &finding.InputError{Location: o.Locate(o.origin(tree.Keys("extends").Index(i))), Problem: problem, Hint: hint}
		}
		switch start := slices.Index(l.identities, identity); {
		case start >= 0:
			return fail("a cycle: "+strings.Join(l.names[start:], " extends ")+" extends "+l.names[start], "delete one of these entries")
		case l.isRead[identity]:
			continue
		case depth == MaxExtendsDepth:
			return fail(fmt.Sprintf("extends goes more than %d files deep", MaxExtendsDepth), "list the files side by side in one extends")
		case len(l.isRead) == MaxExtended:
			return fail(fmt.Sprintf("%s extends more than %d files in all", l.names[0], MaxExtended), "merge some of them")
		}
		l.isRead[identity] = true
		shared, err := l.files.Shared(path)
		if _, isInFile := errors.AsType[*finding.InputError](err); isInFile {
			return err
		} else if err != nil {
			problem, hint, _ := strings.Cut(err.Error(), "; ")
			return fail("cannot extend "+problem, cmp.Or(hint, "a path in extends starts from the folder of the file that has it"))
		}
		if l.size += len(shared.Text()); l.size > MaxSize {
			return fail(fmt.Sprintf("the files that %s extends are larger than %d MiB together", l.names[0], MaxSize>>20), "extend fewer of them")
		}
		if err := l.follow(shared, identity); err != nil {
			return err
		}
		l.shared = append(l.shared, shared)
	}
	return nil
}

func (o *Overlay) linked(files Files, shared []*Overlay) *Overlay {
	next := *o
	next.files, next.Shared, next.Profiles = files, shared, nil
	for _, file := range slices.Backward(shared) {
		next.Kinds = slices.Concat(next.Kinds, file.Kinds) // the first row that fits counts
	}
	// A profile that only shared files have gets an empty section here, for edits to go to.
	for _, file := range append(slices.Clip(shared), o) {
		for _, name := range file.ProfileNames() {
			if next.profile(name) != nil {
				continue
			}
			section := o.profile(name)
			if section == nil {
				section = &Section{Profile: name, Origin: o.origin(tree.Keys("profiles", name))}
			}
			next.Profiles = append(next.Profiles, section)
		}
	}
	return &next
}

// Reparse reads another text of the same file, and whatever that comes to extend.
func (o *Overlay) Reparse(text string) (*Overlay, error) {
	next, err := parse(o.Name, text, o.isShared)
	switch {
	case err != nil || o.files == nil:
		return next, err
	case slices.Equal(next.Extends, o.Extends):
		return next.linked(o.files, o.Shared), nil
	}
	return next.Link(o.files)
}

// Files returns the overlays that o extends, and then o itself.
func (o *Overlay) Files() []*Overlay { return append(slices.Clip(o.Shared), o) }

// FileOf returns the one of [Overlay.Files] that an origin lies in.
func (o *Overlay) FileOf(origin finding.Origin) *Overlay {
	if i := slices.IndexFunc(o.Shared, func(file *Overlay) bool { return file.Name == origin.File }); i >= 0 {
		return o.Shared[i]
	}
	return o
}

// ChangeFile is [Overlay.Change] for any of [Overlay.Files]. A shared file's new value is never saved: it shows what a change there would do.
func (o *Overlay) ChangeFile(file *Overlay, want *tree.Value) (*Overlay, error) {
	i := slices.Index(o.Shared, file)
	if i < 0 {
		return o.Change(want)
	}
	changed, err := file.Change(want)
	if err != nil || changed == file {
		return o, err
	}
	next := *o
	next.Shared = slices.Clone(o.Shared)
	next.Shared[i] = changed
	return &next, nil
}

// WithSharedOf undoes every [Overlay.ChangeFile] of a shared file since an earlier version of the overlay.
func (o *Overlay) WithSharedOf(earlier *Overlay) *Overlay {
	if o.Text() == earlier.Text() {
		return earlier
	}
	next := *o
	next.Shared = earlier.Shared
	return &next
}

// WithRulesFirst returns the overlay with more rules at the start of a profile's workloads or objects.
func (o *Overlay) WithRulesFirst(profile, list string, first ...*tree.Value) (*Overlay, error) {
	path := o.Section(profile).Origin.Path
	section := o.Value().At(path)
	all := tree.NewList(slices.Concat(first, section.Get(list).Items())...)
	return o.Change(o.Value().Set(path, withBefore(section, list, all, "objects", "profiles")))
}
