package cases

import (
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

// vendor is a host with the git repository acme/db, which real git serves, and with the files of its releases.
type vendor struct {
	*httptest.Server
	t    *testing.T
	root string
}

func newVendor(t *testing.T) *vendor {
	v := &vendor{t: t, root: t.TempDir()}
	files := http.FileServer(http.Dir(filepath.Join(v.root, "files")))
	git := &cgi.Handler{Path: testenv.Tool(t, "git"), Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + v.root, "GIT_HTTP_EXPORT_ALL=1"}, Stderr: t.Output()}
	v.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/info/refs") {
			git.ServeHTTP(w, r)
		} else {
			files.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(v.Close)
	testenv.Write(t, filepath.Join(v.root, "acme", "db", "README"), "")
	v.git("init")
	v.git("commit", "--allow-empty", "-m", "Start")
	return v
}

func (v *vendor) git(args ...string) {
	git := exec.Command("git", append([]string{"-c", "user.name=refit", "-c", "user.email=refit@example.com"}, args...)...)
	git.Dir, git.Env = filepath.Join(v.root, "acme", "db"), []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := git.CombinedOutput(); err != nil {
		v.t.Fatalf("git %s: %v\n%s", args, err, out)
	}
}

// put serves a text at a path, and returns its URL.
func (v *vendor) put(path, text string) string {
	testenv.Write(v.t, filepath.Join(v.root, "files", path), text)
	return v.URL + "/" + path
}

// publish tags a version and serves its file, and returns the URL.
func (v *vendor) publish(number string) string {
	v.git("tag", "-m", "Release", "v"+number)
	return v.put("acme/db/releases/download/v"+number+"/db-"+number+".yaml", dbAt(number))
}

func dbAt(number string) string {
	return strings.Replace(Workload{Name: "db"}.YAML(), "db:1.0", "db:"+number, 1)
}

func overlayOf(source string) string {
	return "apiVersion: refit/v1\nkind: Overlay\nsource: " + source + " # the vendor's\nworkloads: [{name: db, replicas: 3}]\n"
}

type versionsRow struct {
	Path, Current, Latest string
	Outdated              bool
	PassedOver            []string
}

func wantVersions(t *testing.T, result Result, want ...versionsRow) {
	t.Helper()
	var got struct{ Overlays []versionsRow }
	if result.Decode(&got); !reflect.DeepEqual(got.Overlays, want) {
		t.Errorf("want %v from %s", want, result)
	}
}

func TestFromOutdatedToAnOfflineRender(t *testing.T) {
	v := newVendor(t)
	old, newest := v.publish("1.9.0"), v.publish("1.10.0")
	v.publish("2.0.0-rc.1")
	v.git("tag", "v1.11.0")
	v.git("tag", "chart-9.0.0")
	c := New(t, Files{"refit.yaml": overlayOf(old)}).Lock()

	wantVersions(t, c.Run("outdated", "--format", "json").WantStatus(0), versionsRow{"refit.yaml", "v1.9.0", "v1.10.0", true, []string{"v1.11.0"}})
	c.Run("outdated").WantStatus(0).WantStdout("1 overlay: 1 outdated").WantStdout(testenv.ShownOutput(t, "releases.md", "refit outdated")...)
	c.Run("outdated", "--format", "markdown").WantStatus(0).WantStdout("| refit.yaml | v1.9.0 | v1.10.0 | outdated")

	before := c.Files()
	c.Findings("upgrade", "--to", "latest", "--dry-run").Want(Finding{Code: "passed-over", Severity: "note"}, "no such file in v1.11.0, so this is v1.10.0")
	c.Run("upgrade", "--to", "v1.11.0").WantStatus(2).WantStderr("no such file in v1.11.0")
	c.Run("upgrade", "--to", "1.12.0").WantStatus(2).WantStderr("no tag is version 1.12.0")
	c.Run("upgrade", "--to", "latest", newest).WantStatus(2).WantStderr("use one")
	if !reflect.DeepEqual(c.Files(), before) {
		t.Fatal("a dry or failed run changed a file")
	}
	c.Run("upgrade", "--to", "latest", "--strict").WantStatus(0).WantStdout("1.9.0 → 1.10.0")
	if got := c.Read("refit.yaml"); got != overlayOf(newest) {
		t.Errorf("the overlay is:\n%s", got)
	}
	wantVersions(t, c.Run("outdated", "--format", "json").WantStatus(0), versionsRow{"refit.yaml", "v1.10.0", "v1.10.0", false, []string{"v1.11.0"}})
	online := c.Run("render").WantStatus(0).WantStdout("db:1.10.0", "replicas: 3")

	v.Close()
	c.Run("render").WantStatus(2)
	if offline := c.Run("render", "--offline", "--locked", "--strict").WantStatus(0); offline.Stdout != online.Stdout {
		t.Errorf("want what was rendered online from %s", offline)
	}
	for _, command := range []string{"list", "diff", "check", "export --to terraform", "capture " + old + " " + newest, "compare " + old + " " + newest, "upgrade --to 1.9.0"} {
		c.Run(append(strings.Fields(command), "--offline")...).WantStatus(0)
	}
	c.Run("upgrade", "--to", "2.0.0-rc.1", "--offline").WantStatus(2).WantStderr("not in the cache")
}

