package cases_test

import (
	"strings"
	"testing"

	"refit/internal/test/cases"
)

func TestCleanupAllAddsWhatHoldsData(t *testing.T) {
	web := strings.ReplaceAll(webPod("1", "", ""), "shop", "store")
	c := upgrading(t, cases.Release(web, inCluster("v1", "Namespace", "shop", "spec: {}"), inCluster("v1", "Namespace", "kube-system", "spec: {}"),
		inShop("v1", "PersistentVolumeClaim", "data", "spec: {}"), inShop("v1", "ServiceAccount", "default", "secrets: []"), widgets(widgetVersion("v1", true, "")),
		"{apiVersion: v1, kind: ServiceAccount, metadata: {name: kept, namespace: shop, annotations: {helm.sh/resource-policy: keep}}}",
		inShop("v1", "ConfigMap", "settings", "data: {}"), inShop("example.com/v1", "Widget", "first", "spec: {}")), web, "").Lock()
	for _, args := range [][]string{{"compare", "release.yaml", "next.yaml"}, {"upgrade", "next.yaml", "--dry-run"}} {
		c.Run(args...).WantStdout("With --cleanup-all, the clean-up command also deletes 5 objects").
			WantNowhere("namespace/", "persistentvolumeclaim/", "customresourcedefinition/", "serviceaccount/")
		want := []string{"widget.example.com/first -n shop", "customresourcedefinition/widgets.example.com",
			"configmap/settings serviceaccount/kept -n shop", "persistentvolumeclaim/data -n shop", "namespace/shop"}
		c.Run(append(args, "--cleanup-all", "--format", "markdown")...).WantNowhere("With --cleanup-all").
			WantStdout("deletes data too", "```sh\nkubectl delete "+strings.Join(want, " --ignore-not-found &&\nkubectl delete ")+" --ignore-not-found\n```")
	}
}

func TestTheCleanUpKeepsWhatAnyObjectNames(t *testing.T) {
	users := cases.Release(webPod("1", "args: [--configmap=$(NAMESPACE)/settings, --to=db.spare.svc]", ""),
		inShop("networking.k8s.io/v1", "Ingress", "web", "spec: {tls: [{secretName: tls}], defaultBackend: {service: {name: front, port: {number: 80}}}}"),
		inShop("example.com/v1", "Certificate", "web", "spec: {issuerRef: {kind: Issuer, name: own}}"))
	old := cases.Release(users, inShop("v1", "ConfigMap", "settings", "data: {}"), inShop("v1", "Secret", "tls", "type: Opaque"),
		inShop("v1", "Service", "front", "spec: {}"), inShop("example.com/v1", "Issuer", "own", "spec: {}"), inShop("v1", "ConfigMap", "tls", "data: {}"),
		inCluster("v1", "Namespace", "spare", "spec: {}"), "{apiVersion: v1, kind: Service, metadata: {name: db, namespace: spare}}")
	for rules, namespace := range map[string]string{"": "shop", "namespaces: {shop: mine}\n": "mine"} {
		bothWays(t, old, users, rules, func(t *testing.T, found cases.Findings, r reviewJSON) {
			if found.WantCount(6, cases.Finding{Code: "removed", Message: "keep it, since"}); r.Review.Cleanup != "kubectl delete configmap/tls -n "+namespace+" --ignore-not-found" {
				t.Errorf("it cleans up with %s", r.Review.Cleanup)
			}
		})
	}
}

func TestAClusterWideObjectIsTheSameInAnyNamespace(t *testing.T) {
	release := func(role string) string {
		return cases.Release(inShop(rbacV1, "ClusterRole", "reader", "rules: []"), inShop("cert-manager.io/v1", "ClusterIssuer", "own", "spec: {}"),
			inShop(rbacV1, "ClusterRoleBinding", "reader", "roleRef: {kind: ClusterRole, name: "+role+"}"), inShop("example.com/v1", "Zone", "a", "spec: {}"),
			inCluster("apiextensions.k8s.io/v1", "CustomResourceDefinition", "zones.example.com", "spec: {group: example.com, scope: Cluster, names: {kind: Zone, plural: zones}}"))
	}
	bothWays(t, release("reader"), strings.ReplaceAll(release("view"), "shop", "store"), "", func(t *testing.T, found cases.Findings, r reviewJSON) {
		if found.WantNone(cases.Finding{Code: "removed"}); len(r.Added)+len(r.Removed) > 0 {
			t.Errorf("it adds %v and removes %v", r.Added, r.Removed)
		}
		found.Want(cases.Finding{Code: "immutable", Setting: "roleRef"})
	})
}

