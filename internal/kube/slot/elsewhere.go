package slot

// Elsewhere is an operator that takes its pods' settings from a ConfigMap.
type Elsewhere struct {
	Operator  string
	ConfigMap string
	// Workload is the one that reads it.
	Workload string
	Keys     []string
	// Sign, if set, is in some key of the ConfigMap in just those versions that read Keys.
	Sign string
}

// KeptElsewhere lists such operators. Every render asks, so they are not in kinds.yaml, which few need to read.
func KeptElsewhere() []Elsewhere { return keptElsewhere }

var keptElsewhere = []Elsewhere{
	{
		Operator: "Longhorn", Workload: "longhorn-manager", ConfigMap: "longhorn-default-setting",
		Keys: []string{"taint-toleration", "system-managed-components-node-selector", "priority-class"},
	},
	{
		Operator: "Rook", Workload: "rook-ceph-operator", ConfigMap: "rook-ceph-operator-config",
		Keys: []string{"CSI_PLUGIN_TOLERATIONS", "CSI_PROVISIONER_TOLERATIONS"}, Sign: "CSI_",
	},
	{Operator: "Argo Workflows", Workload: "workflow-controller", ConfigMap: "workflow-controller-configmap", Keys: []string{"workflowDefaults"}},
	{Operator: "Tekton", Workload: "tekton-pipelines-controller", ConfigMap: "config-defaults", Keys: []string{"default-pod-template"}},
	{Operator: "local-path-provisioner", Workload: "local-path-provisioner", ConfigMap: "local-path-config", Keys: []string{"helperPod.yaml"}},
}
