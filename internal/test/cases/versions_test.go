package cases

import (
	"net/http"
	"strings"
	"testing"

	"refit/internal/test/testenv"
	"refit/internal/test/testenv/apiserver"
	"refit/internal/test/testenv/controlplane"
)

func nodeOf(name, kubelet string) string {
	return "apiVersion: v1\nkind: Node\nmetadata: {name: " + name + "}\nstatus:\n  nodeInfo:\n    kubeletVersion: " + kubelet
}

func TestTheVersionToJudgeBy(t *testing.T) {
	const rule = "workloads: [{name: web, podSecurityContext: {seLinuxChangePolicy: MountOption}}]\n"
	for name, test := range map[string]struct {
		keys, nodes string
		args        []string
		judgedBy    string
	}{
		"the default":                 {judgedBy: "1.34"},
		"the key":                     {keys: `kubernetes: "1.37"`},
		"the key without quotes":      {keys: "kubernetes: 1.35", judgedBy: "1.35"},
		"a whole version":             {keys: "kubernetes: v1.36.2", judgedBy: "1.36"},
		"a profile's key":             {keys: "kubernetes: '1.35'\nprofiles: {next: {kubernetes: '1.37'}}", args: []string{"-p", "next"}},
		"only the profile is older":   {keys: "kubernetes: '1.37'\nprofiles: {old: {kubernetes: '1.36'}}", judgedBy: "1.36"},
		"the newest kubelet":          {nodes: Release(nodeOf("a", "v1.35.1"), nodeOf("b", "v1.36.0+k3s1"), nodeOf("c", "unknown")), judgedBy: "1.36"},
		"the key before the nodes":    {keys: "kubernetes: '1.37'", nodes: nodeOf("a", "v1.33.0")},
		"--nodes, for every profile":  {keys: "profiles: {other: {}}", nodes: nodeOf("a", "v1.37.0-eks-4f5a")},
		"a node list that is too new": {nodes: nodeOf("a", "v1.40.0")},
	} {
		t.Run(name, func(t *testing.T) {
			c, args := With(t, Workload{Name: "web"}.YAML(), rule+test.keys), append([]string{"check"}, test.args...)
			if test.nodes != "" {
				c.Write("nodes.yaml", test.nodes)
				args = append(args, "--nodes", "nodes.yaml")
			}
			if found := c.Findings(args...); test.judgedBy == "" {
				found.WantQuiet()
			} else {
				found.WantCount(1, Finding{})
				found.Want(Finding{Code: "invalid", Severity: "error"}, "Kubernetes "+test.judgedBy, `kubernetes: "1.37"`)
			}
		})
	}
}

func TestTheServersVersionComesBeforeTheKubelets(t *testing.T) {
	server := apiserver.StartWith(t, controlplane.Options{APIServerFlags: []string{"--emulated-version=1.32"}})
	if status, answer := server.Request(t, http.MethodPost, "/api/v1/nodes", testenv.Value(t, nodeOf("a", "v1.31.4"))); status != http.StatusCreated {
		t.Fatal(answer)
	}
	c := With(t, Workload{Name: "web", Pod: "hostUsers: false"}.YAML(), "")
	c.Findings("check", "--cluster", "--kubeconfig", server.Kubeconfig).Want(Finding{Code: "suspect"}, "Kubernetes 1.32 drops hostUsers")
}

func TestTheVendorsFaultIsJudgedForEachProfile(t *testing.T) {
	c := With(t, Workload{Name: "web", Pod: "hostUsers: false"}.YAML(), "profiles: {old: {kubernetes: '1.32'}}")
	found := c.Findings("check")
	found.WantCount(1, Finding{})
	found.Want(Finding{Severity: "warning", Profile: "old", File: "release.yaml"}, "Kubernetes 1.32 drops hostUsers")
}

func TestAVersionOutsideTheRange(t *testing.T) {
	release := Workload{Name: "web"}.YAML()
	With(t, release, "kubernetes: 1.30").Run("check").WantStatus(2).WantStderr("refit.yaml:4:", "1.31 to 1.37, not 1.30", `"1.31"`)
	With(t, release, "kubernetes: latest").Run("render").WantStatus(2).WantStderr(`"latest" is not a version`)

	c := With(t, Release(release, oldBudget), "")
	c.Write("nodes.yaml", nodeOf("a", "v1.24.17"))
	found := c.Findings("check", "--nodes", "nodes.yaml")
	found.WantQuiet()
	found.Want(Finding{Code: "passed-over"}, "Kubernetes 1.24", "judged by 1.31")
}

const oldBudget = `apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata: {name: web, namespace: shop}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}`

func TestAPIVersionNotServed(t *testing.T) {
	gone := Finding{Code: "api-version-not-served", Severity: "warning"}
	release := Release(Workload{Name: "web"}.YAML(), oldBudget)
	c := With(t, release, "")
	f := c.Findings("check").Want(gone, "policy/v1beta1", "1.25", "uses policy/v1,")
	if f.Target != "PodDisruptionBudget/shop/web" || strings.Split(release, "\n")[f.Line-1] != "apiVersion: policy/v1beta1" {
		t.Errorf("got %s", f)
	}
	c.Run("render", "--strict").WantStatus(0)

	for _, remedy := range []string{"drop: true", "patch: {apiVersion: policy/v1}"} {
		With(t, release, "objects: [{kind: PodDisruptionBudget, name: web, "+remedy+"}]").Findings("check").WantQuiet()
	}
	With(t, release, "objects: [{kind: PodDisruptionBudget, name: web, patch: {spec: {maxUnavailable: 2}}}]").Run("render").WantStatus(0).WantStderr(gone.Code)
	With(t, release, "objects: [{kind: Deployment, name: web, patch: {apiVersion: apps/v1beta2}}]").Findings("check").Want(Finding{Code: gone.Code, File: "refit.yaml"}, "apps/v1beta2")
}

func TestAPIVersionNotServedShared(t *testing.T) {
	Shared(t, "api-version-not-served").RunListed()[0].WantStatus(0).WantStdout("warning", "policy/v1beta1", "uses policy/v1,")
}
