package assess

import (
	"slices"

	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube/crdschema"
	"refit/internal/kube/release"
	"refit/internal/kube/validate"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// checkAgainstCRD holds an edited or added custom resource to its CRD, if that is in the release.
func checkAgainstCRD(c *Context, o *Object) (found []finding.Finding) {
	definition := func() *release.Definition { return c.Release.DefinitionOf(o.Source) }
	if tree.Equal(o.Vendor, o.Unmoved) && !o.Source.IsOwn() || definition() == nil || o.Unmoved.Get("apiVersion").Text() != o.Source.APIVersion {
		return nil
	}
	crd := definition().Value()
	if len(c.Matches.PatchesOf(definition().Object)) > 0 {
		crd = c.Plan.Object(definition().Object, crd).Result
	}
	schema, _ := crdschema.Of(crd, o.Source.Version())
	problems, isFinished := schema.Check(o.Result)
	if !isFinished {
		f := finding.New(finding.Refused, o.ID, "holding it to its CRD takes more than the limit of %d steps", crdschema.MaxSteps)
		return []finding.Finding{f.WithHint("look in the CRD for a huge pattern or enum, and remove it with an objects patch").In("", o.Locate(nil))}
	}
	vendors, _ := schema.Check(o.Vendor)
	inherited := newInheritance(asProblems(vendors), hasSameKeys)
	for _, problem := range asProblems(problems) {
		f := o.blameEdit(c, findingOf(o.ID, problem), problem.Path)
		if path, isVendors := inherited.take(problem); !isVendors {
			found = append(found, f)
		} else if o.Source.IsOwn() {
			found = append(found, f.In(f.Setting, o.Locate(path)))
		} else if c.ValidateAll {
			found = append(found, inVendorsFile(f, o.Locate(path)).As(finding.Note)) // a webhook may put it right first
		}
	}
	if messages := schema.RulesAbout(o.Vendor, o.Unmoved); len(messages) > 0 && len(found) == 0 && len(c.Matches.PatchesOf(o.Source)) > 0 {
		f := finding.New(finding.PassedOver, o.ID, "the CRD has CEL rules about what you change, which refit does not evaluate")
		f = f.WithDetail("they say: %s", textfmt.Join(messages, "and", 2)).WithHint("try it with kubectl apply --dry-run=server")
		found = append(found, o.blameEdit(c, f, nil))
	}
	return found
}

func asProblems(refusals []crdschema.Problem) []validate.Problem {
	problems := make([]validate.Problem, len(refusals))
	for i, refusal := range refusals {
		problems[i] = validate.Problem{Invalid: true, Path: refusal.Path, Problem: refusal.Problem, Hint: refusal.Hint}
	}
	return problems
}

// blameEdit points f at the setting that was written at a path of the object, or else at its last patch.
func (o *Object) blameEdit(c *Context, f finding.Finding, path tree.Path) finding.Finding {
	f.Setting = path.String()
	for _, rule := range slices.Backward(c.Matches.PatchesOf(o.Source)) {
		if !rule.Drop && rule.PatchFor(o.Vendor).At(path) != nil {
			return f.At(f.Setting, rule.Origin.Key("patch").Join(path))
		}
	}
	nearest := 0
	for _, w := range o.Workloads {
		for _, t := range w.Touches() {
			own := w.Source.Slot.InObject(o.Unmoved, t.Setting.Locate(w.Unmoved, t.Container))
			if path.HasPrefix(own) && len(own) >= nearest && t.Setting.Shape != setting.Intent {
				f.Origin, nearest = t.Origin, len(own)
			} else if f.Origin.IsZero() {
				f.Origin = t.Origin
			}
		}
	}
	if !f.Origin.IsZero() {
		return f
	}
	return o.blamePatch(c, f, path)
}
