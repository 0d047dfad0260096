package assess

import (
	"slices"

	"refit/internal/config/lock"
	"refit/internal/config/setting"
	"refit/internal/engine/match"
	"refit/internal/finding"
)

// checkVendorDefaults points out a default that gives way, or comes into use, through a change of the vendor's since the lock.
func checkVendorDefaults(c *Context, w *Workload) (found []finding.Finding) {
	locked := c.History.Locked(w.ID)
	if locked == nil {
		return nil
	}
	for _, d := range match.Defaults(w.Steps) {
		isOverruled := slices.ContainsFunc(match.Touches(w.Steps), func(t match.Touch) bool {
			return t.Container == d.Container && (t.Setting.Covers(d.Path) || d.Path.Covers(t.Setting))
		})
		sources := d.Sources()
		then, isKnown := lockedSource(c, w, locked, sources)
		now := slices.IndexFunc(sources, func(source setting.Field) bool { return source.Read(w.Vendor) != nil })
		isUsed := slices.ContainsFunc(w.Defaults, func(t match.Touch) bool { return d.Is(setting.Field{Path: t.Setting, Container: t.Container}) })
		report := func(source setting.Field, problem string) {
			f := finding.New(finding.VendorChanged, w.ID.In(string(source.Container)), "%s", problem).As(finding.Note).WithActions(finding.TakeNote)
			f = f.At(source.Path.String(), d.Origin)
			if !slices.ContainsFunc(found, func(old finding.Finding) bool { return old.Target == f.Target && old.Setting == f.Setting }) {
				found = append(found, f)
			}
		}
		switch {
		case isOverruled || !isKnown:
		case then < 0 && now >= 0:
			report(sources[now], "the vendor now sets "+shownValue(sources[now], w)+", which wins over your default")
		case then >= 0 && isUsed:
			report(sources[then], "the vendor no longer sets it, so your default applies")
		}
	}
	return found
}

// lockedSource returns the index of the first field for which the lock has a value, or -1.
func lockedSource(c *Context, w *Workload, locked *lock.Workload, sources []setting.Field) (index int, isKnown bool) {
	for i, source := range sources {
		container := c.History.LockedAs(w.ID.In(string(source.Container))).Container
		if value, recorded := locked.Value(setting.ContainerName(container), source.Path); !recorded || source.Path.Stated(value) != nil {
			return i, recorded
		}
	}
	return -1, true
}

// shownValue leaves out free text, such as a variable's, which may be a secret.
func shownValue(f setting.Field, w *Workload) string {
	if !f.Path.IsSchedulingOrResources() {
		return "it"
	}
	return "it to " + f.Path.Show(f.Read(w.Vendor))
}
