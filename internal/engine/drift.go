package engine

import (
	"slices"
	"strings"

	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// thenUpgrade ends the advice on a change since the lock, except during that very upgrade.
const thenUpgrade = ", then run refit upgrade"

func withoutUpgradeAdvice(found []finding.Finding) []finding.Finding {
	for i := range found {
		found[i].Message = strings.TrimSuffix(found[i].Message, thenUpgrade)
	}
	return found
}

// compareWithLock reports what the vendor has changed under the overlay's feet.
func (e *objectEdit) compareWithLock(vendor kube.Workload) {
	locked := e.history.locked[vendor.ID]
	if locked == nil {
		return
	}
	touches := touchesOf(e.steps)
	overridesPlacement := false
	for i, t := range touches {
		isOverruled := slices.ContainsFunc(touches[i+1:], func(later touch) bool { return later.at == t.at && later.Setting.Covers(t.Setting) })
		if !isOverruled && e.compareValue(vendor, locked, t) && t.Setting.IsPlacement() {
			overridesPlacement = true
		}
	}
	e.comparePlacement(vendor, locked, touches, overridesPlacement)
	if locked.ID == vendor.ID {
		e.compareImmutable(vendor, locked)
	}
}

// labelPaths returns the labels of a workload and its pods that a rule's matchLabels reads.
func labelPaths(rule *rules.Rule) (paths []setting.Path) {
	for _, key := range rule.MatchLabels.Keys() {
		for _, name := range []string{"labels", "podLabels"} {
			paths = append(paths, setting.Path{Setting: setting.Named(name)}.Entry(key))
		}
	}
	return paths
}

// compareLabels reports a workload that the vendor's new labels take out of a rule's reach.
// The lock has these labels only for the workloads that the rule did reach.
func (e *objectEdit) compareLabels(vendor kube.Workload) {
	locked := e.history.locked[vendor.ID]
	if locked == nil {
		return
	}
	for _, rule := range e.globs {
		if !rule.Matches(vendor.ID) || rule.Excepts(vendor.ID.Name) || slices.Contains(e.rulesOf[e.object], rule) {
			continue
		}
		for _, p := range labelPaths(rule) {
			old, _ := locked.Value("", p)
			if now := p.Read(vendor, ""); old != nil && tree.Equal(old, rule.MatchLabels.Get(p.Name)) && !tree.Equal(old, now) {
				const format = "the vendor changed it from %s to %s, so the rule no longer reaches this workload; adjust matchLabels if it should"
				f := finding.New(finding.VendorChanged, vendor.ID, format+thenUpgrade, p.Show(old), p.Show(now))
				e.add(f.At(p.String(), rule.Path.Key("matchLabels", p.Name)))
			}
		}
	}
}

func sameValue(p setting.Path, a, b *tree.Value) bool {
	return tree.Equal(a, b) || p.Key == "resources" && apitypes.SameQuantity(a, b)
}

// compareValue reports whether it warned of a change to the value that t overrides.
func (e *objectEdit) compareValue(vendor kube.Workload, locked *lock.Workload, t touch) bool {
	p, target := t.Setting, vendor.ID.In(string(t.at))
	// What adds to the vendor's placement overrides nothing, and is compared as a whole.
	if p.Shape == setting.Intent || p.IsPlacement() && (p.Shape != setting.Map || t.Value == nil) {
		return false
	}
	old, recorded := locked.Value(setting.ContainerName(e.history.lockedAs(target).Container), p)
	now, mine := lock.RedactPart(p, p.Read(vendor, t.at)), lock.RedactPart(p, t.Value)
	switch {
	case !recorded || sameValue(p, old, now):
	case !sameValue(p, now, mine):
		e.add(vendorChanged(target, p.Show(old), p.Show(now), mine, p.Show).At(p.String(), t.Origin))
		return true
	case !p.IsPlacement():
		e.adopt(target, p.String(), t.Origin)
	}
	return false
}

func vendorChanged(target kube.ID, old, now string, mine *tree.Value, show func(*tree.Value) string) finding.Finding {
	yours := "you remove it"
	if mine != nil {
		yours = "yours is " + textfmt.Brief(show(mine))
	}
	return finding.New(finding.VendorChanged, target, "the vendor changed it from %s to %s, and %s; check that this still suits"+thenUpgrade,
		textfmt.Brief(old), textfmt.Brief(now), yours)
}

// adopt gives the good news, which stands in place of a removal's no-effect.
func (e *objectEdit) adopt(target kube.ID, name string, origin tree.Path) {
	e.add(finding.New(finding.Adopted, target, "the vendor now does this itself, so you can delete it from the overlay").At(name, origin))
	e.excuse(origin)
}

// excuse keeps a part of the overlay from being reported as having no effect.
func (e *objectEdit) excuse(origin tree.Path) {
	for i := range e.attempts {
		if slices.Equal(e.attempts[i].origin, origin) {
			e.attempts[i].worked = true
		}
	}
}
