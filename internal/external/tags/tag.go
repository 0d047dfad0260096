package tags

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"

	"refit/internal/text/lazy"
)

// tag is a git tag that names a version.
type tag struct {
	// The name is prefix and then number, as in "controller-v" and "1.13.0".
	name, prefix, number string
	commit               string
	version              *semver.Version
}

var (
	// A number of three parts is looked for first, since a prefix may hold one of two: k8s-1.30-v2.0.0.
	tagForms = []func() *regexp.Regexp{
		lazy.Regexp(`^(|.*?[^\d.]\.?)(\d+\.\d+\.\d+(?:[-+].+)?)$`),
		lazy.Regexp(`^(|.*?[^\d.]\.?)(\d+\.\d+(?:[-+].+)?)$`),
	}
	counter = lazy.Regexp(`([A-Za-z])0*(\d)`)
)

// maxTagLength is that of a file's name, which git keeps a tag under.
const maxTagLength = 255

// parseTag returns nil for a name that is no version.
func parseTag(name, commit string) *tag {
	if len(name) > maxTagLength {
		return nil
	}
	for _, form := range tagForms {
		if parts := form().FindStringSubmatch(name); parts != nil {
			// Semantic versioning would put rc10 before rc9, and orders rc.10 and rc.9 as meant.
			if version, err := semver.NewVersion(counter().ReplaceAllString(parts[2], "$1.$2")); err == nil {
				return &tag{name: name, prefix: parts[1], number: parts[2], commit: commit, version: version}
			}
		}
	}
	return nil
}

// series tells one repository's products apart, such as controller-v1.13.0 and helm-chart-4.13.0.
// A vendor that takes up the v, or drops it, stays in its series.
func (t *tag) series() string { return strings.TrimSuffix(strings.ToLower(t.prefix), "v") }

func (t *tag) isPrerelease() bool { return t.version.Prerelease() != "" }

// hasPatch reports whether the number has three parts. With two, it may be a branch or a tag that moves.
func (t *tag) hasPatch() bool {
	return strings.Count(t.number[:strings.IndexAny(t.number+"-", "-+")], ".") == 2
}

// minor returns the first two parts of the number.
func (t *tag) minor() string {
	return strings.Join(strings.FieldsFunc(t.number, func(r rune) bool { return strings.ContainsRune(".-+", r) })[:2], ".")
}

// compare orders by version, and then by build, as in 1.30.0+k3s2.
func compare(a, b *tag) int {
	build := func(t *tag) *semver.Version { return semver.New(0, 0, 0, "0."+t.version.Metadata(), "") }
	if order := a.version.Compare(b.version); order != 0 {
		return order
	}
	return build(a).Compare(build(b))
}

// newestFirst puts the fuller of two names for one version first: v1.2.0 before v1.2.
func newestFirst(a, b *tag) int {
	return cmp.Or(compare(b, a), cmp.Compare(len(b.number), len(a.number)), strings.Compare(a.name, b.name))
}
