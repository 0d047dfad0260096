package setting

import (
	"cmp"
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/validate"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// applyPodSecurity waits for the final workload, so that it covers a container that a patch adds.
func applyPodSecurity(e *Editor, mine *tree.Value) {
	e.podSecurity, e.securityLevel = e.origin, mine.Text()
}

func (e *Editor) finishPodSecurity(context Context) {
	trial := e.clone()
	// Baseline only forbids, so there is nothing to fill in for it.
	if e.securityLevel == "restricted" {
		trial.restrict()
	}
	if reasons := validate.PodSecurityViolations(trial.Workload, e.securityLevel, cmp.Or(context.Kubernetes, kube.DefaultVersion)); len(reasons) > 0 {
		e.report(finding.PassedOver, "", "left as it is, since "+e.securityLevel+" forbids what it asks for: "+textfmt.Join(reasons, "and", len(reasons)),
			"run it in a namespace that allows that, or take those settings away")
		return
	}
	if objection := e.objection(trial, context); objection != "" {
		e.report(finding.PassedOver, "", "left as it is, since otherwise "+objection, "")
		return
	}
	mayRunAsRoot := slices.ContainsFunc(e.Workload.Containers(), func(c kube.Container) bool {
		return e.securityOf(c, "runAsNonRoot") == nil && e.securityOf(c, "runAsUser") == nil
	})
	if mayRunAsRoot && e.securityLevel == "restricted" {
		trial.report(finding.SideEffect, "", "with runAsNonRoot and no runAsUser, a container starts only if its image has a numeric user other than root",
			"if one does not, set podSecurityContext.runAsUser")
	}
	*e = *trial
}

// securityOf returns a field of the security context that a container runs with.
func (e *Editor) securityOf(c kube.Container, field string) *tree.Value {
	return cmp.Or(c.Value.Get("securityContext", field).OrNil(), e.Workload.Pod().Get("securityContext", field).OrNil())
}

// restrict fills in what the restricted level needs, and changes no value that is there.
func (e *Editor) restrict() {
	needs := tree.NewMap().With("runAsNonRoot", tree.NewBool(true))
	if e.Workload.Pod().Get("os", "name").Text() != "windows" {
		needs = needs.With("seccompProfile", tree.NewStringMap("type", "RuntimeDefault")).With("allowPrivilegeEscalation", tree.NewBool(false)).
			With("capabilities", tree.NewMap().With("drop", tree.NewStrings("ALL")))
	}
	ofPod, ofContainer := Named("podSecurityContext"), Named("securityContext")
	for _, need := range needs.Fields() {
		// The pod's value also covers a sidecar that is injected later.
		isPodWide := ofPod.AppliesTo(e.Workload) && (Path{Setting: ofPod}).Field(need.Key).FieldType() != nil
		for _, c := range e.Workload.Containers() {
			switch at := ContainerName(c.Name); {
			case e.securityOf(c, need.Key) != nil && need.Key != "capabilities":
			case isPodWide:
				e.set(ofPod, "", tree.NewMap(need))
			case at != "" && e.canSet(ofContainer, at):
				e.set(ofContainer, at, tree.NewMap(need))
			}
		}
	}
}
