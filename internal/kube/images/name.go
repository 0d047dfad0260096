package images

import (
	"slices"
	"strings"
	"unicode"
)

// meaning is what the name of a key, variable or flag says of its value.
type meaning uint8

const (
	// isLabel is a selector, a tag or a credential, and isOther an address, a path or the like.
	isLabel meaning = iota
	isOther
	saysNothing
	// isRepository is a registry or a folder in one.
	isRepository
	// mentionsImage has the word somewhere, as RELATED_IMAGE_PROXY and IMAGE_CACHE have.
	mentionsImage
	isImage
)

// A name's last word says what its value is.
var (
	imageWords      = setOf("image images img")
	repositoryWords = setOf("registry registries repository repo hub prefix")
	// These are passed over: IMAGE_NAME is an image.
	fillerWords = setOf("name names ref reference list override default value id")
	labelWords  = setOf("label labels selector selectors annotation annotations taint taints toleration tolerations affinity " +
		"tag tags version digest sha checksum policy format type types size secret secrets password auth credentials creds login user token " +
		"model models branch")
	otherWords = setOf("addr addrs address addresses host hosts hostname port url urls uri endpoint endpoints server servers service " +
		"upstream backend cache listen bind dir directory folder bucket path file class group module package key resource resources finalizer")
	// keyWords and linkWords are the labelWords and otherWords that no program is named after, as one may be after auth or server.
	keyWords  = setOf("label labels selector selectors annotation annotations taint taints toleration tolerations affinity class group key resource resources finalizer")
	linkWords = setOf("addr addrs address addresses url urls uri endpoint endpoints")
	// containerWords name what runs an image.
	containerWords = setOf("container sidecar helper")
	// lookAlikeWords name what may be written as owner/name:version, and is no image.
	lookAlikeWords = setOf("model models git github chart password secret token")
)

func meaningOf(name string) meaning {
	words := wordsOf(name)
	for len(words) > 1 && fillerWords[words[len(words)-1]] {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return saysNothing
	}
	last, lower := words[len(words)-1], strings.ToLower(name)
	switch {
	case imageWords[last], strings.HasSuffix(last, "image"), last == "imagename":
		return isImage
	case strings.HasPrefix(lower, "related_image_"): // OLM's convention, whatever follows
		return isImage
	case labelWords[last]:
		return isLabel
	case strings.Contains(lower, "image") && !strings.Contains(lower, "pull") && last != "registry":
		return mentionsImage
	case repositoryWords[last]:
		return isRepository
	case otherWords[last]:
		return isOther
	}
	return saysNothing
}

// mayMentionImage is a quick test that holds for every name whose meaning is mentionsImage or isImage.
func mayMentionImage(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "image") || strings.Contains(name, "img")
}

// namesAddress reports whether a name that may mention images is that of an address, as IMAGE_SERVICE_ADDR is.
func namesAddress(name string) bool {
	return otherWords[lastWord(name)] && meaningOf(name) != isImage
}

func namesLookAlike(name string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return lookAlikeWords[word] })
}

func lastWord(name string) string {
	words := wordsOf(name)
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}

// nameUnder returns what a value is called that has the given key, inside one called outer. Each entry of "images" is an image.
func nameUnder(outer, key string) string {
	if key == "" {
		return outer
	}
	isPlural := strings.HasSuffix(outer, "mages") || strings.HasSuffix(outer, "MAGES")
	if strings.HasSuffix(outer, "mage") || strings.HasSuffix(outer, "MAGE") || isPlural {
		if fillerWords[key] || key == "newName" {
			return outer
		}
		if m := meaningOf(key); m == saysNothing && isPlural || m == isRepository && key != "registry" {
			return "image-" + key
		}
	}
	return key
}

// wordsOf splits --sidecar-image, SIDECAR_IMAGE and sidecarImage alike.
func wordsOf(name string) []string {
	var spaced strings.Builder
	afterLower := false
	for _, r := range name {
		if !unicode.IsLetter(r) || afterLower && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		if afterLower = unicode.IsLower(r); unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.Fields(spaced.String())
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
