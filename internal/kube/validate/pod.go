package validate

import (
	"fmt"
	"math"
	"slices"

	"refit/internal/kube"
)

// pod is the pod template of a workload, or a Pod itself.
type pod struct {
	workload   kube.Workload
	meta, spec *field
	// containers has the init containers first.
	containers []container
}

type container struct {
	*field
	isInit bool
}

func (c container) isSidecar() bool { return c.isInit && c.Get("restartPolicy").Text() == "Always" }

func newPod(w kube.Workload, root *field) *pod {
	template := root.follow(w.Template)
	p := &pod{workload: w, meta: template.at("metadata"), spec: template.at("spec")}
	for _, list := range []string{"initContainers", "containers"} {
		for c := range p.spec.at(list).each() {
			p.containers = append(p.containers, container{c, list == "initContainers"})
		}
	}
	return p
}

// isPartial reports whether a controller may still fill in names, images and volumes.
func (p *pod) isPartial() bool { return p.workload.Builtin == "" }

// refuseAsPod records a problem that the server accepts in a template and refuses in a Pod.
func (p *pod) refuseAsPod(f *field, problem, hint string) {
	if p.workload.Builtin == "Pod" {
		f.refuse(problem, hint)
		return
	}
	f.suspect(problem+", so no Pod can be created", hint)
}

func (p *pod) check() {
	if p.workload.Builtin != "Pod" {
		checkMetadata(p.meta)
	}
	p.checkAnnotations()
	p.checkSettings()
	p.checkNetwork()
	p.checkScheduling()
	p.checkSecurity()
	p.checkVolumes()
	p.checkContainers()
	p.checkPodResources()
}

func (p *pod) checkSettings() {
	spec := p.spec
	for _, key := range []string{"serviceAccountName", "nodeName", "priorityClassName"} {
		spec.at(key).isEmptyOr(dnsName)
	}
	spec.at("runtimeClassName").is(dnsName)
	spec.at("preemptionPolicy").oneOf("PreemptLowerPriority", "Never")
	spec.at("restartPolicy").oneOf("", "Always", "OnFailure", "Never")
	spec.at("activeDeadlineSeconds").between(1, math.MaxInt32)
	if os := spec.at("os"); os.isSet() {
		os.at("name").requireOneOf("linux", "windows")
	}
	if ephemeral := spec.at("ephemeralContainers"); ephemeral.Len() > 0 {
		ephemeral.forbid("in a manifest")
	}
	for gate := range spec.at("readinessGates").each() {
		gate.at("conditionType").mustBe(labelKey)
	}
	for gate := range spec.at("schedulingGates").each() {
		gate.at("name").mustBe(labelKey)
	}
	spec.at("schedulingGates").unique("name")
	for claim := range spec.at("resourceClaims").each() {
		claim.at("name").mustBe(dnsLabel)
		claim.exactlyOne("resourceClaimName", "resourceClaimTemplateName")
		claim.at("resourceClaimName").is(dnsName)
		claim.at("resourceClaimTemplateName").is(dnsName)
	}
	spec.at("resourceClaims").unique("name")
	for secret := range spec.at("imagePullSecrets").each() {
		if name := secret.at("name"); !dnsName.accepts(name.Text()) {
			name.suspect(fmt.Sprintf("no pull secret can have the name %q", name.Text()), dnsName.hint)
		}
	}
}

func (p *pod) containerNames() []string {
	var names []string
	for _, c := range p.containers {
		names = append(names, c.Get("name").Text())
	}
	return names
}

func (p *pod) checkContainers() {
	if list := p.spec.at("containers"); list.Len() == 0 && !p.isPartial() {
		list.refuse("the pod has no container", "add one")
	}
	names := p.containerNames()
	for i, c := range p.containers {
		if names[i] != "" && slices.Contains(names[:i], names[i]) {
			c.at("name").refuse(fmt.Sprintf("two containers have the name %q", names[i]), "rename one; init containers count too")
		}
		p.checkContainer(c)
	}
}
