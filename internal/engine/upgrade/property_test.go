package upgrade_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/engine/upgrade"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// seeds returns the usual number of seeds, or REFIT_SEEDS times as many.
func seeds(usual int) uint64 {
	factor, _ := strconv.Atoi(os.Getenv("REFIT_SEEDS"))
	return uint64(usual * max(factor, 1))
}

func TestRewritesKeepTheMeaningOnRealRenames(t *testing.T) {
	var tried tally
	for _, path := range testenv.SharedGlob(t, "renames/*/old.yaml") {
		old, next := parse(t, string(testenv.Read(t, path))), parse(t, string(testenv.Read(t, filepath.Join(filepath.Dir(path), "new.yaml"))))
		t.Log(filepath.Dir(path))
		for seed := range seeds(2) {
			tried.check(t, seed, old, next)
		}
	}
	tried.require(t, 15)
}

func TestRewritesKeepTheMeaningOnRandomRenames(t *testing.T) {
	var tried tally
	check := func(seed uint64) {
		old, next := draw{rand.New(rand.NewPCG(seed, 1))}.pair()
		tried.check(t, seed, parse(t, old), parse(t, next))
	}
	check(373) // settling one rename leaves another unmatched
	check(549) // the splicer moves a rule that has a string without quotes
	check(385) // an objects rule's exception changes its kind
	for seed := range seeds(100) {
		check(seed)
	}
	tried.require(t, 30)
}

// tally counts the rewrites that changed an overlay, so that the property cannot hold for want of any.
type tally struct{ follows, actions, decisions int }

func (n *tally) require(t *testing.T, least int) {
	t.Helper()
	if t.Logf("%+v", *n); min(n.follows, n.actions) < least || n.decisions == 0 {
		t.Errorf("too few rewrites were tried: %+v", *n)
	}
}

func (n *tally) check(t *testing.T, seed uint64, old, next *release.Release) {
	t.Helper()
	overlay := draw{rand.New(rand.NewPCG(seed, 2))}.overlay(t, old)
	in := engine.Input{Release: next, Overlay: overlay, Lock: upgrade.NewLock(old, overlay)}
	before := renderAll(t, in)
	require := func(what string, after engine.Input, err error, exempt ...kube.ID) {
		t.Helper()
		if err == nil {
			err = before.differs(renderAll(t, after), exempt)
		}
		if err != nil {
			t.Fatalf("seed %d, %s: %v\nthe overlay:\n%s\nits rewrite:\n%s\nthe old release:\n%.3000s\nthe next:\n%.3000s",
				seed, what, err, overlay.Text(), after.Overlay.Text(), old.Files()[0].Text, next.Files()[0].Text)
		}
	}
	if before.errors == 0 {
		planned, err := upgrade.Plan(in, nil, nil)
		if err != nil {
			require("upgrade", in, err)
		} else if finding.Fails(planned.Findings, false) {
			require("upgrade", in, fmt.Errorf("%s", planned.Findings[0].Message()))
		}
		require("upgrade", engine.Input{Release: next, Overlay: planned.Overlay, Lock: planned.Lock}, nil)
		n.follows += count(planned.Overlay != overlay)
		reviewed, err := acceptAll(in)
		require("accepting each finding", reviewed, err)
	}
	pending, _ := upgrade.Review(in)
	for _, f := range pending[:min(len(pending), 6)] {
		// What is gone may be a container of a workload that has a new name.
		exempt := []kube.ID{f.Target.Object()}
		for _, r := range before.results[0].Renames {
			if r.From == f.Target.Object() {
				exempt = append(exempt, r.To)
			}
		}
		for _, action := range []finding.Action{finding.DropRule, finding.TakeVendors} {
			if f.Offers(action) && f.Code != finding.Ambiguous {
				after, err := upgrade.Settle(in, f, action, kube.ID{})
				require(fmt.Sprintf("%q on %s %s", action, f.Target, f.Message()), after, err, exempt...)
				n.actions += count(after.Overlay != overlay)
			}
		}
	}
	n.checkDecisions(in, before, require)
}

