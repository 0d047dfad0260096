//go:build linux

package ui

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"github.com/hinshun/vt10x"

	"refit/internal/test/testenv"
)

func editSample(t *testing.T, folder string, environment ...string) *user {
	cmd := refitIn(t, folder, sample("driver-v1.yaml"), "--nodes", sample("nodes.yaml"))
	cmd.Env = append(cmd.Env, environment...)
	return start(t, cmd).sees("pebble-controller")
}

func TestNoCommandQueriesTheTerminal(t *testing.T) {
	folder := t.TempDir()
	testenv.Write(t, filepath.Join(folder, "refit.yaml"), overlayHeader)
	queries := regexp.MustCompile(`\x1b\]1[01];\?|\x1b\[6n|\x1b\[0?c`)
	for _, u := range []*user{
		start(t, refitIn(t, folder, "render", sample("driver-v1.yaml"))).sees("image:").exits(0),
		start(t, refitIn(t, folder, "version")).sees("refit").exits(0),
		editSample(t, folder).presses("q").exits(0),
	} {
		if query := queries.Find(u.output()); query != nil {
			t.Errorf("%v sends %q", u.cmd.Args[1:], query)
		}
	}
}

func TestASignalRestoresTheTerminalAndKeepsTheEdits(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGQUIT} {
		u := editSample(t, t.TempDir()).presses("f").sees("unsaved")
		u.must(u.cmd.Process.Signal(signal))
		u.exits(2).hasTheTerminalBack().sees("stopped by a signal")
		editSample(t, u.cmd.Dir).sees("Unsaved edits found")
	}
}

func TestAPanicRestoresTheTerminal(t *testing.T) {
	var stdout strings.Builder
	cmd := refitIn(t, t.TempDir())
	cmd.Path, _ = os.Executable()
	cmd.Env, cmd.Stdout = append(cmd.Env, panicVariable+"="+sample("driver-v1.yaml")), &stdout
	u := start(t, cmd).sees("pebble-controller").presses("enter j d X").exits(0).hasTheTerminalBack().sees("a fault in refit")
	if !bytes.Contains(u.output(), []byte("panic: on purpose")) || strings.Contains(stdout.String(), "panic") {
		t.Errorf("the panic should be told on stderr alone; stdout has %q", &stdout)
	}
	editSample(t, cmd.Dir).sees("Unsaved edits found")
}

func TestEditsSurviveAHangUp(t *testing.T) {
	folder := t.TempDir()
	u := editSample(t, folder).presses("f").sees("unsaved")
	u.must(u.master.Close())
	u.exits(2)

	u = editSample(t, folder).sees("Unsaved edits found").presses("enter").sees("2/2 ✓").presses("q s").exits(0)
	if saved := u.file("refit.yaml"); !strings.Contains(saved, "controlPlane: portable") {
		t.Errorf("saved\n%s", saved)
	}
	if drafts, _ := filepath.Glob(filepath.Join(folder, "refit", "drafts", "*")); len(drafts) > 0 {
		t.Errorf("saving left %v", drafts)
	}
}

func TestFromStdinToStdout(t *testing.T) {
	var stdout strings.Builder
	cmd := refitIn(t, t.TempDir(), "-", "-o", "-")
	release := string(testenv.Read(t, sample("driver-v1.yaml")))
	cmd.Stdin, cmd.Stdout = strings.NewReader(release), &stdout
	u := start(t, cmd).sees("stdin → refit.yaml").presses("a").types("replicas\r7\r").presses("q s").exits(0)
	if stdout.String() != strings.Replace(release, "replicas: 2", "replicas: 7", 1) || strings.Contains(u.file("refit.yaml"), "source") {
		t.Errorf("stdout has\n%s\nand the overlay\n%s", &stdout, u.file("refit.yaml"))
	}
}

func TestErrorsKeepTheManifestOffStdout(t *testing.T) {
	var stdout strings.Builder
	cmd := refitIn(t, t.TempDir(), sample("driver-v1.yaml"), "--nodes", sample("nodes.yaml"), "-o", "-")
	cmd.Stdout = &stdout
	if start(t, cmd).sees("0/2").presses("q").exits(1).sees("no manifest is printed"); stdout.Len() > 0 {
		t.Errorf("stdout has %q", &stdout)
	}
}

