package assess

import (
	"cmp"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/placement"
	"refit/internal/kube/release"
	"refit/internal/kube/snapshot"
	"refit/internal/kube/validate"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// Cluster is what is known of where the release will run.
type Cluster struct {
	// Name is for display: a file or a kubeconfig context.
	Name string
	// Nodes is nil if the user may not list them.
	Nodes *placement.Nodes

	known     snapshot.Snapshot
	pods      *placement.Pods
	nodePools []placement.NodeGroup
	// admission holds the objects that admit pods, and is nil without any.
	admission *validate.Context
}

// NewCluster indexes a snapshot.
func NewCluster(name string, s *snapshot.Snapshot) *Cluster {
	c := &Cluster{Name: name, known: *s, nodePools: placement.KarpenterGroups(s.Objects("NodePool"))}
	if !slices.Contains(s.Forbidden, "Node") {
		c.Nodes = placement.NewNodes(s.Nodes)
	}
	c.pods = placement.NewPods(s, c.Nodes)
	var objects []*tree.Value
	for _, kind := range snapshot.Kinds() {
		if validate.IsNeighbour(kube.ID{Group: kind.Group, Kind: kind.Kind}) {
			objects = append(objects, s.Objects(kind.Kind)...)
		}
	}
	if len(objects) > 0 {
		c.admission = validate.NewContext(objects)
	}
	return c
}

// IsEmpty reports whether the cluster has no node, and no NodePool to start one.
func (c *Cluster) IsEmpty() bool { return c.Nodes != nil && c.Nodes.Len()+len(c.nodePools) == 0 }

// MissingPermissions says what the user may not list, and what is not judged for that. c may be nil.
func (c *Cluster) MissingPermissions() (found []finding.Finding) {
	if c == nil {
		return nil
	}
	var resources, uses []string
	for _, kind := range snapshot.Kinds() {
		if slices.Contains(c.known.Forbidden, kind.Kind) {
			use := kind.Use
			if read := c.known.ReadIn(kind.Kind); len(read) > 0 {
				use += " outside " + textfmt.Join(read, "and", 3)
			}
			resources, uses = append(resources, strings.TrimSuffix(kind.Resource+"."+kind.Group, ".")), append(uses, use)
		}
	}
	if len(resources) == 0 {
		return nil
	}
	f := finding.New(finding.PassedOver, kube.ID{}, "%s: there is no permission to list %s across the cluster, so this leaves out %s",
		c.Name, textfmt.Join(resources, "or", len(resources)), textfmt.Join(uses, "and", len(uses)))
	if c.Nodes == nil {
		f = f.As(finding.Warning)
	}
	return one(f.WithHint("ask for the read-only role in docs/clusters.md"))
}

// explainHiddenNodes corrects the advice to give a node list, where the user has named a cluster and may not list its nodes.
func (c *Cluster) explainHiddenNodes(found []finding.Finding) []finding.Finding {
	if c == nil || c.Nodes != nil {
		return found
	}
	found = slices.Clone(found)
	for i := range found {
		if found[i].Code == finding.NeedsNodes {
			found[i].Hint = c.HiddenNodesHint()
		}
	}
	return found
}

// HiddenNodesHint says what to do if Nodes is nil.
func (c *Cluster) HiddenNodesHint() string {
	return "ask for permission to list the nodes of " + textfmt.Printable(c.Name) + ", or give --nodes a list that has them"
}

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

// notServed asks the cluster's own list of APIs, where there is one, and else refit's table.
func (c *Context) notServed(apiVersion, kind string) *validate.Unserved {
	byTable := validate.NotServed(apiVersion, kind, c.Kubernetes)
	if c.Cluster == nil || c.Kubernetes != c.Cluster.Version() && byTable != nil {
		return byTable
	}
	group, _, _ := strings.Cut(apiVersion, "/")
	switch serves, known := c.Cluster.known.Serves(apiVersion, kind); {
	case !known:
		return byTable
	case serves:
		return nil
	case byTable != nil && !byTable.IsOptIn:
		return byTable
	case c.definedAPIs()[group], c.Kubernetes != c.Cluster.Version() && kube.IsBuiltinGroup(group):
		return nil
	case byTable != nil:
		return &validate.Unserved{Problem: c.Cluster.Name + " does not serve this kind in " + apiVersion, Hint: "turn it on with the API server's --runtime-config, or drop the object"}
	}
	return &validate.Unserved{
		Problem: c.Cluster.Name + " does not serve this kind in " + apiVersion + ", and the release does not define it",
		Hint:    "install its CustomResourceDefinition first, or drop the object",
	}
}

// groupsDefinedBy returns the API groups that a release adds to a cluster.
func groupsDefinedBy(current *release.Release) map[string]bool {
	groups := map[string]bool{}
	for _, o := range current.Objects() {
		if _, group, _ := strings.Cut(o.ID.Name, "."); o.ID.Kind == "CustomResourceDefinition" || o.ID.Kind == "APIService" {
			groups[group] = true
		}
	}
	return groups
}
