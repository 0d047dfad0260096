//go:build unix

package cases_test

import (
	"bufio"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"refit/internal/test/cases"
	"refit/internal/test/testenv"
)

// lockedOnCart has the next release under two names, each of which renames the workload in its own way.
func lockedOnCart(t *testing.T) *cases.Case {
	t.Helper()
	cart := cases.Workload{Name: "cart", Container: "args: [--cart]"}.YAML()
	c := cases.With(t, cart, "workloads: [{name: cart, replicas: 4}]\n").Lock()
	c.Write("next.yaml", strings.Replace(cart, "name: cart", "name: cart-api", 1))
	c.Write("other.yaml", strings.Replace(cart, "name: cart", "name: cart-server", 1))
	return c
}

func wantFiles(t *testing.T, c *cases.Case, want cases.Files) {
	t.Helper()
	if got := c.Files(); !maps.Equal(got, want) {
		t.Errorf("the files are\n%q, want\n%q", got, want)
	}
}

func TestAnUpgradeWithoutItsReportChangesNothing(t *testing.T) {
	c := lockedOnCart(t)
	before := c.Files()
	lines := []string{"refit upgrade next.yaml -o missing/report.txt", "refit upgrade next.yaml 1<release.yaml", "GITHUB_STEP_SUMMARY=missing/summary refit upgrade next.yaml --format github"}
	if _, err := os.Stat("/dev/full"); err == nil {
		lines = append(lines, "refit upgrade next.yaml >/dev/full", "refit upgrade next.yaml -o /dev/full")
	}
	for _, line := range lines {
		c.Shell(line).WantStatus(2)
		wantFiles(t, c, before)
	}
}

func start(t *testing.T, c *cases.Case, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(testenv.Binary(t), args...)
	cmd.Dir, cmd.Env = c.Dir, c.Env
	return cmd
}

func TestAnUpgradeRefusesFilesThatChangedMeanwhile(t *testing.T) {
	c := lockedOnCart(t)
	next, asked, proceed := c.Read("next.yaml"), make(chan struct{}), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		close(asked)
		<-proceed
		fmt.Fprint(w, next)
	}))
	defer server.Close()
	slow := start(t, c, "upgrade", server.URL+"/next.yaml")
	var stderr strings.Builder
	slow.Stderr = &stderr
	if err := slow.Start(); err != nil {
		t.Fatal(err)
	}
	<-asked
	quick := c.Run("upgrade", "other.yaml")
	settled := c.Files()
	close(proceed)
	if _ = slow.Wait(); quick.Status != 0 || slow.ProcessState.ExitCode() != 2 || !strings.Contains(stderr.String(), "has changed since refit read it") {
		t.Errorf("the later run gives %s, %s, and the earlier %s", slow.ProcessState, &stderr, quick)
	}
	wantFiles(t, c, settled)
}

func secrets(prefix string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "---\n{apiVersion: v1, kind: Secret, metadata: {name: %s%d, namespace: shop}, stringData: {k: v}}\n", prefix, i)
	}
	return text.String()
}

func TestExportsAtOnceLeaveOneWhole(t *testing.T) {
	c := cases.With(t, secrets("a", 20), "")
	c.Write("b.yaml", secrets("b", 20))
	c.Write("c.yaml", secrets("c", 20))
	c.Shell("for r in release b c; do refit export $r.yaml --to split -o out & done; wait").WantNowhere("cannot", "not from an earlier")
	entries, _ := os.ReadDir(filepath.Join(c.Dir, "out"))
	if record := c.Read("out/.refit-export"); len(entries) != 22 || strings.Count(record, "_secret_") != 20 || !strings.Contains(record, entries[1].Name()) {
		t.Errorf("the folder has %v, and its record:\n%s", entries, record)
	}
}

// stalledUpgrade starts an upgrade, and returns once it has staged its files and waits for its long report to be read.
func stalledUpgrade(t *testing.T, c *cases.Case) *exec.Cmd {
	t.Helper()
	cmd := start(t, c, "upgrade", "next.yaml", "--format", "json")
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		_, err = bufio.NewReader(stdout).ReadByte()
	}
	if err != nil {
		t.Fatal(err)
	}
	return cmd
}

func TestASignalLeavesNoTemporaryFile(t *testing.T) {
	c := lockedOnCart(t)
	c.Write("next.yaml", c.Read("next.yaml")+strings.Repeat("---\nnot: an object\n", 1000))
	before := c.Files()
	cmd := stalledUpgrade(t, c)
	_ = cmd.Process.Signal(syscall.SIGTERM)
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 128+int(syscall.SIGTERM) {
		t.Errorf("it ends with %s", cmd.ProcessState)
	}
	wantFiles(t, c, before)

	cmd = stalledUpgrade(t, c)
	_ = cmd.Process.Kill()
	if _ = cmd.Wait(); len(c.Files()) == len(before) {
		t.Fatal("the kill left nothing to clear")
	}
	c.Run("upgrade").WantStatus(0)
	wantFiles(t, c, before)
}

func TestAnExportClearsWhatAKilledOneLeft(t *testing.T) {
	c := cases.With(t, secrets("a", 1), "")
	c.Write("out/.refit-00000000deadbeef.tmp", "a secret")
	c.Write("out/.refit-writing", "")
	c.Write("out/.refit-notes.tmp", "mine")
	c.Run("export", "--to", "split", "-o", "out").WantStatus(0)
	if entries, _ := os.ReadDir(filepath.Join(c.Dir, "out")); len(entries) != 4 || c.Read("out/.refit-notes.tmp") != "mine" {
		t.Errorf("the folder has %v", entries)
	}
}

func TestASourceLeftBehindIsRefused(t *testing.T) {
	c := lockedOnCart(t)
	c.Shell("refit upgrade - <next.yaml").WantStatus(0)
	for _, command := range []string{"render", "upgrade"} {
		c.Run(command).WantStatus(2).WantStderr("source is still release.yaml", "roll that back")
	}
	c.Run("render", "next.yaml", "--locked").WantStatus(0)
	c.Write("release.yaml", "# a later one\n"+c.Read("next.yaml"))
	c.Run("render").WantStatus(0).WantStdout("cart-api")
	if c.Run("upgrade").WantStatus(0); strings.Contains(c.Read("refit.lock"), "LeftBehind") {
		t.Errorf("the lock keeps its mark:\n%s", c.Read("refit.lock"))
	}
}

func TestAURLLeftBehindIsRefusedUntilItMoves(t *testing.T) {
	c := lockedOnCart(t)
	server := httptest.NewServer(http.FileServer(http.Dir(c.Dir)))
	defer server.Close()
	c.Run("upgrade", server.URL+"/release.yaml").WantStatus(0)
	c.Shell("refit upgrade - <next.yaml").WantStatus(0)
	c.Run("render").WantStatus(2).WantStderr("roll that back")
	c.Write("refit.yaml", strings.Replace(c.Read("refit.yaml"), "release.yaml", "other.yaml", 1))
	c.Run("render").WantStatus(0).WantStdout("cart-server", "replicas: 4")
}
