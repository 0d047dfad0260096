package installs

import (
	"strings"
	"testing"
)

func (c *cluster) testNoRole(t *testing.T) {
	assertHas(t, c.refit(t, 0, stranger, "plan", shopPath).stdout, "warning [passed-over]", "leaves out the whole release")
	c.refit(t, 1, stranger, "plan", shopPath, "--strict")
	assertHas(t, c.refit(t, 0, stranger, "capture", shopPath).stderr, "warning [passed-over]")
	if out := c.refit(t, 1, stranger, "capture", shopPath, "--strict"); out.stdout != "" {
		t.Errorf("it writes\n%s", out.stdout)
	}
}

func (c *cluster) testOtherVersion(t *testing.T) {
	app := func(labels, image string) string {
		return "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: app, namespace: default, labels: {" + labels + "}}\n" +
			"spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: '" + image + "'}]}}}"
	}
	const v1, v2 = "app.kubernetes.io/version: '1'", "app.kubernetes.io/version: '2'"
	for _, m := range modes {
		for _, test := range []struct {
			name, installed, setImage, vendor string
			warnings                          int
		}{
			{"the label", app(v1, "app:1"), "", app(v2, "app:2"), 1},
			{"the tag", app("", "app:1"), "", app("", "app:2"), 1},
			{"a tag of one's own", app(v2, "app:1"), "", app(v2, "app:2"), 0},
			{"a mirror", app("", "example.com/app:2"), "", app("", "app:2"), 0},
			{"a hand edit", app("", "app:2"), "app:1", app("", "app:2"), 0},
		} {
			c.kubectl(t, m.args(file(t, test.installed))...)
			if test.setImage != "" {
				c.kubectl(t, "set", "image", "deployment/app", "c="+test.setImage, "-n", "default")
			}
			if out := c.refit(t, 0, reader, "capture", file(t, test.vendor)); strings.Count(out.stderr, "seems to run another version") != test.warnings {
				t.Errorf("%s, %s:\n%s", m.name, test.name, out.stderr)
			}
			c.uninstall(t, parse(t, test.installed))
		}
	}
}

func (c *cluster) testSecrets(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: login, namespace: default}\nstringData: {user: vendors-own-words}"
	vendor := file(t, secret)
	for _, m := range modes {
		c.kubectl(t, m.args(vendor)...)
		c.assertUntouched(t, vendor)
		c.kubectl(t, m.args(file(t, replaced(t, secret, "vendors-own-words", "a-persons-words")))...)
		outs := []output{c.refit(t, 0, reader, "capture", vendor)}
		c.kubectl(t, m.args(vendor)...)
		c.kubectl(t, "patch", "-f", vendor, "-p", `{"stringData": {"user": "a-persons-words"}}`)
		outs = append(outs, c.refit(t, 0, "", "capture", vendor, file(t, c.kubectl(t, "get", "-f", vendor, "-o", "yaml"))))
		for _, out := range outs {
			assertHas(t, out.stderr, "left over: Secret/default/login")
			assertNoSecret(t, out.stdout+out.stderr)
		}
		c.kubectl(t, "delete", "-f", vendor)
	}
}
