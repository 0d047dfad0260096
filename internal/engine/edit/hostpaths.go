package edit

import (
	"path"

	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/hostpath"
	"refit/internal/yaml/tree"
)

// hostPathAttempts says which entries of hostPaths find their folder in w, at its old place or its new one.
func hostPathAttempts(w kube.Workload, value *tree.Value, origin finding.Origin) (attempts []Attempt) {
	folders := setting.HostFolders(value)
	for _, key := range value.Keys() {
		old := path.Clean(key)
		move := hostpath.Plan(w, hostpath.Folders{old: "/moved", folders[old]: "/moved"})
		attempts = append(attempts, Attempt{
			Kind: MoveHostPath, Origin: origin.Key(key), Name: "hostPaths." + key, Target: w.ID, Worked: len(move.Changes)+len(move.Exceptions) > 0,
		})
	}
	return attempts
}
