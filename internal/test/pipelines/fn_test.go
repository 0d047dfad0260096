package pipelines

import (
	"strings"
	"testing"
)

// useFunction lists the desk's overlay as a transformer, and returns the arguments that build with it.
func (d *desk) useFunction(args, kustomization string) []string {
	d.write("function.yaml", d.read("refit.yaml")+`metadata:
  name: settings
  annotations:
    config.kubernetes.io/function: "exec: {path: refit, args: [`+args+`]}"
`)
	d.write("kustomization.yaml", "resources: [release.yaml]\ntransformers: [function.yaml]\n"+kustomization)
	return []string{"build", "--enable-alpha-plugins", "--enable-exec"}
}

func TestFunctionGivesTheSameObjectsAsRender(t *testing.T) {
	forScenarios(t, func(d *desk, rendered string) {
		d.wantObjects("fn", d.run("kustomize", d.useFunction("fn", "")...), rendered)
	})
}

func TestFunctionUnderNamePrefix(t *testing.T) {
	for _, name := range []string{"dns", "edge-dns"} {
		d := awkwardDesk(t)
		d.write("refit.yaml", header+"workloads: [{name: "+name+", replicas: 7}]\n")
		d.wantText(d.run("kustomize", d.useFunction("fn", "namePrefix: edge-\n")...), "name: edge-dns", "replicas: 7")
	}
}

func TestFunctionTakesAProfileAndFailsTheBuild(t *testing.T) {
	d := awkwardDesk(t)
	d.write("refit.yaml", header+`profiles:
  edge: {workloads: [{name: dns, replicas: 7, remove: [priorityClassName]}]}
  typo: {workloads: [{name: dsn, replicas: 7}]}
`)
	if built := d.run("kustomize", d.useFunction("fn", "")...); strings.Contains(built, "replicas: 7") {
		t.Error("a profile applies unasked")
	}
	built, stderr, err := d.try("kustomize", d.useFunction("fn, -p, edge", "")...)
	if err != nil {
		t.Fatal(err, stderr)
	}
	d.wantText(built, "replicas: 7")
	d.wantText(stderr, "warning [no-effect]")
	d.wantText(d.fail("kustomize", d.useFunction("fn, -p, edge, --strict", "")...), "warning [no-effect]")
	d.wantText(d.fail("kustomize", d.useFunction("fn, -p, typo", "")...), "functionConfig.profiles.typo.workloads[0]", "error [no-match]")
	d.wantText(d.fail("kustomize", d.useFunction("fn, -p, egde", "")...), "edge")
}

func buildWithFunction(r recipe) {
	built := r.follow("kustomize")
	r.wantObjects("fn", built, r.run("refit", "render", "vendor.yaml"))
	r.wantText(built, "pool: infra")
}
