package validate

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// podSecurity holds the admission plugin's own evaluator for each version, which is what "latest" means to it.
var podSecurity = func() map[kube.Version]func() policy.Evaluator {
	evaluators := map[kube.Version]func() policy.Evaluator{}
	for version := kube.OldestVersion; version <= kube.NewestVersion; version++ {
		evaluators[version] = sync.OnceValue(func() policy.Evaluator {
			evaluator, err := policy.NewEvaluator(policy.DefaultChecks(), new(api.MajorMinorVersion(1, int(version))))
			if err != nil {
				panic(err) // only for malformed checks, and these are the library's own
			}
			return evaluator
		})
	}
	return evaluators
}()

// fieldOfReason leads from a pod spec or a container to the field behind a violation, since the
// evaluator gives no path. A reason that is missing here is reported on the spec or container.
var fieldOfReason = map[string][]string{
	"allowPrivilegeEscalation != false": {"securityContext", "allowPrivilegeEscalation"},
	"forbidden AppArmor profile":        {"securityContext", "appArmorProfile"},
	"forbidden AppArmor profiles":       {"securityContext", "appArmorProfile"},
	"forbidden sysctls":                 {"securityContext", "sysctls"},
	"hostPort":                          {"ports"},
	"hostProcess":                       {"securityContext", "windowsOptions", "hostProcess"},
	"non-default capabilities":          {"securityContext", "capabilities", "add"},
	"privileged":                        {"securityContext", "privileged"},
	"procMount":                         {"securityContext", "procMount"},
	"runAsNonRoot != true":              {"securityContext", "runAsNonRoot"},
	"runAsUser=0":                       {"securityContext", "runAsUser"},
	"seLinuxOptions":                    {"securityContext", "seLinuxOptions"},
	"seccompProfile":                    {"securityContext", "seccompProfile"},
	"unrestricted capabilities":         {"securityContext", "capabilities"},
}

// PodSecurity returns just those problems of [Workload] that come of the level which w's namespace enforces. Each has a Brief.
func PodSecurity(w kube.Workload, release *Context) []Problem {
	path, t := schemaOf(w)
	kept, _ := dropGated(w.Value, path, t, release.Version())
	root := newRoot(kept, release.Version())
	newPod(w, root).checkPodSecurity(release)
	return root.finish()
}

func (p *pod) checkPodSecurity(release *Context) {
	namespace := release.one(indexKey{kind: "Namespace", name: p.workload.ID.Namespace})
	labels := namespace.Get("metadata", "labels")
	level, err := api.ParseLevel(labels.Get(api.EnforceLevelLabel).Text())
	if err != nil || level == api.LevelPrivileged {
		return
	}
	version, _ := api.ParseVersion(labels.Get(api.EnforceVersionLabel).Text()) // latest, unless the label names another
	enforced := api.LevelVersion{Level: level, Version: version}
	// Only the hint names the namespace and its level, so that a problem stays the same when the workload moves.
	hint := func(result policy.CheckResult) string {
		fix := "change the pod"
		if isOnlyMissingValue(result) {
			fix = "change the pod (podSecurity: restricted fills in what is unset)"
		}
		return fmt.Sprintf("namespace %s enforces %s; %s%s", p.workload.ID.Namespace, enforced, fix, release.orChange(namespace, "the Namespace's "+api.EnforceLevelLabel+" label"))
	}

	var meta metav1.ObjectMeta
	apitypes.Decode(p.meta.Get("annotations"), &meta.Annotations)
	var reported []policy.CheckResult
	for _, part := range p.securityParts() {
		for _, result := range podSecurity[p.spec.run.version]().EvaluatePod(enforced, &meta, &part.spec) {
			if result.Allowed || slices.Contains(reported, result) || p.isPartial() && isOnlyMissingValue(result) {
				continue
			}
			reported = append(reported, result)
			violation := fmt.Sprintf("%s (%s)", result.ForbiddenReason, result.ForbiddenDetail)
			p.refuseAsPod(part.at(fieldOfReason[result.ForbiddenReason]...), "Pod Security violation: "+violation, hint(result))
			p.spec.run.problems[len(p.spec.run.problems)-1].Brief = violation
		}
	}
}

// isOnlyMissingValue reports whether setting a field would end a violation, which a controller may still do.
func isOnlyMissingValue(result policy.CheckResult) bool {
	return strings.Contains(result.ForbiddenDetail, " must set ") && !strings.Contains(result.ForbiddenDetail, " must not ")
}

// podPart is a field of a pod, and a spec that holds just that field and the pod-wide settings.
type podPart struct {
	*field
	spec corev1.PodSpec
}

// securityParts splits a pod, pod-wide settings first. The evaluator lists all offenders in one message,
// so for a whole pod an edit to one container would change the problems of the others.
func (p *pod) securityParts() []podPart {
	var shared corev1.PodSpec
	apitypes.Decode(p.spec.Get("os"), &shared.OS)
	apitypes.Decode(p.spec.Get("hostUsers"), &shared.HostUsers)
	apitypes.Decode(p.spec.Get("securityContext"), &shared.SecurityContext)
	parts := []podPart{{p.spec, shared}}
	add := func(f *field, key string, value *tree.Value) {
		part := podPart{f, shared}
		apitypes.Decode(tree.NewMap(tree.Field{Key: key, Value: value}), &part.spec)
		parts = append(parts, part)
	}
	for _, key := range hostNamespaces {
		if f := p.spec.at(key); f.isSet() {
			add(f, key, f.Value)
		}
	}
	for volume := range p.spec.at("volumes").each() {
		// The server makes a volume without a source an emptyDir before admission.
		if slices.ContainsFunc(volume.Fields(), func(f tree.Field) bool { return f.Key != "name" && !f.Value.IsUnset() }) {
			add(volume, "volumes", tree.NewList(volume.Value))
		}
	}
	for _, c := range p.containers {
		add(c.field, "containers", tree.NewList(c.Value))
	}
	return parts
}

// PodSecurityViolations returns the admission plugin's reasons to refuse w's pods at a level, such as "restricted".
func PodSecurityViolations(w kube.Workload, level string, version kube.Version) (reasons []string) {
	version = version.NearestKnown()
	var template corev1.PodTemplateSpec
	apitypes.Decode(w.Value.At(w.Template).Get("metadata", "annotations"), &template.Annotations)
	for _, part := range newPod(w, newRoot(w.Value, version)).securityParts() {
		for _, result := range podSecurity[version]().EvaluatePod(api.LevelVersion{Level: api.Level(level), Version: api.LatestVersion()}, &template.ObjectMeta, &part.spec) {
			if !result.Allowed {
				reasons = append(reasons, result.ForbiddenReason)
			}
		}
	}
	slices.Sort(reasons)
	return slices.Compact(reasons)
}
