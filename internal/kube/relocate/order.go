package relocate

import "refit/internal/kube"

// FirstApply follows objects in the order in which kubectl creates them on an empty cluster.
type FirstApply struct {
	// Homeless counts the objects so far by the namespace that they lack.
	Homeless map[string]int
	created  map[string]bool
}

// NewFirstApply starts with the namespaces that every cluster has.
func NewFirstApply() FirstApply {
	return FirstApply{Homeless: map[string]int{}, created: map[string]bool{"": true, "default": true}}
}

// Create takes the next object. For a Namespace, it returns how many objects in it have come too early.
func (a FirstApply) Create(id kube.ID) (tooEarly int) {
	if id.HasKind("Namespace.") {
		tooEarly, a.created[id.Name] = a.Homeless[id.Name], true
		delete(a.Homeless, id.Name)
	} else if !a.created[id.Namespace] && !IsSystem(id.Namespace) && !kube.IsClusterScoped(id.FullKind()) {
		a.Homeless[id.Namespace]++
	}
	return tooEarly
}
