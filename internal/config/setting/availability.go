package setting

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"refit/internal/finding"
	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

func applyAvailability(e *Editor, mine *tree.Value) {
	if reason, hint := e.reasonToPassOver(mine.Text()); reason != "" {
		e.report(finding.PassedOver, "", "left as it is: "+reason, hint)
	} else if mine.Text() == "high" {
		e.makeHighlyAvailable()
	} else {
		e.makeSingle()
	}
}

func (e *Editor) reasonToPassOver(goal string) (reason, hint string) {
	w := e.Workload
	hasClaim := slices.ContainsFunc(w.Pod().Get("volumes").Items(), func(volume *tree.Value) bool { return volume.Get("persistentVolumeClaim") != nil })
	switch {
	case w.ID.Kind == "StatefulSet":
		return "the size of a StatefulSet is part of its data's layout", "set replicas if you know that it can change"
	case w.ID.Component != "":
		return "its operator decides what a change of size means", "set replicas if you know that it can change"
	case goal != "high":
		return "", ""
	case w.Replicas() == 0:
		return "the vendor ships it with 0 replicas", "set replicas to start it"
	case w.Value.Get("spec", "strategy", "type").Text() == "Recreate":
		return "its Recreate strategy suggests that two must never run at once", "set replicas if they may"
	case hasClaim:
		return "its replicas would share one volume claim", "set replicas if they can"
	case w.Replicas() == 1 && !e.exact:
		return "nothing shows that it may run twice", "name it in a rule of its own to raise it to 2"
	}
	return "", ""
}

func (e *Editor) makeHighlyAvailable() {
	if e.Workload.Replicas() < 2 {
		e.write(Named("replicas"), "", tree.NewInt(2))
	}
	if !e.spreadsOverHosts() {
		// Honor keeps tainted nodes, which the pods cannot use, from counting as empty hosts.
		spread := tree.NewMap().With("maxSkew", tree.NewInt(1)).With("topologyKey", tree.NewString(corev1.LabelHostname)).
			With("whenUnsatisfiable", tree.NewString("DoNotSchedule")).With("nodeTaintsPolicy", tree.NewString("Honor"))
		if e.Workload.Builtin == "Deployment" {
			spread = spread.With("matchLabelKeys", tree.NewStrings("pod-template-hash"))
		}
		e.set(Named("topologySpreadConstraints"), "", tree.NewList(spread))
	}
	e.letOnePodGoFirst()
}

func (e *Editor) makeSingle() {
	e.isSingle = true
	if e.Workload.Replicas() > 1 {
		e.write(Named("replicas"), "", tree.NewInt(1))
	}
	e.write(Named("affinity"), "", rewriteTerms(e.read("affinity"), tree.Keys(podAntiAffinity, required), func(term *tree.Value) *tree.Value {
		if e.selectsOwnPods(term) {
			return nil
		}
		return term
	}))
	isStrict := func(spread *tree.Value) bool { return spread.Get("whenUnsatisfiable").Text() == "DoNotSchedule" }
	if e.usesHostPorts() || slices.ContainsFunc(e.read("topologySpreadConstraints").Items(), isStrict) {
		e.letOnePodGoFirst()
	}
}

func (e *Editor) spreadsOverHosts() bool {
	terms := slices.Concat(e.read("affinity").Get(podAntiAffinity, required).Items(), e.read("topologySpreadConstraints").Items())
	return e.usesHostPorts() || slices.ContainsFunc(terms, func(term *tree.Value) bool {
		return term.Get("topologyKey").Text() == corev1.LabelHostname && e.selectsOwnPods(term)
	})
}

func (e *Editor) selectsOwnPods(term *tree.Value) bool {
	var spec *metav1.LabelSelector
	var own labels.Set
	apitypes.Decode(term.Get("labelSelector"), &spec)
	apitypes.Decode(e.Workload.PodLabels(), &own)
	selector, err := metav1.LabelSelectorAsSelector(spec)
	return err == nil && selector.Matches(own)
}

func (e *Editor) usesHostPorts() bool {
	hostNetwork := e.Workload.Pod().Get("hostNetwork").IsTrue()
	for _, container := range e.Workload.Containers() {
		for _, port := range container.Value.Get("ports").Items() {
			if number, _ := port.Get("hostPort").Int(); number > 0 || hostNetwork {
				return true
			}
		}
	}
	return false
}

// letOnePodGoFirst keeps a rollout from waiting for room that only an old pod can give up.
func (e *Editor) letOnePodGoFirst() {
	if e.Workload.Builtin != "Deployment" || e.read("strategy").Get("type").Text() == "Recreate" {
		return
	}
	unavailable := intstr.FromString("25%")
	apitypes.Decode(e.read("strategy").Get("rollingUpdate", "maxUnavailable"), &unavailable)
	if n, err := intstr.GetScaledValueFromIntOrPercent(&unavailable, e.Workload.Replicas(), false); err == nil && n == 0 {
		e.set(Named("strategy"), "", tree.NewMap().Set(tree.Keys("rollingUpdate", "maxUnavailable"), tree.NewInt(1)))
	}
}
