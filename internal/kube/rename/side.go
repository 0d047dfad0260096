package rename

import "refit/internal/kube"

// side is what matching needs of one release. The subjects that both have are only counted, which keeps a large one small.
type side struct {
	size   int
	counts traitCounts
	// alone holds the subjects that the other side lacks, each once.
	alone   []*subject
	isAlone map[kube.ID]bool
}

func newSide(size int) *side {
	return &side{counts: make(traitCounts, 4*size), isAlone: map[kube.ID]bool{}}
}

// add keeps no hold on a subject that the other side has too.
func (s *side) add(one *subject, isOnBothSides bool) {
	s.size++
	for _, t := range one.traits {
		s.counts[t]++
	}
	if !isOnBothSides && !s.isAlone[one.id] {
		s.alone, s.isAlone[one.id] = append(s.alone, one), true
	}
}

func workloadSide(workloads []Fingerprint, others map[kube.ID]*Fingerprint) *side {
	found, reused := newSide(len(workloads)), new(subject)
	for i := range workloads {
		if f := &workloads[i]; others[f.ID] != nil {
			found.add(reused.readWorkload(f), true)
		} else {
			found.add(new(subject).readWorkload(f), false)
		}
	}
	return found
}

func containerSide(workload, other *Fingerprint) *side {
	found, inOther := newSide(len(workload.Containers)), map[string]bool{}
	for _, c := range other.Containers {
		inOther[c.Name] = true
	}
	for _, s := range containerSubjects(workload) {
		found.add(s, inOther[s.id.Container])
	}
	return found
}

func indexByID(workloads []Fingerprint) map[kube.ID]*Fingerprint {
	byID := make(map[kube.ID]*Fingerprint, len(workloads))
	for i := range workloads {
		byID[workloads[i].ID] = &workloads[i]
	}
	return byID
}
