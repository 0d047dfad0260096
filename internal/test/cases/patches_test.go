package cases

import (
	"strings"
	"testing"
)

func TestSharedPatchCases(t *testing.T) {
	replaced := Finding{Code: "list-replaced", Severity: "note"}
	Shared(t, "patch-replaces-vendor-list").Findings("check").Want(replaced, "deployments", "$patch: append")
	Shared(t, "patch-replaces-claim-template").Findings("check").Want(replaced, "storageClassName", "$key: metadata.name")
	Shared(t, "patch-wipes-pod-template").Findings("check").Want(Finding{Severity: "error"}, "lose its containers", "$key: groupName")
}

const (
	readerRole = `apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: reader}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [get]}
`
	nodesRule = `{apiGroups: [""], resources: [nodes], verbs: [get]}`
	farm      = `apiVersion: example.com/v1
kind: Farm
metadata: {name: north, namespace: shop}
spec:
  pens:
    - {penName: hens, size: 2, feed: "1.0"}
    - {penName: pigs, size: 3}
`
)

func TestAppendKeepsTheVendorsList(t *testing.T) {
	c := With(t, readerRole, "objects: [{kind: ClusterRole, name: reader, patch: {rules: [{$patch: append}, "+nodesRule+"]}}]").Lock()
	c.Run("diff").WantChanges("+- " + nodesRule)
	c.Findings("check").WantCount(0, Finding{})

	c.Write("next.yaml", strings.Replace(readerRole, "[pods]", "[pods, services]", 1))
	c.Run("render", "next.yaml", "--strict").WantStatus(0).WantStdout("services", "nodes")

	c.Write("next.yaml", readerRole+"  - "+nodesRule+"\n")
	c.Run("diff", "next.yaml").WantChanges()
	c.Findings("check", "next.yaml").Want(Finding{Code: "adopted"})
}

func TestMergeByKey(t *testing.T) {
	c := With(t, farm, "objects: [{kind: Farm, name: north, patch: {spec: {pens: [{$patch: merge, $key: penName}, {penName: hens, size: 5, feed: 1.10}]}}}]").Lock()
	WantValue(t, c.Run("render").Object("Farm", "north").Get("spec", "pens"), `[{penName: hens, size: 5, feed: "1.10"}, {penName: pigs, size: 3}]`)

	c.Write("next.yaml", strings.Replace(farm, "size: 3", "size: 4", 1))
	c.Findings("check", "next.yaml").WantQuiet()
	c.Write("next.yaml", strings.Replace(farm, "size: 2", "size: 4", 1))
	c.Findings("check", "next.yaml").Want(Finding{Code: "vendor-changed", Setting: "spec.pens[hens].size"})
	c.Write("next.yaml", strings.Replace(farm, "hens", "ducks", 1))
	c.Findings("check", "next.yaml").Want(Finding{Code: "vendor-changed", Setting: "spec.pens[hens] (entry)"}, "your patch adds it")
}

func TestCaptureKeepsTheVendorsLists(t *testing.T) {
	fork := Release(strings.Replace(readerRole, "rules:\n", "rules:\n  - "+nodesRule+"\n", 1), strings.Replace(farm, "size: 3", "size: 9", 1))
	c := New(t, Files{"release.yaml": Release(readerRole, farm), "fork.yaml": fork})
	c.Run("capture", "release.yaml", "fork.yaml", "--strict").WantStatus(0).
		WantStdout("{$patch: append}", "{$patch: merge, $key: penName}", "{penName: pigs, size: 9}").WantNowhere("hens", "pods")
}
