package tags

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"refit/internal/external/source"
	"refit/internal/text/textfmt"
)

const (
	// MaxListSize bounds a repository's list of refs, which holds its branches and pull requests too.
	MaxListSize = 32 << 20
	// MaxTags bounds the tags in such a list.
	MaxTags = 100_000
	// MaxPrivateTags bounds the tags that are read from GitHub's API, which gives them a page at a time.
	MaxPrivateTags = 5000

	pageSize = 100
	listHint = "name the version, as in: refit upgrade --to VERSION"
)

var errNoRefs = errors.New("the answer is not a whole list of git refs; set tags in the overlay to the URL that git clone takes")

// commits maps the name of each tag to its commit.
type commits map[string]string

// listTags returns a repository's versions, with the newest first.
func listTags(ctx context.Context, reader source.Reader, repository string) ([]*tag, error) {
	found, err := listCommits(ctx, reader, repository)
	if len(found) > MaxTags {
		err = fmt.Errorf("it has more than the limit of %d tags; %s", MaxTags, listHint)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list the tags of %s: %w", textfmt.Printable(source.Redact(repository)), err)
	}
	var tags []*tag
	for name, commit := range found {
		if t := parseTag(name, commit); t != nil {
			tags = append(tags, t)
		}
	}
	slices.SortFunc(tags, newestFirst)
	return tags, nil
}

func listCommits(ctx context.Context, reader source.Reader, repository string) (commits, error) {
	// Some hosts speak git's protocol, at a URL without .git, only to a client that says it is git.
	request := source.Request{URL: strings.TrimRight(repository, "/") + "/info/refs?service=git-upload-pack", UserAgent: "git/refit", Limit: MaxListSize}
	data, err := reader.Get(ctx, request)
	switch api := source.GitHubAPI(repository); {
	case err == nil:
		return parseRefs(data)
	case errors.Is(err, source.ErrTooLarge):
		return nil, fmt.Errorf("its list of refs is larger than the limit of %d MiB; %s", MaxListSize>>20, listHint)
	case api == "":
		return nil, withHint(err, "set tags in the overlay to the URL that git clone takes, with credentials if it is private")
	case reader.GitHubToken == "" || !isHidden(err):
		return nil, withHint(err, "check the repository's name; a private one needs a token in GH_TOKEN or GITHUB_TOKEN")
	default:
		found, err := listPrivate(ctx, reader, api)
		return found, withHint(err, "check the repository's name, and that the token in GH_TOKEN or GITHUB_TOKEN may read it")
	}
}

// isHidden reports whether a server says that it has no such thing, or none for this user.
func isHidden(err error) bool {
	answer, ok := errors.AsType[*source.StatusError](err)
	return ok && (answer.IsMissing() || answer.IsDenied())
}

// withHint replaces the advice for a hidden file with that for a hidden repository.
func withHint(err error, hint string) error {
	if answer, ok := errors.AsType[*source.StatusError](err); ok && isHidden(err) {
		answer.Hint = hint
	}
	return err
}

// parseRefs reads the refs that a git server advertises, or the plain list that git update-server-info writes.
func parseRefs(data []byte) (commits, error) {
	found := commits{}
	add := func(line []byte) {
		line, _, _ = bytes.Cut(bytes.TrimSpace(line), []byte{0})
		if commit, name, isTag := bytes.Cut(line, []byte("refs/tags/")); isTag && commitID().Match(bytes.TrimSpace(commit)) {
			// An annotated tag comes twice, the second time with ^{} and its commit.
			found[strings.TrimSuffix(string(name), "^{}")] = string(bytes.TrimSpace(commit))
		}
	}
	if first, _, _ := bytes.Cut(data, []byte("\trefs/")); commitID().Match(first) {
		for line := range bytes.Lines(data) {
			add(line)
		}
		return found, nil
	}
	// Each line starts with its length in four hex digits, and 0000 ends a section.
	isEnded := false
	for len(data) >= 4 {
		size, err := strconv.ParseUint(string(data[:4]), 16, 16)
		end := max(int(size), 4)
		if err != nil || end > len(data) {
			return nil, errNoRefs
		}
		add(data[4:end])
		data, isEnded = data[end:], size == 0
	}
	if !isEnded {
		return nil, errNoRefs
	}
	return found, nil
}

type gitHubTag struct {
	Name   string
	Commit struct{ SHA string }
}

// listPrivate asks GitHub's API, since the token goes to no other host.
func listPrivate(ctx context.Context, reader source.Reader, api string) (commits, error) {
	found := commits{}
	for page := 1; page <= MaxPrivateTags/pageSize+1; page++ {
		tags, err := source.GetFromGitHub[[]gitHubTag](ctx, reader, fmt.Sprintf("%s/tags?per_page=%d&page=%d", api, pageSize, page))
		if err != nil {
			return nil, err
		}
		for _, t := range tags {
			found[t.Name] = t.Commit.SHA
		}
		if len(tags) < pageSize && len(found) <= MaxPrivateTags {
			return found, nil
		}
	}
	return nil, fmt.Errorf("it has more than the limit of %d tags for a private repository; %s", MaxPrivateTags, listHint)
}
