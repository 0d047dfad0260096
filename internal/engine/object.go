package engine

import (
	"slices"

	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/placement"
	"refit/internal/kube/release"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// objectEdit takes one object through the overlay.
type objectEdit struct {
	*run
	*Outcome
	*binder
	object *release.Object
	// value starts as vendor, and is nil once the object is dropped.
	vendor, value *tree.Value
	steps         []step
}

func (r *run) startEdit(object *release.Object, vendor *tree.Value) *objectEdit {
	return &objectEdit{run: r, Outcome: &Outcome{}, binder: r.history.binder(), object: object, vendor: vendor, value: vendor}
}

func (e *objectEdit) add(f finding.Finding) { e.findings = append(e.findings, f) }

func (e *objectEdit) perform() {
	if e.object.Layout != nil {
		e.editWorkload()
	} else {
		e.editOther()
	}
	if e.value != nil {
		e.comparePatched()
		e.noteUnmirrored()
		unmoved := e.value
		e.moveNamespaces()
		e.noteMove(unmoved)
	}
	e.Changed, e.Dropped = !tree.Equal(e.vendor, e.value), e.value == nil
}

func (e *objectEdit) editOther() {
	e.applyPatches()
	if e.value != nil && e.value != e.vendor {
		e.judgeObject()
	}
}

func (e *objectEdit) editWorkload() {
	vendor := e.object.As(e.vendor)
	e.steps = e.plan(vendor, e.rulesOf[e.object])
	pass := edit(vendor, e.steps, e.nodes())
	e.value = pass.Workload.Value
	e.attempts = append(e.attempts, pass.attempts...)
	e.applyPatches()
	if e.value == nil {
		return
	}
	pass.Workload = e.object.As(e.value)
	pass.Finish(e.surroundings())
	e.value = pass.Workload.Value
	e.findings = append(e.findings, pass.Findings...)
	if e.Thorough || len(e.steps) > 0 || e.value != e.vendor {
		e.judgeWorkload(vendor, pass)
	}
	e.compareWithLock(vendor)
	e.compareLabels(vendor)
}

func (r *run) surroundings() setting.Surroundings {
	around := setting.Surroundings{Config: r.config}
	if r.Cluster != nil {
		around.Eligible = func(w kube.Workload) int { return len(placement.Simulate(w, r.Cluster.Nodes).Eligible) }
	}
	return around
}

// noteUnmirrored points out images in a ConfigMap or custom resource, where imageMirrors does not reach.
func (e *objectEdit) noteUnmirrored() {
	for _, rule := range e.mirroring {
		if !e.object.MayNameImages() {
			return
		}
		mirrors := rule.Values.Get("imageMirrors")
		left := slices.DeleteFunc(setting.LooseImages(e.value), func(image string) bool { return !setting.IsMirroredBy(image, mirrors) })
		if len(left) > 0 {
			e.add(finding.New(finding.PassedOver, e.object.ID, "this names %s, which mirrors do not reach outside a workload; use an objects patch",
				textfmt.Join(left, "and", 3)).
				At("imageMirrors", rule.Path.Key("imageMirrors")))
			return
		}
	}
}
