package assess

import (
	"cmp"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

func checkClusterAccess(c *Context, _ *Release) []finding.Finding {
	return c.Cluster.MissingPermissions()
}

// checkClasses looks in the cluster for the classes that the release does not bring itself.
func checkClasses(c *Context, w *Workload) (found []finding.Finding) {
	if !w.IsChecked || c.Cluster == nil {
		return nil
	}
	for _, kind := range []string{"PriorityClass", "RuntimeClass"} {
		field := strings.ToLower(kind[:1]) + kind[1:] + "Name"
		name := w.Result.Pod().Get(field).Text()
		if name != "" && !strings.HasPrefix(name, "system-") && c.Cluster.known.Knows(kind, "") && !c.neighbours.HasClass(kind, name) {
			f := finding.New(finding.Suspect, w.ID, "%s has no %s %q, so no pod can be created", c.Cluster.Name, kind, name)
			found = append(found, w.blame(c, f.WithHint("create the class, or name another"), w.Result.PodPath(field)))
		}
	}
	return found
}

// checkConfigMaps looks in the cluster for the ConfigMaps that the overlay has a pod use.
// The vendor's own may well be made by its programs.
func checkConfigMaps(c *Context, w *Workload) (found []finding.Finding) {
	namespace := w.Result.ID.Namespace
	if c.Cluster == nil || !w.IsEdited() || !c.Cluster.known.Knows("ConfigMap", namespace) {
		return nil
	}
	isSettled := map[string]bool{}
	eachConfigMap(w.Vendor, func(name string, _ tree.Path) { isSettled[name] = true })
	eachConfigMap(w.Result, func(name string, path tree.Path) {
		isShipped := func(o *release.Object) bool {
			if o.ID.Kind != "ConfigMap" || o.ID.Name != name {
				return false
			}
			shipped := c.Plan.Object(o, o.Parse()).Result
			return shipped != nil && (namespace == "" || cmp.Or(kube.IDOf(shipped).Namespace, namespace) == namespace)
		}
		if !isSettled[name] && c.Cluster.known.Lacks("ConfigMap", namespace, name) && !slices.ContainsFunc(c.Release.Objects(), isShipped) {
			where := "any namespace"
			if namespace != "" {
				where = "namespace " + namespace
			}
			f := finding.New(finding.Suspect, w.ID, "%s has no ConfigMap %q in %s, so the pods cannot start", c.Cluster.Name, name, where)
			f = w.blame(c, f.WithHint("create it first, or put it under add"), path)
			f.Setting = "" // its place in a list would keep alike findings apart
			found = append(found, f)
		}
		isSettled[name] = true
	})
	return found
}

// eachConfigMap visits the ConfigMaps that a pod cannot start without, in its volumes and variables.
func eachConfigMap(w kube.Workload, visit func(name string, path tree.Path)) {
	w.Pod().Walk(func(path tree.Path, value *tree.Value) bool {
		for _, key := range []string{"configMap", "configMapRef", "configMapKeyRef"} {
			// The controller manager puts the cluster's certificate into each new namespace.
			if name := value.Get(key, "name").Text(); name != "" && name != "kube-root-ca.crt" && !value.Get(key, "optional").IsTrue() {
				visit(name, w.PodPath().Join(path).Key(key))
			}
		}
		return true
	})
}

// checkUnstatedAdmission says that a namespace's rules were not applied to the workloads that name none.
func checkUnstatedAdmission(c *Context, r *Release) []finding.Finding {
	unstated := 0
	for _, s := range r.Summaries {
		for _, p := range s.Placements {
			if p.namespace == "" {
				unstated++
			}
		}
	}
	if unstated == 0 || !c.Cluster.admission.RestrictsPods() {
		return nil
	}
	f := finding.New(finding.PassedOver, kube.ID{},
		"Pod Security levels, quotas and limit ranges are not checked for the %s with no namespace", textfmt.Count(unstated, "workload"))
	return one(f.WithHint("set namespace in the overlay"))
}

func checkClusterVersion(c *Context, _ *Release) []finding.Finding {
	running := c.Cluster.Version()
	if running == 0 || running == running.NearestKnown() || c.statedVersion() != 0 {
		return nil
	}
	f := finding.New(finding.PassedOver, kube.ID{}, "%s is of Kubernetes %s, and this refit knows %s to %s, so fields are judged by %s",
		c.Cluster.Name, running, kube.OldestVersion, kube.NewestVersion, running.NearestKnown())
	return one(f.WithHint("kubectl apply --dry-run=server gives the cluster's own verdict"))
}
