package review

import (
	"maps"
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/kube/images"
	"refit/internal/yaml/tree"
)

// readImages leaves out the images of a workload's own containers, which its fingerprint has.
func (f *Facts) readImages(object *tree.Value, isWorkload bool) {
	find := images.In
	if isWorkload {
		find = images.BesideContainers
	}
	for _, found := range find(object) {
		if isFitForLock(found) {
			f.Images = with(f.Images, found.Place, found.Reference)
		}
	}
}

// isFitForLock keeps out user:password, which has the form of a short image.
func isFitForLock(found images.Found) bool {
	name := found.Name[strings.LastIndexByte(found.Name, '.')+1:]
	return strings.Contains(found.Reference, "/") || images.IsImage(name, found.Reference) ||
		wholeVersion().MatchString(kube.ParseImage(found.Reference).Tag)
}

// ImageChange is one place of an object that names another image than before.
type ImageChange struct{ Place, Old, New string }

// ImageChanges pairs images by their place or, where that is new, by their repository.
func ImageChanges(old, now *Facts) (changes []ImageChange) {
	if len(now.Images) == 0 {
		return nil
	}
	moved := map[string]string{}
	for _, place := range slices.Sorted(maps.Keys(old.Images)) {
		if now.Images[place] == "" {
			moved[kube.ParseImage(old.Images[place]).Repository] = old.Images[place]
		}
	}
	for _, place := range slices.Sorted(maps.Keys(now.Images)) {
		was, is := old.Images[place], now.Images[place]
		if was == "" {
			was = moved[kube.ParseImage(is).Repository]
		}
		if was != "" && was != is {
			changes = append(changes, ImageChange{place, was, is})
		}
	}
	return changes
}
