package images

import (
	"net/netip"
	"path"
	"slices"
	"strconv"
	"strings"

	"refit/internal/kube"
	"refit/internal/text/lazy"
)

// injected stands where Istio's webhook is to put an image.
const injected = "auto"

var (
	// After a colon, these make a taint, a mount, a label or a named port of what looks like an image.
	notTags   = setOf("NoSchedule NoExecute PreferNoSchedule ro rw true false")
	portNames = setOf("http https grpc tcp udp web metrics")
	// notNames are what a setting called image holds when it holds none.
	notNames       = setOf(injected + " true false yes no on off none null default all always never latest enabled disabled")
	fileExtensions = setOf(".png .jpg .jpeg .gif .svg .webp .ico .iso .img .qcow2 .raw .tar .gz .json .yaml .yml .txt .html .go .py .sh .conf .sock")
	// notPublishers start a media type or a platform.
	notPublishers = setOf("image application text video audio linux windows")
	wordTags      = setOf("latest stable unstable main master edge nightly dev devel canary beta prod release alpine slim debug nonroot " +
		"distroless bullseye bookworm trixie focal jammy noble")

	// Label keys, API groups and Go modules live under these domains, and no image does but in a registry.
	notRegistries = []string{"kubernetes.io", "k8s.io", "x-k8s.io", "github.com", "gitlab.com", "golang.org", "gopkg.in", "bitbucket.org"}
	registries    = []string{"docker.io", "quay.io", "gcr.io", "ghcr.io", "nvcr.io", "icr.io", "ocir.io", "azurecr.io", "pkg.dev", "ecr.aws", "cgr.dev",
		"registry.k8s.io", "mcr.microsoft.com"}
	registryWords = setOf("registry docker cr mcr ecr oci harbor mirror")
)

// IsImage reports whether all of a text, which has the given name, is one image. It is stricter than [In],
// where any name with "image" in it would vouch for user:password.
func IsImage(name, text string) bool {
	if meaningOf(name) != isImage {
		name = ""
	}
	return !strings.ContainsAny(text, separators) && judge(text, name) >= Mentioned
}

// judge says whether a word is an image, by its form and by what it is called.
func judge(word, name string) Certainty {
	if !strings.ContainsAny(word, "/@") && !mayMentionImage(name) {
		return noImage // most words end here
	}
	image := kube.ParseImage(word)
	if image.String() != word || !isWellFormed(image) || notTags[image.Tag] || isDigest(word) {
		return noImage
	}
	switch host := hostOf(image.Repository); {
	case isDigest(image.Digest), image.Digest != "" && (isRegistry(host) || meaningOf(name) == isImage):
		return Sure
	case image.Digest != "":
		return noImage
	case host != "":
		return judgeWithHost(image, host, name)
	case image.Tag != "":
		return judgeShort(image, name)
	}
	first, _, hasFolder := strings.Cut(word, "/")
	switch said := meaningOf(name); {
	case notNames[word], fileExtensions[path.Ext(word)], notPublishers[first], !strings.ContainsFunc(first, isLetter), !hasFolder && !isLetter(rune(word[0])):
		return noImage
	case said == isImage && strings.Count(word, "/") == 1: // Docker Hub has no deeper folders
		return Sure
	case said == isImage, said == mentionsImage && hasFolder && !namesAddress(name):
		return Mentioned
	}
	return noImage
}

func judgeWithHost(image kube.Image, host, name string) Certainty {
	said, known := meaningOf(name), isRegistry(host)
	_, isNetwork := netip.ParsePrefix(image.Repository)
	switch {
	case said == isImage && image.Tag != "":
		return Sure
	case isNetwork == nil, !known && apiVersionForm().MatchString(image.Repository),
		!known && isUnder(host, notRegistries) && !strings.Contains(image.Repository, "/dependency_proxy/"): // GitLab's cache of images
		return noImage
	case said == isImage, known && image.Tag != "":
		return Sure
	case !strings.ContainsAny(host, ".:") && host != "localhost", said == isLabel && keyWords[lastWord(name)]:
		return noImage
	case said == isLabel:
		return Doubtful
	case image.Tag == "" && known && said == mentionsImage:
		return Sure
	case image.Tag == "" && namesAddress(name):
		return judgeAddress(host, name)
	case image.Tag == "":
		return Possible
	}
	// example.com/gpu:1 and example.com/zone:a are as likely a resource and a label.
	isPlain := strings.Count(image.Repository, "/") == 1 && isNumber(image.Tag)
	if said == mentionsImage && !portNames[image.Tag] || isVersion(image.Tag) && !isPlain {
		return Sure
	}
	return Possible
}

// judgeAddress takes a host and path under the name of an address, as REGISTRY_URL and API_URL are.
func judgeAddress(host, name string) Certainty {
	switch last := lastWord(name); {
	case isRegistrySetting(name, host):
		return Possible
	case keyWords[last], linkWords[last] && !mayMentionImage(name) && !namesPrefix(name):
		return noImage
	}
	return Doubtful
}

