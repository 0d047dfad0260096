package setting

import (
	"fmt"
	"path"

	"refit/internal/finding"
	"refit/internal/kube/hostpath"
	"refit/internal/yaml/tree"
)

// HostFolders reads a value of hostPaths, which may be nil.
func HostFolders(value *tree.Value) hostpath.Folders {
	folders := hostpath.Folders{}
	for _, entry := range value.Fields() {
		folders[path.Clean(entry.Key)] = path.Clean(entry.Value.Text())
	}
	return folders
}

func checkHostPaths(value *tree.Value) *Fault {
	for _, entry := range value.Fields() {
		at, to := tree.Keys(entry.Key), entry.Value.Text()
		for _, folder := range []string{entry.Key, to} {
			if !path.IsAbs(folder) || path.Clean(folder) == "/" {
				return &Fault{at, fmt.Sprintf("%q is not a folder that can move", folder), "write an absolute path other than /, such as " + hostpath.Kubelet}
			}
		}
		for _, other := range value.Keys() {
			if other != entry.Key && hostpath.IsBelow(path.Clean(to), path.Clean(other)) && path.Clean(to) != path.Clean(entry.Key) {
				return &Fault{at, fmt.Sprintf("%s lies in %s, which moves too", to, other), "give the folder that it ends up in"}
			}
		}
	}
	return nil
}

func applyHostPaths(e *Editor, mine *tree.Value) {
	move := hostpath.Plan(e.Workload, HostFolders(mine))
	e.Workload = move.Apply(e.Workload)
	for _, exception := range move.Exceptions {
		e.report(finding.PassedOver, ContainerName(exception.Container), exception.Reason, exception.Hint)
	}
}
