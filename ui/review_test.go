package ui

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

// upgrading saves rules on one manifest, and opens them on the next.
func upgrading(t *testing.T, before, after, rules string) *driver {
	path := testenv.Write(t, filepath.Join(t.TempDir(), "release.yaml"), before)
	first := drive(t, Config{Release: []string{path}}, rules).keys("ctrl+s")
	testenv.Write(t, path, after)
	return drive(t, Config{Release: []string{path}, Overlay: first.overlayPath}, "").resize(160, 48)
}

func TestAlikeFindingsAreSettledTogether(t *testing.T) {
	const rule = `workloads: [{name: "*", priorityClassName: infra-high}]`
	review := func() *driver {
		return upgrading(t, manyWorkloads(3), strings.ReplaceAll(manyWorkloads(3), "      containers:", "      priorityClassName: critical\n      containers:"), rule)
	}
	d := review().sees("vendor-changed ×3 priorityClassName", "service-0, service-1 and service-2", "now critical", "yours infra-high", "refit.yaml:3", "priorityClassName: infra-high")
	d.sees("enter keep mine ×3").keys("enter").sees("all is reviewed").holds(rule).keys("u v").sees("3 to settle")
	if got := review().keys("r").sees("all is reviewed").shown().Manifest(); strings.Contains(got, "infra-high") {
		t.Errorf("the result is\n%s", got)
	}
	review().keys("space j r").sees("1 of 3 settled").holds(`workloads: [{name: "*", except: [service-1], priorityClassName: infra-high}]`)
}

func TestAWaveOfRenamesIsOneEntryBelowTheDecisions(t *testing.T) {
	var before string
	for i, workload := range strings.Split(manyWorkloads(12), "---")[1:] {
		before += "---" + strings.NewReplacer("service:v1", fmt.Sprintf("part-%d:v1", i), "name: main", fmt.Sprintf("name: old-part-%d", i)).Replace(workload)
	}
	after := strings.NewReplacer("service-", "shop-service-", "old-part", "part", "32Mi", "48Mi").Replace(before)
	const rule = "workloads: [{name: %sservice-7, containers: [{name: %spart-7, resources: {requests: {memory: 40Mi}}}]}]"
	d := upgrading(t, before, after, fmt.Sprintf(rule, "", "old-")).resize(80, 24).sees("▸ ! vendor-changed", "! renamed ×11", "i renamed ×11")
	d.keys("G k k").sees("service-0 → shop-service-0").keys("t service-3 enter").sees("Point the rule for shop-service-3").keys("esc")
	d.holdsTasks = true
	d.keys("A").sees("settling 25 findings").keys("ctrl+s").sees("saved").lacks("still to review").holds(fmt.Sprintf(rule, "shop-", ""))
}

func TestASplitTakesSeveralTargets(t *testing.T) {
	part := func(name, container string) string {
		return "---" + strings.NewReplacer("web", name, "name: c", "name: "+container, "k,", name+",", "PLAIN", name, "TOKEN", container, "timeout", name).Replace(web)
	}
	const limit = "resources: {limits: {memory: 1Gi}}"
	d := upgrading(t, web, part("front", "c")+part("back", "worker")+part("other", "x"), `workloads: [{name: web, podLabels: {v: 1.10}, containers: [{name: c, `+limit+`}]}]`)
	d.keys("/ web enter t").sees("space mark").keys("front space ctrl+u back space enter").sees("front and back")
	d.holds(`workloads: [{name: front, podLabels: {v: 1.10}, containers: [{name: c, ` + limit + `}]}, {name: back, podLabels: {v: "1.10"}}]`)
}

func TestASplitContainerTakesSeveralTargets(t *testing.T) {
	after := web[:strings.Index(web, "        - name: c")] + "        - {name: reader, image: example.com/a:1}\n        - {name: writer, image: example.com/b:1}\n"
	d := upgrading(t, web, after, "workloads: [{name: web, containers: [{name: c, imagePullPolicy: Always}]}]").keys("t space down space enter")
	d.holds("workloads: [{name: web, containers: [{name: reader, imagePullPolicy: Always}, {name: writer, imagePullPolicy: Always}]}]")
}

func TestTakingAnAdoptedValueDeletesMine(t *testing.T) {
	for name, c := range map[string]struct{ rule, vendors string }{
		"a value":      {"schedulerName: s", "schedulerName: s"},
		"a selector":   {"nodeSelector: {pool: a}", "nodeSelector: {pool: a}"},
		"an intent":    {"controlPlane: unpin", ""},
		"a toleration": {"tolerations: [{key: a, operator: Exists}]", "tolerations: [{key: a, operator: Exists}]"},
	} {
		for _, selector := range []string{"service-0", `"*"`} {
			t.Run(name+" "+selector, func(t *testing.T) {
				with := func(line string) string {
					return strings.Replace(manyWorkloads(1), "      nodeSelector:\n        kubernetes.io/os: linux\n", "      "+line+"\n", 1)
				}
				before := with(textIf(c.vendors == "", `nodeSelector: {node-role.kubernetes.io/control-plane: ""}`))
				d := upgrading(t, before, with(c.vendors), "workloads: [{name: "+selector+", "+c.rule+"}]")
				if len(d.shown().Pending()) > 0 {
					d.sees("adopted", "the result stays the same").keys("r").holds("")
				} else {
					t.Errorf("nothing to review:\n%s", d.screen())
				}
			})
		}
	}
}
