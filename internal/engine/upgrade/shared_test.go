package upgrade_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/engine/upgrade"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// onePolicy is the text of the only file that there is to extend.
type onePolicy string

func (p onePolicy) Shared(path string) (*rules.Overlay, error) {
	return rules.ParseShared(path, string(p))
}
func (onePolicy) Identity(path string) string { return path }

// extending returns an overlay that has a policy's rules by way of extends.
func extending(t *testing.T, policy *rules.Overlay) *rules.Overlay {
	overlay, err := parseOverlay(t, "extends: policy.yaml\n").Link(onePolicy(policy.Text()))
	if err != nil {
		t.Fatal(err)
	}
	return overlay
}

// Each step does what it would do to the same rules in the overlay itself, or is refused with the line to change.
func TestSharedRulesKeepTheirMeaning(t *testing.T) {
	var copied, overridden, refused int
	for seed := range seeds(60) {
		oldText, nextText := draw{rand.New(rand.NewPCG(seed, 1))}.pair()
		old, next := parse(t, oldText), parse(t, nextText)
		policy := draw{rand.New(rand.NewPCG(seed, 2))}.overlay(t, old)
		overlay := extending(t, policy)
		in := engine.Input{Release: next, Overlay: overlay, Lock: upgrade.NewLock(old, overlay)}
		alone := engine.Input{Release: next, Overlay: policy, Lock: in.Lock}
		// require reads the saved overlay afresh, beside the policy as it was.
		require := func(what string, after, want engine.Input, err error) (isChanged bool) {
			t.Helper()
			if err != nil && strings.Contains(err.Error(), "the rule at policy.yaml:") {
				refused++
				return false
			}
			if err == nil {
				after.Overlay, _ = rules.Parse(overlay.Name, after.Overlay.Text())
				after.Overlay, _ = after.Overlay.Link(onePolicy(policy.Text()))
				err = renderAll(t, want).differs(renderAll(t, after), nil)
			}
			if err != nil {
				t.Fatalf("seed %d, %s: %v\nthe policy:\n%s\nthe overlay:\n%s\nold:\n%s\nnext:\n%s", seed, what, err, policy.Text(), after.Overlay.Text(), oldText, nextText)
			}
			return !tree.Equal(after.Overlay.Value(), overlay.Value())
		}
		if renderAll(t, alone).errors > 0 {
			continue
		}
		planned, err := upgrade.Plan(in, nil, nil)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if finding.Fails(planned.Findings, false) {
			err = &finding.InputError{Problem: planned.Findings[0].Message()}
		}
		copied += count(require("upgrade", engine.Input{Release: next, Overlay: planned.Overlay, Lock: planned.Lock}, alone, err))
		reviewed, err := acceptAll(in)
		require("accepting each finding", reviewed, alone, err)

		overridden += overrideEach(in, alone, require)
	}
	if t.Logf("%d copied, %d overridden, %d refused", copied, overridden, refused); min(copied, overridden, refused) < 5 {
		t.Error("too few of one outcome were tried")
	}
}

// overrideEach takes the vendor's side of each finding about a shared rule, and counts where that changed the overlay.
func overrideEach(in, alone engine.Input, require func(what string, after, want engine.Input, err error) bool) (overridden int) {
	pending, _ := upgrade.Review(in)
	for _, f := range slices.DeleteFunc(pending, func(f finding.Finding) bool { return !f.Origin.Shared }) {
		own := f
		own.Origin = finding.Origin{File: alone.Overlay.Name, Path: f.Origin.Path}
		for _, action := range []finding.Action{finding.TakeVendors, finding.DropRule} {
			if want, err := upgrade.Settle(alone, own, action, kube.ID{}); err == nil {
				after, err := upgrade.Settle(in, f, action, kube.ID{})
				overridden += count(require(string(action)+" on "+f.Message(), after, want, err))
			}
		}
	}
	return overridden
}
