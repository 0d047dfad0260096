package assess

import (
	"slices"

	"refit/internal/engine/edit"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/validate"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// Original is one object as the vendor has it. What is worked out from it serves every profile, on one goroutine.
type Original struct {
	Source *release.Object
	Parsed *yamledit.Document

	problems map[judged][]validate.Problem
}

// judged is a workload on one version of Kubernetes, which profiles may differ in.
type judged struct {
	workload *release.Workload
	by       kube.Version
}

// Object is a finished object, as object checks see it.
type Object struct {
	*edit.Object
	ID       kube.ID
	original *Original
}

// Locate returns where the part of the vendor's object at path is in its file.
func (o *Object) Locate(path tree.Path) finding.Location {
	return o.Source.Locate(o.original.Parsed, path)
}

// Workload is a finished pod slot, as workload checks see it.
type Workload struct {
	*edit.Workload
	// ID is the vendor's, which findings go by.
	ID     kube.ID
	Object *Object
	// IsChecked is set if the user has asked about this workload, by a rule or by refit check.
	// Of the others, only what the overlay or the vendor has changed is reported.
	IsChecked bool
	// Placement is set for a checked workload, if there is a node list.
	Placement *Placement
}

// Locate returns where the part of the vendor's workload at path is in its file.
func (w *Workload) Locate(path tree.Path) finding.Location {
	return w.Object.Locate(w.Source.Slot.InObject(w.Object.Vendor, path))
}

// Summary is the little that is kept of a finished object.
type Summary struct {
	Source           *release.Object
	Changed, Dropped bool
	Findings         []finding.Finding
	Placements       []Placement

	attempts   []edit.Attempt
	containers []match.ContainerMatch
	mirroring  mirroring
	// apiVersion and kind are the result's.
	apiVersion, kind string
	// moved is set if the object comes out under another identity.
	moved *move
	// pods is kept only if the release has a PodDisruptionBudget.
	pods      []podSet
	podLosses []*podLoss
	// targetsByName is set for a Service that the user adds or patches, and that has a named targetPort.
	targetsByName bool
	// ports is kept only if the user adds or patches a Service.
	ports []podsOfBoth
	// newAt says where each workload and container is that is new or renamed since the lock.
	newAt []located
	reviewed
}

// ResultID returns the identity that the object comes out with.
func (s *Summary) ResultID() kube.ID {
	if s.moved != nil {
		return s.moved.to
	}
	return s.Source.ID
}

// Summarize runs the checks of one object and its workloads.
func Summarize(c *Context, original *Original, edited *edit.Object) *Summary {
	o := &Object{Object: edited, ID: edited.Source.ID, original: original}
	s := &Summary{
		Source: edited.Source, Changed: edited.IsChanged(), Dropped: edited.IsDropped(), Findings: slices.Clip(c.Cluster.explainHiddenNodes(edited.Findings)),
		containers: edited.Containers, moved: moveOf(c, o),
	}
	s.apiVersion, s.kind = edited.Result.Get("apiVersion").Text(), edited.Result.Get("kind").Text()
	for _, slot := range edited.Workloads {
		s.addWorkload(c, &Workload{Workload: slot, ID: slot.Source.ID, Object: o})
	}
	if !s.Dropped {
		for _, check := range objectChecks {
			s.Findings = append(s.Findings, check(c, o)...)
		}
		s.addMirroring(c, o)
		s.targetsByName = isOwnServiceByName(c, o)
	}
	if c.hasUsersService {
		s.ports = podsIn(o.Source, o.Vendor, o.Result)
	}
	s.readFacts(c, o)
	s.attempts = withAdoptedAsWorked(edited.Attempts, s.Findings)
	return s
}

func (s *Summary) addWorkload(c *Context, w *Workload) {
	s.locateNews(c, w)
	w.IsChecked = !s.Dropped && (c.ValidateAll || w.Object.Source.IsOwn() || len(w.Steps) > 0 || w.IsEdited())
	if c.neighbours.HasBudgets() && w.Vendor.HasReplicas {
		s.pods = append(s.pods, podSetOf(c, w))
	}
	if loss := podLossOf(c, w); loss != nil {
		s.podLosses = append(s.podLosses, loss)
	}
	if s.Dropped || w.IsOff {
		return
	}
	if w.IsChecked && c.Plan.Nodes != nil {
		w.Placement = simulate(c, w)
		s.Placements = append(s.Placements, *w.Placement)
	}
	for _, check := range workloadChecks {
		s.Findings = append(s.Findings, w.softenUnlessReached(c, check(c, w))...)
	}
}
