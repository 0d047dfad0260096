package match

import (
	"slices"

	"refit/internal/config/setting"
)

// Defaults returns the defaults of some steps. Of two for one field, it keeps the later.
func Defaults(steps []Step) (defaults []setting.Default) {
	for _, step := range steps {
		for _, part := range step.Parts {
			for _, d := range part.DefaultsIn(part.Container) {
				defaults = append(slices.DeleteFunc(defaults, func(earlier setting.Default) bool { return d.Is(earlier.Field) }), d)
			}
		}
	}
	return defaults
}
