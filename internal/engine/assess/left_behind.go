package assess

import (
	"maps"
	"slices"
	"strings"

	"refit/internal/config/setting"
	"refit/internal/engine/edit"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/hostpath"
	"refit/internal/kube/leftbehind"
	"refit/internal/yaml/tree"
)

// editedObjects returns a function that gives the objects of a kind after the rules, in the vendor's namespaces.
func editedObjects(plan *edit.Plan) func(kind string) []*tree.Value {
	return func(kind string) (values []*tree.Value) {
		for _, o := range parseAll(plan.Matches.Release, func(id kube.ID) bool { return id.HasKind(kind) }) {
			if edited := plan.Object(o.source, o.value); !edited.IsDropped() {
				values = append(values, edited.Unmoved)
			}
		}
		return values
	}
}

// checkLeftBehind reports what had to change along with an edit, and did not.
func checkLeftBehind(c *Context, w *Workload) (found []finding.Finding) {
	var problems []leftbehind.Problem
	if w.Vendor.Value != w.Unmoved.Value {
		problems = leftbehind.Find(w.Vendor, w.Unmoved, c.others)
	}
	if s := w.Source.Slot; s.IsComponent() && w.Object.Vendor != w.Object.Unmoved {
		before := leftbehind.Component{Workload: w.Vendor, Object: w.Object.Vendor, InObject: s.InObject}
		after := leftbehind.Component{Workload: w.Unmoved, Object: w.Object.Unmoved, InObject: s.InObject}
		problems = append(problems, leftbehind.FindInComponent(before, after)...)
	}
	for _, p := range problems {
		if p.UnlessPlaced && w.Placement != nil && len(w.Placement.Eligible) > 0 {
			continue
		}
		found = append(found, w.blame(c, leftBehind(w.ID, p.Harmful, p.Problem).WithHint("%s", p.Hint), p.Path))
	}
	return found
}

func leftBehind(target kube.ID, isHarmful bool, problem string) finding.Finding {
	f := finding.New(finding.LeftBehind, target, "%s", problem)
	if !isHarmful {
		return f.As(finding.Note)
	}
	return f
}

// checkHostPathMentions points out a moved host folder in a ConfigMap or custom resource, where hostPaths does not reach.
func checkHostPathMentions(c *Context, _ *Release) (found []finding.Finding) {
	for _, rule := range c.Matches.WorkloadRules() {
		folders := setting.HostFolders(rule.Values.Get("hostPaths"))
		for _, old := range slices.Sorted(maps.Keys(folders)) {
			for _, object := range c.Release.Objects() {
				if !object.MayNameImages() || !strings.Contains(object.Document.Body, old) {
					continue
				}
				var at tree.Path
				c.Plan.Object(object, object.Parse()).Unmoved.Walk(func(path tree.Path, value *tree.Value) bool {
					if at == nil && (hostpath.Folders{old: folders[old]}).Mentions(value.Text()) {
						at = slices.Clone(path)
					}
					return at == nil
				})
				if at != nil {
					f := finding.New(finding.PassedOver, object.ID, "%s names %s, which hostPaths does not move outside a workload", at, old)
					found = append(found, f.WithHint("if it means the host's folder, use an objects patch").At("hostPaths", rule.Origin.Key("hostPaths")))
				}
			}
		}
	}
	return found
}
