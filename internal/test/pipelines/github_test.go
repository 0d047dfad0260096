package pipelines

import (
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

// fakeGH logs its calls, keeps each pull request's text, and knows which branches have one.
const fakeGH = `#!/bin/sh
echo "$*" >>"$RUNNER_TEMP/gh.log"
for last; do :; done
case "$1 $2" in
"pr list") grep -c "^pr create .*--head $4 " "$RUNNER_TEMP/gh.log" || true ;;
"pr create" | "pr comment") cat "$last" >>"$RUNNER_TEMP/bodies.md" ;;
esac
`

// runner is a checkout of a repository with workflows, and a vendor whose releases its overlays name.
type runner struct {
	*desk
	temp, vendorRoot, vendorURL string
}

func (d *desk) git(args ...string) string {
	d.Helper()
	return strings.TrimSpace(d.run("git", append([]string{"-c", "user.name=tester", "-c", "user.email=tester@example.com"}, args...)...))
}

func newRunner(r recipe) runner {
	g := runner{desk: r.desk, temp: r.TempDir(), vendorRoot: r.TempDir()}
	files := http.FileServer(http.Dir(g.vendorRoot))
	tags := &cgi.Handler{Path: testenv.Tool(r, "git"), Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + g.vendorRoot, "GIT_HTTP_EXPORT_ALL=1"}, Stderr: r.Output()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if strings.HasSuffix(request.URL.Path, "/info/refs") {
			tags.ServeHTTP(w, request)
		} else {
			files.ServeHTTP(w, request)
		}
	}))
	r.Cleanup(server.Close)
	g.vendorURL = server.URL

	if err := os.Chmod(testenv.Write(r, filepath.Join(g.temp, "bin", "gh"), fakeGH), 0o755); err != nil {
		r.Fatal(err)
	}
	g.prependPath(filepath.Join(g.temp, "bin"))
	g.env = append(g.env, "RUNNER_TEMP="+g.temp, "GITHUB_STEP_SUMMARY="+g.temp+"/summary.md", "GITHUB_REF_NAME=main", "PR=1")
	g.run("rm", "refit.yaml", "vendor.yaml")
	g.git("init", "--initial-branch=main")
	g.git("init", "--bare", g.temp+"/origin.git")
	g.git("remote", "add", "origin", g.temp+"/origin.git")
	r.follow()
	g.run("actionlint")
	return g
}

// publish tags a version of a project whose release is one Deployment, and returns its URL.
func (g runner) publish(project, version, workload string) string {
	repository := filepath.Join(g.vendorRoot, "acme", project)
	g.git("init", repository)
	g.git("-C", repository, "commit", "--allow-empty", "-m", "Release")
	g.git("-C", repository, "tag", version)
	path := "/acme/" + project + "/releases/download/" + version + "/install.yaml"
	testenv.Write(g, g.vendorRoot+path, fmt.Sprintf(`apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]s, namespace: %[1]s}
spec:
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s}}
    spec: {containers: [{name: %[1]s, image: "registry.example.com/%[1]s:%[2]s"}]}
`, workload, version))
	return g.vendorURL + path
}

// install locks an overlay on the first version of a project.
func (g runner) install(overlay, project string) {
	g.write(overlay, header+"source: "+g.publish(project, "v1.0.0", project)+"\nworkloads: [{name: "+project+", replicas: 3}]\n")
	g.run("refit", "upgrade", "-f", overlay)
}

// runWorkflow commits the folder, and runs the shell steps of a workflow as a runner does.
func (g runner) runWorkflow(name string) (log string, passed bool) {
	g.git("add", "--all")
	g.git("commit", "--allow-empty", "-m", "Change")
	g.env = append(g.env, "GITHUB_SHA="+g.git("rev-parse", "HEAD"))
	for _, step := range testenv.Value(g, g.read(".github/workflows/"+name+".yaml")).Get("jobs", name, "steps").Items() {
		stdout, stderr, err := g.try("bash", "-ec", step.Get("run").Text())
		if log += stdout + stderr; err != nil {
			return log, false
		}
	}
	return log, true
}

