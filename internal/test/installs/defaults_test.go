package installs

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"refit/internal/kube"
	"refit/internal/kube/crdschema"
	"refit/internal/kube/live"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// notDefaults fits what a server adds by allocation or admission, or only by its way of writing JSON.
var notDefaults = regexp.MustCompile(`^metadata\.(uid|namespace|generation|creationTimestamp|managedFields|finalizers)|(^|\.)status(\.|=\{)|controller-uid|job-name|` +
	`^spec\.(clusterIP|ipFamilies|finalizers|priority=|tolerations|serviceAccountName)|^spec\.preemptionPolicy|nodePort|\.serviceAccount=|` +
	`\.(resources|metadata|podSelector)=\{\}|divisor=|lun=0|serviceName=""|daemonset.template.generation`)

func leaves(object *tree.Value) []string {
	all := map[string]bool{}
	object.Walk(func(path tree.Path, v *tree.Value) bool {
		if leaf := path.String() + "=" + v.String(); v.Len() == 0 && !notDefaults.MatchString(leaf) {
			all[leaf] = true
		}
		return true
	})
	return slices.Collect(maps.Keys(all))
}

// testDefaults holds the table of defaults to the server, in both directions.
func (c *cluster) testDefaults(t *testing.T) {
	for _, object := range testenv.Value(t, string(testenv.Read(t, testenv.Root("internal/kube/live/testdata/sparse.yaml")))).Get("items").Items() {
		id, path := kube.IDOf(object), "/apis/"+object.Get("apiVersion").Text()
		if id.Group == "" {
			path = "/api/v1"
		}
		if !kube.IsClusterScoped(id.Kind) {
			path += "/namespaces/default"
		}
		resource, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: id.Kind})
		status, stored := c.Request(t, http.MethodPost, path+"/"+resource.Resource+"?dryRun=All&fieldValidation=Strict", object)
		if status != http.StatusCreated {
			t.Errorf("%s: %s", id, stored.Get("message"))
			continue
		}
		got, want := leaves(live.WithDefaults(object, crdschema.Schema{})), leaves(stored)
		only := func(a, b []string) []string {
			return slices.DeleteFunc(slices.Clone(a), func(leaf string) bool { return slices.Contains(b, leaf) })
		}
		expect(t, id.String(), only(got, want), only(want, got))

		// A saved file without managedFields has only the tables to go by.
		if _, edits := (live.Object{Value: stored.Set(tree.Keys("metadata", "managedFields"), nil)}).Edits(object); len(edits) > 0 {
			t.Errorf("%s has the edits %+v", id, edits)
		}
	}
}
