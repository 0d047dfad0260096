package finding

import (
	"fmt"
	"slices"

	"refit/internal/yaml/tree"
)

// Location is a position in a file. Line and Column are 0 when unknown.
type Location struct {
	File         string
	Line, Column int
}

func (l Location) String() string {
	switch {
	case l.Column > 0:
		return fmt.Sprintf("%s:%d:%d", l.File, l.Line, l.Column)
	case l.Line > 0:
		return fmt.Sprintf("%s:%d", l.File, l.Line)
	}
	return l.File
}

// Origin is a part of an overlay. Unlike a line number, it outlasts edits to other parts.
type Origin struct {
	// File is the overlay's name, and Path leads from its root to the part.
	File string
	Path tree.Path
	// Shared is set for a part of a file that the overlay at hand extends.
	Shared bool
}

// IsZero reports whether o names no part of any overlay.
func (o Origin) IsZero() bool { return o.Path == nil }

// At returns the origin of another part of the same file.
func (o Origin) At(path tree.Path) Origin { return Origin{o.File, path, o.Shared} }

// Key returns the origin further down, through map keys.
func (o Origin) Key(keys ...string) Origin { return o.At(o.Path.Key(keys...)) }

// Index returns the origin of an item of the list at o.
func (o Origin) Index(i int) Origin { return o.At(o.Path.Index(i)) }

// Join returns the origin further down, along rest.
func (o Origin) Join(rest tree.Path) Origin { return o.At(o.Path.Join(rest)) }

// Equal reports whether o and other are the same part.
func (o Origin) Equal(other Origin) bool {
	return o.File == other.File && slices.Equal(o.Path, other.Path)
}

// Contains reports whether other is o, or lies inside it.
func (o Origin) Contains(other Origin) bool {
	return o.File == other.File && other.Path.HasPrefix(o.Path)
}

// String differs between origins that differ, so it can be a map's key.
func (o Origin) String() string { return o.File + ":" + o.Path.String() }

// InputError is a fault in what the user gave. Its Location is empty until the file is known.
type InputError struct {
	Location      Location
	Problem, Hint string
}

func (e *InputError) Error() string {
	if e.Location == (Location{}) {
		return e.Problem + "; " + e.Hint
	}
	return fmt.Sprintf("%s: %s; %s", e.Location, e.Problem, e.Hint)
}