func TestOutdatedListsEveryOverlay(t *testing.T) {
	v := newVendor(t)
	v.publish("1.0.0")
	v.publish("1.1.0")
	mirrored, next := v.put("mirror/1.0.0/db.yaml", dbAt("1.0.0")), v.put("mirror/1.1.0/db.yaml", dbAt("1.1.0"))
	tags := "tags: " + v.URL + "/acme/db\n"
	c := New(t, Files{
		"ok/a.yaml":  overlayOf(mirrored+"?token=ours") + tags,
		"ok/b.yaml":  overlayOf(mirrored),
		"ok/c.yaml":  overlayOf("db.yaml"),
		"ok/d.yaml":  overlayOf(v.URL + "/acme/db/releases/latest/download/db.yaml"),
		"ok/db.yaml": dbAt("1.0.0"),
		"bad/a.yaml": overlayOf(v.URL + "/acme/gone/raw/v1.0.0/db.yaml"),
		"bad/b.yaml": overlayOf(mirrored) + "tags: [v1, v2]\n",
	})
	v.put("acme/db/releases/download/v1.1.0/db.yaml", dbAt("1.1.0"))
	wantVersions(t, c.Run("outdated", "ok", "--format", "json").WantStatus(0).WantNowhere("ours"),
		versionsRow{Path: "ok/a.yaml", Current: "v1.0.0", Latest: "v1.1.0", Outdated: true}, versionsRow{Path: "ok/b.yaml", Current: "1.0.0"},
		versionsRow{Path: "ok/c.yaml"}, versionsRow{Path: "ok/d.yaml", Latest: "v1.1.0"})
	c.Run("outdated").WantStatus(2).WantStdout("cannot list the tags of "+v.URL+"/acme/gone", "b.yaml:5:1: tags is not an http(s) URL",
		"set tags in the overlay", "source is a local path", "--to latest pins it", "6 overlays: 1 outdated, 5 not compared")
	c.Run("outdated", "ok", "-o", "ok/a.yaml").WantStatus(2).WantStderr("is an input")

	c.Run("upgrade", "-f", "ok/c.yaml", "--to", "latest").WantStatus(2).WantStderr("a source that is a URL")
	for name, want := range map[string]string{"ok/a.yaml": overlayOf(next+"?token=ours") + tags, "ok/d.yaml": overlayOf(v.URL + "/acme/db/releases/download/v1.1.0/db.yaml")} {
		if c.Run("upgrade", "-f", name, "--to", "latest").WantStatus(0); c.Read(name) != want {
			t.Errorf("%s is:\n%s", name, c.Read(name))
		}
	}
}

func TestAWebPageIsNotTheFile(t *testing.T) {
	const page = "<!doctype html><html><body>Not found</body></html>"
	v := newVendor(t)
	at := func(tag, text string) string {
		return v.put("acme/db/raw/"+tag+"/db.html", text) // served as text/html, whatever it holds
	}
	for tag, text := range map[string]string{"v1.1.0": dbAt("1.1.0"), "v1.2.0": page} {
		v.git("tag", tag)
		at(tag, text)
	}
	c := New(t, Files{"refit.yaml": overlayOf(at("v1.0.0", dbAt("1.0.0")))})
	wantVersions(t, c.Run("outdated", "--format", "json").WantStatus(0), versionsRow{"refit.yaml", "v1.0.0", "v1.1.0", true, []string{"v1.2.0"}})
	at("v1.0.0", page)
	c.Run("outdated").WantStatus(2).WantStdout("needs no login")
}

