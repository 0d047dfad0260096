package source

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

const (
	gitHubAPIHost = "api.github.com"
	// maxAPIAnswer is ample for a release with all its assets, and for a page of a list.
	maxAPIAnswer = 16 << 20

	assetType   = "application/octet-stream"
	contentType = "application/vnd.github.raw"
)

func isGitHubAPI(u *url.URL) bool {
	return u.Scheme == "https" && strings.EqualFold(u.Host, gitHubAPIHost)
}

// GitHubAPI returns the API's URL for a repository on github.com, or else "".
func GitHubAPI(repository string) string {
	u, err := url.Parse(repository)
	if err != nil || u.Scheme != "https" || strings.TrimPrefix(strings.ToLower(u.Host), "www.") != "github.com" {
		return ""
	}
	name := strings.TrimSuffix(strings.Trim(u.EscapedPath(), "/"), ".git")
	if strings.Count(name, "/") != 1 {
		return ""
	}
	return "https://" + gitHubAPIHost + "/repos/" + name
}

// GetFromGitHub decodes the answer of GitHub's API at a URL.
func GetFromGitHub[T any](ctx context.Context, r Reader, location string) (answer T, err error) {
	data, err := r.Get(ctx, Request{URL: location, Accept: "application/vnd.github+json", Limit: maxAPIAnswer})
	if err == nil && json.Unmarshal(data, &answer) != nil {
		err = errors.New("GitHub's API did not answer with the expected JSON; check HTTPS_PROXY, and try again")
	}
	return answer, err
}

// download gets a file. GitHub says of a private one that it is not there, and serves it only through its API.
func (r Reader) download(ctx context.Context, location string, limit int) ([]byte, error) {
	data, err := r.Get(ctx, Request{URL: location, Accept: acceptFor(location), Limit: limit})
	missing, _ := errors.AsType[*StatusError](err)
	hosted, _ := ParseHosted(location)
	if missing == nil || !missing.IsMissing() || GitHubAPI(hosted.Repository) == "" {
		return data, err
	}
	missing.Hint = "check the version and the file name in the URL; a private repository also needs a token in GH_TOKEN or GITHUB_TOKEN"
	if r.GitHubToken == "" {
		return nil, missing
	}
	private, err := r.apiAddress(ctx, hosted)
	if err == nil {
		data, err = r.Get(ctx, Request{URL: private, Accept: acceptFor(private), Limit: limit})
	}
	// A stale token must not turn a public file that is missing into another kind of error.
	if answer, ok := errors.AsType[*StatusError](err); ok && (answer.IsMissing() || answer.IsDenied()) {
		missing.Hint = "check the version and the file name in the URL, and that the token in GH_TOKEN or GITHUB_TOKEN may read the repository"
		if answer.IsDenied() {
			missing.Hint += fmt.Sprintf(", since GitHub's API refused it with %d", answer.Status)
		}
		return nil, missing
	}
	return data, err
}

// acceptFor makes GitHub's API answer with a file, and not with its description.
func acceptFor(location string) string {
	switch u, err := url.Parse(location); {
	case err != nil || !isGitHubAPI(u):
		return ""
	case strings.Contains(u.Path, "/contents/"):
		return contentType
	}
	return assetType
}

type gitHubRelease struct {
	Assets []struct {
		ID   int64
		Name string
	}
}

// apiAddress returns where GitHub's API serves a file.
func (r Reader) apiAddress(ctx context.Context, file Hosted) (string, error) {
	api := GitHubAPI(file.Repository)
	ref, _ := url.PathUnescape(file.Ref)
	path := strings.TrimPrefix(file.Tail[:strings.IndexAny(file.Tail+"?", "?#")], "/")
	if !file.IsAsset {
		return api + "/contents/" + path + "?ref=" + url.QueryEscape(ref), nil
	}
	which := "latest"
	if ref != "" {
		which = "tags/" + url.PathEscape(ref)
	}
	release, err := GetFromGitHub[gitHubRelease](ctx, r, api+"/releases/"+which)
	if err != nil {
		return "", err
	}
	name, _ := url.PathUnescape(path)
	for _, asset := range release.Assets {
		if asset.Name == name {
			return fmt.Sprintf("%s/releases/assets/%d", api, asset.ID), nil
		}
	}
	return "", &StatusError{Status: http.StatusNotFound}
}
