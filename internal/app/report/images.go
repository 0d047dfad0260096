package report

import (
	"slices"
	"strings"

	"refit/internal/engine"
	"refit/internal/kube/images"
	"refit/internal/kube/release"
	"refit/internal/parallel"
	"refit/internal/text/textfmt"
)

// Images lists every image that the release names, once and sorted. With pairs, it
// lists those that the overlay changes, each with the reference that it becomes.
func Images(result *engine.Result, pairs bool) string {
	lines := slices.Concat(parallel.Map(result.Release.Objects(), func(object *release.Object) []string {
		switch {
		case object.AsWorkload() == nil && !object.MayNameImages():
			return nil
		case pairs:
			return changedImages(images.All(object.Parse()), images.All(result.Parse(object)))
		}
		return each(images.In(object.Parse()), func(f images.Found) string { return textfmt.Printable(f.Reference) + "\n" })
	})...)
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "")
}

func changedImages(vendor, mine []images.Found) (lines []string) {
	for i, old := range vendor {
		at := slices.IndexFunc(mine, func(f images.Found) bool { return f.Place == old.Place })
		if at < 0 && len(mine) == len(vendor) && slices.Equal(mine[i].Path, old.Path) && isSamePlace(mine[i], old) {
			at = i
		}
		if at >= 0 && mine[at].Reference != old.Reference {
			lines = append(lines, textfmt.Printable(old.Reference)+" "+textfmt.Printable(mine[at].Reference)+"\n")
		}
	}
	return lines
}

// isSamePlace allows for an image in a list, which goes by its own name, and which a mirror may rename.
func isSamePlace(a, b images.Found) bool { return a.List != "" && a.List == b.List }
