package validate

import (
	"cmp"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/pod-security-admission/api"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Over returns c with the objects that a cluster has behind its own, as they would be once the release is applied.
func (c *Context) Over(cluster *Context) *Context {
	both := *c
	both.cluster = cluster
	return &both
}

// withLive puts the cluster's objects under a key before those of the release, less the ones that these replace.
func (c *Context) withLive(key indexKey, own []*tree.Value) []*tree.Value {
	live := c.cluster.all(key)
	if len(live) == 0 {
		return own
	}
	own = slices.Clone(own)
	live = slices.DeleteFunc(slices.Clone(live), func(old *tree.Value) bool {
		i := slices.IndexFunc(own, func(object *tree.Value) bool { return kube.IDOf(object).Name == kube.IDOf(old).Name })
		// Applying an object keeps the labels that others gave it.
		for _, label := range old.Get("metadata", "labels").Fields() {
			if path := tree.Keys("metadata", "labels", label.Key); i >= 0 && own[i].At(path) == nil {
				own[i] = own[i].Set(path, label.Value)
			}
		}
		return i >= 0
	})
	return append(live, own...)
}

// orChange ends a hint with how to change the object that a pod falls foul of.
func (c *Context) orChange(object *tree.Value, what string) string {
	id := kube.IDOf(object)
	key := indexKey{kind: id.Kind, namespace: id.Namespace}
	if id.Kind == "Namespace" {
		key.name = id.Name
	}
	if slices.Contains(c.cluster.all(key), object) {
		return ", or change " + what + " in the cluster"
	}
	return ", or patch " + what + " under objects"
}

// RuntimeClass returns one of the release or the cluster, or nil.
func (c *Context) RuntimeClass(name string) *tree.Value {
	return c.one(indexKey{kind: "RuntimeClass", name: name})
}

// QuotasIn returns a namespace's ResourceQuotas.
func (c *Context) QuotasIn(namespace string) []*tree.Value {
	return c.all(indexKey{kind: "ResourceQuota", namespace: namespace})
}

// highestUserPriority is the most that a PriorityClass other than the system's can have.
const highestUserPriority = 1_000_000_000

// Preempts returns the priority below which a workload's pods may evict others. For a class that is not known it is the highest.
func (c *Context) Preempts(w kube.Workload) int32 {
	name := w.Pod().Get("priorityClassName").Text()
	class := c.one(indexKey{kind: "PriorityClass", name: name})
	if name == "" {
		class = c.one(indexKey{kind: defaultPriority})
	}
	switch value, _ := class.Get("value").Int(); {
	case class.Get("preemptionPolicy").Text() == string(corev1.PreemptNever):
		return math.MinInt32
	case class != nil || name == "":
		return int32(value)
	}
	return int32(cmp.Or(systemPriorities[name], highestUserPriority))
}

// WithDefaultResources returns w with the requests and limits that its namespace's LimitRanges give its containers.
func (c *Context) WithDefaultResources(w kube.Workload) kube.Workload {
	for _, limits := range c.rangesIn(w.ID.Namespace) {
		for _, container := range w.Containers() {
			for _, name := range standardResources {
				resources, path := container.Value.Get("resources"), container.Path("resources")
				if !resources.Get("limits", name).IsUnset() {
					continue // which is the request too, unless there is one
				}
				if limit := limits.defaultLimit(name); limit != nil {
					w = w.Set(path.Key("limits", name), limit)
				}
				if request := limits.defaultRequest(name); request != nil && resources.Get("requests", name).IsUnset() {
					w = w.Set(path.Key("requests", name), request)
				}
			}
		}
	}
	return w
}

// RestrictsPods reports whether any namespace has a Pod Security level, a quota or a limit range.
func (c *Context) RestrictsPods() bool {
	for key, objects := range cmp.Or(c, &Context{}).index {
		level := objects[0].Get("metadata", "labels", api.EnforceLevelLabel).Text()
		if key.kind == "LimitRange" || key.kind == "ResourceQuota" || level != "" && level != string(api.LevelPrivileged) {
			return true
		}
	}
	return false
}
