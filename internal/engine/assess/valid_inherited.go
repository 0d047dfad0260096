package assess

import (
	"slices"

	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube/release"
	"refit/internal/kube/validate"
	"refit/internal/yaml/tree"
)

// The functions here tell the problems that the vendor's file already has from those that the overlay causes.

// inherit points f at a problem that an object had before any rule. In one of the user's own, it stays as grave as it is.
func inherit(object *release.Object, f finding.Finding, at finding.Location) finding.Finding {
	if object.IsOwn() {
		return f.In(f.Setting, at)
	}
	return inVendorsFile(f, at)
}

// inVendorsFile turns f into a warning about a problem that the overlay did not cause.
func inVendorsFile(f finding.Finding, at finding.Location) finding.Finding {
	f.Problem = "in the vendor's file: " + f.Problem
	return f.In(f.Setting, at).As(finding.Warning)
}

// severityAsNews weighs a fault in a new release's workload that no rule reaches. It is a warning if the fault is new,
// a note if the locked release is not at hand to tell, and else "".
func (w *Workload) severityAsNews(c *Context, problem validate.Problem) finding.Severity {
	if !problem.Invalid || !c.History.Differs() {
		return ""
	}
	isSame := func(other validate.Problem) bool { return other.Problem == problem.Problem }
	switch old := c.History.LockedValue(c.History.LockedAs(w.ID.Object())); {
	case old == nil && c.History.Locked(w.ID) != nil:
		return finding.Note
	case old != nil && slices.ContainsFunc(validate.Workload(w.Source.In(old), c.asShipped), isSame):
		return ""
	}
	return finding.Warning
}

// inheritance pairs the result's problems with those that the vendor's object has too.
type inheritance struct {
	left        []validate.Problem
	isSameField func(inVendor, inResult tree.Path) bool
}

func newInheritance(vendors []validate.Problem, isSameField func(inVendor, inResult tree.Path) bool) *inheritance {
	return &inheritance{slices.Clone(vendors), isSameField}
}

// take returns where the vendor has a problem. Each of the vendor's problems is taken at most once.
func (in *inheritance) take(problem validate.Problem) (tree.Path, bool) {
	for i, old := range in.left {
		if old.Problem == problem.Problem && in.isSameField(old.Path, problem.Path) {
			in.left = slices.Delete(in.left, i, i+1)
			return old.Path, true
		}
	}
	return nil, false
}

// hasSameKeys ignores positions in lists, which removals shift.
func hasSameKeys(a, b tree.Path) bool {
	return slices.EqualFunc(a, b, func(a, b tree.Step) bool { return a.Key == b.Key })
}

// isSameField is [hasSameKeys], but minds which container is meant.
func (w *Workload) isSameField(inVendor, inResult tree.Path) bool {
	if !hasSameKeys(inVendor, inResult) {
		return false
	}
	_, before := setting.Owner(w.Vendor, inVendor)
	_, after := setting.Owner(w.Result, inResult)
	return before == after
}
