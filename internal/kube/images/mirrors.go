package images

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// AnyPrefix takes the images that no other prefix does.
const AnyPrefix = "*"

// Mirrors is one rule's prefixes, each with the prefix to use instead.
type Mirrors struct {
	Own *tree.Value
	// Others holds the mirrors of every rule for the same target, which [AnyPrefix] leaves their images to.
	Others []*tree.Value
}

// Move returns where an image goes, and the prefix that takes it there. An image that no prefix takes, or that is
// under a mirror already, stays, and the prefix is "".
func (m Mirrors) Move(reference string) (moved, prefix string) {
	image := kube.ParseImage(reference)
	host, _, _ := strings.Cut(image.Repository, "/")
	if host == "" || strings.HasSuffix(host, ":") || strings.ContainsAny(host, "${}<> ") {
		return reference, "" // a placeholder or a URL, whose registry nobody can tell
	}
	var rest string
	for _, mirror := range m.Own.Fields() {
		after, fits := cutPrefix(image, mirror.Key)
		if done, isMirrored := cutPrefix(image, mirror.Value.Text()); isMirrored && (!fits || len(done) <= len(after)) {
			return reference, ""
		}
		if fits && (prefix == "" || len(after) < len(rest)) {
			prefix, rest = mirror.Key, after
		}
	}
	if prefix == "" {
		if m.Own.Get(AnyPrefix) == nil || slices.ContainsFunc(m.Others, func(other *tree.Value) bool { return claims(other, image) }) {
			return reference, ""
		}
		prefix, rest = AnyPrefix, "/"+asFolders(image.FullRepository())
	}
	image.Repository = strings.TrimRight(m.Own.Get(prefix).Text(), "/") + rest
	return image.String(), prefix
}

// Holds reports whether an image is under one of the mirrors.
func (m Mirrors) Holds(reference string) bool { return len(m.holding(reference)) > 0 }

func (m Mirrors) holding(reference string) (prefixes []string) {
	for _, mirror := range m.Own.Fields() {
		if _, ok := cutPrefix(kube.ParseImage(reference), mirror.Value.Text()); ok {
			prefixes = append(prefixes, mirror.Key)
		}
	}
	return prefixes
}

// Apply moves those of an object's images that are in reach. It returns the prefixes that moved one, or that have
// nothing left to do since the vendor's object, or an earlier rule, has the image there already.
func (m Mirrors) Apply(object, vendor *tree.Value, inReach func(Found) bool) (result *tree.Value, used []string) {
	originals := sync.OnceValue(func() []Found { return All(vendor) })
	result = Rewrite(object, func(f Found) string {
		if f.Certainty == Mentioned || !inReach(f) {
			return f.Reference
		}
		moved, prefix := m.Move(f.Reference)
		if prefix == AnyPrefix && (f.Certainty == Doubtful || f.Certainty == Possible && !isRegistry(hostOf(f.Reference))) {
			return f.Reference
		}
		if prefix != "" {
			used = append(used, prefix)
		} else if holding := m.holding(f.Reference); holding != nil {
			for _, original := range originals() {
				if original.Reference == f.Reference {
					used = append(used, holding...)
				} else if same, prefix := m.Move(original.Reference); same == f.Reference {
					used = append(used, prefix)
				}
			}
		}
		return moved
	})
	slices.Sort(used)
	return result, slices.Compact(used)
}

// claims reports whether one of the mirrors takes an image, or holds it.
func claims(mirrors *tree.Value, image kube.Image) bool {
	return slices.ContainsFunc(mirrors.Fields(), func(mirror tree.Field) bool {
		_, fits := cutPrefix(image, mirror.Key)
		_, holds := cutPrefix(image, mirror.Value.Text())
		return fits || holds
	})
}

// cutPrefix returns what follows prefix in the image's repository, as written or spelt out.
func cutPrefix(image kube.Image, prefix string) (rest string, ok bool) {
	prefix = strings.TrimRight(prefix, "/")
	tries := [][2]string{{image.FullRepository(), prefix}, {image.Repository, prefix}}
	if host, _, _ := strings.Cut(prefix, "/"); kube.IsDockerHub(host) {
		tries = append(tries, [2]string{image.FullRepository(), "docker.io" + prefix[len(host):]})
	}
	for _, try := range tries {
		if rest, ok := strings.CutPrefix(try[0], try[1]); ok && (rest == "" || rest[0] == '/') {
			return rest, true
		}
	}
	return "", false
}

// asFolders respells a repository's host as a folder, which can have no capitals and no port.
func asFolders(repository string) string {
	host, path, _ := strings.Cut(repository, "/")
	words := strings.FieldsFunc(strings.ToLower(host), func(r rune) bool { return strings.ContainsRune(":[]", r) })
	return strings.Join(words, "-") + "/" + path
}

// Registry returns the host that an image is pulled from.
func Registry(reference string) string {
	return cmp.Or(hostOf(kube.ParseImage(reference).FullRepository()), "docker.io")
}

// IsPublicRegistry reports whether a host is one that many releases pull from.
func IsPublicRegistry(host string) bool { return isUnder(host, registries) }
