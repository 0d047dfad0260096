package installs

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"refit/internal/kube"
	"refit/internal/kube/meaning"
	"refit/internal/kube/release"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

var releases = []string{
	"argo-cd-ha/v3.5.0", "aws-vpc-cni/v1.23.0", "dashboard/v2.7.0", "flannel/v0.28.9", "ingress-nginx/v1.13.0",
	"kured/1.23.0", "longhorn/v1.12.0", "metallb/v0.16.0", "online-boutique/v0.10.6", "vsphere-csi/v3.7.0",
}

// edit is one kubectl command, with what it makes of the vendor's workload.
type edit struct {
	args    []string
	manager string
	path    tree.Path
	value   *tree.Value
}

// editsOf returns edits to a workload that each touch another field.
func editsOf(t *testing.T, w kube.Workload) []edit {
	containers := w.Containers()
	c, value := containers[len(containers)-1], func(text string) *tree.Value { return testenv.Value(t, text) }
	patch := func(path tree.Path, v *tree.Value) edit {
		return edit{[]string{"patch", "-p", tree.NewMap().Set(path, v).String()}, "kubectl-patch", path, v}
	}
	env := c.Value.Get("env").Append(value("{name: ADDED, value: by-hand}"))
	setEnv := []string{"set", "env", "-c", c.Name, "ADDED=by-hand"}
	edits := []edit{
		{setEnv, "kubectl-set", c.Path("env"), env},
		{[]string{"set", "image", c.Name + "=example.com/fixed:2"}, "kubectl-set", c.Path("image"), value("example.com/fixed:2")},
		{[]string{"set", "resources", "-c", c.Name, "--limits=memory=9Gi"}, "kubectl-set", c.Path("resources", "limits", "memory"), value("9Gi")},
		patch(w.PodPath("nodeSelector", "pool"), value("infra")),
		patch(w.PodPath("tolerations"), w.Pod().Get("tolerations").Append(value("{key: dedicated, operator: Exists}"))),
		patch(w.PodPath("terminationGracePeriodSeconds"), value("77")),
		patch(w.Template.Key("metadata", "annotations", "example.com/note"), value("edited")),
		patch(tree.Keys("metadata", "labels", "team"), value("platform")),
	}
	if w.HasReplicas {
		scale := edit{[]string{"scale", "--replicas=7"}, "kubectl", tree.Keys("spec", "replicas"), value("7")}
		edits = append(edits, scale, scale)
	}
	if c.Value.Get("livenessProbe") != nil {
		path := c.Path("livenessProbe")
		pointer := strings.NewReplacer(".", "/", "[", "/", "]", "").Replace("/" + path.String())
		edits = append(edits, edit{[]string{"patch", "--type=json", "-p", fmt.Sprintf(`[{"op": "remove", "path": %q}]`, pointer)}, "", path, nil})
	}
	return edits
}

func (c *cluster) testReleases(t *testing.T) {
	for i, name := range releases {
		for j, m := range modes {
			t.Run(strings.Replace(name, "/", " ", 1)+"/"+m.name, func(t *testing.T) {
				path := testenv.Shared(t, "releases", name+".yaml")
				vendor := parse(t, string(testenv.Read(t, path)))
				c.createNamespaces(t, vendor)
				defer c.uninstall(t, vendor)
				c.kubectl(t, m.args(path)...)
				c.revisions(t)
				c.assertUntouched(t, path)

				want, managers := c.editByHand(t, vendor, rand.New(rand.NewPCG(uint64(i), uint64(j))))
				c.assertCaptures(t, path, vendor, want, managers)

				planned := c.plan(t, 0, reader, path)
				expect(t, "restarts", planned.with("restart"), c.applyAndSee(t, m, path))
				again := c.plan(t, 0, reader, path)
				expect(t, "changes after the apply", again.with("create", "update", "restart", "refused"), nil)
				expect(t, "edits that linger", planned.lingering(), again.lingering())
				t.Logf("%d objects, %d to restart, %d to update, %d edits linger", len(planned.Objects), len(planned.with("restart")), len(planned.with("update")), len(planned.lingering()))
			})
		}
	}
}

func (p plan) lingering() (fields []string) {
	for _, o := range p.Objects {
		for _, c := range o.Lingering {
			fields = append(fields, o.Target+" "+c.Field)
		}
	}
	return fields
}

// editByHand makes a few edits, and returns the objects that the vendor would have to ship to get the same, with a manager for each edit.
func (c *cluster) editByHand(t *testing.T, vendor *release.Release, random *rand.Rand) (want map[kube.ID]*tree.Value, managers []string) {
	workloads := slices.DeleteFunc(slices.Clone(vendor.Workloads()), func(w *release.Workload) bool { return w.ID.Group != "apps" })
	want = map[kube.ID]*tree.Value{}
	for done := map[string]bool{}; len(done) < 4; {
		w := workloads[random.IntN(len(workloads))]
		edits := editsOf(t, w.Parse())
		e := edits[random.IntN(len(edits))]
		if key := w.ID.String() + e.path.String(); !done[key] {
			verb := 1 + strings.Count(e.manager, "-set")
			c.kubectl(t, slices.Concat(e.args[:verb], []string{w.ID.Kind + "/" + w.ID.Name, "-n", cmp.Or(w.ID.Namespace, "default")}, e.args[verb:])...)
			done[key], managers = true, append(managers, strings.TrimSuffix("a hand edit by "+e.manager, " by "))
			want[w.ID] = cmp.Or(want[w.ID], w.Object.Parse()).Set(e.path, e.value)
		}
	}
	return want, managers
}

func (c *cluster) assertCaptures(t *testing.T, path string, vendor *release.Release, want map[kube.ID]*tree.Value, managers []string) {
	overlay := c.refit(t, 0, reader, "capture", path, "--strict").stdout
	var named []string
	for line := range strings.Lines(overlay) {
		if _, author, isEdit := strings.Cut(strings.TrimSpace(line), ": "); isEdit && strings.HasPrefix(line, "#") {
			named = append(named, author)
		}
	}
	expect(t, "the managers in\n"+overlay, named, managers)
	rendered := parse(t, c.refit(t, 0, "", "render", path, "-f", file(t, overlay)).stdout)
	if len(rendered.Objects()) != len(vendor.Objects()) {
		t.Fatalf("objects come or go under\n%s", overlay)
	}
	for i, o := range vendor.Objects() {
		if gap := meaning.Difference(rendered.Objects()[i].Parse(), cmp.Or(want[o.ID], o.Parse())); gap != nil {
			t.Errorf("%s lacks %s under\n%s", o.ID, gap, overlay)
		}
	}
}
