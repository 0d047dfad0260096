package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"refit/internal/external/safefile"
	"refit/internal/external/source"
	"refit/internal/text/textfmt"
)

// sourceLocations returns where the overlay's source leads.
func (w *Workspace) sourceLocations() []string { return w.allBeside(w.Overlay.Sources) }

func (w *Workspace) allBeside(sources []string) (locations []string) {
	for _, location := range sources {
		locations = append(locations, w.beside(location))
	}
	return locations
}

// Sources returns the release's locations as the overlay would give them, without any credentials. It is nil if one
// is stdin, a pipe, or a URL that may name another file without them, and if they are only a part of the source.
func (w *Workspace) Sources() (sources []string) {
	if w.nextSources != nil {
		return w.nextSources // all that they hold, the overlay holds already
	}
	for _, location := range w.Locations {
		sources = append(sources, w.asSource(location))
	}
	if slices.Contains(sources, "") || w.CheckWholeSource() != nil || len(slices.Compact(slices.Sorted(slices.Values(sources)))) < len(sources) {
		return nil
	}
	return sources
}

func (w *Workspace) asSource(location string) string {
	isIt := func(known string) bool {
		return location == w.beside(known) || safefile.Same(location, w.beside(known))
	}
	switch known := slices.IndexFunc(w.Overlay.Sources, isIt); {
	case location == "-":
		return ""
	case known >= 0:
		return w.Overlay.Sources[known]
	case source.IsURL(location) && !source.CanBeSaved(location):
		return ""
	case source.IsURL(location):
		return source.Redact(location)
	}
	if info, err := os.Stat(location); err != nil || !info.Mode().IsRegular() && !info.IsDir() {
		return ""
	}
	absolute, _ := filepath.Abs(location)
	folder, _ := filepath.Abs(filepath.Dir(w.OverlayPath))
	if relative, err := filepath.Rel(folder, absolute); err == nil && safefile.Same(w.beside(relative), location) {
		return filepath.ToSlash(relative)
	}
	return absolute
}

// CheckWholeSource refuses fewer files than the overlay's source lists, since moving it to them would lose the rest.
// A folder, stdin or a pipe may well hold them all.
func (w *Workspace) CheckWholeSource() error {
	mayHoldSeveral := func(location string) bool {
		info, err := os.Stat(location)
		return location == "-" || err == nil && !info.Mode().IsRegular()
	}
	if len(w.Locations) >= len(w.Overlay.Sources) || slices.ContainsFunc(w.Locations, mayHoldSeveral) {
		return nil
	}
	return fmt.Errorf("%s: source lists %d locations, and this names %s; name them all, use --to for another version, or edit source and name none",
		w.OverlayPath, len(w.Overlay.Sources), textfmt.Count(len(w.Locations), "location"))
}

// WhyNoSource says why a URL of the release is not saved as the source, and what to do. It is "" for any other release.
func (w *Workspace) WhyNoSource() string {
	if !slices.ContainsFunc(w.Locations, func(location string) bool { return source.IsURL(location) && w.asSource(location) == "" }) || w.nextSources != nil {
		return ""
	}
	return "A query parameter of the URL may be a credential, so source is not set to it; if there is none, write the whole URL there yourself."
}

// PublicURL returns the release's location if it is one URL that needs no credentials, or else "".
func (w *Workspace) PublicURL() string {
	if len(w.Locations) != 1 || !source.IsURL(w.Locations[0]) || source.Redact(w.Locations[0]) != w.Locations[0] {
		return ""
	}
	return w.Locations[0]
}
