package assess

import (
	"maps"
	"slices"

	"refit/internal/config/setting"
	"refit/internal/engine/drift"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/review"
	"refit/internal/parallel"
)

// listChanges fills in the routine part of the review: what comes, goes and restarts, and the images.
func (c *comparison) listChanges() {
	r := c.review
	imageChanges := parallel.Map(c.pairs, c.imageChanges)
	for i, p := range c.pairs {
		if p.source.IsOwn() {
			continue
		}
		for _, w := range p.source.Workloads {
			if p.old != nil && c.restarts(p, w) {
				r.Restarts = append(r.Restarts, w.ID)
			}
		}
		r.Images = append(r.Images, imageChanges[i]...)
		if p.now != nil && p.old == nil && p.source.AsWorkload() == nil {
			r.Added = append(r.Added, p.id)
		}
		setup := c.setupChanges(p)
		if len(setup) > 0 || p.summary.hasOtherChanges || p.now != nil && p.old != nil && p.old.Content != "" && p.old.Content != p.now.Content {
			r.Changed, r.Setup = append(r.Changed, p.id), append(r.Setup, setup...)
		}
	}
	for _, p := range c.gone {
		if p.old.Template == "" {
			r.Removed = append(r.Removed, p.id)
		}
	}
	r.NewImages = c.newImages()
	r.From, r.To = c.History.Versions()
	r.IsDowngrade = review.StepBetween(r.From, r.To) == review.Down && !mostlyGoUp(r.Images)
}

func (c *comparison) setupChanges(p *pair) (changes []drift.Change) {
	if locked := c.History.LockedFacts()[p.id]; locked != nil && locked == c.History.Facts(p.source, p.source.Parse) {
		return nil
	}
	for _, w := range p.source.Workloads {
		changes = append(changes, c.History.SetupChanges(w)...)
	}
	return changes
}

// imageChanges lists those of an object's containers, and then any other that it names.
func (c *comparison) imageChanges(p *pair) (changes []drift.Change) {
	for _, w := range p.source.Workloads {
		changes = append(changes, c.History.ImageChanges(w)...)
	}
	locked := c.History.LockedFacts()[c.History.LockedAs(p.id)]
	if locked == nil {
		return changes
	}
	for _, other := range review.ImageChanges(locked, c.History.Facts(p.source, p.source.Parse)) {
		if !slices.ContainsFunc(changes, func(known drift.Change) bool { return known.Old == other.Old && known.New == other.New }) {
			changes = append(changes, drift.Change{Target: p.id, Setting: other.Place, Old: other.Old, New: other.New})
		}
	}
	return changes
}

// newImages returns the images that neither the lock nor the changes have.
func (c *comparison) newImages() (added []drift.Change) {
	for _, p := range c.pairs {
		if p.source.IsOwn() {
			continue
		}
		var named []drift.Change
		for _, w := range p.source.Workloads {
			named = append(named, c.History.AddedImages(w)...)
		}
		// Without facts, the lock does not say which other images there were.
		if c.History.LockedFacts() != nil && len(p.now.Images) > 0 {
			for _, place := range slices.Sorted(maps.Keys(p.now.Images)) {
				if image := p.now.Images[place]; !slices.ContainsFunc(named, func(known drift.Change) bool { return known.New == image }) {
					named = append(named, drift.Change{Target: p.id, Setting: place, New: image})
				}
			}
		}
		added = append(added, named...)
	}
	if len(added) == 0 {
		return nil
	}
	isKnown := c.knownImages()
	return slices.DeleteFunc(added, func(change drift.Change) bool { return isKnown[change.New] })
}

func (c *comparison) knownImages() map[string]bool {
	isKnown := map[string]bool{}
	for _, change := range c.review.Images {
		isKnown[change.New] = true
	}
	for _, w := range c.History.Lock.Workloads {
		for _, container := range w.Containers {
			isKnown[container.Image] = true
		}
	}
	for _, facts := range c.History.LockedFacts() {
		for _, image := range facts.Images {
			isKnown[image] = true
		}
	}
	return isKnown
}

// mostlyGoUp guards against two versions that were read from different places, such as a file's name and a label.
func mostlyGoUp(images []drift.Change) bool {
	balance := 0
	for _, change := range images {
		switch review.StepBetween(kube.ParseImage(change.Old).Tag, kube.ParseImage(change.New).Tag) {
		case review.Up, review.UpMajor:
			balance++
		case review.Down:
			balance--
		}
	}
	return balance > 0
}

// restarts reports whether the apply replaces the running pods of a workload or component.
func (c *comparison) restarts(p *pair, w *release.Workload) bool {
	keepsItsPods := []string{"CronJob", "Job", "ReplicaSet", "ReplicationController"}
	switch {
	case w.Slot.IsComponent():
		old := p.old.Components[w.ID.Component]
		return old != "" && old != p.now.Components[w.ID.Component]
	case slices.Contains(keepsItsPods, w.Slot.Builtin), p.summary.rollsOnDelete:
		return false
	}
	hasChanged := func(id kube.ID) bool {
		config := c.byID[id]
		return config != nil && config.old != nil && config.now != nil && config.old.Data != config.now.Data
	}
	return p.old.Template != p.now.Template || p.summary.rollsWithConfig && slices.ContainsFunc(p.summary.uses, hasChanged)
}

func hasConfigHash(w kube.Workload) bool {
	return w.Value.At(w.Template).Get("metadata", "annotations", setting.HashAnnotation) != nil
}
