package upgrade

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/kube"
	"refit/internal/kube/rename"
	"refit/internal/text/suggest"
	"refit/internal/text/textfmt"
)

// Decision settles a workload or container that has no clear successor. Each side is an
// identity, or just NAME, NAME/COMPONENT or NAME#CONTAINER. An empty New drops the rules for Old.
type Decision struct{ Old, New string }

// decideAll writes decisions into the overlay and lock of in, and returns the renames among them.
func decideAll(in state, decisions []Decision) (_ state, renames []rename.Rename, err error) {
	// A container is looked up in its workload's successor, so workloads go first.
	decisions = slices.Clone(decisions)
	slices.SortStableFunc(decisions, func(a, b Decision) int { return strings.Count(a.Old, "#") - strings.Count(b.Old, "#") })
	for _, d := range decisions {
		before := in
		r, err := decide(&in, d, renames)
		if err == nil {
			in, err = before.decidedHere(in, d, r)
		}
		if err == nil && in.Lock != before.Lock {
			in, err = keepFollowing(before, in.Input, before.lockedAs(r))
		}
		switch {
		case err != nil && d.New == "":
			return in, nil, fmt.Errorf("--drop %s: %w", d.Old, err)
		case err != nil:
			return in, nil, fmt.Errorf("--rename %s=%s: %w", d.Old, d.New, err)
		case d.New != "":
			renames = append(renames, r)
		}
	}
	return in, renames, nil
}

func parseLoosely(text string) kube.ID {
	if id, ok := kube.ParseID(text); ok {
		return id
	}
	name, container, _ := strings.Cut(text, "#")
	name, component, _ := strings.Cut(name, "/")
	return kube.ID{Name: name, Component: component, Container: container}
}

// resolve returns the one workload among all that id names, fully or by name alone.
func resolve(id kube.ID, all []kube.ID, where string) (kube.ID, error) {
	var names []string
	var found []kube.ID
	for _, candidate := range all {
		names = append(names, candidate.Title())
		// A custom kind may be typed without its group.
		isUngrouped := kube.IsBuiltinGroup(id.Group) && candidate.Ungrouped() == id.In("").Ungrouped()
		if candidate == id.In("") {
			return id, nil
		} else if isUngrouped || id.Kind == "" && candidate.Title() == id.Title() {
			found = append(found, candidate)
		}
	}
	switch {
	case len(found) == 1:
		return found[0].In(id.Container), nil
	case len(found) > 1:
		return id, fmt.Errorf("%s has %s; give the whole identity", where, textfmt.Join(fullNames(found), "and", 4))
	case id.Kind != "":
		return id, fmt.Errorf("%s has no %s; refit list shows the identities", where, id.In(""))
	}
	return id, fmt.Errorf("%s has no workload %q; %s", where, id.Title(), suggest.Hint(id.Title(), names))
}

func decide(in *state, d Decision, earlier []rename.Rename) (rename.Rename, error) {
	r := rename.Rename{From: parseLoosely(d.Old), To: parseLoosely(d.New), Evidence: []string{"settled by hand"}}
	current := workloadIDs(in.Release.Slots())
	var err error
	if r.From.Container != "" {
		err = resolveContainers(in, &r, earlier)
	} else if _, missing := resolve(r.From, current, ""); missing == nil {
		err = errors.New("that workload is still in the release; edit its rules instead")
	} else if in.Lock != nil {
		// The overlay may name what the lock never had, so a miss here is no error.
		r.From, _ = resolve(r.From, lockedIDs(in.Lock), "")
	}
	if err != nil {
		return r, err
	}
	switch {
	case d.New == "" && r.From.Container == "":
		*in, err = dropWorkload(*in, r.From)
		return r, err
	case d.New == "":
		*in, err = dropContainer(*in, r.To.In(r.From.Container))
		return r, err
	}
	if r.From.Container == "" {
		if r.To, err = resolve(r.To.In(""), current, "the release"); err != nil {
			return r, err
		}
	}
	before := *in
	if in.Overlay, in.Lock, err = moveTo(before, r); err != nil {
		return r, err
	}
	wasLocked := before.Lock != nil && before.Lock.Find(before.lockedAs(r)) != nil
	if !wasLocked && in.Overlay == before.Overlay {
		err = errors.New("neither the lock nor a rule names the old one; copy the name from refit upgrade --dry-run")
	}
	return r, err
}

// lockedAs returns where the old side of a rename is in the lock.
func (s state) lockedAs(r rename.Rename) kube.ID {
	if r.From.Container == "" {
		return r.From
	}
	return s.history.LockedAs(r.To.In("")).In(r.From.Container)
}

// resolveContainers finds the current workload that a container's old and new names are in.
func resolveContainers(in *state, r *rename.Rename, earlier []rename.Rename) error {
	workload := r.From.In("")
	for _, known := range slices.Concat(earlier, in.history.Renames) {
		if known.From.Ungrouped() == workload.Ungrouped() || workload.Kind == "" && known.From.Container == "" && known.From.Name == workload.Name {
			workload = known.To
		}
	}
	workload, err := resolve(workload, workloadIDs(in.Release.Slots()), "the release")
	if err != nil {
		return err
	}
	name := r.To.Container
	if name == "" {
		name = r.To.Name
	} else if r.To.Name != "" && r.To.Name != workload.Name {
		return fmt.Errorf("the container's rules belong to %s; to move them to another workload, edit the overlay", workload)
	}
	var names []string
	for _, container := range in.Release.FindWorkload(workload).Parse().Containers() {
		names = append(names, container.Name)
	}
	r.To = workload.In(name)
	switch {
	case slices.Contains(names, r.From.Container):
		return errors.New("that container is still in the release; edit its rules instead")
	case name != "" && !slices.Contains(names, name):
		return fmt.Errorf("%s has no container %q; %s", workload, name, suggest.Hint(name, names))
	}
	return nil
}

// moveTo writes one rename into the overlay and the lock.
func moveTo(in state, r rename.Rename) (*rules.Overlay, *lock.Lock, error) {
	// Rules already follow a rename that refit has found. Any other is meant to change its successors, old and new.
	g := goal{history: in.history.Unfollowed(r)}
	if former, isFound := in.history.FormerID(r.To); !isFound || former != in.lockedAs(r) {
		g = goal{changes: append(in.successorsOf(r.From), in.Release.Find(r.To))}
	}
	overlay, err := follow(in, []rename.Rename{r}, g)
	if err != nil || in.Lock == nil {
		return overlay, nil, err
	}
	locked := in.Lock.Renamed(in.lockedAs(r), r.To, lock.ImmutableFields(in.Release.FindWorkload(r.To).Parse()))
	if from, to := r.From.Object(), r.To.Object(); r.From.Component != "" && r.From.Container == "" && from != to {
		// The other components move with their object.
		locked = locked.WithIDs(func(id kube.ID, _ bool) kube.ID {
			if id.Object() == from {
				to.Component = id.Component
				return to
			}
			return id
		})
	}
	return overlay, locked, nil
}

func lockedIDs(locked *lock.Lock) []kube.ID {
	ids := make([]kube.ID, len(locked.Workloads))
	for i, w := range locked.Workloads {
		ids[i] = w.ID
	}
	return ids
}

func fullNames(ids []kube.ID) []string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = id.Full()
	}
	return names
}
