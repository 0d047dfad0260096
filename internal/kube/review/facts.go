// Package review reads compact facts from the objects of a release, and compares those of two releases:
// what a cluster refuses to update, and what the vendor may newly do. The lock stores the facts, so
// that the earlier release need not be at hand.
package review

import (
	"reflect"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/kube/release"
	"refit/internal/kube/review/crd"
	"refit/internal/kube/validate"
	"refit/internal/yaml/tree"
)

// Facts is what a review needs of one object. Its JSON form is in the lock, so it holds no free text, and lasts.
type Facts struct {
	// RenamedFrom is set where the lock has followed a rename, and the facts are those that carry over. No cluster has this object yet.
	RenamedFrom string `json:"renamedFrom,omitempty"`
	// IsGenerated is set for an object with only a generateName, which is never updated and cannot be deleted by name.
	IsGenerated bool `json:"generateName,omitempty"`
	// Immutable holds the fields that decide whether a cluster takes an update, unless they have their defaults.
	Immutable map[string]string `json:"immutable,omitempty"`
	// IsTooBig is set if the vendor's object needs a server-side apply.
	IsTooBig bool `json:"tooBig,omitempty"`
	// OwnsData is set where deleting the object may delete volumes, or the vendor has marked it to be kept.
	OwnsData   bool `json:"ownsData,omitempty"`
	IsHelmHook bool `json:"helmHook,omitempty"`

	// Template is a check of a workload's pod template, and Components has one for each component.
	Template   string            `json:"template,omitempty"`
	Components map[string]string `json:"components,omitempty"`
	// Account is the pods' service account, as NAMESPACE/NAME, unless it is the default one.
	Account string `json:"account,omitempty"`
	// Privileges has what a pod or, after "NAME: ", one container may do on its node. Hardening has what a container gives up.
	Privileges []string `json:"privileges,omitempty"`
	Hardening  []string `json:"hardening,omitempty"`

	// Data is a check of a ConfigMap's content.
	Data string `json:"data,omitempty"`
	// Content is a check of an object that is no workload, by which a change is seen that the review does not judge.
	Content string `json:"content,omitempty"`
	// Images holds, by their places, those that are not the image of a workload's container: in a variable, a ConfigMap or a custom resource.
	Images map[string]string `json:"images,omitempty"`

	Rules      []rbacv1.PolicyRule    `json:"rules,omitempty"`
	Labels     map[string]string      `json:"labels,omitempty"`
	Aggregates []metav1.LabelSelector `json:"aggregates,omitempty"`
	// Subjects are those of a binding, as Kind/namespace/name.
	Subjects []string `json:"subjects,omitempty"`

	Webhooks []Webhook `json:"webhooks,omitempty"`
	// Service is the one behind an APIService or a CRD's conversion, as NAMESPACE/NAME.
	Service string `json:"service,omitempty"`

	Versions []crd.Version `json:"versions,omitempty"`
	// Stored holds the versions of a CRD that were its storage version in earlier releases.
	Stored []string `json:"stored,omitempty"`
}

// readers has the built-in kinds with facts of their own, beside pods and immutable fields.
var readers = map[string]func(*Facts, *tree.Value){
	"ClusterRole":                    (*Facts).readRole,
	"Role":                           (*Facts).readRole,
	"ClusterRoleBinding":             (*Facts).readBinding,
	"RoleBinding":                    (*Facts).readBinding,
	"MutatingWebhookConfiguration":   (*Facts).readWebhooks,
	"ValidatingWebhookConfiguration": (*Facts).readWebhooks,
	"APIService": func(f *Facts, object *tree.Value) {
		f.Service = referenceTo(object.Get("spec", "service"))
	},
	"ConfigMap": func(f *Facts, object *tree.Value) {
		f.Data = shortCheck(object.Get("data").OrNil().Canonical() + object.Get("binaryData").OrNil().Canonical())
	},
	"CustomResourceDefinition": func(f *Facts, object *tree.Value) {
		f.Versions, f.Service = crd.Versions(object), referenceTo(object.Get("spec", "conversion", "webhook", "clientConfig", "service"))
	},
	"StatefulSet": func(f *Facts, object *tree.Value) {
		f.OwnsData = object.Get("spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted").Text() == "Delete"
	},
}

