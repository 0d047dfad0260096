package setting

import (
	"fmt"
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

func splitImage(reference string) *tree.Value {
	image := kube.ParseImage(reference)
	parts := tree.NewStringMap("repository", image.Repository)
	if image.Tag != "" {
		parts = parts.With("tag", tree.NewString(image.Tag))
	}
	if image.Digest != "" {
		parts = parts.With("digest", tree.NewString(image.Digest))
	}
	return parts
}

func joinImage(parts *tree.Value) string {
	return kube.Image{Repository: parts.Get("repository").Text(), Tag: parts.Get("tag").Text(), Digest: parts.Get("digest").Text()}.String()
}

func mergeImage(e *Editor, at ContainerName, vendor, mine *tree.Value) *tree.Value {
	if mine.Kind() != tree.Map {
		return mergeTree(vendor, mine, nil)
	}
	if repository := mine.Get("repository").Text(); kube.ParseImage(repository).Repository != repository {
		e.report(finding.Refused, at, fmt.Sprintf("repository %q has a tag or digest in it", repository),
			"move that to tag or digest, or give image as one string")
		return vendor
	}
	if e.Workload.ID.Component != "" && vendor.Text() == "" && mine.Get("repository") == nil {
		e.report(finding.Refused, at, "the operator chooses its image, so refit does not know the repository", "give the whole image")
		return vendor
	}
	old := splitImage(vendor.Text())
	parts := mergeTree(old, mine, nil)
	switch {
	case mine.Get("digest") != nil:
		e.digested = append(e.digested, at)
	case old.Get("digest") == nil || mine.Get("tag") == nil:
	case slices.Contains(e.digested, at):
		// Even for an unchanged tag, or a second run would keep the digest that the first dropped.
		parts = parts.With("digest", nil)
		e.report(finding.SideEffect, at, "an earlier rule's digest is dropped, since it would win over this tag",
			"set image.digest here to keep it")
	case !tree.Equal(parts.Get("tag"), old.Get("tag")):
		parts = parts.With("digest", nil)
		e.report(finding.SideEffect, at, "the vendor's digest is dropped, since it would win over your tag", "set image.digest to pin one")
	}
	if parts == old {
		return vendor
	}
	return tree.NewString(joinImage(parts))
}

// ImageText returns the reference that a value of the image setting spells, in either form.
func ImageText(value *tree.Value) string {
	if value.Kind() == tree.Map {
		return joinImage(value)
	}
	return value.Text()
}
