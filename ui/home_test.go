package ui

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

// versionHost is a git host on loopback, with the sample driver's two releases as v1.0.0 and v2.0.0.
type versionHost struct{ *httptest.Server }

func (h versionHost) url(version string) string {
	return h.URL + "/acme/pebble/releases/download/" + version + "/pebble.yaml"
}

// serveVersions stops each download after a kibibyte, until stall is closed. It may be nil.
func serveVersions(t *testing.T, stall chan struct{}, emptyTags ...string) versionHost {
	files := map[string][]byte{"v1.0.0": testenv.Read(t, sample("driver-v1.yaml")), "v2.0.0": testenv.Read(t, sample("driver-v2.yaml"))}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		packet := func(text string) string { return fmt.Sprintf("%04x%s\n", len(text)+5, text) }
		commit := strings.Repeat("1", 40)
		switch file := files[path.Base(path.Dir(r.URL.Path))]; {
		case strings.HasSuffix(r.URL.Path, "/info/refs"):
			fmt.Fprint(w, packet("# service=git-upload-pack"), "0000", packet(commit+" HEAD\x00"), packet(commit+" refs/tags/v1.0.0"), packet(commit+" refs/tags/v2.0.0"))
			for _, tag := range emptyTags {
				fmt.Fprint(w, packet(commit+" refs/tags/"+tag))
			}
			fmt.Fprint(w, "0000")
		case file == nil:
			http.NotFound(w, r)
		case stall != nil:
			w.Header().Set("Content-Length", "3072")
			_, _ = w.Write(file[:1024])
			w.(http.Flusher).Flush()
			select {
			case <-stall:
			case <-r.Context().Done():
			}
		default:
			_, _ = w.Write(file)
		}
	}))
	t.Cleanup(server.Close)
	return versionHost{server}
}

// inFolder starts with no release, in a folder of files.
func inFolder(t *testing.T, files map[string]string) *driver {
	t.Chdir(t.TempDir())
	for name, text := range files {
		testenv.Write(t, name, text)
	}
	return drive(t, Config{}, "")
}

func TestAMoveNamesTheTagThatLacksTheFile(t *testing.T) {
	d := drive(t, Config{Release: []string{serveVersions(t, nil, "v3.0.0").url("v1.0.0")}}, "")
	d.keys("V").sees("v3.0.0 newest").keys("enter").sees("the vendor has no such file in v3.0.0, so this is v2.0.0")
}

func TestHomeListsTheOverlays(t *testing.T) {
	host := serveVersions(t, nil)
	d := inFolder(t, map[string]string{
		"policy.yaml":      overlayHeader,
		"old/refit.yaml":   overlayHeader + "source: " + host.url("v1.0.0") + "\nextends: ../policy.yaml\n",
		"shop/refit.yaml":  overlayHeader + "source: shop.yaml\nworkloads: [{name: gone, replicas: 1}]\n",
		"shop/shop.yaml":   shop,
		"wrong/refit.yaml": overlayHeader + "workload: []\n",
	})
	d.sees("Overlays 3", "old/refit.yaml v1.0.0 ↑ v2.0.0 ✓", "shop/refit.yaml – – ✗1", "wrong/refit.yaml – – ✗1")
	d.keys("G enter").sees(`wrong/refit.yaml:3:1: unknown key "workload"`).keys("esc g enter").sees("→ old/refit.yaml", "pebble-controller")
	d.keys("a replicas enter 3 enter H j enter").sees("Unsaved edits").keys("s").sees("→ shop/refit.yaml")
	if saved := string(testenv.Read(t, "old/refit.yaml")); !strings.Contains(saved, "replicas: 3") {
		t.Errorf("leaving saved\n%s", saved)
	}
}

func TestAnOverlayHereOpensAtOnce(t *testing.T) {
	inFolder(t, map[string]string{"refit.yaml": overlayHeader + "source: shop.yaml\n", "shop.yaml": shop}).sees("shop.yaml → refit.yaml")
}

func TestWithNoOverlayHomeOffersFiles(t *testing.T) {
	files := map[string]string{"vendor/shop-1.2.yaml": shop, "vendor/\x1b[31mnotes.txt": "", "README.md": ""}
	inFolder(t, files).sees("Open a release", "▸ vendor/", "README.md").keys("enter").sees(`\x1b[31mnotes.txt`).keys("j enter").sees("vendor/shop-1.2.yaml → refit.yaml")
	inFolder(t, files).keys("u ve tab sh").sees("tab complete").keys("tab enter").sees("vendor/shop-1.2.yaml → refit.yaml")
	inFolder(t, files).keys("u nowhere enter").sees("there is no nowhere")
	inFolder(t, files).keys("u " + serveVersions(t, nil).url("v2.0.0") + " enter").sees("pebble-node-plugin")
}

