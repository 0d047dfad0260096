// Package ui is refit's terminal interface.
package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"refit/ui/internal/termquiet"
)

func init() { termquiet.Restore() }

// Config says what to open. Its fields mean what the flags of refit edit do.
type Config struct {
	// Release holds files, folders, URLs or "-". Without any, the overlay's source is read,
	// and without that the user picks an overlay or a release.
	Release []string
	// Overlay is the overlay's path, and refit.yaml if empty. The file need not exist yet.
	Overlay string
	// Profile may name several, joined by commas. They apply in order, and edits go to the last.
	Profile string
	// Output is the path that export offers. "-" prints the manifest on stdout on leaving.
	Output string
	// Nodes is the path of a node list. Cluster reads one from a live cluster instead,
	// which Kubeconfig and Context choose.
	Nodes               string
	Cluster             bool
	Kubeconfig, Context string
	// RequestTimeout bounds each request to that cluster. Zero means 30 seconds.
	RequestTimeout time.Duration
	// Offline reads URLs from the cache of earlier downloads.
	Offline bool
}

// Run shows the interface on the terminal until the user leaves it. If error findings keep
// the manifest from being printed, the error has a method ExitStatus, which returns 1.
func Run(ctx context.Context, config Config) error { return run(ctx, config, newKeymap()) }

func run(ctx context.Context, config Config, keys keymap) error {
	terminal, err := openTerminal()
	if err != nil {
		return err
	}
	defer terminal.close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	m, err := open(ctx, config, keys)
	if err != nil {
		return err
	}
	stopped := runProgram(ctx, m, terminal)
	notKept := m.closeDrafts()
	switch {
	case stopped == nil:
		return m.printManifest(os.Stdout)
	case !m.isUnsaved():
		return stopped
	case notKept != nil:
		return fmt.Errorf("%w; the unsaved edits could not be kept: %w", stopped, notKept)
	}
	return fmt.Errorf("%w; the next start offers the unsaved edits back", stopped)
}

// framesPerSecond is the most that Bubble Tea allows. At its usual 60, a finished frame can wait 16 ms.
const framesPerSecond = 120

// runProgram gives Bubble Tea the terminal, and returns why it stopped unless the user left in the ordinary way.
func runProgram(ctx context.Context, m *model, terminal terminal) error {
	guard := &panicGuard{model: m}
	program := tea.NewProgram(guard, tea.WithContext(ctx), tea.WithInput(terminal.in), tea.WithOutput(terminal.out),
		tea.WithAltScreen(), tea.WithoutSignalHandler(), tea.WithFPS(framesPerSecond))
	guard.quit = program.Quit
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer close(signals)
	defer signal.Stop(signals)
	go func() {
		for received := range signals {
			program.Send(received)
		}
	}()
	_, err := program.Run()
	if guard.report != "" {
		fmt.Fprintln(os.Stderr, guard.report)
		return errors.New("this is a fault in refit; please report it with the lines above")
	}
	return cmp.Or(m.stopped, err)
}
