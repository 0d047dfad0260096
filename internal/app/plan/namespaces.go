package plan

import (
	"context"

	"refit/internal/app/installed"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/validate"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// refuseByNamespace refuses the new objects that their namespace would not take.
func (p planner) refuseByNamespace(ctx context.Context, objects []Object) error {
	applied := map[string]Object{}
	for _, o := range objects {
		if o.ID.HasKind("Namespace.") {
			applied[o.ID.Name] = o
		}
	}
	for i, o := range objects {
		if o.Action != Create || o.ID.Namespace == "" {
			continue
		}
		namespace, isApplied := applied[o.ID.Namespace]
		if !isApplied {
			found, err := p.cluster.Look(ctx, kube.ID{Kind: "Namespace", Name: o.ID.Namespace}, "whether the namespaces of new objects would take them")
			if err != nil {
				return err
			}
			if found.State == installed.Absent {
				f := finding.New(finding.Invalid, o.ID, "neither %s nor the release has the namespace %s", p.cluster.Name(), o.ID.Namespace)
				objects[i] = o.refused(f.WithHint("create it first, or list it under add"))
				continue
			}
			namespace = Object{current: found.Value, after: found.Value}
		}
		if namespace.current.Get("status", "phase").Text() == "Terminating" {
			f := finding.New(finding.Invalid, o.ID, "the namespace %s is being deleted, and takes no new object", o.ID.Namespace)
			objects[i] = o.refused(f.WithHint("wait until it is gone, and create it again"))
		} else if o.ID.HasKind("Pod.") && namespace.current != nil {
			objects[i] = o.refused(p.podSecurity(o, namespace.after)...)
		}
	}
	return nil
}

// podSecurity reports a bare Pod that its namespace's level rules out. The server takes any other workload, and refuses only its pods.
func (p planner) podSecurity(o Object, namespace *tree.Value) []finding.Finding {
	pod, _ := kube.AsWorkload(o.after.Set(tree.Keys("metadata", "namespace"), tree.NewString(o.ID.Namespace)))
	admission := validate.NewContext(nil).Over(validate.NewContext([]*tree.Value{namespace})).On(p.result.Kubernetes)
	var violations []string
	var hint string
	for _, problem := range validate.PodSecurity(pod, admission) {
		violations, hint = append(violations, problem.Brief), problem.Hint
	}
	if len(violations) == 0 {
		return nil
	}
	f := finding.New(finding.Invalid, o.ID, "Pod Security refuses it: %s", textfmt.Join(violations, "and", 4))
	f.Items, f.Hint = violations, hint
	return []finding.Finding{f}
}
