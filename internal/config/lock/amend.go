package lock

import (
	"maps"
	"slices"

	"refit/internal/config/setting"
	"refit/internal/kube"
	"refit/internal/kube/rename"
	"refit/internal/yaml/tree"
)

// The methods here move a lock forward one reviewed change at a time. They keep the old
// digest, so whatever has not been reviewed is still reported.

// amend passes a copy of the workload with the given identity through change.
func (l *Lock) amend(id kube.ID, change func(w *Workload)) *Lock {
	next := new(*l)
	next.Workloads = slices.Clone(l.Workloads)
	for i, old := range next.Workloads {
		if old.ID == id.In("") {
			w := *old
			w.Containers = slices.Clone(old.Containers)
			change(&w)
			next.Workloads[i] = &w
		}
	}
	return next
}

// Without returns the lock without a workload or container.
func (l *Lock) Without(id kube.ID) *Lock {
	next := l.amend(id, func(w *Workload) {
		w.Containers = slices.DeleteFunc(w.Containers, func(c rename.Container) bool { return c.Name == id.Container })
	})
	next.Workloads = slices.DeleteFunc(next.Workloads, func(w *Workload) bool { return w.ID == id })
	return next
}

// With returns the lock with current in it or, if a container is named, with that container of it.
// lockedAs is the identity that the workload has in the lock.
func (l *Lock) With(lockedAs kube.ID, current *Workload, container string) *Lock {
	if container == "" {
		next := l.Without(lockedAs)
		next.Workloads = append(next.Workloads, current)
		return next
	}
	return l.amend(lockedAs, func(w *Workload) {
		for _, c := range current.Containers {
			if c.Name == container {
				w.Containers = append(w.Containers, c)
				w.setValues(setting.ContainerName(container), current.valuesOf(setting.ContainerName(container)))
			}
		}
	})
}

// Renamed returns the lock with a workload or container under its new name. If the lock
// has that name already, the old one just goes.
func (l *Lock) Renamed(from kube.ID, to kube.ID, immutable *tree.Value) *Lock {
	if from.Container == "" && l.Find(to) != nil {
		return l.Without(from)
	}
	if w := l.Find(from); from.Container != "" && w != nil && slices.Contains(w.ContainerNames(), setting.ContainerName(to.Container)) {
		return l.Without(from)
	}
	next := l.amend(from, func(w *Workload) {
		if from.Container == "" {
			w.ID, w.Immutable = to, immutable
			return
		}
		for i := range w.Containers {
			if w.Containers[i].Name == from.Container {
				w.Containers[i].Name = to.Container
				w.setValues(setting.ContainerName(to.Container), w.valuesOf(setting.ContainerName(from.Container)))
			}
		}
	})
	if values, isPatched := l.Objects[from]; isPatched {
		next = next.WithObject(to, values)
	}
	return next.withFactsCarriedOver(from, to)
}

// WithValue returns the lock with the vendor's new value of p.
func (l *Lock) WithValue(id kube.ID, p setting.Path, value *tree.Value) *Lock {
	at := setting.ContainerName(id.Container)
	replace := func(whole *tree.Value) *tree.Value {
		if value == nil {
			return p.Without(whole)
		}
		return p.With(whole, value)
	}
	return l.amend(id, func(w *Workload) {
		switch i := slices.Index(w.ContainerNames(), at) - 1; {
		case p.Shape == setting.Image && i >= 0:
			w.Containers[i].Image = setting.ImageText(replace(tree.NewString(w.Containers[i].Image)))
		case p.IsSchedulingOrResources():
			w.setValues(at, Values{w.valuesOf(at).With(p.Key, replace(w.valuesOf(at).Get(p.Key)))})
		default:
			w.setValues(at, w.valuesOf(at).Record(p.String(), RedactPart(p, value)))
		}
	})
}

// WithImmutable returns the lock with a workload's new immutable fields.
func (l *Lock) WithImmutable(id kube.ID, fields *tree.Value) *Lock {
	return l.amend(id, func(w *Workload) { w.Immutable = fields })
}

// WithObject returns the lock with the vendor's new values for a patched object.
func (l *Lock) WithObject(id kube.ID, values Values) *Lock {
	next := new(*l)
	next.Objects = map[kube.ID]Values{}
	maps.Copy(next.Objects, l.Objects)
	next.Objects[id] = values
	return next
}

// WithIDs returns the lock with each identity passed through change. It returns l itself if none changes.
func (l *Lock) WithIDs(change func(id kube.ID, isWorkload bool) kube.ID) *Lock {
	next, changed := new(*l), false
	next.Workloads, next.Objects = slices.Clone(l.Workloads), map[kube.ID]Values{}
	for i, old := range l.Workloads {
		if id := change(old.ID, true); id != old.ID {
			w := *old
			w.ID, next.Workloads[i], changed = id, &w, true
		}
	}
	for old, values := range l.Objects {
		id := change(old, false)
		next.Objects[id], changed = values, changed || id != old
	}
	if !changed {
		return l
	}
	return next
}
