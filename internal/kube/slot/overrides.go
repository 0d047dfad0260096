package slot

import (
	"strings"

	"refit/internal/yaml/tree"
)

// Overrides returns the parts of an object that, by the slot's row, take precedence over one of its settings.
func (s *Slot) Overrides(setting string, object *tree.Value) (places []tree.Path) {
	for text := range strings.SplitSeq(strings.ReplaceAll(s.Row.OverriddenBy[setting], "{}", s.word), "|") {
		pattern := s.at.join(strings.TrimSpace(text))
		var prefix string
		if last := &pattern[len(pattern)-1]; strings.HasSuffix(last.key, wildcard) {
			prefix, last.key = strings.TrimSuffix(last.key, wildcard), wildcard
		}
		for _, m := range pattern.expand(object) {
			if strings.HasPrefix(m.at[len(m.at)-1].key, prefix) && !m.at.get(object).IsEmpty() {
				places = append(places, m.at.resolve(object))
			}
		}
	}
	return places
}
