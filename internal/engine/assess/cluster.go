package assess

import (
	"cmp"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/placement"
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

// Version returns the version of Kubernetes that a cluster runs, or 0 if that is not known. c may be nil.
func (c *Cluster) Version() kube.Version {
	if c == nil {
		return 0
	}
	return cmp.Or(kube.ParseVersion(c.known.Kubernetes), cmp.Or(c.Nodes, &placement.Nodes{}).Version())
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
