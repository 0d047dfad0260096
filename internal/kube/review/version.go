package review

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/rename"
	"refit/internal/text/lazy"
)

var (
	wholeVersion = lazy.Regexp(`(\bv)?\d+\.\d+\.\d+(-(alpha|beta|rc|pre|dev)[.-]?\d*\b)?`)
	minorVersion = lazy.Regexp(`(\bv)?\d+\.\d+`)
)

const mostVersionsOfOneProgram = 3

// VersionOf returns the version of a release, or "" if it shows none. That is the one in its location,
// else the one that most of its objects are labelled with, else the tag of its main image.
func VersionOf(vendor *release.Release, workloads []*rename.Fingerprint) string {
	file := vendor.Files()[0]
	location := versionedPart(file.Name)
	labels := map[string]int{}
	for _, object := range vendor.Objects() {
		if !object.IsOwn() {
			labels[object.Labels.Get("app.kubernetes.io/version").Text()]++
		}
	}
	// A bundle of many programs, each with its own version, has none but that of its location.
	if delete(labels, ""); len(labels) > mostVersionsOfOneProgram {
		return cmp.Or(file.Version, wholeVersion().FindString(location), minorVersion().FindString(location))
	}
	if version := cmp.Or(file.Version, wholeVersion().FindString(location), commonest(labels), minorVersion().FindString(location)); version != "" {
		return version
	}
	return MainTag(workloads)
}

// versionedPart returns a local file's name and then its folder's. Folders further up are the user's business.
func versionedPart(location string) string {
	if strings.Contains(location, "://") {
		return ""
	}
	return filepath.Base(location) + " " + filepath.Base(filepath.Dir(location))
}

// MainTag returns the version that most images have. One counts for more if the workloads are named after it, as they are not after a sidecar.
func MainTag(workloads []*rename.Fingerprint) string {
	tags, product := map[string]int{}, wordsInAllNames(workloads)
	for _, w := range workloads {
		words := product
		if len(words) == 0 {
			words = strings.SplitN(w.ID.Name, "-", 2)[:1]
		}
		for _, c := range w.Containers {
			image := kube.ParseImage(c.Image)
			tags[image.Tag]++
			for _, word := range words {
				if strings.Contains(image.Repository[strings.Index(image.Repository, "/")+1:], word) {
					tags[image.Tag] += 2
				}
			}
		}
	}
	return commonest(tags)
}

func wordsInAllNames(workloads []*rename.Fingerprint) (words []string) {
	for i, w := range workloads {
		own := strings.Split(w.ID.Name, "-")
		if i == 0 {
			words = slices.Compact(slices.Sorted(slices.Values(own)))
		}
		words = slices.DeleteFunc(words, func(word string) bool { return !slices.Contains(own, word) })
	}
	return words
}

// commonest returns the version with the highest count, or "" for a tie. Other text, such as "latest", does not count.
func commonest(counts map[string]int) (best string) {
	highest := 0
	for text, count := range counts {
		switch {
		case count < highest || parseVersion(text) == nil:
		case count == highest:
			best = ""
		default:
			best, highest = text, count
		}
	}
	return best
}

func parseVersion(text string) *semver.Version {
	// Digits alone are as likely a commit or a build number.
	if !strings.ContainsAny(text, ".v") {
		return nil
	}
	version, _ := semver.NewVersion(text)
	return version
}

// Step is how one version relates to the one before it.
type Step int

// Unknown is for the same version too.
const (
	Unknown Step = iota
	Down
	Up
	UpMajor
)

// StepBetween compares two versions or image tags.
func StepBetween(from, to string) Step {
	old, now := parseVersion(from), parseVersion(to)
	switch {
	case old == nil || now == nil || old.Equal(now):
		return Unknown
	case now.Major() > old.Major():
		return UpMajor
	case now.GreaterThan(old):
		return Up
	}
	// What follows a dash may be a variant, as in 1.2.0-alpine, which is no earlier than 1.2.0.
	if whole, _ := now.SetPrerelease(""); !whole.LessThan(old) && wholeVersion().FindString(to) != to {
		return Unknown
	}
	return Down
}
