package assess

import (
	"cmp"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// accountOf returns the service account that a workload's pods run under.
func accountOf(w kube.Workload) kube.ID {
	name := cmp.Or(w.Pod().Get("serviceAccountName").Text(), w.Pod().Get("serviceAccount").Text(), "default")
	return kube.ID{Kind: "ServiceAccount", Namespace: w.ID.Namespace, Name: name}
}

// accountsOf returns the service accounts that a binding grants its role. Each also comes without its
// namespace, since a release that states no namespaces names one only in its subjects.
func accountsOf(binding *tree.Value) (accounts []kube.ID) {
	for _, subject := range kube.SubjectsOf(binding) {
		if subject.Kind == "ServiceAccount" {
			accounts = append(accounts, subject, kube.ID{Kind: subject.Kind, Name: subject.Name})
		}
	}
	return accounts
}
