package ui

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"refit/internal/app"
	"refit/internal/app/workspace"
	"refit/internal/external/source"
	"refit/internal/external/tags"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
	"refit/ui/internal/views"
)

// homePane lists the overlays under this folder. Their versions and findings come in as they are found.
type homePane struct {
	look.Rows[*views.Overlay]
	all []*views.Overlay
	// pending counts the searches that have yet to answer, which cancel stops.
	pending int
	cancel  context.CancelFunc
}

func (*homePane) scopes() []scope { return []scope{inHome} }

func (h *homePane) scroller(*model) look.Scroller { return h.Holding(len(h.visible())) }

func (h *homePane) visible() []*views.Overlay {
	h.Replace(look.Filtered(h.Filter(), h.all, func(o *views.Overlay) string { return o.Path }), func(a, b *views.Overlay) bool { return a.Path == b.Path })
	return h.Entries
}

func (h *homePane) wanted() int { return len(h.all) + 1 }

func (h *homePane) stop() {
	if h.cancel != nil {
		h.cancel()
	}
}

// goHome looks for overlays afresh.
func (m *model) goHome() {
	m.home.stop()
	ctx, cancel := context.WithCancel(m.ctx)
	m.home.cancel, m.home.pending = cancel, 0
	m.show(homeScreen)
	m.search(ctx, func() finished {
		found, _ := workspace.FindOverlays(ctx) // a folder that cannot be read is among them, and any other error leaves none
		return func(m *model) { m.takeOverlays(ctx, found) }
	})
}

// search does work for the home screen, and drops its answer if that has been left since.
func (m *model) search(ctx context.Context, work func() finished) {
	m.home.pending++
	m.spawn(func() finished {
		then := work()
		return func(m *model) {
			if ctx.Err() == nil {
				m.home.pending--
				then(m)
			}
		}
	})
}

func (m *model) takeOverlays(ctx context.Context, found []workspace.Found) {
	m.home.all = nil
	byPath := map[string]*views.Overlay{}
	var withSource []workspace.Found
	for _, f := range found {
		if f.Err == nil && len(f.Overlay.Sources) == 0 || f.Err != nil && filepath.Ext(f.Path) == "" {
			continue // a shared policy has no release of its own, and a closed folder is no overlay
		}
		o := &views.Overlay{Found: f}
		if f.Err == nil {
			o.Versions.Current, withSource = tags.VersionIn(f.Overlay.Sources[0]), append(withSource, f)
		}
		m.home.all, byPath[f.Path] = append(m.home.all, o), o
	}
	if len(m.home.all) == 0 && m.dialog() == nil && m.screen == homeScreen && hasFilesToPick() {
		m.browse()
	}
	reader := source.ForUser(nil, nil, m.config.Offline)
	m.search(ctx, func() finished {
		rows, _ := app.Outdated(ctx, reader, withSource) // each row has its own error
		return func(*model) {
			for _, row := range rows {
				byPath[row.Path].Versions = row
			}
		}
	})
	m.search(ctx, func() finished {
		status, _, _ := app.Status(ctx, withSource, app.StatusOptions{Reader: reader}) // likewise
		return func(*model) {
			for _, checked := range status.Overlays {
				byPath[checked.Path].Status = &checked
			}
		}
	})
}

func (h *homePane) draw(m *model, width, height int) look.Pane {
	visible, p := h.visible(), look.Pane{HasFocus: m.hasFocus(h), ListTop: 1}
	p.Title = look.Separated(look.Spaces(1), look.Selected.Of(" Overlays "), look.Faint.F("%d", len(h.all)), h.FilterNote(len(visible), len(h.all)))
	var waiting look.Line
	if h.pending > 0 {
		waiting = look.Accent.Of(m.spinner.View())
	}
	switch table := views.NewOverlays(h.all, width); {
	case len(h.all) > 0:
		p.Body = append([]look.Line{table.Head()}, h.Window(len(visible), height-1, func(i int) []look.Line {
			return []look.Line{table.Row(visible[i], h.At(i, p.HasFocus), waiting)}
		})...)
		p.Corner = h.Position()
	case h.pending > 0:
		p.Body = []look.Line{look.Join(look.Spaces(3), waiting, look.Faint.Of(" looking under this folder"))}
	case m.dialog() == nil:
		p.Body = welcome(width, height)
	}
	return p
}

