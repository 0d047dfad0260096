package pipelines

import (
	"strings"

	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

const fluxKustomization = `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: app, namespace: flux-system}
spec:
  interval: 10m
  path: ./app
  prune: true
  sourceRef: {kind: GitRepository, name: flux-system}
`

func buildWithFlux(r recipe) {
	r.write("flux-kustomization.yaml", fluxKustomization)
	r.write("app/vendor.yaml", r.read("vendor.yaml"))
	r.write("app/refit.yaml", sampleOverlay+r.blocks[1].text)
	r.run("refit", "upgrade", "-f", "app/refit.yaml")
	r.wantObjects("flux", r.withoutFluxLabels(r.follow("flux", "yq")), r.run("refit", "render"))

	r.write("refit.yaml", strings.Replace(sampleOverlay, "vendor.yaml", "app/vendor.yaml", 1)+"add: [ours.yaml]\n")
	r.write("ours.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: a}}\n---\n{apiVersion: v1, kind: Namespace, metadata: {name: b}}\n")
	for range 2 {
		r.wantObjects("flux with added objects", r.withoutFluxLabels(r.follow()), r.run("refit", "render"))
	}

	r.write("refit.yaml", sampleOverlay)
	r.write("app/vendor.yaml", strings.ReplaceAll(r.read("vendor.yaml"), "pebble-controller", "pebble-manager"))
	r.wantText(r.fail("bash", "-ec", r.blocks[0].text), "no resource matches", "pebble-controller")
}

func (d *desk) withoutFluxLabels(manifest string) string {
	var documents []string
	for _, object := range testenv.Objects(d, []byte(manifest)) {
		for _, label := range []string{"name", "namespace"} {
			object = object.Prune(tree.Keys("metadata", "labels", "kustomize.toolkit.fluxcd.io/"+label), 1)
		}
		documents = append(documents, yamledit.Format(object))
	}
	return strings.Join(documents, "---\n")
}

// helm-controller gives the patches to kustomize, with or without the hooks.
func patchHelmRelease(r recipe) {
	r.useChart()
	r.write("refit.yaml", header+`workloads: [{name: "*", nodeSelector: {pool: infra}, disruptionBudget: {maxUnavailable: 1}}]`)
	r.write("helmrelease.yaml", "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: app}\nspec: {interval: 10m}\n")
	r.follow("helm", "yq")
	patches := testenv.Value(r, r.read("helmrelease.yaml")).Get("spec", "postRenderers").Item(0).Get("kustomize")
	r.write("kustomization.yaml", yamledit.Format(patches.With("resources", tree.NewStrings("templated.yaml", "added.yaml"))))
	template := func(flag string) { r.write("templated.yaml", r.run("helm", "template", "app", "./chart", flag)) }

	r.wantText(r.read("added.yaml"), "PodDisruptionBudget")
	template("--no-hooks")
	r.wantObjects("nohooks", r.run("kustomize", "build"), r.run("refit", "render", "templated.yaml"))
	template("--no-hooks=false")
	r.wantText(r.run("kustomize", "build"), "pool: infra", "app-migrate")
	template("--show-only=templates/hook.yaml")
	r.wantText(r.fail("kustomize", "build"), "no resource matches")
}

func buildFleetBundle(r recipe) {
	r.follow()
	fleet := testenv.Value(r, r.read("bundle/fleet.yaml"))
	for profile, target := range map[string]*tree.Value{"": fleet, "edge": fleet.Get("targetCustomizations").Item(0)} {
		r.wantObjects("fleet", r.run("kustomize", "build", "bundle/"+target.Get("kustomize", "dir").Text()), r.run("refit", "render", "--profile="+profile))
	}
}
