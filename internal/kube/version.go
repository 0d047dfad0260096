package kube

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/version"
)

// Version is a minor version of Kubernetes: 34 stands for 1.34, and 0 for an unknown one.
type Version int

// The versions whose rules refit knows, and the one that it assumes.
const (
	OldestVersion  Version = 31
	DefaultVersion Version = 34
	NewestVersion  Version = 37
)

// ParseVersion reads "1.36", or a whole version such as "v1.36.2-eks-4f5a". It returns 0 for any other text.
func ParseVersion(text string) Version {
	parsed, err := version.ParseGeneric(text)
	if err != nil || parsed.Major() != 1 {
		return 0
	}
	return Version(parsed.Minor())
}

func (v Version) String() string { return fmt.Sprintf("1.%d", int(v)) }

// NearestKnown returns v, or the closest version whose rules refit knows.
func (v Version) NearestKnown() Version { return min(max(v, OldestVersion), NewestVersion) }
