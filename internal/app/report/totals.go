package report

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/engine/assess"
	"refit/internal/kube/placement"
)

// The types here are a public format, like those of the other reports.
type (
	jsonPool struct {
		Name      string                            `json:"name"`
		Profile   string                            `json:"profile,omitempty"`
		Nodes     []string                          `json:"nodes"`
		Resources map[corev1.ResourceName]jsonTotal `json:"resources"`
	}
	jsonTotal struct {
		Asked       string `json:"asked"`
		Free        string `json:"free"`
		Allocatable string `json:"allocatable"`
		Largest     string `json:"largest"`
	}
)

func jsonPoolOf(total assess.Total) jsonPool {
	pool := jsonPool{Name: total.Name, Profile: total.Profile, Nodes: total.Nodes, Resources: map[corev1.ResourceName]jsonTotal{}}
	for _, r := range total.Resources {
		pool.Resources[r.Name] = jsonTotal{r.Asked.String(), r.Free.String(), r.Allocatable.String(), r.Largest.String()}
	}
	return pool
}

// totalsTable has a row for each resource that is asked of a pool. The count of pods gets one only if it is short.
func (r Report) totalsTable() table {
	t := table{title: "Pools", columns: []string{"pool", "nodes", "resource", "asked", "free", "largest pod"}}
	for _, total := range r.Totals {
		name, nodes := inProfile(total.Name, total.Profile), fmt.Sprint(len(total.Nodes))
		for _, resource := range slices.DeleteFunc(slices.Clone(total.Resources), func(r placement.ResourceTotal) bool {
			return r.Asked.Value == 0 || r.Name == corev1.ResourcePods && r.Asked.Value <= r.Free.Value
		}) {
			t.rows = append(t.rows, []string{name, nodes, string(resource.Name), resource.Asked.String(), resource.Free.String(), resource.Largest.String()})
			name, nodes = "", ""
		}
	}
	return t
}

func (r Report) totalsText() string {
	t := r.totalsTable()
	if len(t.rows) == 0 {
		return ""
	}
	t.title, t.rows = "\n"+t.title+" (the nodes that workloads select)", slices.Insert(t.rows, 0, t.columns)
	return t.text()
}
