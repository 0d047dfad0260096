package installs

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/test/testenv"
	"refit/internal/test/testenv/apiserver"
	"refit/internal/test/testenv/controlplane"
	"refit/internal/yaml/tree"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// reader has the role of the manual, and may get Secrets and the tests' custom kinds too. guest has that role alone, and stranger none.
const reader, guest, stranger = "reader", "guest", "stranger"

func TestAgainstAControlPlane(t *testing.T) {
	testenv.Tool(t, "kubectl")
	c := &cluster{home: t.TempDir(), Server: apiserver.StartWith(t, controlplane.Options{
		Users: []string{reader, guest, stranger}, Audit: true,
		Controllers: []string{"clusterrole-aggregation", "daemonset", "deployment", "serviceaccount", "statefulset"},
		// No pod runs, so nothing would answer a release's webhooks.
		APIServerFlags: []string{"--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook"},
	})}
	_, role, _ := strings.Cut(string(testenv.Read(t, testenv.Root("docs", "plan.md"))), "```yaml\napiVersion: rbac")
	role, _, _ = strings.Cut(role, "```")
	c.kubectl(t, "apply", "-f", file(t, "apiVersion: rbac"+role), "-f", "testdata/access.yaml")

	t.Run("defaults", c.testDefaults)
	for _, mode := range modes {
		t.Run("shop/"+mode.name, func(t *testing.T) { c.testShop(t, mode) })
	}
	t.Run("no role", c.testNoRole)
	t.Run("other version", c.testOtherVersion)
	t.Run("secrets", c.testSecrets)
	t.Run("refusals", c.testRefusals)
	t.Run("releases", c.testReleases)
	t.Run("upgrades", c.testUpgrades)
	t.Run("only reads", func(t *testing.T) {
		requests := append(c.RequestsOf(t, reader), c.RequestsOf(t, guest)...)
		if len(requests) == 0 {
			t.Skip("the other subtests make the requests")
		}
		for _, request := range requests {
			if request.Verb != "get" && request.Verb != "list" || strings.Contains(request.URI, "dryRun") {
				t.Errorf("refit sent %s %s", request.Verb, request.URI)
			}
		}
	})
}

type mode struct {
	name  string
	flags []string
}

var modes = []mode{{"client-side", nil}, {"server-side", []string{"--server-side", "--force-conflicts"}}}

type cluster struct {
	*apiserver.Server
	home string
}

func file(t *testing.T, text string) string {
	t.Helper()
	return testenv.Write(t, filepath.Join(t.TempDir(), "file.yaml"), text)
}

