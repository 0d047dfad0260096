package tags

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"refit/internal/external/source"
	"refit/internal/text/lazy"
)

var (
	commitID = lazy.Regexp(`^[0-9a-f]{40}([0-9a-f]{24})?$`)
	// server is the part of a URL in which a number is never a version.
	server = lazy.Regexp(`^[^/]*://[^/?#]*`)
	// versionInText takes only a well-known word for a prerelease, since app-1.2.0-crds.yaml is none.
	versionInText = lazy.Regexp(`(?i)(?:^|[^\d.])(v?\d+\.\d+\.\d+(?:-(?:alpha|beta|rc|pre|dev)(?:[.-]?\d+)*\b)?)(?:$|[^\d.]|\.\D)`)
)

// address is where one version of a release is, from which those of the others follow.
type address struct {
	source.Hosted
	// current is nil where the URL follows a branch or the latest release.
	current *tag
	// isRefTheVersion is set if Ref is the current tag or its commit, or stands in for a version.
	isRefTheVersion bool
}

// addressOf finds the version in a location. Without the repository's tags it goes by the look of the text alone.
func addressOf(location string, tags []*tag) address {
	hosted, isHosted := source.ParseHosted(location)
	if !isHosted {
		hosted.Head = server().FindString(location)
		hosted.Tail = location[len(hosted.Head):]
	}
	a := address{Hosted: hosted}
	if isHosted && a.findRef(tags) {
		a.isRefTheVersion = true
		return a
	}
	if text := unescape(a.Ref + a.Tail); a.Ref != "" || !isHosted {
		a.current = cmp.Or(a.tagOfCommit(tags), tagIn(text, tags), guessTagIn(text))
	}
	a.isRefTheVersion = isHosted && (a.current == nil || commitID().MatchString(a.Ref))
	return a
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// findRef takes for current the tag that Ref is, or that it begins if the tag has a slash.
func (a *address) findRef(tags []*tag) bool {
	path := a.Ref + a.Tail
	for end := len(a.Ref); end < len(path) && (end == len(a.Ref) || !a.IsAsset); end++ {
		if path[end] != '/' {
			continue
		}
		if i := slices.IndexFunc(tags, func(t *tag) bool { return t.name == unescape(path[:end]) }); i >= 0 {
			a.current, a.Ref, a.Tail = tags[i], path[:end], path[end:]
			return true
		}
	}
	// The vendor may have deleted the tag.
	if t := parseTag(unescape(a.Ref), ""); t != nil && (a.IsAsset || t.hasPatch()) {
		a.current = t
	}
	return a.current != nil
}

func (a *address) tagOfCommit(tags []*tag) *tag {
	var found *tag
	for _, t := range tags {
		if a.Ref != "" && t.commit == a.Ref && (found == nil || len(t.series()) < len(found.series())) {
			found = t
		}
	}
	return found
}

// tagIn returns the tag whose number stands in text. The longest number wins, so that 1.2.0-rc1 is not taken
// for 1.2.0; then the tag whose prefix stands there too; then the one of the plainest series.
func tagIn(text string, tags []*tag) *tag {
	isAbsent := map[string]bool{} // many series may share a number
	found := slices.DeleteFunc(slices.Clone(tags), func(t *tag) bool {
		if _, isKnown := isAbsent[t.number]; !isKnown {
			isAbsent[t.number] = replaceNumber(text, t.number, "") == text
		}
		return isAbsent[t.number]
	})
	if len(found) == 0 {
		return nil
	}
	shown := func(t *tag) int {
		if strings.Contains(text, t.name) {
			return len(t.series())
		}
		return -len(t.series())
	}
	return slices.MaxFunc(found, func(a, b *tag) int {
		return cmp.Or(cmp.Compare(len(a.number), len(b.number)), cmp.Compare(shown(a), shown(b)))
	})
}

func guessTagIn(text string) *tag {
	if parts := versionInText().FindStringSubmatch(text); parts != nil {
		return parseTag(parts[1], "")
	}
	return nil
}

// replaceNumber replaces old wherever it is not a part of a longer number.
func replaceNumber(text, old, number string) string {
	if !strings.Contains(text, old) {
		return text
	}
	// An escape such as %2F may end in a digit, and is no part of a number.
	whole := regexp.MustCompile(`(^|%[[:xdigit:]]{2}|[^\d.]\.?)` + regexp.QuoteMeta(old) + `($|[^\d.]|\.\D)`)
	for range 2 { // two occurrences may share the one character between them
		text = whole.ReplaceAllString(text, "${1}\x00${2}")
	}
	return strings.ReplaceAll(text, "\x00", number)
}

// at returns the location of another version.
func (a address) at(t *tag) string {
	if !a.isRefTheVersion {
		return a.Head + a.renumber(a.Ref+a.Tail, t)
	}
	// A tag may hold characters that mean something in a URL.
	head, ref, tail := a.Head, (&url.URL{Path: t.name}).EscapedPath(), a.renumber(a.Tail, t)
	for _, escape := range []string{"%2F", "%2f", "%2B", "%2b"} {
		if strings.Contains(a.Ref, escape) {
			ref = strings.ReplaceAll(ref, unescape(escape), escape)
		}
	}
	if commitID().MatchString(a.Ref) && commitID().MatchString(t.commit) {
		return head + t.commit + tail
	}
	for moving, fixed := range map[string]string{"/latest/download/": "/download/", "/refs/heads/": "/refs/tags/", "/raw/branch/": "/raw/tag/", "/raw/commit/": "/raw/tag/"} {
		if start, ok := strings.CutSuffix(head, moving); ok {
			head = start + fixed
		}
	}
	return head + ref + "/" + strings.TrimPrefix(tail, "/")
}

// renumber moves each mention of the current version to t, and each folder that is named after its minor version.
func (a address) renumber(text string, t *tag) string {
	if a.current == nil {
		return text
	}
	folder := regexp.MustCompile(`(^|/)(release-)?(v?)` + regexp.QuoteMeta(a.current.minor()) + `/`)
	if a.current.hasPatch() {
		text = folder.ReplaceAllString(text, fmt.Sprintf("${1}${2}${3}%s/", t.minor()))
	}
	if escaped := url.QueryEscape(a.current.number); escaped != a.current.number {
		text = replaceNumber(text, escaped, url.QueryEscape(t.number))
	}
	return replaceNumber(text, a.current.number, t.number)
}

// VersionIn returns the version that a location shows, or "". It makes no request.
func VersionIn(location string) string {
	if current := addressOf(location, nil).current; current != nil {
		return current.name
	}
	return ""
}

// NumberIn is [VersionIn] for a URL, without the tag's prefix: v1.13.0 for controller-v1.13.0. It is "" for a path.
func NumberIn(location string) string {
	if !source.IsURL(location) {
		return ""
	}
	current := addressOf(location, nil).current
	if current == nil {
		return ""
	}
	if strings.HasSuffix(current.prefix, "v") || strings.HasSuffix(current.prefix, "V") {
		return current.name[len(current.prefix)-1:]
	}
	return current.number
}

// IsFixed reports whether a URL names a version or a commit, so that what it gives should never change.
func IsFixed(location string) bool {
	a := addressOf(location, nil)
	return a.current != nil || commitID().MatchString(a.Ref)
}

// MoveTogether reports whether two URLs are files of one version of one product. It makes no request.
func MoveTogether(location, other string) bool {
	a, b := addressOf(location, nil), addressOf(other, nil)
	switch {
	case a.Repository != "" && b.Repository != "" && !strings.EqualFold(a.Repository, b.Repository):
		return false
	case a.current != nil && b.current != nil:
		return a.current.number == b.current.number
	}
	return a.Repository != "" && b.Repository != "" && a.Ref == b.Ref
}