func TestAnotherReleaseGetsAnOverlayOfItsOwn(t *testing.T) {
	d := inFolder(t, map[string]string{"refit.yaml": overlayHeader + "source: shop.yaml\n", "shop.yaml": shop, "web.yaml": web})
	d.keys("H u web.yaml enter").sees("web.yaml → web.refit.yaml")
}

func TestMovingToAVersionKeepsTheEditsAndCanBeUndone(t *testing.T) {
	host := serveVersions(t, nil)
	d := drive(t, Config{Release: []string{host.url("v1.0.0")}}, "").keys("c down tab tab tab 512Mi enter V").sees("▸ v2.0.0 newest")
	d.keys("enter").sees("v1.0.0 → v2.0.0", "3 to settle", "vendor-changed").keys("A ctrl+s V").sees("this is the newest version")
	if saved := d.saved(); !strings.Contains(saved, "source: "+host.url("v2.0.0")) || !strings.Contains(saved, "512Mi") {
		t.Errorf("saved\n%s", saved)
	}
	d.keys("u u").sees("undid: move to v2.0.0", "unsaved").lacks("pebble-node-plugin")
}

func TestEscCancelsADownload(t *testing.T) {
	d := drive(t, Config{Release: []string{serveVersions(t, nil).url("v1.0.0")}}, "").keys("V")
	d.holdsTasks = true
	d.keys("enter").sees("Downloading v2.0.0", "esc cancel").keys("esc").sees("cancelled")
	d.holdsTasks = false
	d.send(nil).lacks("pebble-node-plugin").lacks("canceled").lacks("unsaved")
}

func TestSavingElsewhere(t *testing.T) {
	nodes, release := string(testenv.Read(t, sample("nodes.yaml"))), string(testenv.Read(t, sample("driver-v1.yaml")))
	d := inFolder(t, map[string]string{
		"shut/refit.yaml": overlayHeader + "source: pebble.yaml # theirs\nextends: policy.yaml\nprofiles: {a: {nodes: nodes.yaml}}\nnodes: nodes.yaml\n", "shut/pebble.yaml": release,
		"shut/nodes.yaml": nodes, "shut/policy.yaml": overlayHeader + `workloads: [{name: "*", labels: {team: a}}]`, "mine/other.yaml": "",
	}).keys("enter f")
	// A folder in the lock's place stops a save even for root, as a read-only folder does for others.
	if err := os.Mkdir(filepath.Join("shut", "refit.lock"), 0o755); err != nil {
		t.Fatal(err)
	}
	shown := d.shown().Manifest()
	d.keys("ctrl+s").sees("Not saved").keys("mine/other.yaml enter").sees("is there already").keys("ctrl+u mi tab enter").sees("saved refit.yaml", "→ mine/refit.yaml").lacks("unsaved")
	saved := string(testenv.Read(t, "mine/refit.yaml"))
	if reopened := drive(t, Config{Overlay: "mine/refit.yaml", Profile: "a"}, ""); reopened.shown().Manifest() != shown || !strings.Contains(saved, "source: ../shut/pebble.yaml # theirs") {
		t.Errorf("saved\n%s", saved)
	}
}

func TestTheWelcomeIsNeverCovered(t *testing.T) {
	inFolder(t, nil).sees(pitch, "o pick a file", "u type a URL").lacks("nothing here")
	inFolder(t, map[string]string{"shop.yaml": shop}).sees("▸ shop.yaml", "applies to every later release.")
}

func TestHomeSaysThatTheNamedOverlayIsMissing(t *testing.T) {
	inFolder(t, nil).lacks("there is no refit.yaml")
	drive(t, Config{Overlay: "sub/x.yaml"}, "").sees("there is no sub/x.yaml")
}

func TestADownloadShowsItsURLWholeAndOnce(t *testing.T) {
	url := serveVersions(t, nil).url("v1.0.0")
	d := inFolder(t, nil).keys("u").paste(url)
	d.holdsTasks = true
	download := d.keys("enter").dialog().(*job)
	download.watch(2048, 4096)
	fmt.Fprintf(download, "downloading %s: 2 KiB of 4 KiB\n", url)
	if screen := d.sees("2 of 4 KiB").screen(); strings.Count(screen, "http://") != 1 || strings.Count(screen, "KiB") != 1 || strings.Contains(screen, "…") {
		t.Errorf("something is cut, or there twice:\n%s", screen)
	}
	fmt.Fprintf(download, "%s: 503; trying again in 1s\n", url)
	d.sees("503; trying again")
}