func TestABranchWhoseFileIsAtNoTag(t *testing.T) {
	v := newVendor(t)
	v.publish("1.14.0")
	c := New(t, Files{"refit.yaml": overlayOf(v.put("acme/db/raw/release-1.14/db.yaml", dbAt("1.14.0")))})
	c.Run("outdated").WantStatus(0).WantStdout("follows a branch", "1 not compared")
	c.Run("upgrade", "--to", "latest").WantStatus(2).WantStderr("follows a branch").WantNowhere("has moved")
}

func TestOtherBytesUnderAVersionedURL(t *testing.T) {
	v := newVendor(t)
	changed := Finding{Code: "source-changed", Severity: "warning"}
	for path, count := range map[string]int{"v1.0.0/db.yaml": 1, "stable/db.yaml": 0} {
		c := New(t, Files{"refit.yaml": overlayOf(v.put(path, dbAt("1.0.0")))}).Lock()
		v.put(path, dbAt("tampered"))
		c.Findings("check").WantCount(count, changed)
		c.Run("render", "--strict").WantStatus(count)
		c.Run("render", "--offline", "--locked", "--strict").WantStatus(0).WantStdout("db:1.0.0")
		c.Env = append(c.Env, "HOME="+t.TempDir()) // a fresh machine, with an empty cache
		c.Findings("upgrade").WantCount(count, changed)
		c.Findings("check").WantNone(changed)
	}
}

func TestSavedSourceNamesTheSameFile(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, dbAt(fmt.Sprint(len(r.URL.RawQuery)))) }))
	defer server.Close()
	c := New(t, Files{"refit.yaml": overlayOf(server.URL + "/get")}).Lock()
	named := server.URL + "/get?name=cert-manager-crds-v1"
	c.Run("upgrade", named).WantStatus(0)
	c.Run("render", "--locked").WantStatus(0)

	c.Run("upgrade", server.URL+"/get?key=hunter2").WantStatus(0).WantStdout("may be a credential, so source is not set").WantNowhere("hunter2")
	if c.Read("refit.yaml") != overlayOf(named) || strings.Contains(c.Read("refit.lock"), "hunter2") {
		t.Errorf("the files are %q", c.Files())
	}
	c.Run("render").WantStatus(2).WantStderr("would roll that back")
	c.Run("capture", server.URL+"/get?key=hunter2", named).WantStatus(0).WantStderr("source is not set").WantNowhere("hunter2", "source:")
}

// Renovate moves source and leaves the lock, and the review runs on a machine that has never seen the old release.
func TestReviewOfARenovatePullRequest(t *testing.T) {
	withFields := func(number, fields string) string {
		return Release(dbAt(number), `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: backups.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Backup, plural: backups}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {`+fields+`}}}}`)
	}
	v := newVendor(t)
	old := v.put("v1.9.0/db.yaml", withFields("1.9.0", "schedule: {type: string}, retention: {type: string}"))
	next := v.put("v1.10.0/db.yaml", withFields("1.10.0", "schedule: {type: string}"))
	c := New(t, Files{"refit.yaml": overlayOf(old)}).Lock()
	c.Write("refit.yaml", overlayOf(next))
	c.Env = append(c.Env, "HOME="+t.TempDir())

	review := []string{"upgrade", "--dry-run", "--format", "markdown"}
	online := c.Run(review...).WantStatus(0).WantStdout("v1.9.0 → v1.10.0", "spec.retention").WantNowhere("source-changed")
	c.Run("check", "--locked").WantStatus(1).WantStdout("review it with refit upgrade")
	v.Close()
	if offline := c.Run(append(review, "--offline")...); offline.Stdout != online.Stdout {
		t.Errorf("want the same review from %s", offline)
	}
	c.Run("upgrade", "--offline").WantStatus(0)
	c.Run("check", "--locked", "--offline").WantStatus(0)
}