// judgeShort tells redis:7 from redis:6379, and team/app:1 from namespace/service:8080.
func judgeShort(image kube.Image, name string) Certainty {
	said, hasFolder := meaningOf(name), strings.Contains(image.Repository, "/")
	port, err := strconv.Atoi(image.Tag)
	isPort := err == nil && (port == 53 || port >= 80 && port <= 65535)
	isHost := !hasFolder && (strings.Contains(image.Repository, ".") || image.Repository == "localhost")
	publisher, program, _ := strings.Cut(image.Repository, "/")
	isOnHub := hasFolder && !strings.Contains(program, "/") && !notPublishers[publisher]
	isRelease := releaseForm().MatchString(image.Tag) || image.Tag == "latest"
	switch {
	case isHost && isNumber(image.Tag), !strings.ContainsFunc(image.Repository, isLetter):
		return noImage
	case fileExtensions[path.Ext(image.Repository)] && (!hasFolder || said != isImage && !isRelease):
		return noImage
	case said == isImage, said == mentionsImage && hasFolder && !namesAddress(name):
		return Sure
	case said == isLabel && (!isRelease || keyWords[lastWord(name)]), said != mentionsImage && namesLookAlike(name):
		return noImage
	case isPort, portNames[image.Tag], namesAddress(name) && !isVersion(image.Tag):
		return noImage
	case containerWords[lastWord(name)] && isOnHub, said == mentionsImage, said == isLabel && mayMentionImage(name) && isOfficial(image.Repository):
		return Sure
	}
	// With no name to go by, it must be just what Docker Hub has: publisher/program:version.
	if isOnHub && (isRelease || said != isRepository && isVersion(image.Tag)) {
		return Sure
	}
	return noImage
}

// isVersionedOfficial tells memcached:1.6 from memcached:11211 and postgres:password, under a name that says nothing of images.
func isVersionedOfficial(word, name string) bool {
	image := kube.ParseImage(word)
	first, _, _ := strings.Cut(image.Tag, "-")
	isTag := releaseForm().MatchString(image.Tag) || wordTags[first] || isNumber(first) && len(first) <= 2 && !namesAddress(name)
	return isTag && officialImages[image.Repository] && isWellFormed(image) && meaningOf(name) != isLabel
}

// judgeMalformed takes a container's image that is no valid reference: a policy's pattern, or one with a placeholder.
// In a real pod, that can be moved if the placeholder leaves no doubt of its registry.
func judgeMalformed(text string, isPod bool) Certainty {
	fixed := text
	if end := strings.IndexAny(text, "${%<"); end >= 0 {
		fixed = text[:end]
	}
	end := strings.IndexAny(fixed, "/:@")
	switch {
	case text == "", text == injected, strings.ContainsAny(fixed, "*?!|&"):
		return noImage
	case isPod && end > 0 && !strings.Contains(fixed, " ") && sureIfWellFormed(fixed[:end]+"/x") == Sure:
		return Sure
	}
	return Mentioned
}

func sureIfWellFormed(reference string) Certainty {
	if image := kube.ParseImage(reference); reference != injected && image.String() == reference && isWellFormed(image) {
		return Sure
	}
	return noImage
}

var (
	repositoryForm = lazy.Regexp(`^([a-zA-Z0-9]([a-zA-Z0-9.-]*[a-zA-Z0-9])?(:[0-9]+)?/)?[a-z0-9]+(([._/]|__|-+)[a-z0-9]+)*$`)
	// A tag or digest may be left for the kubelet or the program to fill in, as in app:$(VERSION).
	tagForm        = lazy.Regexp(`^(\w[\w.-]*|[\w.-]*[$%{].*)?$`)
	versionForm    = lazy.Regexp(`^v?[0-9]|[0-9][.-][0-9]|[0-9a-f]{7}|[$%{]`)
	releaseForm    = lazy.Regexp(`^v?[0-9]+\.[0-9]+`)
	apiVersionForm = lazy.Regexp(`^[^/]+/v[0-9]+((alpha|beta)[0-9]+)?$`)
	digestForm     = lazy.Regexp(`^sha(256|384|512):[0-9a-f]+$`)
)

func isWellFormed(image kube.Image) bool {
	const longest = 255
	return len(image.Repository) <= longest && repositoryForm().MatchString(image.Repository) && tagForm().MatchString(image.Tag) &&
		(image.Digest == "" || isDigest(image.Digest) || strings.HasPrefix(strings.TrimPrefix(image.Digest, "sha256:"), "$"))
}

func isDigest(text string) bool {
	return strings.HasPrefix(text, "sha") && digestForm().MatchString(text)
}

// isVersion reports whether a tag is one that few other things would be called, unlike a named port or a key.
func isVersion(tag string) bool {
	first, _, _ := strings.Cut(tag, "-")
	return wordTags[first] || versionForm().MatchString(tag)
}

// hostOf returns the registry that a repository states, or "".
func hostOf(repository string) string {
	if !kube.HasRegistry(repository) {
		return ""
	}
	host, _, _ := strings.Cut(repository, "/")
	return host
}

// isRegistry reports whether a host's name alone shows it to be a registry.
func isRegistry(host string) bool {
	labels := strings.FieldsFunc(host, func(r rune) bool { return r == '.' || r == '-' || r == ':' })
	return isUnder(host, registries) || len(labels) > 1 && slices.ContainsFunc(labels, func(label string) bool { return registryWords[label] })
}

func isUnder(host string, domains []string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool { return host == domain || strings.HasSuffix(host, "."+domain) })
}

func isNumber(text string) bool { return text != "" && strings.TrimFunc(text, isDigit) == "" }
func isDigit(r rune) bool       { return r >= '0' && r <= '9' }
func isLetter(r rune) bool      { return r >= 'a' && r <= 'z' }
