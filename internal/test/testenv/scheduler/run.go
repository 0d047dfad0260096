package scheduler

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Outcome is what the controllers and the scheduler made of a workload.
type Outcome struct {
	Wanted, Bound int
	// Nodes names the node of each bound pod, sorted.
	Nodes []string
	// Message is the scheduler's reason for a pod that stays Pending.
	Message string
}

// trial is a workload in a namespace of its own.
type trial struct {
	*Cluster
	tb        testing.TB
	workload  kube.Workload
	namespace string
}

// Run creates w on the empty cluster, waits until the scheduler has decided on each of its pods,
// and empties the cluster again. It supplies the namespace, service account and PriorityClass, but no
// volumes or RuntimeClass. A CronJob runs as its Job, and a StatefulSet starts its pods in parallel.
func (c *Cluster) Run(tb testing.TB, w kube.Workload) Outcome {
	tb.Helper()
	t := c.begin(tb, w)
	defer t.end()
	return t.decided(0)
}

// Surge is like Run for a Deployment whose maxUnavailable comes to 0, but then changes its
// template, and reports whether the scheduler finds room for a pod of the new revision.
func (c *Cluster) Surge(tb testing.TB, w kube.Workload) bool {
	tb.Helper()
	t := c.begin(tb, w)
	defer t.end()
	before := t.decided(0)
	change := tree.NewMap().Set(w.Template.Key("metadata", "annotations", "example.com/revision"), tree.NewString("2"))
	c.must(tb, http.MethodPatch, t.objectPath(), change)
	return t.decided(1).Bound > before.Bound
}

// RunBeside is like Run for several workloads, which it creates in turn, beside pods that name their nodes.
func (c *Cluster) RunBeside(tb testing.TB, running []kube.Workload, workloads ...kube.Workload) (outcomes []Outcome) {
	tb.Helper()
	namespace := c.newName()
	for _, pod := range running {
		c.create(tb, namespace, pod)
	}
	var trials []*trial
	for _, w := range workloads {
		trials = append(trials, c.create(tb, namespace, w))
		outcomes = append(outcomes, trials[len(trials)-1].decided(0))
	}
	trials[0].end(trials[1:]...)
	return outcomes
}

func (c *Cluster) begin(tb testing.TB, w kube.Workload) *trial {
	tb.Helper()
	return c.create(tb, c.newName(), w)
}

func (c *Cluster) create(tb testing.TB, namespace string, w kube.Workload) *trial {
	tb.Helper()
	t := &trial{Cluster: c, tb: tb, namespace: namespace}
	t.workload = moveTo(t.namespace, runnable(tb, w))
	c.ensure(tb, "/api/v1/namespaces", named(t.namespace))
	account := cmp.Or(w.Pod().Get("serviceAccountName").Text(), w.Pod().Get("serviceAccount").Text(), "default")
	c.ensure(tb, t.corePath("serviceaccounts"), named(account))
	if class := w.Pod().Get("priorityClassName").Text(); class != "" && !strings.HasPrefix(class, "system-") {
		c.ensure(tb, "/apis/scheduling.k8s.io/v1/priorityclasses", named(class))
	}
	c.must(tb, http.MethodPost, t.collectionPath()+"?fieldValidation=Strict", t.workload.Value)
	return t
}

// runnable adapts w to a control plane that has no CronJob controller and makes no pod Ready.
func runnable(tb testing.TB, w kube.Workload) kube.Workload {
	tb.Helper()
	switch w.Builtin {
	case "", "ReplicationController":
		tb.Fatalf("the control plane has no controller for %s", w.ID)
	case "StatefulSet":
		return w.Set(tree.Keys("spec", "podManagementPolicy"), tree.NewString("Parallel"))
	case "CronJob":
		w, _ = kube.AsWorkload(w.Value.With("kind", tree.NewString("Job")).With("spec", w.Value.Get("spec", "jobTemplate", "spec")))
	}
	return w
}

// moveTo puts w in a namespace, along with the pod affinity terms that name its old one.
func moveTo(namespace string, w kube.Workload) kube.Workload {
	name := tree.NewString(namespace)
	moved := w.Set(tree.Keys("metadata", "namespace"), name)
	w.Pod().Get("affinity").Walk(func(path tree.Path, value *tree.Value) bool {
		if len(path) > 1 && path[len(path)-2].Key == "namespaces" && value.Text() == cmp.Or(w.ID.Namespace, "default") {
			moved = moved.Set(w.PodPath("affinity").Join(path), name)
		}
		return true
	})
	return moved
}

