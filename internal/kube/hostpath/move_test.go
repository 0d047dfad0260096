package hostpath_test

import (
	"cmp"
	"strings"
	"testing"

	"refit/internal/kube"
	"refit/internal/kube/hostpath"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// pod has one container, and a hostPath volume v unless host is "".
func pod(t *testing.T, host, container string) kube.Workload {
	volumes := "{name: scratch, emptyDir: {}}"
	if host != "" {
		volumes += ", {name: v, hostPath: {path: " + host + "}}"
	}
	w, _ := kube.AsWorkload(testenv.Value(t, "{apiVersion: v1, kind: Pod, spec: {volumes: ["+volumes+"], containers: [{name: main, "+container+"}]}}"))
	return w
}

func TestMove(t *testing.T) {
	folders := hostpath.Folders{"/var/lib/kubelet": "/data/kubelet", "/srv/db": "/srv/db/v2", "/srv/db/logs": "/logs"}
	mount := func(at string) string { return "volumeMounts: [{name: v, mountPath: " + at + "}], " }
	for name, c := range map[string]struct{ host, container, wantHost, want, exception string }{
		"the kubelet's pods": {"/var/lib/kubelet/pods/", mount("/var/lib/kubelet/pods"), "/data/kubelet/pods/", mount("/data/kubelet/pods"), ""},
		"a socket": {"/var/lib/kubelet/plugins/x", mount("/csi") + "args: [--at=/csi/s, --reg=/var/lib/kubelet/plugins/x/s]",
			"/data/kubelet/plugins/x", mount("/csi") + "args: [--at=/csi/s, --reg=/data/kubelet/plugins/x/s]", ""},
		"URLs, lists and scripts": {"", `env: [{name: A, value: "unix:///var/lib/kubelet/s,/srv/db:/srv/db/logs/a"}], livenessProbe: {exec: {command: [sh, -c, "ls '/srv/db'"]}}`,
			"", `env: [{name: A, value: "unix:///data/kubelet/s,/srv/db/v2:/logs/a"}], livenessProbe: {exec: {command: [sh, -c, "ls '/srv/db/v2'"]}}`, ""},
		"look-alikes":         {"/var/lib/kubelet2", `args: [/x/srv/db, /srv/dbs, "http://example.com/srv/db", "C:/srv/db", srv/db]`, "", "", ""},
		"a mount with a flag": {"/srv/db", mount("/srv/db") + "args: [--dir=/srv/db/a]", "/srv/db/v2", mount("/srv/db/v2") + "args: [--dir=/srv/db/v2/a]", ""},
		"a mount for the host": {"/srv/db", "volumeMounts: [{name: v, mountPath: /srv/db, mountPropagation: Bidirectional}]",
			"/srv/db/v2", "volumeMounts: [{name: v, mountPath: /srv/db/v2, mountPropagation: Bidirectional}]", ""},
		"a built-in path":     {"/srv/db", mount("/srv/db"), "/srv/db/v2", "", "still mounted at /srv/db"},
		"the container's own": {"", "volumeMounts: [{name: scratch, mountPath: /srv}], args: [/srv/db]", "", "", ""},
		"a mount of its own":  {"/srv/db", mount("/host/srv/db") + "args: [/host/srv/db/a]", "/srv/db/v2", "", ""},
		"through the root":    {"/", mount("/host") + "args: [/host/var/lib/kubelet/a]", "", mount("/host") + "args: [/host/data/kubelet/a]", ""},
		"out of a parent":     {"/var/lib", mount("/var/lib") + "args: [/var/lib/kubelet]", "", "", "does not hold /data/kubelet"},
		"device plugins stay": {"/var/lib/kubelet/device-plugins", mount("/var/lib/kubelet/device-plugins"), "", "", "whatever its --root-dir"},
	} {
		t.Run(name, func(t *testing.T) {
			before := pod(t, c.host, c.container)
			move := hostpath.Plan(before, folders)
			got, want := move.Apply(before), pod(t, cmp.Or(c.wantHost, c.host), cmp.Or(c.want, c.container))
			if !tree.Equal(got.Value, want.Value) {
				t.Errorf("got  %s\nwant %s", got.Pod(), want.Pod())
			}
			if (len(move.Exceptions) > 0) != (c.exception != "") || c.exception != "" && !strings.Contains(move.Exceptions[0].Reason, c.exception) {
				t.Errorf("exceptions %v, want %q", move.Exceptions, c.exception)
			}
			if again := hostpath.Plan(got, folders).Changes; len(again) > 0 {
				t.Errorf("a second move changes %v", again)
			}
		})
	}
}
