package validate

import (
	"strings"

	"refit/internal/kube"
	"refit/internal/text/lazy"
)

// The grammar of a reference, which container runtimes apply and the API server does not.
var (
	imageHost   = lazy.Regexp(`^([a-zA-Z0-9]([a-zA-Z0-9.-]*[a-zA-Z0-9])?|\[[a-fA-F0-9:]+\])(:[0-9]+)?$`)
	imageFolder = lazy.Regexp(`^[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*$`)
	imageTag    = lazy.Regexp(`^\w[\w.-]*$`)
)

const maxTagLength = 128

var digestLengths = map[string]int{"sha256": 64, "sha384": 96, "sha512": 128}

func (p *pod) checkImage(image *field) {
	reference := strings.TrimSpace(image.Text())
	switch {
	case reference == "" && p.isPartial(), image.Text() == "":
	case p.workload.ID.Component != "" && strings.Contains(reference, "{{"): // its operator fills that in, as Argo Workflows does
	case reference != image.Text():
		p.refuseAsPod(image, image.described()+" has space around it", "remove the space")
	default:
		if hint := imageHint(reference); hint != "" {
			image.suspect(image.described()+" is malformed, so no node can pull it", hint)
		}
	}
}

// imageHint says how to fix a reference, or returns "" for a valid one.
func imageHint(reference string) string {
	image := kube.ParseImage(reference)
	algorithm, sum, _ := strings.Cut(image.Digest, ":")
	switch {
	case strings.Contains(reference, "://"):
		return "leave out the scheme, as in registry.example.com/app:1.0"
	case image.String() != reference:
		return `write a tag after ":" and a digest after "@", or leave them out`
	case !isRepository(image.Repository):
		return `write the repository with lower-case letters, digits and single ".", "_", "-" or "/"`
	case len(image.Tag) > maxTagLength, image.Tag != "" && !labelValue.isPlain(image.Tag) && !imageTag().MatchString(image.Tag):
		return `write the tag with up to 128 letters, digits, "_", "." and "-"`
	case image.Digest != "" && (sum == "" || len(sum) != digestLengths[algorithm] || strings.Trim(sum, "0123456789abcdef") != ""):
		return `write the digest as "sha256:" and 64 hexadecimal digits`
	}
	return ""
}

func isRepository(repository string) bool {
	if kube.HasRegistry(repository) {
		var host string
		host, repository, _ = strings.Cut(repository, "/")
		if !dnsName.isPlain(host) && !imageHost().MatchString(host) {
			return false
		}
	}
	for folder := range strings.SplitSeq(repository, "/") {
		if !dnsName.isPlain(folder) && !imageFolder().MatchString(folder) {
			return false
		}
	}
	return true
}