func (t *trial) corePath(resource string) string {
	return "/api/v1/namespaces/" + t.namespace + "/" + resource
}

func (t *trial) collectionPath() string {
	resource := strings.ToLower(t.workload.Builtin) + "s"
	if resource == "pods" {
		return t.corePath(resource)
	}
	return "/apis/" + t.workload.Value.Get("apiVersion").Text() + "/namespaces/" + t.namespace + "/" + resource
}

func (t *trial) objectPath() string { return t.collectionPath() + "/" + t.workload.ID.Name }

// longestPrefix is how much of a workload's name is sure to be in those of its pods.
const longestPrefix = 50

// decided waits until at least the wanted pods and extra more exist, and each is bound or refused.
// Replicas are alike and none leaves, so a refusal is final.
func (t *trial) decided(extra int) Outcome {
	t.tb.Helper()
	var outcome Outcome
	await(t.tb, func() string {
		object := t.must(t.tb, http.MethodGet, t.objectPath(), nil)
		wanted, known := wantedBy(object)
		pods := t.must(t.tb, http.MethodGet, t.corePath("pods"), nil).Get("items").Filter(func(pod *tree.Value) bool {
			name := pod.Get("metadata", "name").Text()
			return strings.HasPrefix(name, t.workload.ID.Name[:min(len(t.workload.ID.Name), longestPrefix)])
		}).Items()
		if !known || len(pods) < wanted+extra {
			return fmt.Sprintf("the pods of %s, whose status is %s", t.workload.ID, object.Get("status"))
		}
		outcome = Outcome{Wanted: wanted}
		for _, pod := range pods {
			if node := pod.Get("spec", "nodeName").Text(); node != "" {
				outcome.Nodes = append(outcome.Nodes, node)
			} else if outcome.Message = refusalOf(pod); outcome.Message == "" {
				return fmt.Sprintf("the scheduler to decide on a pod of %s, whose status is %s", t.workload.ID, pod.Get("status"))
			}
		}
		return ""
	})
	slices.Sort(outcome.Nodes)
	outcome.Bound = len(outcome.Nodes)
	return outcome
}

// wantedBy returns how many pods an object's controller is after, once that is known.
func wantedBy(object *tree.Value) (int, bool) {
	status := object.Get("status")
	count, known := object.Get("spec", "replicas"), true
	switch object.Get("kind").Text() {
	case "Pod":
		return 1, true
	case "DaemonSet":
		count, known = status.Get("desiredNumberScheduled"), status.Get("observedGeneration") != nil
	case "Job":
		count, known = status.Get("active"), status.Get("startTime") != nil
	}
	wanted, _ := count.Int()
	return int(wanted), known
}

func refusalOf(pod *tree.Value) string {
	conditions := pod.Get("status", "conditions")
	scheduled := conditions.Item(conditions.Find("type", "PodScheduled"))
	message := scheduled.Get("message").Text()
	// Any error but one over the pod's own preferences is retried.
	if scheduled.Get("reason").Text() == "Unschedulable" || strings.Contains(message, "PreScore") {
		return message
	}
	return ""
}

// end frees the nodes. There is no garbage collector, and a controller with a stale cache would replace
// the deleted pods, so it first waits until the terminating namespace refuses new ones.
func (t *trial) end(others ...*trial) {
	t.tb.Helper()
	t.must(t.tb, http.MethodDelete, "/api/v1/namespaces/"+t.namespace, nil)
	await(t.tb, func() string {
		if code, _ := t.Request(t.tb, http.MethodPost, t.corePath("configmaps?dryRun=All"), named("probe")); code != http.StatusForbidden {
			return "namespace " + t.namespace + " to close"
		}
		return ""
	})
	for _, each := range append(others, t) {
		t.must(t.tb, http.MethodDelete, each.objectPath()+"?propagationPolicy=Background&gracePeriodSeconds=0", nil)
	}
	await(t.tb, func() string {
		// A Job's pods stay until its controller has removed their finalizer.
		if t.must(t.tb, http.MethodDelete, t.corePath("pods?gracePeriodSeconds=0"), nil).Get("items").Len() > 0 {
			return "the pods of " + t.workload.ID.String() + " to go"
		}
		return ""
	})
}
