package capture

import (
	"maps"
	"path"
	"slices"

	"refit/internal/config/setting"
	"refit/internal/kube/hostpath"
	"refit/internal/kube/meaning"
	"refit/internal/yaml/tree"
)

// adoptHostPaths adds the hostPaths that leave the least to other settings and to a patch, if any do.
// Of those that do equally well, it takes the deepest folders. It returns the intents that the plan then has.
func (p *plan) adoptHostPaths(intents []change) []change {
	best, plain := intents, p.own.changes
	for _, folders := range p.movedFolders() {
		with := append(slices.Clip(intents), change{path: setting.Path{Setting: setting.Named("hostPaths")}, value: folders})
		// A mount moves only while a flag names it, so the other settings may have to stay as they are.
		for _, changes := range [][]change{p.changesAfter(with...), append(slices.Clip(plain), with[len(intents)])} {
			trial := *p
			trial.adopt(changes)
			if slices.Compare(trial.rest(), p.rest()) < 0 {
				*p, best = trial, with
			}
		}
	}
	return best
}

// rest measures the patch that the plan still needs, and then its rule.
func (p *plan) rest() []int {
	parts := 0
	meaning.Difference(p.outcome.Value, p.want.Value).Walk(func(tree.Path, *tree.Value) bool { parts++; return true })
	return []int{parts, len(p.own.changes)}
}

// movedFolders returns the values of hostPaths that may explain the moved volumes, each a level higher than the last.
func (p *plan) movedFolders() (candidates []*tree.Value) {
	// The paths that differ in the same way have one folder: the deepest that holds them all.
	type move struct{ from, to string }
	folders, wanted := map[move]string{}, p.want.Pod().Get("volumes")
	for _, volume := range p.have.Pod().Get("volumes").Items() {
		from := path.Clean(volume.Get("hostPath", "path").Text())
		to := path.Clean(wanted.Item(wanted.Find("name", volume.Get("name").Text())).Get("hostPath", "path").Text())
		if from == to || !path.IsAbs(from) || !path.IsAbs(to) {
			continue
		}
		m := move{from, to}
		for path.Base(m.from) == path.Base(m.to) && path.Dir(m.from) != "/" && path.Dir(m.to) != "/" {
			m = move{path.Dir(m.from), path.Dir(m.to)}
		}
		for other := folders[m]; other != "" && !hostpath.IsBelow(other, from); {
			from = path.Dir(from)
		}
		folders[m] = from
	}
	for hasRisen := len(folders) > 0; hasRisen; {
		moves := map[string]string{}
		hasRisen = false
		for m, folder := range folders {
			moves[folder] = max(moves[folder], m.to+folder[len(m.from):])
			if folder != m.from {
				folders[m], hasRisen = path.Dir(folder), true
			}
		}
		var value *tree.Value
		for _, folder := range slices.Sorted(maps.Keys(moves)) {
			value = value.With(folder, tree.NewString(moves[folder]))
		}
		candidates = append(candidates, value)
	}
	return candidates
}