func TestTheReviewListsNewImages(t *testing.T) {
	next := cases.Release(webPod("2", "", "initContainers: [{name: fetch, image: 'other.example.com/fetch:3'}]"),
		inShop("v1", "ConfigMap", "images", "data: {plugin: 'other.example.com/acme/plugin:v1.2.0'}"))
	c := upgrading(t, webPod("1", "", ""), next, "").Lock()
	c.Run("check", "next.yaml", "--format", "markdown").WantStdout("; 2 new images", "| other.example.com/fetch | new: 3 | fetch |", "| new: v1.2.0 | ConfigMap images |")
	c.Run("compare", "next.yaml", "release.yaml").WantNowhere("new:")
}

func TestReferencesToAnObjectThatAPatchMoves(t *testing.T) {
	release := func(stated, bound string) string {
		return cases.Release("{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot"+stated+"}}",
			inCluster(rbacV1, "ClusterRoleBinding", "robot", "roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: ServiceAccount, name: robot, namespace: "+bound+"}]"))
	}
	const patch = "objects: [{kind: ServiceAccount, name: robot, patch: {metadata: {namespace: two}}}]\n"
	c := cases.With(t, release("", "default"), "namespace: one\n"+patch)
	cases.WantValue(t, c.Run("render", "--strict").WantStatus(0).Object("ClusterRoleBinding", "robot").Get("subjects"), "[{kind: ServiceAccount, name: robot, namespace: two}]")

	cases.With(t, release(", namespace: shop", "shop"), patch).Findings("check").
		Want(cases.Finding{Code: "namespace-left", Target: "ClusterRoleBinding//robot"}, "looks for ServiceAccount robot in shop, but a patch moves that to two")
	cases.With(t, release(", namespace: shop", "two"), patch).Findings("check").WantQuiet()
}

func TestPodSecurityGoesByTheVersionOfKubernetes(t *testing.T) {
	// Since 1.34, a probe may name no host.
	probed := cases.Workload{Name: "web", Container: "livenessProbe: {tcpSocket: {host: example.com, port: 80}}"}.YAML()
	for version, passedOver := range map[string]int{"1.33": 0, "1.34": 1} {
		cases.With(t, probed, "kubernetes: '"+version+"'\nworkloads: [{name: web, podSecurity: restricted}]").Findings("check").WantCount(passedOver, cases.Finding{Code: "passed-over"})
	}
}

func TestTheCleanUpLeavesCustomResourcesThatMayHoldData(t *testing.T) {
	web := webPod("1", "", "")
	old := cases.Release(web, inShop("ceph.rook.io/v1", "CephBlockPool", "pool", "spec: {replicated: {size: 3}}"), inShop("monitoring.coreos.com/v1", "ServiceMonitor", "web", "spec: {}"))
	bothWays(t, old, web, "", func(t *testing.T, found cases.Findings, r reviewJSON) {
		found.Want(cases.Finding{Code: "removed", Target: "CephBlockPool/shop/pool"}, "data included")
		if r.Review.Cleanup != "kubectl delete servicemonitor.monitoring.coreos.com/web -n shop --ignore-not-found" {
			t.Errorf("it cleans up with %s", r.Review.Cleanup)
		}
	})
}

func TestTheCleanUpIsThatOfTheChosenProfile(t *testing.T) {
	web := webPod("1", "", "")
	c := upgrading(t, cases.Release(web, inShop("v1", "ConfigMap", "a", "data: {}"), inShop("v1", "ConfigMap", "b", "data: {}"), inShop("v1", "ConfigMap", "c", "data: {}")), web,
		"profiles: {inner: {namespaces: {shop: inner}, objects: [{kind: ConfigMap, name: c, drop: true, optional: true}]}, same: {}}")
	c.Run("upgrade", "next.yaml", "--dry-run", "-p", "inner").WantStdout("kubectl delete configmap/a configmap/b -n inner").WantNowhere("-n shop", "configmap/c")
	c.Run("upgrade", "next.yaml", "--dry-run").WantStdout("(not for inner;", "kubectl delete configmap/a configmap/b configmap/c -n shop")
}

func TestADropRuleOutlivesItsObjectUntilTheUpgrade(t *testing.T) {
	web := webPod("1", "", "")
	c := upgrading(t, cases.Release(web, inShop("v1", "ConfigMap", "a", "data: {}")), web, "objects: [{kind: ConfigMap, name: a, drop: true}]")
	c.Run("upgrade", "next.yaml").WantStatus(1).WantStdout("mark the rule optional: true; delete the rule only after the upgrade")
	c.Write("refit.yaml", strings.Replace(c.Read("refit.yaml"), "drop: true", "drop: true, optional: true", 1))
	c.Run("upgrade", "next.yaml").WantStatus(0).WantNowhere("kubectl delete")
}

func TestAClusterRoleIsNotTheRoleOfItsName(t *testing.T) {
	kept := granted("")
	bothWays(t, cases.Release(kept, inShop(rbacV1, "Role", "web", "rules: []")), kept, "", func(_ *testing.T, found cases.Findings, _ reviewJSON) {
		found.Want(cases.Finding{Code: "removed", Target: "Role/shop/web"}, "delete it")
	})
}
