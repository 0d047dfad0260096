package cluster

import (
	"maps"
	"slices"
)

// Contexts returns the names of the kubeconfig's contexts, sorted, and that of its current one.
func Contexts(config Config) (names []string, current string, err error) {
	kubeconfig, _, err := load(config.Files())
	if err != nil {
		return nil, "", err
	}
	return slices.Sorted(maps.Keys(kubeconfig.Contexts)), kubeconfig.CurrentContext, nil
}
