package images

import (
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// The keys over which charts and operators spread an image. Each row is one part of the repository, from the left.
var repositoryKeys = [][]string{
	{"registry", "hub", "imageRegistry"},
	{"repository", "repo", "imageRepository"},
	{"image", "imageName", "baseImage", "newName", "name"},
}

// split finds an image that m spreads over several fields. It returns m with that rewritten, and the keys that it took.
func (w *walker) split(m *tree.Value, at *spot) (*tree.Value, []string) {
	keys, parts := repositoryParts(m, at)
	if len(keys) == 0 {
		return m, nil
	}
	image := kube.ParseImage(strings.Join(parts, "/"))
	// Beside a whole repository, version is as a rule the program's.
	tagKey := firstKey(m, "tag", "imageTag", "newTag")
	if tagKey == "" && (len(keys) > 1 || keys[0] == "baseImage" || meaningOf(at.name) == isImage) {
		tagKey = firstKey(m, "version")
	}
	suffix := strings.TrimPrefix(image.String(), image.Repository)
	if suffix == "" {
		image = withVersion(withVersion(image, m.Get(tagKey).Text()), m.Get("digest").Text())
	}
	isSplit := len(keys) > 1 || suffix == "" && image.String() != image.Repository
	saysImage := meaningOf(at.name) >= mentionsImage || slices.ContainsFunc(keys, func(key string) bool { return meaningOf(key) >= mentionsImage })
	if !isSplit || !isWellFormed(image) || !saysImage && !isRegistry(hostOf(image.Repository)) {
		return m, nil
	}
	certainty := Sure
	if !strings.Contains(image.Repository, "/") && meaningOf(at.name) != isImage {
		// The operator may put a registry of its own before this.
		certainty = Mentioned
	}
	if len(keys) == 1 && namesRepository(keys[0]) && mayBeOrganisation(image.Repository) && !isOfficial(image.Repository) {
		// The tag may be that of every image of an organisation.
		certainty = Mentioned
	}
	moved := kube.ParseImage(w.visit(image.String(), at.key(keys[0]), certainty)).Repository
	if moved != image.Repository {
		for i, part := range spread(moved, parts, suffix) {
			m = m.With(keys[i], withText(m.Get(keys[i]), part))
		}
	}
	return m, keys
}

func repositoryParts(m *tree.Value, at *spot) (keys, parts []string) {
	for _, row := range repositoryKeys {
		key := firstKey(m, row...)
		if key == "" || key == "name" && (at.step.IsIndex && len(keys) == 0 || meaningOf(at.name) != isImage) {
			continue
		}
		part := strings.TrimSuffix(m.Get(key).Text(), "/")
		if kube.HasRegistry(part) {
			keys, parts = nil, nil // a part with a host needs nothing before it
		}
		keys, parts = append(keys, key), append(parts, part)
	}
	if len(keys) == 1 && slices.Contains(repositoryKeys[0], keys[0]) {
		return nil, nil
	}
	return keys, parts
}

func firstKey(m *tree.Value, keys ...string) string {
	for _, key := range keys {
		if v := m.Get(key); v.Text() != "" && v.Kind() != tree.Bool {
			return key
		}
	}
	return ""
}

func withVersion(image kube.Image, version string) kube.Image {
	switch tag, digest, hasBoth := strings.Cut(version, "@"); {
	case hasBoth:
		image.Tag, image.Digest = tag, digest
	case isDigest(version):
		image.Digest = version
	case version != "":
		image.Tag = version
	}
	return image
}

// spread cuts a repository into as many parts as old has. From the right, each keeps its number of folders if it can.
func spread(repository string, old []string, suffix string) []string {
	folders, parts := strings.Split(repository, "/"), make([]string, len(old))
	for i := len(old) - 1; i > 0; i-- {
		cut := min(max(len(folders)-strings.Count(old[i], "/")-1, i), len(folders))
		folders, parts[i] = folders[:cut], strings.Join(folders[cut:], "/")
	}
	parts[0] = strings.Join(folders, "/")
	parts[len(parts)-1] += suffix
	return parts
}