func TestColours(t *testing.T) {
	colour, reverse := regexp.MustCompile(`\x1b\[(\d+;)*([34]\d|9\d|10\d)[;m]`), regexp.MustCompile(`\x1b\[7[;m]`)
	for variable, hasColour := range map[string]bool{"NO_COLOR=1": false, "CI=true": true} {
		out := editSample(t, t.TempDir(), variable).sees("▸ pebble-controller", "0/2 ✗").output()
		if colour.Match(out) != hasColour || !reverse.Match(out) {
			t.Errorf("with %s, colour should be %v and the cursor in reverse:\n%q", variable, hasColour, out)
		}
	}
}

func TestPastingAndResizing(t *testing.T) {
	u := editSample(t, t.TempDir()).types("\x1b[200~fq\x1b[201~").sees("pasted text goes into a field")
	u.presses("a").types("schedulerName\r\x1b[200~quick\r\x1b[201~").sees("→ quick")
	u.must(pty.Setsize(u.device, &pty.Winsize{Cols: 40, Rows: 10}))
	u.sees("Enlarge")
	u.must(pty.Setsize(u.device, &pty.Winsize{Cols: 80, Rows: 24}))
	u.sees("→ quick")
}

func TestTheEditorGetsInvalidTextBack(t *testing.T) {
	folder := t.TempDir()
	testenv.Write(t, filepath.Join(folder, "my editor"), `
echo "$1 $TERM" > arguments
if grep -q '^# refit: line 5: unknown key "replica"' "$2"; then
	sed -i 's/replica:/replicas:/' "$2"
else
	echo 'workloads: [{name: pebble-controller, replica: 1}] # mine' >> "$2"
fi`)
	u := editSample(t, folder, "KUBE_EDITOR=sh 'my editor' --wait", "EDITOR=false").presses("E").sees("edit the overlay as text").presses("q s").exits(0)
	if saved := u.file("refit.yaml"); !strings.HasSuffix(saved, "replicas: 1}] # mine\n") || strings.Contains(saved, "# refit") {
		t.Errorf("saved\n%s", saved)
	}
	if got := u.file("arguments"); got != "--wait xterm-256color\n" {
		t.Errorf("the editor's first argument and TERM are %q", got)
	}
	editSample(t, folder, "EDITOR=true").presses("E").sees("the edit is cancelled")
}

func TestSuspendingGivesTheTerminalBack(t *testing.T) {
	cmd := refitIn(t, t.TempDir())
	cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-mc", `"$0" "$1"; echo suspended; read _; fg`, cmd.Path, sample("driver-v1.yaml")}
	u := start(t, cmd).sees("pebble-controller").types("\x1a").sees("suspended").hasTheTerminalBack()
	u.presses("enter").sees("pebble-controller").presses("q").exits(0)
}

func TestWithNoTerminalItNamesTheCommand(t *testing.T) {
	cmd := refitIn(t, t.TempDir(), sample("driver-v1.yaml"))
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), "refit render") {
		t.Errorf("%s: %s", cmd.ProcessState, out)
	}
}

func TestTheMouseCanBeOff(t *testing.T) {
	const tracking, clickOnSecondRow = "\x1b[?1002h", "\x1b[<0;10;6M\x1b[<0;10;6m"
	u := editSample(t, t.TempDir()).types(clickOnSecondRow).sees("▸ pebble-node").presses("m").sees("the mouse is off")
	u.until("the terminal to get the mouse back", func() bool { return u.screen.Mode()&vt10x.ModeMouseMask == 0 })
	if off := editSample(t, t.TempDir(), "REFIT_MOUSE=off"); !bytes.Contains(u.output(), []byte(tracking)) || bytes.Contains(off.output(), []byte(tracking)) {
		t.Error("the mouse should be on, unless REFIT_MOUSE=off")
	}
}

func TestADownloadAtTheStartCanBeCancelled(t *testing.T) {
	host := serveVersions(t, make(chan struct{}))
	u := start(t, refitIn(t, t.TempDir(), host.url("v1.0.0"))).sees("Opening", "1 of 3 KiB", "esc cancel")
	if bytes.Contains(u.output(), []byte("no overlay")) {
		t.Error("the home screen shows behind the download")
	}
	u.presses("esc").exits(2).hasTheTerminalBack().sees("cancelled")
	start(t, refitIn(t, t.TempDir(), host.url("v9.0.0"))).exits(2).hasTheTerminalBack().sees("404")
}
