package source

import (
	"net/url"
	"slices"
	"strings"
)

// IsURL reports whether location is an http or https URL.
func IsURL(location string) bool {
	scheme, _, found := strings.Cut(location, "://")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// Redact returns a location that is safe to print and to save. A URL loses its user, its password,
// its fragment and each query parameter that looks like a credential. A path stays as it is.
func Redact(location string) string {
	scheme, rest, found := strings.Cut(location, "://")
	if !found {
		return location
	}
	userEnd := len(rest) // in a malformed URL, a password may hold any character
	if i := strings.IndexAny(rest, "/?#"); i >= 0 && isWellFormed(location) {
		userEnd = i
	}
	rest = rest[strings.LastIndexByte(rest[:userEnd], '@')+1:]
	rest, _, _ = strings.Cut(rest, "#")
	rest, query, _ := strings.Cut(rest, "?")
	if kept := strings.Join(slices.DeleteFunc(strings.Split(query, "&"), isCredential), "&"); kept != "" {
		rest += "?" + kept
	}
	return scheme + "://" + rest
}

// isWellFormed also refuses what parses only because an unescaped password ended the host early.
func isWellFormed(location string) bool {
	u, err := url.Parse(location)
	if err != nil || u.Hostname() == "" {
		return false
	}
	endedEarly := strings.HasSuffix(u.Host, ":") || u.Path == "" || u.User != nil
	return !endedEarly || !strings.Contains(u.Fragment+u.RawQuery, "@") && (u.User != nil || !strings.Contains(u.Path, "@"))
}

var (
	credentialWords = []string{"token", "key", "secret", "sig", "pass", "pwd", "auth", "cred", "session", "jwt", "code", "user", "x-amz-", "x-goog-"}
	// revisionNames are the parameters whose long values say which file is meant.
	revisionNames = []string{"ref", "at", "rev", "sha", "commit", "id", "tag", "branch", "path", "file"}
)

// minTokenLength is the length from which a run of letters and digits is taken for a credential, whatever its name.
const minTokenLength = 16

// isCredential judges one name=value pair of a query.
func isCredential(parameter string) bool {
	if unescaped, err := url.QueryUnescape(parameter); err == nil {
		parameter = unescaped
	}
	parameter = strings.ToLower(parameter)
	name, value, _ := strings.Cut(parameter, "=")
	for _, word := range credentialWords {
		if strings.Contains(name, word) || strings.Contains(value, word) && strings.Contains(value, "=") {
			return true
		}
	}
	if slices.Contains(revisionNames, name) || strings.Contains(name, "version") {
		return false
	}
	runs := strings.FieldsFunc(parameter, func(r rune) bool { return strings.ContainsRune("=./:, ", r) })
	return slices.ContainsFunc(runs, func(run string) bool { return len(run) >= minTokenLength && strings.ContainsAny(run, "0123456789") })
}

// rawAddress returns where GitHub or GitLab serves the file that a page shows, or "".
func rawAddress(page string) string {
	u, err := url.Parse(page)
	if err != nil {
		return ""
	}
	parts := strings.SplitN(u.EscapedPath(), "/", 5) // "", owner, repository, "blob", the rest
	switch {
	case strings.Contains(u.Path, "/-/blob/"):
		return strings.Replace(page, "/-/blob/", "/-/raw/", 1)
	case len(parts) < 5 || parts[3] != "blob":
		return ""
	case strings.TrimPrefix(u.Host, "www.") == "github.com":
		return "https://raw.githubusercontent.com/" + parts[1] + "/" + parts[2] + "/" + parts[4]
	}
	parts[3] = "raw"
	return u.Scheme + "://" + u.Host + strings.Join(parts, "/")
}
