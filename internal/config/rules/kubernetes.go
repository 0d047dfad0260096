package rules

import (
	"fmt"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// kubernetes reads the version to judge by, which is 0 if the key is absent.
func (p *parser) kubernetes(path tree.Path) kube.Version {
	text := p.text(path)
	version := kube.ParseVersion(text)
	switch {
	case p.at(path) == nil:
	case version == 0:
		p.fail(path, fmt.Sprintf("%q is not a version of Kubernetes", text), fmt.Sprintf(`write one such as "%s"`, kube.DefaultVersion))
	case version != version.NearestKnown():
		p.fail(path, fmt.Sprintf("this refit knows Kubernetes %s to %s, not %s", kube.OldestVersion, kube.NewestVersion, version),
			fmt.Sprintf(`write the nearest, "%s", or delete the line to go by the cluster or the node list`, version.NearestKnown()))
	}
	return version
}

func kubernetesSchema() *Schema {
	s := described(ofType("string", "number"),
		"The version of Kubernetes to judge by. Else the cluster's or the node list's, else "+kube.DefaultVersion.String()+".")
	for version := kube.OldestVersion; version <= kube.NewestVersion; version++ {
		s.Examples = append(s.Examples, version.String())
	}
	return s
}
