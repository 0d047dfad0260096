package edit

import (
	"refit/internal/kube"
)

// serviceHosts returns the names, short of .svc, by which a pod in one of the vendor's namespaces can call the release's Services.
func (p *Plan) serviceHosts(namespace string) (hosts []string) {
	for _, object := range p.Matches.Release.Objects() {
		id := object.ID
		if !id.HasKind("Service.") {
			continue
		}
		if kube.MayShareNamespace(id.Namespace, namespace) {
			hosts = append(hosts, id.Name)
		}
		if moved := p.Moves.Apply(id); moved.Namespace != "" {
			hosts = append(hosts, id.Name+"."+moved.Namespace)
		}
	}
	return hosts
}
