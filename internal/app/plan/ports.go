package plan

import (
	"maps"
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// refuseTakenPorts refuses a Service that asks for a node port which another holds when its turn comes.
func refuseTakenPorts(objects, orphans []Object) {
	holders := map[string]kube.ID{}
	for _, o := range slices.Concat(objects, orphans) {
		for _, port := range nodePorts(o.ID, o.current) {
			holders[port] = o.ID
		}
	}
	for i, o := range objects {
		if !o.ID.HasKind("Service.") || o.Action != Create && o.Action != Update {
			continue
		}
		asked := nodePorts(o.ID, o.after)
		for _, port := range asked {
			if holder, isHeld := holders[port]; isHeld && holder != o.ID {
				f := finding.New(finding.Invalid, o.ID, "%s holds nodePort %s", holder, port)
				objects[i] = objects[i].refused(f.WithHint("delete that Service or move it off the port first, or choose another port"))
			}
		}
		if objects[i].Action != Refused {
			maps.DeleteFunc(holders, func(_ string, holder kube.ID) bool { return holder == o.ID })
			for _, port := range asked {
				holders[port] = o.ID
			}
		}
	}
}

func nodePorts(id kube.ID, object *tree.Value) []string {
	if !id.HasKind("Service.") {
		return nil
	}
	return kube.NodePorts(object)
}
