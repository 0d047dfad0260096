package installed

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"refit/internal/external/cluster"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/crdschema"
	"refit/internal/kube/live"
	"refit/internal/kube/release"
	"refit/internal/parallel"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// Target names a live cluster.
type Target struct {
	cluster.Config
	// Namespace is as kubectl's flag: for the objects that state none. It defaults to the context's.
	Namespace string
}

// Cluster is a live [Source]. It only gets single objects, and lists autoscalers.
type Cluster struct {
	*cluster.Client
	namespace string
	// looked and autoscalers hold the answers that several objects need, the latter by namespace.
	looked      parallel.Answers[kube.ID, Found]
	autoscalers parallel.Answers[string, []*tree.Value]

	mutex sync.Mutex
	// denied maps what was left out to the permissions that it takes.
	denied map[string][]string
	unread []kube.ID
	// hasRead is set once the cluster has shown an object of the release, or said that it lacks one.
	hasRead bool
}

// Connect sends no request yet.
func Connect(target Target) (*Cluster, error) {
	if target.Namespace != "" && len(validation.IsDNS1123Label(target.Namespace)) > 0 {
		return nil, fmt.Errorf("--namespace %q is no namespace's name; use lower-case letters, digits and dashes", target.Namespace)
	}
	client, err := cluster.Connect(target.Config)
	if err != nil {
		return nil, err
	}
	return &Cluster{Client: client, namespace: target.Namespace, denied: map[string][]string{}}, nil
}

// Name is that of the kubeconfig's context.
func (c *Cluster) Name() string { return fmt.Sprintf("context %q", c.Context) }

// Moves takes a namespace that the user named for that of the vendor's workloads, if they all state the same one.
func (c *Cluster) Moves(vendor *release.Release) map[string]string {
	workloads := vendor.Workloads()
	if c.namespace == "" || len(workloads) == 0 {
		return nil
	}
	from := workloads[0].ID.Namespace
	if from == "" || from == c.namespace || slices.ContainsFunc(workloads, func(w *release.Workload) bool { return w.ID.Namespace != from }) {
		return nil
	}
	return map[string]string{from: c.namespace}
}

// Find implements [Source].
func (c *Cluster) Find(ctx context.Context, source *release.Object, wanted *tree.Value) (Found, error) {
	id, apiVersion := kube.IDOf(wanted), wanted.Get("apiVersion").Text()
	found, resource, err := c.get(ctx, id, apiVersion, forRelease)
	if err == nil && found.State == NotServed {
		if found, _, err = c.get(ctx, id, "", forRelease); found.State != Unknown {
			found.State = NotServed
		}
	}
	c.record(found)
	if err != nil || found.Value == nil {
		return found, err
	}
	// The release's own CRD is the one that counts once it is applied.
	found.Schema = source.Schema()
	if source.Definition() == nil && !kube.IsBuiltinGroup(id.Group) && found.State == Present {
		found.Schema, err = c.schemaOf(ctx, resource)
	}
	if replicas := found.Value.Get("spec", "replicas"); err == nil && replicas != nil && replicas.Text() != cmp.Or(wanted.Get("spec", "replicas").Text(), "1") {
		found.IsAutoscaled, err = c.isAutoscaled(ctx, found.ID)
	}
	return found, err
}

func (c *Cluster) record(found Found) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if found.State == Unknown {
		c.unread = append(c.unread, found.ID)
	} else if found.State != NotServed {
		c.hasRead = true
	}
}

// Look finds an object by its identity alone, in whichever version the cluster prefers. Several calls make one request.
func (c *Cluster) Look(ctx context.Context, id kube.ID, purpose string) (Found, error) {
	return c.looked.Get(id, func() (Found, error) {
		found, _, err := c.get(ctx, id, "", purpose)
		return found, err
	})
}

// forRelease is the purpose of the requests for the release's own objects.
const forRelease = ""

