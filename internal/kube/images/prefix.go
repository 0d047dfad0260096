package images

import (
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/text/lazy"
)

var (
	// prefixWords name what a program puts before an image's own name. A repository may be that, or a whole image.
	prefixWords = setOf("registry registries hub prefix org organization organisation namespace")
	hostForm    = lazy.Regexp(`^[a-z0-9-]+(\.[a-z0-9-]+)+(:[0-9]+)?$`)
)

// judgePrefix finds what a program completes to an image: quay.io/acme/, quay.io/acme/app- or a registry's host alone.
// Its reference ends in a slash where the text is a host.
func judgePrefix(text string, at *spot) (reference string, certainty Certainty) {
	host, isOpen := strings.CutSuffix(text, "/")
	switch {
	case hostForm().MatchString(host) && (!isOpen || kube.IsDockerHub(host)):
		// A mirror adds folders, which a program that wants a host may refuse. Under Docker Hub's they depend on the image.
		if isRegistrySetting(at.name, host) {
			return host + "/", Mentioned
		}
	case hostOf(text) == "" || !isOpen && strings.TrimRight(text, "-_") == text:
	case at.inContainer || namesPrefix(at.name) || namesRepository(at.name): // elsewhere it is as a rule a policy's pattern
		host, certainty = hostOf(text), judge(text+"x", at.name)
		if certainty == Possible && !IsPublicRegistry(host) && !isRegistrySetting(at.name, host) {
			certainty = Doubtful // as likely the root of a server
		}
		return text, certainty
	}
	return text, noImage
}

// isRegistrySetting tells IMAGE_REGISTRY=example.com from the address of a schema registry.
func isRegistrySetting(name, host string) bool {
	if !namesPrefix(name) && !namesRepository(name) {
		return false
	}
	words := wordsOf(name)
	i := slices.Index(words, "registry")
	return IsPublicRegistry(host) || i > 0 && slices.Contains([]string{"image", "images", "container", "docker"}, words[i-1]) ||
		isRegistry(host) && (i == 0 || i > 0 && words[i-1] == "default")
}

// isRegistryAlone reports whether a reference is a host with nothing after it.
func isRegistryAlone(reference string) bool {
	_, rest, hasSlash := strings.Cut(reference, "/")
	return hasSlash && rest == ""
}

// onDockerHub tells an organisation, as in docker.io/istio, from an image, as in docker.io/redis, which lies in library/.
// It adds a slash to the first.
func onDockerHub(reference, name string, certainty Certainty) (string, Certainty) {
	switch {
	case !mayBeOrganisation(reference), meaningOf(name) == isImage:
		return reference, certainty
	case namesPrefix(name):
		return reference + "/", certainty
	case isOfficial(reference):
		return reference, certainty
	case namesRepository(name):
		return reference + "/", certainty
	}
	return reference, Mentioned
}

func mayBeOrganisation(reference string) bool {
	host, rest, _ := strings.Cut(reference, "/")
	return kube.IsDockerHub(host) && rest != "" && !strings.ContainsAny(rest, "/:@")
}

func namesPrefix(name string) bool { return prefixWords[subjectOf(name)] }

func namesRepository(name string) bool {
	subject := subjectOf(name)
	return subject == "repo" || subject == "repository"
}

// subjectOf returns the last word of a name that says what it is for: registry, in REGISTRY_URL.
func subjectOf(name string) string {
	for _, word := range slices.Backward(wordsOf(name)) {
		if !fillerWords[word] && !linkWords[word] && word != "host" && word != "path" {
			return word
		}
	}
	return ""
}
