package source

import (
	"net/url"
	"regexp"
	"strings"

	"refit/internal/text/lazy"
)

// Hosted is the URL of a file that a git host serves from a repository.
type Hosted struct {
	// Repository is the URL to clone.
	Repository string
	// Head, Ref and Tail join up to the URL. Ref is a tag, a branch or a commit, and "" for the latest release.
	// Only in an asset's URL does it show where a Ref with a slash ends; in others Ref stops at the first.
	Head, Ref, Tail string
	// IsAsset is set for a file of a release, and not of the repository's tree.
	IsAsset bool
}

const rawHost = "raw.githubusercontent.com"

// A shape has four groups: the repository, the rest of the head, the ref and the tail.
var hostedShapes = []struct {
	pattern func() *regexp.Regexp
	isAsset bool
}{
	{lazy.Regexp(`(?i)^(https?://(?:[^/]*@)?raw\.githubusercontent\.com/[^/]+/[^/]+)(/(?:refs/tags/|refs/heads/)?)([^/]+)(/.+)$`), false},
	{lazy.Regexp(`^(.+?://[^/]+/.+?)(/-/raw/)([^/]+)(/.+)$`), false},
	{lazy.Regexp(`^(.+?://[^/]+/.+?)(/-/releases/)([^/]+)(/downloads/.+)$`), true},
	{lazy.Regexp(`^(.+?://[^/]+/[^/]+/.+?)(/releases/latest/download/)()([^/]+)$`), true},
	{lazy.Regexp(`^(.+?://[^/]+/[^/]+/.+?)(/releases/download/)(.+)(/[^/]+)$`), true},
	{lazy.Regexp(`^(.+?://[^/]+/[^/]+/.+?)(/raw/(?:refs/tags/|refs/heads/|tag/|branch/|commit/)?)([^/]+)(/.+)$`), false},
}

// ParseHosted recognises the URLs of GitHub, GitLab and Gitea, on any host.
func ParseHosted(location string) (Hosted, bool) {
	end := strings.IndexAny(location+"?", "?#")
	for _, shape := range hostedShapes {
		parts := shape.pattern().FindStringSubmatch(location[:end])
		if parts == nil || !IsURL(location) {
			continue
		}
		h := Hosted{Repository: parts[1], Head: parts[1] + parts[2], Ref: parts[3], Tail: parts[4] + location[end:], IsAsset: shape.isAsset}
		if u, err := url.Parse(h.Repository); err == nil && strings.EqualFold(u.Host, rawHost) {
			h.Repository = "https://github.com" + u.EscapedPath()
		}
		return h, true
	}
	return Hosted{}, false
}
