package rules

import (
	"slices"

	"refit/internal/yaml/tree"
)

// sources reads one location, or a list of them.
func (p *parser) sources(path tree.Path) []string {
	sources := p.texts(path)
	if p.at(path).IsScalar() && sources[0] == "" {
		return nil
	}
	isListed := map[string]bool{}
	for i, location := range sources {
		if location == "" {
			p.fail(path.Index(i), "an entry of source is empty", "give a URL or a path, or delete it")
		} else if isListed[location] {
			p.fail(path.Index(i), "source lists this twice", "keep one")
		}
		isListed[location] = true
	}
	return sources
}

// WithSource returns the overlay with its source set, or with no location left out. A list stays a list.
func (o *Overlay) WithSource(locations ...string) (*Overlay, error) {
	if slices.Equal(locations, o.Sources) {
		return o, nil
	}
	value := tree.NewStrings(locations...).OrNil()
	if len(locations) == 1 && o.Value().Get("source").Kind() != tree.List {
		value = value.Item(0)
	}
	return o.Change(withBefore(o.Value(), "source", value, append(sectionKeys, "profiles")...))
}
