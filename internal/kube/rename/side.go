package rename

import (
	"iter"

	"refit/internal/kube"
)

// side is what matching needs of one release. The subjects that both have are only counted, which keeps a large one small.
type side struct {
	size   int
	counts traitCounts
	// alone holds the subjects that the other side lacks, each once.
	alone []*subject
}

func sideOf(subjects iter.Seq[*subject], isOnOtherSide func(kube.ID) bool) side {
	found, seen := side{counts: traitCounts{}}, map[kube.ID]bool{}
	for s := range subjects {
		found.size++
		for _, t := range s.traits {
			found.counts[t]++
		}
		if !isOnOtherSide(s.id) && !seen[s.id] {
			found.alone, seen[s.id] = append(found.alone, s), true
		}
	}
	return found
}

func workloadSide(workloads []Fingerprint, others map[kube.ID]*Fingerprint) side {
	return sideOf(workloadSubjects(workloads), func(id kube.ID) bool { return others[id] != nil })
}

func containerSide(workload, other *Fingerprint) side {
	names := make(map[string]bool, len(other.Containers))
	for _, c := range other.Containers {
		names[c.Name] = true
	}
	return sideOf(containerSubjects(workload), func(id kube.ID) bool { return names[id.Container] })
}

func indexByID(workloads []Fingerprint) map[kube.ID]*Fingerprint {
	byID := make(map[kube.ID]*Fingerprint, len(workloads))
	for i := range workloads {
		byID[workloads[i].ID] = &workloads[i]
	}
	return byID
}
