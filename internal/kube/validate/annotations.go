package validate

import (
	"reflect"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// checkAnnotations checks the annotations of a pod that mean something to the server.
func (p *pod) checkAnnotations() {
	for annotation := range p.meta.at("annotations").each() {
		key := annotation.name()
		prefix, name, _ := strings.Cut(key, "/")
		switch {
		case key == corev1.SeccompPodAnnotationKey:
			checkSeccompAnnotation(annotation, p.spec.at("securityContext"))
		case prefix+"/" == corev1.SeccompContainerAnnotationKeyPrefix:
			checkSeccompAnnotation(annotation, p.securityContextOf(name))
		case prefix+"/" == corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix:
			p.checkAppArmorAnnotation(annotation, p.securityContextOf(name))
		case key == corev1.PodDeletionCost:
			checkDeletionCost(annotation)
		case key == corev1.TolerationsAnnotationKey && annotation.Text() != "":
			checkTolerationsAnnotation(annotation)
		case key == corev1.MirrorPodAnnotationKey && p.spec.Get("nodeName").Text() == "":
			annotation.forbid("on a pod without a nodeName")
		}
	}
}

// securityContextOf returns nil when the pod has no container of that name.
func (p *pod) securityContextOf(name string) *field {
	for _, c := range p.containers {
		if c.Get("name").Text() == name {
			return c.at("securityContext")
		}
	}
	return nil
}

func checkDeletionCost(cost *field) {
	text := cost.Text()
	if _, err := strconv.ParseInt(text, 10, 32); err != nil || text[0] == '+' || text[0] == '0' && text != "0" {
		cost.refuse(cost.described()+" is not a whole number that fits 32 bits", `write one such as "100", with no plus sign or leading zero`)
	}
}

func checkTolerationsAnnotation(annotation *field) {
	list, err := tree.FromJSON([]byte(annotation.Text()))
	problems := inspect(list, annotation.run.version, nil, func(root *field) {
		for toleration := range root.child(tree.Step{Key: "tolerations"}, list).each() {
			checkToleration(toleration)
		}
	})
	isSound := err == nil && len(problems) == 0
	for _, mismatch := range apitypes.Check(list, reflect.TypeFor[[]corev1.Toleration]()) {
		isSound = isSound && mismatch.UnknownField
	}
	if !isSound {
		annotation.refuse(annotation.described()+" is not a valid list of tolerations", "use the tolerations setting; nothing reads this annotation")
	}
}
