package rules

import (
	"refit/internal/text/lazy"
	"refit/internal/yaml/tree"
)

var httpURL = lazy.Regexp(`(?i)^https?://\S+$`)

// repository reads the URL of a git repository, which may be absent.
func (p *parser) repository(path tree.Path) string {
	const hint = "give the https:// URL of the git repository that has a tag for each version"
	if value := p.at(path); value != nil && !httpURL().MatchString(value.Text()) {
		p.fail(path, name(path)+" is not an http(s) URL", hint)
	}
	return p.text(path)
}
