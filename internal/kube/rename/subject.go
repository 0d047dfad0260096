package rename

import (
	"slices"

	"refit/internal/kube"
)

// subject is a workload or a container, in the terms in which either is compared.
type subject struct {
	id   kube.ID
	name name
	// images holds the repositories of what keeps running.
	images []string
	// traits holds the setup, the identifiers, the name and the images. All three lists are sorted.
	setup, identifiers, traits []trait
	// runsToCompletion is set for a job or an init container.
	runsToCompletion bool
	// isOnlyContainer is set for the only container of a pod, not counting init containers.
	isOnlyContainer bool
}

func (s *subject) isContainer() bool { return s.id.Container != "" }

// readWorkload makes s the subject of a workload, in the memory that it has.
func (s *subject) readWorkload(f *Fingerprint) *subject {
	*s = subject{
		id: f.ID, name: parseName(f.ID.Name), runsToCompletion: f.ID.Kind == "Job" || f.ID.Kind == "CronJob",
		images: s.images[:0], setup: s.setup[:0], identifiers: s.identifiers[:0], traits: s.traits[:0],
	}
	s.identifiers = appendTraits(s.identifiers, labelClass, f.Selector...)
	if f.ServiceAccount != "default" {
		s.identifiers = appendTraits(s.identifiers, accountClass, f.ServiceAccount)
	}
	for _, c := range f.Containers {
		if !c.Init {
			s.identifiers = appendTraits(s.identifiers, containerClass, c.Name)
			s.include(c)
		}
	}
	return s.complete()
}

func containerSubjects(f *Fingerprint) []*subject {
	running := 0
	for _, c := range f.Containers {
		if !c.Init {
			running++
		}
	}
	var subjects []*subject
	for _, c := range f.Containers {
		if c.Name == "" {
			continue // it has no identity apart from its workload's
		}
		s := &subject{id: f.ID.In(c.Name), name: parseName(c.Name), runsToCompletion: c.Init, isOnlyContainer: !c.Init && running == 1}
		s.include(c)
		subjects = append(subjects, s.complete())
	}
	return subjects
}

func (s *subject) include(c Container) {
	if image := kube.ParseImage(c.Image); image.Repository != "" {
		s.images = append(s.images, image.FullRepository())
	}
	// A shell and its options say nothing of the script that it runs.
	if !slices.Contains([]string{"sh", "bash", "ash", "dash"}, c.Command) {
		s.setup = appendTraits(s.setup, commandClass, c.Command)
		s.setup = appendTraits(s.setup, flagClass, c.Flags...)
	}
	s.setup = appendTraits(s.setup, envClass, c.Env...)
	s.setup = appendTraits(s.setup, portClass, c.Ports...)
	s.setup = appendTraits(s.setup, mountClass, c.Mounts...)
}

// complete puts s in order, once all its containers are included.
func (s *subject) complete() *subject {
	s.setup, s.identifiers, s.images = sortedTraits(s.setup), sortedTraits(s.identifiers), sortedSet(s.images)
	s.traits = append(s.traits, s.setup...)
	s.traits = append(s.traits, s.identifiers...)
	s.traits = appendTraits(s.traits, nameClass, s.name.text)
	s.traits = appendTraits(s.traits, wordClass, s.name.words...)
	s.traits = sortedTraits(appendTraits(s.traits, imageClass, s.images...))
	return s
}
