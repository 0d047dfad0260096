package setting

import (
	"refit/internal/finding"
	"refit/internal/yaml/tree"
)

// mergeReplicas leaves per-node, the only string, for when the placement is final.
func mergeReplicas(e *Editor, _ ContainerName, vendor, mine *tree.Value) *tree.Value {
	e.perNode = finding.Origin{}
	if mine.Kind() == tree.String {
		e.perNode = e.origin
		return vendor
	}
	return mergeTree(vendor, mine, nil)
}

func (e *Editor) finishPerNode(context Context) {
	if context.Eligible == nil {
		e.report(finding.NeedsNodes, "", "per-node needs a node list", "pass --nodes FILE or --cluster, or set nodes in the overlay")
		return
	}
	count := context.Eligible(e.Workload)
	if count == 0 {
		e.report(finding.Unschedulable, "", "per-node finds no eligible node, which would mean no replicas",
			"check the selector and tolerations against the node list")
	}
	e.write(Named("replicas"), "", tree.NewInt(int64(max(count, 1))))
}