func parse(t *testing.T, text string) *release.Release {
	t.Helper()
	parsed, err := release.Parse(release.File{Name: "release.yaml", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

type output struct {
	stdout, stderr string
	status         int
}

func (c *cluster) run(t *testing.T, program string, args ...string) output {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command := exec.Command(program, args...)
	command.Env, command.Stdout, command.Stderr = []string{"HOME=" + c.home}, &stdout, &stderr
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return output{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

func (c *cluster) tryKubectl(t *testing.T, args ...string) output {
	t.Helper()
	return c.run(t, testenv.Tool(t, "kubectl"), append([]string{"--kubeconfig", c.Kubeconfig}, args...)...)
}

func (c *cluster) kubectl(t *testing.T, args ...string) string {
	t.Helper()
	out := c.tryKubectl(t, args...)
	if out.status != 0 {
		t.Fatalf("kubectl %s: %s", strings.Join(args, " "), out.stderr)
	}
	return out.stdout
}

func (m mode) args(path string) []string {
	return append([]string{"apply", "--validate=false", "-f", path}, m.flags...)
}

// createNamespaces makes those that a release needs and does not bring.
func (c *cluster) createNamespaces(t *testing.T, r *release.Release) {
	t.Helper()
	isThere := map[string]bool{"": true}
	for _, o := range r.Objects() {
		if name := o.ID.Namespace; !isThere[name] && r.Find(kube.ID{Kind: "Namespace", Name: name}) == nil {
			isThere[name] = true
			c.Request(t, http.MethodPost, "/api/v1/namespaces", testenv.Value(t, "{metadata: {name: "+name+"}}"))
		}
	}
}

// uninstall leaves the namespaces, which no controller here would finish deleting.
func (c *cluster) uninstall(t *testing.T, r *release.Release) {
	t.Helper()
	var texts []string
	for _, o := range slices.Backward(r.Objects()) {
		if o.ID.Kind != "Namespace" {
			texts = append(texts, o.Parse().With("spec", nil).String())
		}
	}
	c.kubectl(t, "delete", "--ignore-not-found", "--wait=false", "-f", file(t, strings.Join(texts, "\n---\n")))
	// No garbage collector runs, and a controller would take an old revision for that of the next install.
	for _, resource := range []string{"replicasets", "controllerrevisions"} {
		for _, revision := range c.Get(t, "/apis/apps/v1/"+resource).Get("items").Items() {
			id := kube.IDOf(revision)
			c.Request(t, http.MethodDelete, "/apis/apps/v1/namespaces/"+id.Namespace+"/"+resource+"/"+id.Name, nil)
		}
	}
	await(t, "the end of the CRDs", func() bool {
		return !strings.Contains(c.Get(t, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions").String(), `"deletionTimestamp":"`)
	})
}

const anyStatus = -1

// refit runs a command on the cluster as a user, and fails on a status other than the wanted one.
func (c *cluster) refit(t *testing.T, status int, user string, args ...string) output {
	t.Helper()
	if user != "" {
		args = append(args, "--cluster", "--kubeconfig", c.KubeconfigOf(user))
	}
	out := c.run(t, testenv.Binary(t), args...)
	if out.status != status && status != anyStatus {
		t.Fatalf("refit %s: status %d\n%s%s", strings.Join(args, " "), out.status, out.stdout, out.stderr)
	}
	return out
}

type (
	plan struct {
		Objects []struct {
			Target, Action     string
			Changes, Lingering []change
		}
		Unread   []string
		Findings []struct{ Code, Severity, Target, Message string }
	}
	change struct {
		Field, Old, New    string
		Managers           []string
		HandEdit, Restarts bool
	}
)

func (c *cluster) plan(t *testing.T, status int, user string, args ...string) (p plan) {
	t.Helper()
	if err := json.Unmarshal([]byte(c.refit(t, status, user, append([]string{"plan", "--format=json"}, args...)...).stdout), &p); err != nil {
		t.Fatal(err)
	}
	return p
}

// with returns, sorted, the objects that have one of the actions.
func (p plan) with(actions ...string) (targets []string) {
	for _, o := range p.Objects {
		if slices.Contains(actions, o.Action) {
			targets = append(targets, o.Target)
		}
	}
	return sorted(targets)
}

func sorted(texts []string) []string { return slices.Sorted(slices.Values(texts)) }

func expect(t *testing.T, what string, got, want []string) {
	t.Helper()
	if !slices.Equal(sorted(got), sorted(want)) {
		t.Errorf("%s:\n  %s\nwant\n  %s", what, strings.Join(sorted(got), "\n  "), strings.Join(sorted(want), "\n  "))
	}
}

// assertUntouched wants one line of plan, and an empty overlay of capture.
func (c *cluster) assertUntouched(t *testing.T, path string) {
	t.Helper()
	out := c.refit(t, 0, reader, "plan", path)
	if strings.Count(out.stdout+out.stderr, "\n") != 1 || !strings.Contains(out.stdout, " unchanged. ") || strings.Contains(out.stdout, " to ") {
		t.Errorf("the plan of an untouched install is\n%s%s", out.stdout, out.stderr)
	}
	out = c.refit(t, 0, reader, "capture", path)
	if rest := testenv.Value(t, out.stdout).With("source", nil); rest.Len() != 2 || strings.Contains(out.stdout, "#") {
		t.Errorf("the capture of an untouched install is\n%s%s", out.stdout, out.stderr)
	}
}

func await(t *testing.T, what string, isDone func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !isDone(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

// revisions waits for the controllers, and returns the newest revision of each workload.
func (c *cluster) revisions(t *testing.T) (revisions map[string]int64) {
	t.Helper()
	list := func(resource string) []*tree.Value { return c.Get(t, "/apis/apps/v1/"+resource).Get("items").Items() }
	await(t, "the controllers", func() bool {
		revisions = map[string]int64{}
		var workloads []*tree.Value
		for _, kind := range []string{"Deployment", "DaemonSet", "StatefulSet"} {
			for _, w := range list(strings.ToLower(kind) + "s") {
				workloads = append(workloads, w.With("kind", tree.NewString(kind)))
			}
		}
		history := append(list("replicasets"), list("controllerrevisions")...)
		for _, w := range workloads {
			var newest *tree.Value
			for _, revision := range history {
				if tree.Equal(revision.Get("metadata", "ownerReferences").Item(0).Get("uid"), w.Get("metadata", "uid")) && numberOf(revision) > numberOf(newest) {
					newest = revision
				}
			}
			// A Deployment that recreates its pods makes the new ReplicaSet only some time after it has seen the change.
			template := newest.Get("spec", "template").Set(tree.Keys("metadata", "labels", "pod-template-hash"), nil)
			isBehind := w.Get("kind").Text() == "Deployment" && !tree.Equal(template, w.Get("spec", "template"))
			if newest == nil || isBehind || !tree.Equal(w.Get("status", "observedGeneration"), w.Get("metadata", "generation")) {
				return false
			}
			revisions[w.Get("kind").Text()+"/"+w.Get("metadata", "namespace").Text()+"/"+w.Get("metadata", "name").Text()] = numberOf(newest)
		}
		return true
	})
	return revisions
}

func numberOf(revision *tree.Value) int64 {
	n, _ := tree.NewNumber(revision.Get("revision").Text() + revision.Get("metadata", "annotations", "deployment.kubernetes.io/revision").Text()).Int()
	return n
}

// applyAndSee applies a file, and returns the workloads that were there, and get a new revision.
func (c *cluster) applyAndSee(t *testing.T, m mode, path string) []string {
	t.Helper()
	before := c.revisions(t)
	c.kubectl(t, m.args(path)...)
	return c.revisedSince(t, before)
}

func (c *cluster) revisedSince(t *testing.T, before map[string]int64) (restarted []string) {
	t.Helper()
	for id, revision := range c.revisions(t) {
		if before[id] != 0 && before[id] != revision {
			restarted = append(restarted, id)
		}
	}
	return restarted
}
