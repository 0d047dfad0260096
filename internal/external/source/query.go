package source

import (
	"net/url"
	"slices"
	"strings"

	"refit/internal/text/lazy"
)

// secrecy is how likely a query parameter is to be a credential.
type secrecy int

const (
	ordinary secrecy = iota
	// doubtful is neither printed nor saved, but without it the URL may name another file.
	doubtful
	credential
)

var (
	credentialName = lazy.Regexp(`token|secret|passw|pwd|signature|credential|session|jwt|authoriz|(api|access)[-_]?key|key-pair|^x-(amz|goog)-|(^|[-_.])(sig|auth|pass)$`)
	// doubtfulName fits ordinary names too, as in key=deploy/a.yaml and design=ha.
	doubtfulName = lazy.Regexp(`key|sig|pass|auth|cred|code|user`)
	// revisionNames are the parameters whose long values say which file is meant.
	revisionNames = []string{"ref", "at", "rev", "sha", "commit", "id", "tag", "branch", "path", "file"}
	// word is one part of a name such as cert-manager-k8s-v1beta1.
	word = lazy.Regexp(`^[a-z]{0,15}([0-9]{1,8}|[0-9]{1,2}[a-z]{1,7}[0-9]{0,2})?$`)
)

// minTokenLength is the length from which a run of letters and digits may be a credential, whatever its name.
const minTokenLength = 16

// secrecyOf judges one name=value pair of a query.
func secrecyOf(parameter string) secrecy {
	if unescaped, err := url.QueryUnescape(parameter); err == nil {
		parameter = unescaped
	}
	parameter = strings.ToLower(parameter)
	// A value may hold further pairs, so all before the last = may be a name.
	names := parameter
	if last := strings.LastIndexByte(strings.TrimRight(parameter, "="), '='); last >= 0 {
		names = parameter[:last]
	}
	name, _, _ := strings.Cut(parameter, "=")
	isRandom := slices.ContainsFunc(splitAt(parameter, "=./:, "), looksRandom)
	switch {
	case credentialName().MatchString(name), credentialName().MatchString(names), doubtfulName().MatchString(names) && isRandom:
		return credential
	case doubtfulName().MatchString(names), isRandom && !slices.Contains(revisionNames, name) && !strings.Contains(name, "version"):
		return doubtful
	}
	return ordinary
}

func looksRandom(run string) bool {
	isNoWord := func(part string) bool { return !word().MatchString(part) }
	return len(run) >= minTokenLength && strings.ContainsAny(run, "0123456789") && slices.ContainsFunc(splitAt(run, "-_"), isNoWord)
}

func splitAt(text, separators string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
}