const pitch = "Open a vendor's release, and set what it gives you no way to set. refit saves that as a small overlay, which applies to every later release."

// welcome says how to start, in the middle of a home that has no overlay.
func welcome(width, height int) []look.Line {
	column := min(width-4, 66)
	lines := look.Spaced([]look.Line{look.Strong.Of("There is no overlay under this folder yet.")}, look.Plain.Wrapped(pitch, column),
		append(views.KeyLine("o", "pick a file", column), views.KeyLine("u", "type a URL, or a path", column)...))
	return append(make([]look.Line, max(height-len(lines), 0)/3), look.Indented((width-column)/2, lines)...)
}

// homeAbout shows the overlay under the cursor.
type homeAbout struct{}

func (homeAbout) draw(m *model, width, height int) look.Pane {
	m.home.visible()
	if o, has := m.home.Current(); has {
		return look.Pane{Title: look.Strong.Of(o.Path), Body: look.Indented(1, look.AtMost(views.AboutOverlay(o, width-1), height))}
	}
	return look.Pane{}
}

func (m *model) openOverlay() { m.openFromHome(m.home.Entries[m.home.Cursor].Path, nil, nil) }

func (m *model) openOverlayAndMove() {
	m.openFromHome(m.home.Entries[m.home.Cursor].Path, nil, func(m *model) {
		if m.dialog() == nil { // an offer of unsaved edits comes first
			m.perform(m.keys.named([]scope{inRelease}, "V"))
		}
	})
}

func (m *model) openFromHome(overlay string, release []string, then finished) {
	m.whenSaved(func(m *model) {
		config := m.config
		config.Overlay, config.Release = overlay, release
		m.load(config, then)
	})
}

// openLocation opens an overlay, or else a release under an overlay that is not there yet.
func (m *model) openLocation(location string) {
	if info, err := os.Stat(location); err == nil && info.Mode().IsRegular() {
		if found, err := workspace.FindOverlays(m.ctx, location); err == nil && found[0].Overlay != nil {
			m.openFromHome(location, nil, nil)
			return
		}
	}
	m.openFromHome(m.overlayFor(location), []string{location}, nil)
}

// overlayFor returns the overlay that was named, unless that is another release's. It is then named after this one.
func (m *model) overlayFor(location string) string {
	path := cmp.Or(m.config.Overlay, workspace.DefaultOverlay)
	if source.IsURL(location) {
		location, _, _ = strings.Cut(source.Redact(location), "?")
	}
	stem := strings.TrimSuffix(filepath.Base(location), filepath.Ext(location))
	for n := 1; isTaken(m.ctx, path); n++ {
		path = stem + textIf(n > 1, fmt.Sprint("-", n)) + ".refit.yaml"
	}
	return path
}

func (m *model) askLocation() { m.askRelease("Open", "", (*model).openLocation) }

// askRelease asks where a release is. Until something is typed, it suggests what is in folder.
func (m *model) askRelease(verb, folder string, take func(m *model, location string)) {
	field := editing.PathField("release", ".", "A URL, a file or a folder. Tab completes a path.")
	complete := field.Complete
	field.Complete = func(typed string) []editing.Option { return complete(cmp.Or(typed, folder)) }
	reading := func(a editing.Answers) string { return strings.ToLower(verb) + " " + source.Redact(a["release"]) }
	m.ask(editing.Asking(verb, "open", field, reading), func(m *model, a editing.Answers) error {
		location := editing.ExpandHome(a["release"])
		if _, err := os.Stat(location); err != nil && !source.IsURL(location) {
			return fmt.Errorf("there is no %s, and a URL starts with https://", location)
		}
		take(m, location)
		return nil
	})
}

func (m *model) leaveHome() {
	if !m.clearFilter() && m.session != nil {
		m.home.stop()
		m.show(workloadsScreen)
	}
}

const withoutOverlay = "there is no overlay here; o picks a release"

func noOverlays(m *model) string { return textIf(len(m.home.all) == 0, withoutOverlay) }
func noOverlay(m *model) string  { return textIf(len(m.home.visible()) == 0, withoutOverlay) }

func noReadableOverlay(m *model) string {
	if reason := noOverlay(m); reason != "" {
		return reason
	}
	return textIf(m.home.Entries[m.home.Cursor].Overlay == nil, "this overlay cannot be read")
}
