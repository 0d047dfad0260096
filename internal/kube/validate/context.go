package validate

import (
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// groupOfKind holds the kinds of object, besides other workloads, that bear on a workload.
var groupOfKind = map[string]string{
	"HorizontalPodAutoscaler": "autoscaling",
	"ScaledObject":            "keda.sh",
	"PodDisruptionBudget":     "policy",
	"PriorityClass":           "scheduling.k8s.io",
	"RuntimeClass":            "node.k8s.io",
	"LimitRange":              "",
	"ResourceQuota":           "",
	"Namespace":               "",
}

// Informs reports whether [NewContext] has a use for objects of this kind. Workloads
// with replicas are among them, since several may share a PodDisruptionBudget.
func Informs(group, kind string) bool {
	if layout := kube.BuiltinLayout(group, kind); layout != nil {
		return layout.HasReplicas
	}
	wanted, ok := groupOfKind[kind]
	return ok && group == wanted
}

// Context is what the rest of a release says about its workloads.
// It is safe for concurrent use, and nil stands for an empty one.
type Context struct {
	index map[topic][]*tree.Value
	// covered holds the pods under each PodDisruptionBudget.
	covered map[*tree.Value]*coverage
}

// topic is what a workload looks objects up by. Which fields count depends on the kind.
type topic struct {
	kind, namespace string
	name, detail    string
}

const (
	autoscalerTopic      = "autoscaler"
	defaultPriorityTopic = "default priority"
)

// NewContext indexes the objects whose kind [Informs], and passes over the others.
func NewContext(objects []*tree.Value) *Context {
	c := &Context{index: map[topic][]*tree.Value{}, covered: map[*tree.Value]*coverage{}}
	var workloads []kube.Workload
	for _, object := range objects {
		if !Informs(kube.GroupOf(object), object.Get("kind").Text()) {
			continue
		}
		if w, ok := kube.AsWorkload(object); ok {
			workloads = append(workloads, w)
		} else {
			c.add(object)
		}
	}
	for _, w := range workloads {
		for _, budget := range c.budgetsOf(w) {
			c.covered[budget].add(w)
		}
	}
	return c
}

func (c *Context) add(object *tree.Value) {
	id := kube.IDOf(object)
	file := func(t topic) { c.index[t] = append(c.index[t], object) }
	switch id.Kind {
	case "HorizontalPodAutoscaler", "ScaledObject":
		target := object.Get("spec", "scaleTargetRef")
		kind := target.Get("kind").Text()
		if kind == "" {
			kind = "Deployment"
		}
		file(topic{autoscalerTopic, id.Namespace, target.Get("name").Text(), kind})
	case "PodDisruptionBudget":
		c.covered[object] = &coverage{replicas: map[kube.ID]int{}}
		file(c.budgetTopic(id.Namespace, object.Get("spec", "selector", "matchLabels")))
	case "LimitRange", "ResourceQuota":
		file(topic{kind: id.Kind, namespace: id.Namespace})
	default:
		file(topic{kind: id.Kind, name: id.Name})
		if object.Get("globalDefault").IsTrue() {
			file(topic{kind: defaultPriorityTopic})
		}
	}
}

// budgetTopic files a budget under the least crowded of the labels that it asks for.
func (c *Context) budgetTopic(namespace string, labels *tree.Value) topic {
	best := topic{kind: "PodDisruptionBudget", namespace: namespace}
	for i, label := range labels.Fields() {
		if t := (topic{best.kind, namespace, label.Key, label.Value.Text()}); i == 0 || len(c.index[t]) < len(c.index[best]) {
			best = t
		}
	}
	return best
}

func (c *Context) all(t topic) []*tree.Value {
	if c == nil {
		return nil
	}
	return c.index[t]
}

// one returns the object that applying the release would leave, or nil.
func (c *Context) one(t topic) *tree.Value {
	if all := c.all(t); len(all) > 0 {
		return all[len(all)-1]
	}
	return nil
}

func (c *Context) autoscalerOf(w kube.Workload) *tree.Value {
	return c.one(topic{autoscalerTopic, w.ID.Namespace, w.ID.Name, w.ID.Kind})
}

func (c *Context) budgetsOf(w kube.Workload) []*tree.Value {
	if c == nil || len(c.covered) == 0 {
		return nil
	}
	var budgets []*tree.Value
	labels := w.PodLabels()
	collect := func(key, value string) {
		for _, budget := range c.index[topic{"PodDisruptionBudget", w.ID.Namespace, key, value}] {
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

// title words an object for a message.
func title(object *tree.Value) string {
	id := kube.IDOf(object)
	return id.Kind + " " + id.Name
}
