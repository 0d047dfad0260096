package pipelines

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"refit/internal/test/testenv"
)

// helm is one major version of Helm, set up with refit as its post-renderer.
type helm struct {
	*desk
	program     string
	plain, args []string
}

func newHelm(t *testing.T, program string) helm {
	h := helm{desk: newDesk(t), program: program}
	h.plain = []string{"template", "demo", testenv.Root("internal/test/pipelines/testdata/chart")}
	h.args = append(h.plain[:3:3], "--post-renderer", "refit")
	if program == "helm3" {
		h.wantText(h.run(program, "version", "--short"), "v3.")
		return h.with("post-render")
	}
	h.wantText(h.run(program, "version", "--short"), "v4.")
	h.run(program, "plugin", "install", testenv.Root("contrib/helm"))
	return h
}

func (h helm) with(arg string) helm {
	h.args = append(h.args[:len(h.args):len(h.args)], "--post-renderer-args="+arg)
	return h
}

func forHelms(t *testing.T, test func(h helm)) {
	for _, program := range []string{"helm", "helm3"} {
		t.Run(program, func(t *testing.T) { test(newHelm(t, program)) })
	}
}

func TestPostRendererGivesTheSameObjectsAsRender(t *testing.T) {
	forHelms(t, func(h helm) {
		h.write("my overlay.yaml", header+`profiles:
  edge:
    workloads: [{name: demo-api, replicas: 7, tolerations: [{key: dedicated, operator: Exists}]}]
`)
		h.write("plain.yaml", h.run(h.program, h.plain...))
		got := h.run(h.program, h.with("--overlay=my overlay.yaml").with("-pedge").with("--report=report.txt").args...)
		h.wantObjects("helm", got, h.run("refit", "render", "-f", "my overlay.yaml", "-p", "edge", "plain.yaml"))
		h.wantText(got, "replicas: 7", "# Source: pebble/templates/app.yaml")
		h.wantText(h.read("report.txt"), "no findings")
	})
}

func TestPostRendererReportsEveryFailure(t *testing.T) {
	forHelms(t, func(h helm) {
		h.env = append(h.env, "REFIT_REPORT="+filepath.Join(h.dir, "report.txt"))
		for overlay, want := range map[string]string{
			"workloads: [{name: demo-apj, replicas: 7}]": "did you mean Deployment//demo-api",
			"workload: []": `unknown key "workload"`,
			"objects: [{kind: Deployment, name: demo-api, drop: true}, {kind: Service, name: demo-api, drop: true}, " +
				"{kind: Job, name: demo-migrate, drop: true, optional: true}]": "drops every object",
		} {
			h.write("refit.yaml", header+overlay)
			h.fail(h.program, h.args...)
			h.wantText(h.read("report.txt"), want)
		}
		h.fail(h.program, h.with("--strikt").args...)
		h.wantText(h.read("report.txt"), "--strict")

		h.write("refit.yaml", header)
		if h.fail(h.program, h.with("--report=refit.yaml").args...); h.read("refit.yaml") != header {
			h.Error("the report has replaced the overlay")
		}
	})
}

func TestPostRendererReachesTheTerminalOnce(t *testing.T) {
	forHelms(t, func(h helm) {
		for rule, want := range map[string]string{"{name: demo-api, remove: [nodeSelector]}": "[no-effect]", "{name: gone, replicas: 1}": "[no-match]"} {
			h.write("refit.yaml", header+"workloads: ["+rule+"]")
			cmd := h.command(h.program, h.args...)
			terminal, err := pty.Start(cmd)
			if err != nil {
				h.Fatal(err)
			}
			screen, _ := io.ReadAll(terminal) // a closed terminal ends in an error
			_ = cmd.Wait()
			if terminal.Close(); strings.Count(string(screen), want) != 1 {
				h.Errorf("want %s once in:\n%s", want, screen)
			}
		}
	})
}

func TestOnlyHelm4PassesHooks(t *testing.T) {
	forHelms(t, func(h helm) {
		h.write("refit.yaml", header+"workloads: [{name: demo-migrate, nodeSelector: {pool: infra}}]")
		if h.program == "helm3" {
			h.wantText(h.fail(h.program, h.args...), "Helm 3 does not pass hooks")
		} else {
			h.wantText(h.run(h.program, h.args...), "pool: infra", "# Source: pebble/templates/hook.yaml")
		}
	})
}

// useChart puts a chart on the desk, with an overlay for its release "app".
func (r recipe) useChart() {
	r.copy("internal/test/pipelines/testdata/chart", "chart")
	r.write("refit.yaml", strings.ReplaceAll(sampleOverlay, "pebble-controller", "app-api"))
}

func (r recipe) installChart() {
	r.useChart()
	r.run("rm", "chart/templates/hook.yaml") // with no kubelet, Helm would wait for it for ever
	r.startCluster()
	r.follow("helm")
	r.wantReplicas("default", "app-api", "7")
}

func installWithHelm4(r recipe) {
	r.copy("contrib", "contrib")
	r.installChart()
	r.wantText(r.read("findings.txt"), "no findings")
}

func lockChart(r recipe) {
	r.useChart()
	r.write("refit.yaml", strings.Replace(r.read("refit.yaml"), "source: vendor.yaml\n", "", 1))
	r.follow("helm")
	r.run("helm", "plugin", "install", testenv.Root("contrib/helm"))
	postRender := []string{"template", "app", "./chart", "--post-renderer", "refit", "--post-renderer-args=--report=report.txt"}
	r.run("helm", append(postRender, "--post-renderer-args=--strict")...)
	r.fail("helm", append(postRender, "--post-renderer-args=--locked")...)
	r.wantText(r.read("report.txt"), "use --locked on the output of helm template")
}

func installWithHelm3(r recipe) {
	bin := r.TempDir()
	r.run("ln", "-s", testenv.Tool(r, "helm3"), filepath.Join(bin, "helm"))
	r.prependPath(bin)
	r.installChart()
}

func TestPostRendererDoesNotTakeHooksForRemoved(t *testing.T) {
	forHelms(t, func(h helm) {
		h.write("refit.yaml", header)
		h.write("plain.yaml", h.run(h.program, append(h.plain, "--include-crds")...)+"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: former}}\n"+
			"---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: things.example.com}}\n")
		h.run("refit", "upgrade", "plain.yaml")
		h.run(h.program, h.with("--report=report.txt").args...)
		if got, want := h.read("report.txt"), "note [removed]: ConfigMap//former\n    it is gone from the chart\n"; got != want {
			t.Errorf("the report is:\n%s", got)
		}
	})
}