// checkDecisions drops each container that is gone, where that leaves nothing else to settle.
func (n *tally) checkDecisions(in engine.Input, before rendering, require func(string, engine.Input, error, ...kube.ID)) {
	var decisions []upgrade.Decision
	var exempt []kube.ID
	for _, gone := range in.Baseline().History.Unmatched {
		decision := upgrade.Decision{Old: gone.From.Full()}
		if _, err := upgrade.Plan(in, []upgrade.Decision{decision}, nil); err != nil && strings.Contains(err.Error(), "no rule names") {
			continue
		}
		decisions, exempt = append(decisions, decision), append(exempt, gone.From.Object())
		for _, r := range before.results[0].Renames {
			if r.From == gone.From.Object() {
				exempt = append(exempt, r.To)
			}
		}
	}
	if len(decisions) == 0 {
		return
	}
	planned, err := upgrade.Plan(in, decisions, nil)
	if err != nil {
		require(fmt.Sprint("--drop ", decisions), in, err)
	} else if !finding.Fails(planned.Findings, false) {
		require(fmt.Sprint("--drop ", decisions), engine.Input{Release: in.Release, Overlay: planned.Overlay, Lock: planned.Lock}, nil, exempt...)
		n.decisions++
	}
}

func count(happened bool) int {
	if happened {
		return 1
	}
	return 0
}

// acceptAll reviews as the UI does, and returns what it would save.
func acceptAll(in engine.Input) (engine.Input, error) {
	for range 200 {
		pending, err := upgrade.Review(in)
		if err != nil {
			return in, err
		}
		i := slices.IndexFunc(pending, func(f finding.Finding) bool { return f.Code == finding.Renamed })
		if i < 0 {
			in.Lock = upgrade.NewLock(in.Release, in.Overlay)
			return in, nil
		}
		settled, err := upgrade.Settle(in, pending[i], finding.FollowRename, kube.ID{})
		if err != nil {
			return in, err
		}
		in = settled
	}
	return in, fmt.Errorf("the review never ends")
}

// rendering is the result of each profile.
type rendering struct {
	results []*engine.Result
	errors  int
}

func renderAll(t testing.TB, in engine.Input) (all rendering) {
	t.Helper()
	in.Previous = nil
	for _, profile := range in.AllProfiles() {
		in.Profile = profile
		result, err := engine.Apply(in)
		if err != nil {
			t.Fatal(err)
		}
		all.results, all.errors = append(all.results, result), all.errors+finding.Count(result.Findings, finding.Error)
		in.Previous = result
	}
	return all
}

func (before rendering) differs(after rendering, exempt []kube.ID) error {
	for i, old := range before.results {
		for _, object := range old.Release.Objects() {
			was, is := old.Text(object.Document), after.results[i].Text(object.Document)
			if was != is && !slices.Contains(exempt, object.ID) && !tree.Equal(old.Parse(object), after.results[i].Parse(object)) {
				return fmt.Errorf("in profile %d, %s was\n%s\nand is\n%s", i, object.ID, was, is)
			}
		}
		for _, f := range after.results[i].Findings {
			if f.Severity == finding.Error && before.errors == 0 && (f.Code == finding.NoMatch || f.Code == finding.Ambiguous || len(exempt) == 0) {
				return fmt.Errorf("a new error: %s %s", f.Location, f.Message())
			}
		}
	}
	return nil
}

func parse(t testing.TB, text string) *release.Release {
	t.Helper()
	parsed, err := release.Parse(release.File{Name: "release.yaml", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func parseOverlay(t testing.TB, body string) *rules.Overlay {
	t.Helper()
	overlay, err := rules.Parse("refit.yaml", rules.New("").Text()+body)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, body)
	}
	return overlay
}
