package edit

import (
	"refit/internal/kube"
	"refit/internal/yaml/tree"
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

// Config returns a ConfigMap or Secret as the rules leave it, or nil.
func (p *Plan) Config(id kube.ID) *tree.Value { return p.config(id) }
