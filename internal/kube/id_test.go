package kube

import "testing"

func TestAnIdentityReadsBackAsWritten(t *testing.T) {
	for _, text := range []string{"Deployment/shop/web#main", "Cluster.postgresql.cnpg.io/shop/db/instances", "ClusterRole//view", ".odd/shop/web"} {
		if id, isValid := ParseID(text); !isValid || id.Full() != text {
			t.Errorf("%s reads back as %s", text, id.Full())
		}
	}
}
