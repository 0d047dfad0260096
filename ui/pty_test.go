//go:build linux

package ui

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/creack/pty"
	"github.com/hinshun/vt10x"

	"refit/internal/test/testenv"
)

// patience is long, since it only matters when a test is about to fail.
const patience = time.Minute

// panicVariable makes the test binary run the interface on the release that it names, with a key that panics.
const panicVariable = "REFIT_TEST_PANIC"

func TestMain(m *testing.M) {
	if release := os.Getenv(panicVariable); release != "" {
		keys := append(newKeymap(), binding{scope: inRelease, keys: "X", run: func(*model) { panic("on purpose") }})
		fmt.Fprintln(os.Stderr, run(context.Background(), Config{Release: []string{release}}, keys))
		return
	}
	testenv.Main(m)
}

// refitIn returns the real binary's command, with folder as its working and its state folder.
func refitIn(t *testing.T, folder string, args ...string) *exec.Cmd {
	cmd := exec.Command(testenv.Binary(t), args...)
	cmd.Dir, cmd.Env = folder, []string{"TERM=xterm-256color", "PATH=" + os.Getenv("PATH"), "XDG_STATE_HOME=" + folder, "XDG_CACHE_HOME=" + filepath.Join(folder, ".cache"), "TMPDIR=" + folder}
	return cmd
}

// user works a command in a pseudo-terminal of 80x24, which never answers a query.
type user struct {
	*testing.T
	cmd            *exec.Cmd
	master, device *os.File
	modesAtStart   *term.State
	// pressed counts keys, but not typed values.
	pressed int

	lock    sync.Mutex
	screen  vt10x.Terminal
	raw     []byte
	changed chan struct{}
}

func start(t *testing.T, cmd *exec.Cmd) *user {
	t.Helper()
	u := &user{T: t, cmd: cmd, screen: vt10x.New(vt10x.WithSize(80, 24)), changed: make(chan struct{}, 1)}
	u.openTerminal()
	if cmd.Stdin == nil {
		cmd.Stdin = u.device
	}
	if cmd.Stdout == nil {
		cmd.Stdout = u.device
	}
	cmd.Stderr, cmd.SysProcAttr = u.device, &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 2}
	u.must(cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		u.master.Close()
		u.device.Close()
	})
	go u.watch()
	return u
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) openTerminal() {
	master, device, err := pty.Open()
	u.must(err)
	defer master.Close()
	u.must(pty.Setsize(device, &pty.Winsize{Cols: 80, Rows: 24}))
	// Only a copy that does not block can be closed during a read, which is what a hang-up is.
	copied, _, errno := syscall.Syscall(syscall.SYS_FCNTL, master.Fd(), syscall.F_DUPFD_CLOEXEC, 0)
	if errno != 0 {
		u.Fatal(errno)
	}
	u.must(syscall.SetNonblock(int(copied), true))
	u.master, u.device = os.NewFile(copied, "master"), device
	u.modesAtStart, err = term.GetState(device.Fd())
	u.must(err)
}

func (u *user) watch() {
	buffer, parsed := make([]byte, 1<<16), 0
	for {
		n, err := u.master.Read(buffer)
		if err != nil {
			return
		}
		u.lock.Lock()
		u.raw = append(u.raw, buffer[:n]...)
		n, _ = u.screen.Write(u.raw[parsed:]) // it leaves half a character for the next time
		parsed += n
		u.lock.Unlock()
		select {
		case u.changed <- struct{}{}:
		default:
		}
	}
}

func (u *user) until(what string, holds func() bool) *user {
	u.Helper()
	deadline := time.After(patience)
	for {
		u.lock.Lock()
		done, screen := holds(), u.screen.String()
		u.lock.Unlock()
		if done {
			return u
		}
		select {
		case <-u.changed:
		case <-deadline:
			u.Fatalf("waited in vain for %q:\n%s", what, screen)
		}
	}
}

// sees waits for texts on the screen, in which any run of spaces counts as one.
func (u *user) sees(texts ...string) *user {
	u.Helper()
	for _, text := range texts {
		u.until(text, func() bool { return strings.Contains(squeeze(u.screen.String()), text) })
	}
	return u
}

func (u *user) output() []byte {
	u.lock.Lock()
	defer u.lock.Unlock()
	return bytes.Clone(u.raw)
}

func (u *user) types(text string) *user {
	_, err := u.master.WriteString(text)
	u.must(err)
	return u
}

func (u *user) presses(keys string) *user {
	sequences := map[string]string{"enter": "\r", "tab": "\t", "ctrl+s": "\x13", "ctrl+c": "\x03", "esc": "\x1b", "down": "\x1b[B"}
	for key := range strings.FieldsSeq(keys) {
		if sequence, isNamed := sequences[key]; isNamed {
			key = sequence
		}
		u.types(key).pressed++
	}
	return u
}

func (u *user) needsAtMost(limit int) *user {
	u.Helper()
	if u.Logf("%d keys", u.pressed); u.pressed > limit {
		u.Errorf("the job took %d keys, and may take %d", u.pressed, limit)
	}
	return u
}

func (u *user) exits(status int) *user {
	u.Helper()
	timer := time.AfterFunc(patience, func() { _ = u.cmd.Process.Kill() })
	defer timer.Stop()
	if _ = u.cmd.Wait(); u.cmd.ProcessState.ExitCode() != status {
		u.Fatalf("%s, want exit status %d:\n%q", u.cmd.ProcessState, status, u.output())
	}
	return u
}

func (u *user) hasTheTerminalBack() *user {
	u.Helper()
	if modes, err := term.GetState(u.device.Fd()); err != nil || !reflect.DeepEqual(modes, u.modesAtStart) {
		u.Errorf("the terminal's modes are %v (%v), and were %v", modes, err, u.modesAtStart)
	}
	return u.until("the main screen and the cursor", func() bool {
		return bytes.Contains(u.raw, []byte("\x1b[?1049l")) && u.screen.Mode()&vt10x.ModeAltScreen == 0 && u.screen.CursorVisible()
	})
}

func (u *user) file(name string) string {
	return string(testenv.Read(u, filepath.Join(u.cmd.Dir, name)))
}

// runs returns the stdout of another refit command in the same folder, which must succeed.
func (u *user) runs(args ...string) string {
	u.Helper()
	var stderr strings.Builder
	cmd := refitIn(u.T, u.cmd.Dir, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		u.Fatalf("refit %v: %v\n%s%s", args, err, stdout, &stderr)
	}
	return string(stdout)
}