// Read returns the facts of an object.
func Read(source *release.Object, object *tree.Value) *Facts {
	f := read(source, object)
	// JSON spends at most six bytes on a byte of YAML.
	f.IsTooBig = 6*len(source.Document.Body) > validate.AnnotationsLimit && !validate.FitsClientSideApply(object)
	if len(source.Workloads) > 0 || source.MayNameImages() {
		f.readImages(object, source.AsWorkload() != nil)
	}
	if source.AsWorkload() == nil {
		f.Content = contentCheck(source.ID, object, f.Images)
	}
	for _, w := range source.Workloads {
		if pod := w.In(object); w.Slot.IsComponent() {
			f.Components = with(f.Components, w.ID.Component, checkOf(pod.Value))
		} else {
			f.Template = TemplateCheck(pod)
		}
	}
	return f
}

// ReadEdited is [Read] for what an overlay makes of an object with the given facts. It keeps
// the vendor's images, and the checks of its templates and schemas, since only those can be compared with the lock's.
func ReadEdited(source *release.Object, edited *tree.Value, vendor *Facts) *Facts {
	f := read(source, edited)
	f.Template, f.Components, f.Images, f.IsTooBig = vendor.Template, vendor.Components, vendor.Images, vendor.IsTooBig
	f.Content = vendor.Content
	for i, v := range f.Versions {
		f.Versions[i].Schema = vendor.Version(v.Name).Schema
	}
	if reflect.DeepEqual(f, vendor) {
		return vendor // as after most edits; one copy keeps a large release small
	}
	return f
}

func read(source *release.Object, object *tree.Value) *Facts {
	f := &Facts{IsGenerated: object.Get("metadata", "name").IsUnset()}
	if source.ID.IsBuiltin() {
		f.Immutable = readImmutable(source.ID.Kind, object)
		if reader := readers[source.ID.Kind]; reader != nil {
			reader(f, object)
		}
	} else if len(source.Workloads) > 0 {
		f.readHostNamespaces(object.Get("spec"))
	}
	for _, w := range source.Workloads {
		f.readPod(w.In(object))
	}
	annotations := object.Get("metadata", "annotations")
	f.IsHelmHook = annotations.Get(helmHook) != nil
	for key, value := range keepMarks {
		f.OwnsData = f.OwnsData || strings.Contains(annotations.Get(key).Text(), value)
	}
	return f
}

const helmHook = "helm.sh/hook"

// keepMarks are the annotations that tell Helm, Argo CD and Flux never to prune an object.
var keepMarks = map[string]string{
	"helm.sh/resource-policy":           "keep",
	"argocd.argoproj.io/sync-options":   "Prune=false",
	"kustomize.toolkit.fluxcd.io/prune": "disabled",
}

// TemplateCheck returns the [Facts.Template] of a workload.
func TemplateCheck(w kube.Workload) string { return checkOf(templateOf(w)) }

// templateOf returns what a workload's pods are made from. A Pod's own labels change in place.
func templateOf(w kube.Workload) *tree.Value {
	if len(w.Template) == 0 {
		return w.Pod()
	}
	return w.Value.At(w.Template)
}

// decode reads what fits the type. Validation has its own say on the rest.
func decode[T any](value *tree.Value) (typed T) {
	apitypes.Decode(value.OrNil(), &typed)
	return typed
}

// referenceTo spells a map with a namespace and a name as NAMESPACE/NAME, or returns "".
func referenceTo(reference *tree.Value) string {
	if reference.Get("name").IsUnset() {
		return ""
	}
	return reference.Get("namespace").Text() + "/" + reference.Get("name").Text()
}

// referenced reads NAMESPACE/NAME as the identity of an object of the core group.
func referenced(kind, reference string) kube.ID {
	namespace, name, _ := strings.Cut(reference, "/")
	return kube.ID{Kind: kind, Namespace: namespace, Name: name}
}

// with sets a key of a map that may be nil.
func with(m map[string]string, key, value string) map[string]string {
	if m == nil {
		m = map[string]string{}
	}
	m[key] = value
	return m
}