func (g runner) wantWorkflow(name string, toPass bool) string {
	g.Helper()
	log, passed := g.runWorkflow(name)
	if passed != toPass {
		g.Fatalf("%s: passed is %t:\n%s", name, passed, log)
	}
	return log
}

func (g runner) left(name string) string { return contentOf(g.T, filepath.Join(g.temp, name)) }

// moveSource does what Renovate does: it changes the version, and leaves the lock.
func (g runner) moveSource(overlay, project string) {
	g.publish(project, "v1.1.0", project)
	g.write(overlay, strings.Replace(g.read(overlay), "v1.0.0", "v1.1.0", 1))
}

func guardPullRequest(r recipe) {
	g := newRunner(r)
	g.install("db/refit.yaml", "db")
	g.wantWorkflow("guard", true)
	g.moveSource("db/refit.yaml", "db")
	g.wantText(g.wantWorkflow("guard", false), "::error ", "not-locked")
	g.wantText(g.left("summary.md"), "db/refit.yaml")
}

func openPullRequests(r recipe) {
	testenv.Tool(r, "jq")
	r.blocks = append(sectionsOf(r.T, "pipelines.md")["GitHub Actions"], r.blocks...)
	g := newRunner(r)
	g.install("current/refit.yaml", "current")
	g.wantWorkflow("upgrade", true)

	g.install("broken/refit.yaml", "broken")
	g.install("db/refit.yaml", "db")
	g.install("my $(queue)/prod.yaml", "queue")
	g.write("gone/refit.yaml", header+"source: "+g.vendorURL+"/acme/gone/releases/download/v1.0.0/install.yaml\n")
	g.publish("broken", "v2.0.0", "unrelated")
	g.publish("db", "v1.1.0", "db")
	g.publish("queue", "v1.2.0", "queue")
	g.wantText(g.wantWorkflow("upgrade", false), "cannot list the tags")
	g.wantText(g.left("summary.md"), "broken/refit.yaml")
	g.wantText(g.left("bodies.md"), "v1.1.0", "v1.2.0")

	branches := map[string]string{
		"refit-upgrade/db/refit-yaml-v1-1-0":         "db/refit.lock\ndb/refit.yaml",
		"refit-upgrade/my---queue-/prod-yaml-v1-2-0": "my $(queue)/prod.lock\nmy $(queue)/prod.yaml",
	}
	for branch, want := range branches {
		g.wantText(g.left("gh.log"), "pr create --base main --head "+branch+" ", "workflow run guard.yaml --ref "+branch+"\n")
		if changed := g.git("diff", "--name-only", "main", "origin/"+branch); changed != want {
			g.Errorf("%s changes %q", branch, changed)
		}
		g.git("switch", "--detach", "origin/"+branch)
		g.git("rm", "-r", "gone")
		g.wantWorkflow("guard", true)
	}

	g.git("switch", "main")
	g.git("rm", "-r", "gone", "broken")
	g.wantWorkflow("upgrade", true)
	if log := g.left("gh.log"); strings.Count(log, "pr create") != len(branches) {
		g.Errorf("want one pull request for each upgrade, over both runs:\n%s", log)
	}
}

func TestRenovateReviewWorkflow(t *testing.T) {
	g := newRunner(recipe{blocks: sectionsOf(t, "releases.md")["Renovate"]}.on(t))
	g.install("refit.yaml", "db")
	g.moveSource("refit.yaml", "db")
	g.wantText(g.wantWorkflow("review", false), "not-locked")
	g.wantText(g.left("bodies.md"), "v1.0.0", "v1.1.0")
	g.run("refit", "upgrade")
	g.wantWorkflow("review", true)
}
