package placement

import (
	"strings"
	"testing"
)

const linuxOnly = `nodeSelector: {kubernetes.io/os: linux}`

func in(key, values string) string {
	return `{key: ` + key + `, operator: In, values: [` + values + `]}`
}

func notIn(key, values string) string { return strings.Replace(in(key, values), "In", "NotIn", 1) }

func TestWidened(t *testing.T) {
	const os, arch = "kubernetes.io/os", "kubernetes.io/arch"
	for _, c := range []struct{ before, after, want string }{
		{linuxOnly, linuxOnly, ""},
		{``, `nodeSelector: {kubernetes.io/os: windows}`, ""},
		{linuxOnly, require(in(os, "linux")), ""},
		{`nodeSelector: {beta.kubernetes.io/os: linux}`, linuxOnly, ""},
		{require(in(arch, "amd64, arm64")), `nodeSelector: {kubernetes.io/arch: arm64}`, ""},
		{require(notIn(os, "windows")), linuxOnly, ""},
		{require(`{key: kubernetes.io/os, operator: Exists}`), ``, ""},
		{linuxOnly + ", " + require(in(os, "linux")), linuxOnly, ""},
		{linuxOnly, ``, "the OS may now be any other, where the vendor allows only linux"},
		{linuxOnly, `nodeSelector: {kubernetes.io/os: windows}`, "the OS may now be windows, where the vendor allows only linux"},
		{require(notIn(os, "windows")), ``, "the OS may now be windows, which the vendor rules out"},
		{require(in(arch, "amd64")), require(in(arch, "amd64"), in("pool", "a")), "the architecture may now be any other, where the vendor allows only amd64"},
		{
			`nodeSelector: {kubernetes.io/os: linux, beta.kubernetes.io/arch: amd64}`, require(in(arch, "amd64, s390x")),
			"the OS may now be any other, where the vendor allows only linux|the architecture may now be s390x, where the vendor allows only amd64",
		},
		{
			require(in(os, "linux")+","+in(arch, "arm64"), in(os, "windows")+","+in(arch, "amd64")),
			require(in(os, "linux") + "," + in(arch, "amd64")),
			"the platform may now be linux/amd64, where the vendor allows only linux/arm64 or windows/amd64",
		},
	} {
		if got := strings.Join(Widened(deployment(t, 1, c.before), deployment(t, 1, c.after)), "|"); got != c.want {
			t.Errorf("%s to %s:\ngot  %s\nwant %s", c.before, c.after, got, c.want)
		}
	}
}

func TestNarrowed(t *testing.T) {
	const dedicated = `tolerations: [{key: dedicated, operator: Exists}]`
	for _, c := range []struct{ before, after, onAny, onMixed string }{
		{linuxOnly, linuxOnly + ", " + dedicated, "", ""},
		{general, ``, "", ""},
		{general, require(in("pool", "general, edge")), "", ""},
		{`nodeSelector: {beta.kubernetes.io/os: linux}`, linuxOnly, "", ""},
		{require(`{key: rank, operator: Gt, values: ["2"]}`), require(`{key: rank, operator: Gt, values: ["1"]}`), "", ""},
		{dedicated, tolerated, "", ""},
		{``, requesting("cpu: 1"), "", ""},
		{`tolerations: [{key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule}]`, ``, "", ""},
		{`tolerations: [{key: slow, effect: PreferNoSchedule}]`, ``, "", ""},
		{``, general, `the nodes that fail to match pool="general"`, "2 nodes (small and windows)"},
		{``, require(`{key: pool, operator: Exists}`), "the nodes that fail to match label pool", ""},
		{linuxOnly, linuxOnly + ", " + require(in("rank", `"1"`), in("pool", "edge")), `the nodes that fail to match rank="1" or pool="edge"`, "3 nodes (a2, b1 and cordoned)"},
		{require(`{key: rank, operator: Gt, values: ["1"]}`), require(`{key: rank, operator: Gt, values: ["2"]}`), `the nodes that fail to match rank above "2"`, "1 node (a2)"},
		{dedicated, `tolerations: [{key: dedicated, value: infra}]`, "the nodes tainted dedicated", ""},
		{tolerated, dedicated, "tainted nodes", "1 node (control)"},
	} {
		before, after := build(t, "DaemonSet", "", c.before), build(t, "DaemonSet", "", c.after)
		for nodes, want := range map[*Nodes]string{nil: c.onAny, mixedNodes(t): c.onMixed} {
			if got := Narrowed(before, after, nodes); strings.TrimPrefix(got, "takes it off ") != want {
				t.Errorf("%s to %s:\ngot  %s\nwant %s", c.before, c.after, got, want)
			}
		}
	}
	if got := Narrowed(deployment(t, 1), deployment(t, 1, general), nil); got != "" {
		t.Errorf("a Deployment is narrowed: %s", got)
	}
}
