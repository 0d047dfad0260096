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

// Redact returns a location that is safe to print. A URL loses its user, its password,
// its fragment and each query parameter that may be a credential. A path stays as it is.
func Redact(location string) string { return redact(location, doubtful) }

// CanBeSaved reports whether [Redact] takes only what is surely a credential, so that the rest names the same file.
func CanBeSaved(location string) bool { return Redact(location) == redact(location, credential) }

// redact drops the query parameters that are at least as secret as from.
func redact(location string, from secrecy) string {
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
	isDropped := func(parameter string) bool { return secrecyOf(parameter) >= from }
	if kept := strings.Join(slices.DeleteFunc(strings.Split(query, "&"), isDropped), "&"); kept != "" {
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
