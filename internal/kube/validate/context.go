package validate

import (
	"cmp"
	"slices"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// neighbourKinds holds the kinds of object that bear on a workload.
var neighbourKinds = []string{
	"HorizontalPodAutoscaler.autoscaling", "ScaledObject.keda.sh", "PodDisruptionBudget.policy",
	"PriorityClass.scheduling.k8s.io", "RuntimeClass.node.k8s.io", "LimitRange.", "ResourceQuota.", "Namespace.",
}

// IsNeighbour reports whether [NewContext] has a use for an object.
func IsNeighbour(id kube.ID) bool { return slices.ContainsFunc(neighbourKinds, id.HasKind) }

// Context is what the rest of a release says about its workloads.
// It is safe for concurrent use, and nil stands for an empty one.
type Context struct {
	index      map[indexKey][]*tree.Value
	hasBudgets bool
	// cluster holds the objects that are there before the release, if they are known.
	cluster *Context
	version kube.Version
}

// indexKey is what a workload looks objects up by. Which fields count depends on the kind.
type indexKey struct {
	kind, namespace string
	name, detail    string
}

const (
	anyAutoscaler   = "autoscaler"
	defaultPriority = "default priority"
)

// NewContext indexes the objects for which [IsNeighbour] holds, and passes over the others.
func NewContext(objects []*tree.Value) *Context {
	c := &Context{index: map[indexKey][]*tree.Value{}, version: kube.DefaultVersion}
	for _, object := range objects {
		if id := kube.IDOf(object); IsNeighbour(id) {
			c.add(id, object)
		}
	}
	return c
}

// On returns c for another version of Kubernetes, or for the nearest that refit knows.
func (c *Context) On(version kube.Version) *Context {
	other := *c
	other.version = version.NearestKnown()
	return &other
}

// Version returns the version of Kubernetes that objects are judged by.
func (c *Context) Version() kube.Version {
	if c == nil {
		return kube.DefaultVersion
	}
	return c.version
}

func (c *Context) add(id kube.ID, object *tree.Value) {
	file := func(key indexKey) { c.index[key] = append(c.index[key], object) }
	switch id.Kind {
	case "HorizontalPodAutoscaler", "ScaledObject":
		target := object.Get("spec", "scaleTargetRef")
		file(indexKey{anyAutoscaler, id.Namespace, target.Get("name").Text(), cmp.Or(target.Get("kind").Text(), "Deployment")})
	case "PodDisruptionBudget":
		c.hasBudgets = true
		file(c.budgetKey(id.Namespace, object.Get("spec", "selector", "matchLabels")))
	case "LimitRange", "ResourceQuota":
		file(indexKey{kind: id.Kind, namespace: id.Namespace})
	default:
		file(indexKey{kind: id.Kind, name: id.Name})
		if object.Get("globalDefault").IsTrue() {
			file(indexKey{kind: defaultPriority})
		}
	}
}

// budgetKey files a budget under the least crowded of the labels that it asks for.
func (c *Context) budgetKey(namespace string, labels *tree.Value) indexKey {
	best := indexKey{kind: "PodDisruptionBudget", namespace: namespace}
	for i, label := range labels.Fields() {
		if key := (indexKey{best.kind, namespace, label.Key, label.Value.Text()}); i == 0 || len(c.index[key]) < len(c.index[best]) {
			best = key
		}
	}
	return best
}

func (c *Context) all(key indexKey) []*tree.Value {
	if c == nil {
		return nil
	}
	return c.withLive(key, c.index[key])
}

// one returns the object that applying the release would leave, or nil.
func (c *Context) one(key indexKey) *tree.Value {
	if all := c.all(key); len(all) > 0 {
		return all[len(all)-1]
	}
	return nil
}

// AutoscalerOf returns the object that scales a workload, or nil.
func (c *Context) AutoscalerOf(id kube.ID) *tree.Value {
	return c.one(indexKey{anyAutoscaler, id.Namespace, id.Name, id.Kind})
}

// HasClass reports whether there is a PriorityClass or RuntimeClass.
func (c *Context) HasClass(kind, name string) bool {
	return c.one(indexKey{kind: kind, name: name}) != nil
}

// HasBudgets reports whether there is any PodDisruptionBudget.
func (c *Context) HasBudgets() bool { return c != nil && c.hasBudgets }

// BudgetsOf returns the PodDisruptionBudgets that select pods with these labels.
func (c *Context) BudgetsOf(namespace string, labels *tree.Value) (budgets []*tree.Value) {
	if !c.HasBudgets() {
		return nil
	}
	collect := func(key, value string) {
		for _, budget := range c.index[indexKey{"PodDisruptionBudget", namespace, key, value}] {
			if selector := budget.Get("spec", "selector"); !selector.IsUnset() && unmetBy(selector, labels) == nil {
				budgets = append(budgets, budget)
			}
		}
	}
	collect("", "")
	for _, label := range labels.Fields() {
		collect(label.Key, label.Value.Text())
	}
	return budgets
}

// AdmissionOf returns the objects by which a workload's pods are admitted.
func (c *Context) AdmissionOf(w kube.Workload) []*tree.Value {
	return slices.Concat(
		c.all(indexKey{kind: "Namespace", name: w.ID.Namespace}),
		c.all(indexKey{kind: "LimitRange", namespace: w.ID.Namespace}),
		c.all(indexKey{kind: "ResourceQuota", namespace: w.ID.Namespace}),
		c.all(indexKey{kind: "PriorityClass", name: w.Pod().Get("priorityClassName").Text()}),
		c.all(indexKey{kind: "RuntimeClass", name: w.Pod().Get("runtimeClassName").Text()}),
		c.all(indexKey{kind: defaultPriority}),
	)
}

// title words an object for a message.
func title(object *tree.Value) string {
	id := kube.IDOf(object)
	return id.Kind + " " + id.Name
}
