package kube

import "strings"

// Image is a container image reference, split as written.
type Image struct {
	Repository, Tag, Digest string
}

// ParseImage splits a reference. It accepts any text, as the API server does.
func ParseImage(reference string) Image {
	var image Image
	image.Repository, image.Digest, _ = strings.Cut(reference, "@")
	if colon := strings.LastIndexByte(image.Repository, ':'); colon > strings.LastIndexByte(image.Repository, '/') {
		image.Repository, image.Tag = image.Repository[:colon], image.Repository[colon+1:]
	}
	return image
}

func (i Image) String() string {
	reference := i.Repository
	if i.Tag != "" {
		reference += ":" + i.Tag
	}
	if i.Digest != "" {
		reference += "@" + i.Digest
	}
	return reference
}

// HasRegistry reports whether the first part of a repository names a host. As a path has no capitals, Registry/app does.
func HasRegistry(repository string) bool {
	host, _, hasPath := strings.Cut(repository, "/")
	return hasPath && (strings.ContainsAny(host, ".:") || host == "localhost" || host != strings.ToLower(host))
}

// FullRepository spells out what a short name implies: redis is docker.io/library/redis.
func (i Image) FullRepository() string {
	repository := i.Repository
	if host, path, hasPath := strings.Cut(repository, "/"); hasPath && IsDockerHub(host) {
		repository = path
	}
	switch {
	case repository == i.Repository && HasRegistry(repository):
		return repository
	case strings.Contains(repository, "/"):
		return "docker.io/" + repository
	}
	return "docker.io/library/" + repository
}

// IsDockerHub reports whether a host is one of Docker Hub's names.
func IsDockerHub(host string) bool {
	return host == "docker.io" || host == "index.docker.io" || host == "registry-1.docker.io" || host == "registry.hub.docker.com"
}
