package ui

import (
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"refit/internal/app"
	"refit/internal/app/workspace"
)

// randomInput presses keys, types values, pastes, clicks and resizes.
type randomInput struct {
	*driver
	*rand.Rand
}

// Those that end the program, or the session's history, have tests of their own.
var notAtRandom = []string{"q", "ctrl+c", "ctrl+z", "W", "H"}

func (r randomInput) pick(choices ...string) string { return choices[r.IntN(len(choices))] }

func (r randomInput) step() {
	_, isTyping := r.dialog().(typist)
	switch n := r.IntN(100); {
	case n < 2:
		r.resize(56+r.IntN(150), 14+r.IntN(36))
	case n < 7:
		buttons := []tea.MouseButton{tea.MouseButtonLeft, tea.MouseButtonLeft, tea.MouseButtonWheelUp, tea.MouseButtonWheelDown}
		r.send(tea.MouseMsg{X: r.IntN(r.width), Y: r.IntN(r.height), Button: buttons[r.IntN(len(buttons))]})
	case n < 9:
		r.paste(r.pick("- {key: a, operator: Exists}\r- {key: b, operator: Exists}", "team: a", "limits: {cpu: 1}", "\x1b[2J宽\t\u202e\n: ["))
	case n < 40 && isTyping:
		r.keys(r.pick("2", "100m", "50%", "<=48Mi", "?1Gi", "pool=infra", "a=b:NoExecute", "backspace", "宽", "down", "res", "tol"))
	case n < 65:
		r.keys(r.pick("enter", "enter", "enter", "down", "down", "tab", "esc"))
	case n < 70:
		r.keys(r.pick("a", "d", "r", "O", "w", "c"))
	default:
		live := r.model.keys.in(r.scopes()...)
		if key := strings.Fields(live[r.IntN(len(live))].keys)[0]; !slices.Contains(notAtRandom, key) {
			r.keys(key)
		}
	}
	r.inEditor = nil // none is started here
	if r.isTooSmall() && r.IntN(4) == 0 {
		r.resize(80, 24)
	}
}

// Whatever is pressed, nothing panics and every frame fits; what is saved renders what the screen showed; and undo leads back to the start.
// REFIT_SEEDS sets how many runs there are.
func TestRandomKeys(t *testing.T) {
	seeds, err := strconv.Atoi(os.Getenv("REFIT_SEEDS"))
	if err != nil {
		seeds = 6
	}
	starts := []func(*testing.T) *driver{
		func(t *testing.T) *driver {
			return onNextRelease(t, controller("nodeSelector: {pool: infra}, containers: [{name: driver, resources: {limits: {memory: 1Gi}}}]"))
		},
		func(t *testing.T) *driver {
			return drive(t, Config{Release: []string{sample("operators.yaml")}, Nodes: sample("nodes.yaml")}, `workloads: [{name: "*", kind: "*", podLabels: {team: a}}]`)
		},
		func(t *testing.T) *driver { return onManifest(t, shop+"---\n"+oddManifest) },
	}
	for seed := range seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			d := starts[seed%len(starts)](t)
			t.Chdir(t.TempDir()) // for exports
			t.Setenv("TMPDIR", t.TempDir())
			first := d.session.Now().Overlay.Text()
			for r, i := (randomInput{d, rand.New(rand.NewPCG(uint64(seed), 0))}), 0; i < 400; i++ {
				r.step()
			}
			d.dialogs = nil
			d.resize(80, 24).keys("ctrl+s").sees("saved")
			if got := renderSaved(t, d); got != d.shown().Manifest() {
				t.Errorf("this overlay renders otherwise than the screen showed:\n%s", d.saved())
			}
			for d.session.CanUndo() {
				d.undo()
			}
			if d.screen(); d.session.Now().Overlay.Text() != first {
				t.Errorf("undo ends at\n%s", d.session.Now().Overlay.Text())
			}
		})
	}
}

// renderSaved reads everything from disk again, as refit render does.
func renderSaved(t *testing.T, d *driver) string {
	options := d.config.options()
	options.Profile, options.Release = d.shown().Profile, d.session.Files().Locations
	files, err := workspace.Open(t.Context(), options)
	if err != nil {
		t.Fatalf("%v\n%s", err, d.saved())
	}
	in, err := files.Input()
	if err != nil {
		t.Fatal(err)
	}
	result, err := app.Render(in)
	if err != nil {
		t.Fatal(err)
	}
	return result.Manifest()
}
