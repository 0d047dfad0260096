package installs

import (
	"strings"
	"testing"

	"refit/internal/kube"
	"refit/internal/kube/meaning"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// upgrades has a folder of the corpus, two of its versions, and the way to apply them.
var upgrades = []struct {
	name, old, next string
	mode            mode
}{
	{"ingress-nginx", "v1.11.0", "v1.13.0", modes[0]},
	{"gatekeeper", "v3.21.0", "v3.23.0", modes[1]},
	{"contour", "v1.32.0", "v1.33.1", modes[0]},
	{"tailscale-operator", "v1.76.0", "v1.102.0", modes[1]},
}

// testUpgrades holds the action of every object to what kubectl then does with it.
func (c *cluster) testUpgrades(t *testing.T) {
	for _, u := range upgrades {
		t.Run(u.name, func(t *testing.T) {
			oldPath, nextPath := testenv.Shared(t, "releases", u.name, u.old+".yaml"), testenv.Shared(t, "releases", u.name, u.next+".yaml")
			both := parse(t, string(testenv.Read(t, oldPath))+"\n---\n"+string(testenv.Read(t, nextPath)))
			c.createNamespaces(t, both)
			defer c.uninstall(t, both)
			c.kubectl(t, u.mode.args(oldPath)...)
			revisions := c.revisions(t)
			c.assertUntouched(t, oldPath)

			before := c.contents(t, nextPath)
			planned := c.plan(t, anyStatus, reader, nextPath)
			out := c.tryKubectl(t, append(u.mode.args(nextPath), "-o", "name")...)
			if refused := len(planned.Objects) - strings.Count(out.stdout, "\n"); refused != len(planned.with("refused")) {
				t.Errorf("the plan refuses %v, and kubectl says\n%s", planned.with("refused"), out.stderr)
			}
			var created, changed []string
			for id, after := range c.contents(t, nextPath) {
				if before[id] == nil {
					created = append(created, id.String())
				} else if !tree.Equal(before[id], after) {
					changed = append(changed, id.String())
				}
			}
			expect(t, "created", planned.with("create"), created)
			expect(t, "changed", planned.with("update", "restart"), changed)
			expect(t, "restarts", planned.with("restart"), c.revisedSince(t, revisions))
			expect(t, "edits that linger", planned.lingering(), nil)
			t.Logf("%d objects: %d created, %d changed, %d refused", len(planned.Objects), len(created), len(changed), len(planned.with("refused")))
		})
	}
}

// contents returns the live objects of a release, without their status and the server's metadata.
func (c *cluster) contents(t *testing.T, path string) map[kube.ID]*tree.Value {
	list, err := tree.FromJSON([]byte(c.kubectl(t, "get", "-f", path, "--ignore-not-found", "-o", "json")))
	if err != nil {
		t.Fatal(err)
	}
	objects := map[kube.ID]*tree.Value{}
	for _, object := range list.Get("items").Items() {
		objects[kube.IDOf(object)] = meaning.Of(object).Tidy(object)
	}
	return objects
}