// get reads one object. purpose says what is left out if the user may not.
func (c *Cluster) get(ctx context.Context, id kube.ID, apiVersion, purpose string) (Found, cluster.Resource, error) {
	kind := schema.GroupVersionKind{Group: id.Group, Kind: id.Kind}
	if apiVersion != "" {
		kind = schema.FromAPIVersionAndKind(apiVersion, id.Kind)
	}
	found := Found{ID: id}
	resource, err := c.Resource(ctx, kind)
	switch {
	case cluster.IsNotFound(err):
		found.State = NotServed
		return found, resource, nil
	case err != nil:
		return found, resource, err
	case resource.Namespaced:
		found.ID.Namespace = cmp.Or(id.Namespace, c.namespace, c.Namespace)
	default:
		found.ID.Namespace = ""
	}
	var data json.RawMessage
	if isAddressable(id.Name) && isAddressable(cmp.Or(found.ID.Namespace, "none")) {
		data, err = c.Get(ctx, resource.GroupVersionKind, found.ID.Namespace, id.Name)
	}
	switch {
	case cluster.IsForbidden(err):
		found.State = Unknown
		c.deny("get", resource, purpose)
	case cluster.IsNotFound(err) || err == nil && data == nil:
		found.State = Absent
	case err != nil:
		return found, resource, err
	default:
		if found.Value, err = tree.FromJSON(data); err != nil || found.Value.Get("metadata", "name").Text() != id.Name {
			return found, resource, errors.New(c.Name() + ": the answer is not " + found.ID.String() + "; check that the context's server is a Kubernetes API server")
		}
	}
	return found, resource, nil
}

// isAddressable is false for a name that no object can have, since it is no part of a URL's path.
func isAddressable(name string) bool {
	return name != "" && name != "." && name != ".." && !strings.ContainsAny(name, "/%")
}

func (c *Cluster) schemaOf(ctx context.Context, resource cluster.Resource) (crdschema.Schema, error) {
	const kind = "CustomResourceDefinition"
	crd, err := c.Look(ctx, kube.ID{Group: kube.BuiltinGroup(kind), Kind: kind, Name: resource.Name + "." + resource.Group}, "the defaults of custom resources")
	found, _ := crdschema.Of(crd.Value, resource.Version)
	return found, err
}

func (c *Cluster) isAutoscaled(ctx context.Context, id kube.ID) (bool, error) {
	autoscalers, err := c.autoscalers.Get(id.Namespace, func() (all []*tree.Value, err error) {
		resource := cluster.Resource{
			GroupVersionKind: schema.GroupVersionKind{Group: "autoscaling", Version: "v1"}, Name: "horizontalpodautoscalers", Namespaced: true,
		}
		err = cluster.List(ctx, c.Client, resource, cluster.Query{Namespace: id.Namespace}, func(item *json.RawMessage) error {
			autoscaler, err := tree.FromJSON(*item)
			all = append(all, autoscaler)
			return err
		})
		if cluster.IsForbidden(err) {
			c.deny("list", resource, "whether an autoscaler set a number of replicas")
		} else if !cluster.IsNotFound(err) {
			return all, err
		}
		return nil, nil
	})
	return slices.ContainsFunc(autoscalers, func(autoscaler *tree.Value) bool { return live.Scales(autoscaler, id) }), err
}

func (c *Cluster) deny(verb string, resource cluster.Resource, purpose string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.denied[purpose] = append(c.denied[purpose], verb+" "+strings.TrimSuffix(resource.Name+"."+resource.Group, "."))
}

// Gaps names each missing permission, with what it leaves out. That is a warning if it is the whole release.
func (c *Cluster) Gaps() (found []finding.Finding) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, purpose := range slices.Sorted(maps.Keys(c.denied)) {
		permissions := slices.Compact(slices.Sorted(slices.Values(c.denied[purpose])))
		var items []string
		severity := finding.Note
		if purpose == forRelease {
			items = namesOf(c.unread)
			purpose = textfmt.Join(items, "and", mostNamed)
			if !c.hasRead {
				purpose, severity = "the whole release", finding.Warning
			}
		}
		f := finding.New(finding.PassedOver, kube.ID{}, "%s: there is no permission to %s, so this leaves out %s", c.Name(), textfmt.Join(permissions, "or", len(permissions)), purpose)
		f.Items = items
		found = append(found, f.As(severity).WithHint("ask for the read-only role in docs/plan.md"))
	}
	return found
}

// mostNamed is how many objects a message names before it only counts the rest.
const mostNamed = 3

func namesOf(ids []kube.ID) (names []string) {
	for _, id := range slices.SortedFunc(slices.Values(ids), kube.Compare) {
		names = append(names, id.String())
	}
	return slices.Compact(names)
}
