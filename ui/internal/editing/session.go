// Package editing is what the terminal UI shows and does, without the terminal: a history of
// overlays, the rows of a workload's settings, and the forms that change them.
package editing

import (
	"errors"
	"slices"

	"refit/internal/app"
	"refit/internal/app/workspace"
	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/engine/assess"
	"refit/internal/kube/placement"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// State is all that an undo brings back.
type State struct {
	Overlay *rules.Overlay
	// Lock holds what the user has reviewed so far. It may be nil.
	Lock    *lock.Lock
	Profile string
	// PlacesDaemonSets lets the placement of all workloads reach DaemonSets too.
	PlacesDaemonSets bool

	// files holds the release, which a move to another version replaces.
	files *workspace.Workspace
	// replaced is the given cluster that the user has since named a node list in place of, or nil.
	replaced *assess.Cluster
}

// Edit is a state, and the words for how it came about.
type Edit struct {
	State
	Label string
	// Caveat says how the edit does more or less than the user may expect, or is "".
	Caveat string
	// Reach is how many workloads the edit may change, where that is known.
	Reach int
	// finish, unless nil, makes the edit, which was too costly to make on every key.
	finish func() (Edit, error)
	// subject is whose settings the edit changes, or nil.
	subject *Subject
}

// MaxPreviewed is how many workloads an edit may reach and still be applied anew on every key.
const MaxPreviewed = 100

// deferred makes an edit at once or, if it reaches too many workloads for a preview, only when it is done.
func (v *View) deferred(reach int, build func() (Edit, error)) (Edit, error) {
	if reach > MaxPreviewed {
		return Edit{Reach: reach, finish: build}, nil
	}
	return build()
}

// Finished returns the edit with its final state, which may take a render to work out.
func (e Edit) Finished() (_ Edit, err error) {
	if e.finish != nil {
		e, err = e.finish()
	}
	if err != nil || e.subject == nil {
		return e, err
	}
	subject := e.subject
	e.subject = nil // or the history would keep every view
	return subject.overPatches(e)
}

// Session is one release and the history of its overlay.
type Session struct {
	history []Edit
	at      int
	saved   State
	now     *View
	// last is the newest view, whose work the next one reuses.
	last  *View
	memos memos
	pools map[*placement.Nodes][]placement.Pool
	// given is the cluster of the command line or of a picked context, or nil. givenFor is the profile that it was given for.
	given    *assess.Cluster
	givenFor string
}

// Open starts a session on files.
func Open(files *workspace.Workspace) (*Session, error) {
	state := State{Overlay: files.Overlay, Lock: files.Lock, Profile: files.Profile, files: files}
	var err error
	if sources := files.Sources(); sources != nil && (!files.HasOverlayFile() || len(files.Overlay.Sources) > 0) {
		if state.Overlay, err = state.Overlay.WithSource(sources...); err != nil {
			return nil, err
		}
	}
	state.PlacesDaemonSets = placesDaemonSets(state.Overlay)
	s := &Session{
		history: []Edit{{State: state}}, saved: state, memos: memos{}, pools: map[*placement.Nodes][]placement.Pool{},
		given: files.GivenCluster(), givenFor: files.Profile,
	}
	return s, s.goTo(0)
}

// Now returns the release under the current state.
func (s *Session) Now() *View { return s.now }

// Try returns the release under a state, and leaves the history alone.
func (s *Session) Try(state State) (*View, error) {
	cluster, err := s.clusterFor(state)
	if err != nil {
		return nil, err
	}
	var previous *engine.Result
	if s.last != nil && s.last.State == state && s.last.Cluster == cluster {
		return s.last, nil
	} else if s.last != nil {
		previous = s.last.Result
	}
	result, err := app.Render(engine.Input{
		Release: state.files.Release, Overlay: state.Overlay, Profile: state.Profile, Lock: state.Lock, Cluster: cluster, ValidateAll: true, Previous: previous,
		ReadAdded: state.files.ReadAdded,
	})
	if err != nil {
		return nil, err
	}
	s.last = &View{
		State: state, Result: result, Cluster: cluster, session: s,
		obstacles: map[*release.Workload]string{}, unpatched: map[*release.Object]*tree.Value{},
	}
	if s.now != nil && previous.Release != result.Release {
		s.memos.keepOnly(s.now, s.last)
	}
	return s.last, nil
}

// clusterFor carries the node list of the command line over to any profile that has none of its own,
// until the user names another.
func (s *Session) clusterFor(state State) (*assess.Cluster, error) {
	sections, _ := state.Overlay.Active(state.Profile) // the engine reports an unknown profile
	hasOwn := state.Profile != s.givenFor && slices.ContainsFunc(sections, func(section *rules.Section) bool {
		return section.Nodes != "" && section.Profile == sections[len(sections)-1].Profile
	})
	named := state.Overlay.NodesFile(state.Profile)
	if s.given != nil && !hasOwn && (state.replaced != s.given || named == "") {
		return s.given, nil
	}
	return state.files.NamedCluster(named)
}

// Do makes an edit, which can be undone. It reports whether anything changed.
func (s *Session) Do(edit Edit) (bool, error) {
	if edit.State == s.now.State {
		return false, nil
	}
	view, err := s.Try(edit.State)
	if err != nil {
		return false, err
	}
	s.history = append(slices.Clip(s.history[:s.at+1]), edit)
	s.at, s.now = s.at+1, view
	return true, nil
}

// Undo takes the last edit back, and returns its label.
func (s *Session) Undo() (string, error) {
	if s.at == 0 {
		return "", errors.New("nothing to undo")
	}
	label := s.history[s.at].Label
	return label, s.goTo(s.at - 1)
}

// Redo makes an undone edit again, and returns its label.
func (s *Session) Redo() (string, error) {
	if s.at == len(s.history)-1 {
		return "", errors.New("nothing to redo")
	}
	label := s.history[s.at+1].Label
	return label, s.goTo(s.at + 1)
}

func (s *Session) goTo(at int) error {
	view, err := s.Try(s.history[at].State)
	if err == nil {
		s.at, s.now = at, view
	}
	return err
}

// SwitchProfile shows and edits another profile, or for "" the base.
func (s *Session) SwitchProfile(name string) error {
	state := s.now.State
	state.Profile = name
	view, err := s.Try(state)
	if err == nil {
		s.history[s.at].State, s.now = state, view
	}
	return err
}

// CanUndo reports whether there is an edit to take back.
func (s *Session) CanUndo() bool { return s.at > 0 }

// UseCluster judges placement on a cluster from here on, as --cluster would have.
func (s *Session) UseCluster(cluster *assess.Cluster) error {
	s.given, s.givenFor = cluster, s.now.Profile
	return s.goTo(s.at)
}

// Files returns those that the session is on.
func (s *Session) Files() *workspace.Workspace { return s.now.files }
