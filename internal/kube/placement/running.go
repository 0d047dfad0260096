package placement

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"refit/internal/kube"
	"refit/internal/kube/snapshot"
)

// Pods is the indexed, read-only pods of a cluster.
type Pods struct {
	groups     []*podGroup
	namespaces namespaces
}

// podGroup is pods that differ only in name and node.
type podGroup struct {
	*snapshot.PodTraits
	requests amounts
	avoids   []parsedTerm
	// nodes has an entry for each pod that is bound to a known node, and count covers the others too.
	nodes []*node
	count int
}

// NewPods indexes the pods of a snapshot, or returns nil if it does not show them. nodes may be nil.
func NewPods(cluster *snapshot.Snapshot, nodes *Nodes) *Pods {
	if !cluster.Knows("Pod", "") {
		return nil
	}
	pods := &Pods{namespaces: namespaces{}}
	for _, namespace := range cluster.Objects("Namespace") {
		set := labels.Set{}
		for _, label := range namespace.Get("metadata", "labels").Fields() {
			set[label.Key] = label.Value.Text()
		}
		pods.namespaces[kube.IDOf(namespace).Name] = set
	}
	byName, groups := map[string]*node{}, map[*snapshot.PodTraits]*podGroup{}
	for _, n := range nodes.list() {
		byName[n.name] = n
	}
	for _, pod := range cluster.Pods {
		g := groups[pod.PodTraits]
		if g == nil {
			g = &podGroup{PodTraits: pod.PodTraits, requests: amountsOf(pod.Requests), avoids: parseTerms(pod.Namespace, pod.AntiAffinity)}
			g.requests[corev1.ResourcePods] = 1
			groups[pod.PodTraits], pods.groups = g, append(pods.groups, g)
		}
		g.count++
		if byName[pod.Node] != nil {
			g.nodes = append(g.nodes, byName[pod.Node])
		}
	}
	return pods
}

// byOwner returns the pods of each workload, and all the others. p may be nil.
func (p *Pods) byOwner(workloads []Workload) (own [][]*podGroup, others []*podGroup) {
	own = make([][]*podGroup, len(workloads))
	if p == nil {
		return own, nil
	}
	ownerOf := ownerAmong(workloads)
	for _, g := range p.groups {
		if i := ownerOf(g); i >= 0 {
			own[i] = append(own[i], g)
		} else {
			others = append(others, g)
		}
	}
	return own, others
}

// ownerAmong returns a function that gives the position of the workload that some pods belong to, or -1.
func ownerAmong(workloads []Workload) func(*podGroup) int {
	builtin, custom := map[kube.ID]int{}, map[string][]int{}
	for i, w := range workloads {
		if id := w.alone.workload.ID; w.alone.workload.Builtin != "" {
			builtin[kube.ID{Kind: id.Kind, Namespace: id.Namespace, Name: id.Name}] = i
		} else {
			custom[id.Namespace] = append(custom[id.Namespace], i)
		}
	}
	return func(g *podGroup) int {
		// A workload that states no namespace may have been applied to any.
		spaces := []string{g.Namespace, ""}
		for _, namespace := range spaces {
			for _, owner := range []snapshot.Owner{g.Owner, g.ownersOwner()} {
				if i, found := builtin[kube.ID{Kind: owner.Kind, Namespace: namespace, Name: owner.Name}]; found {
					return i
				}
			}
		}
		for _, namespace := range spaces {
			for _, i := range custom[namespace] {
				// An operator owns pods through objects that refit does not read, and names those after its resource.
				if strings.Contains("-"+g.Owner.Name+"-", "-"+workloads[i].alone.workload.ID.Name+"-") {
					return i
				}
			}
		}
		return -1
	}
}

// ownersOwner returns the Deployment or CronJob that the name of the pods' owner derives from, if any.
func (g *podGroup) ownersOwner() snapshot.Owner {
	dash := strings.LastIndexByte(g.Owner.Name, '-')
	name, suffix := g.Owner.Name[:max(dash, 0)], g.Owner.Name[dash+1:]
	switch {
	case g.Owner.Kind == "ReplicaSet" && suffix == cmp.Or(g.Labels["pod-template-hash"], suffix):
		return snapshot.Owner{Kind: "Deployment", Name: name}
	case g.Owner.Kind == "Job" && strings.Trim(suffix, "0123456789") == "":
		return snapshot.Owner{Kind: "CronJob", Name: name}
	}
	return snapshot.Owner{}
}

// namespaces holds each namespace's labels, where they are known.
type namespaces map[string]labels.Set

func (n namespaces) labelsOf(name string) labels.Set {
	if set, known := n[name]; known {
		return set
	}
	return labels.Set{corev1.LabelMetadataName: name}
}

// parsedTerm is a term of a pod affinity or anti-affinity, ready to match other pods.
type parsedTerm struct {
	key        string
	pods       labels.Selector
	namespaces []string
	// inNamespaces is nil without a namespaceSelector.
	inNamespaces labels.Selector
}

func parseTerms(namespace string, terms []corev1.PodAffinityTerm) (parsed []parsedTerm) {
	for _, t := range terms {
		term := parsedTerm{key: t.TopologyKey, pods: selectorOf(t.LabelSelector), namespaces: t.Namespaces}
		if t.NamespaceSelector != nil {
			term.inNamespaces = selectorOf(t.NamespaceSelector)
		} else if len(t.Namespaces) == 0 {
			term.namespaces = []string{namespace}
		}
		parsed = append(parsed, term)
	}
	return parsed
}

func selectorOf(selector *metav1.LabelSelector) labels.Selector {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return labels.Nothing()
	}
	return parsed
}

func (t parsedTerm) matches(pod *snapshot.PodTraits, known namespaces) bool {
	if slices.Contains(t.namespaces, pod.Namespace) {
		return t.pods.Matches(labels.Set(pod.Labels))
	}
	return t.inNamespaces != nil && t.pods.Matches(labels.Set(pod.Labels)) && t.inNamespaces.Matches(known.labelsOf(pod.Namespace))
}

// termsOf readies the pod's own terms, as the API server stores them.
func (p *pod) termsOf(terms []corev1.PodAffinityTerm) []parsedTerm {
	terms = slices.Clone(terms)
	for i, t := range terms {
		terms[i].LabelSelector = p.withLabelKeys(t.LabelSelector, t.MatchLabelKeys, t.MismatchLabelKeys)
	}
	return parseTerms(p.namespace(), terms)
}

func (p *pod) namespace() string { return cmp.Or(p.workload.ID.Namespace, metav1.NamespaceDefault) }
