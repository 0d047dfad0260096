package views

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"refit/internal/engine/drift"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
)

// Versions returns the names of the locked release and of this one.
func Versions(v *editing.View) (from, to string) {
	if v.Review != nil && v.Review.From != v.Review.To {
		from, to = v.Review.From, v.Review.To
	}
	return cmp.Or(from, "locked"), cmp.Or(to, "now")
}

// Evidence shows what a decision rests on, what each key would do, and the rule that it would change.
func Evidence(v *editing.View, alike editing.Alike, width int) look.Text {
	f := alike[0]
	width--
	var told []look.Line
	if !alike.ReadsAlike() {
		for _, each := range alike {
			told = look.Spaced(told, append(title(each, 1, width), Advice(withItemsBelow(each), width)...), items(each, width), rule(v, each, width))
		}
		return Lines(look.Indented(1, look.Spaced(choices(v, alike, width), renames(alike, width), told))...)
	}
	told = title(f, len(alike), width)
	if len(alike) > 1 {
		var names []string
		for _, each := range alike {
			names = append(names, editing.ShortName(each.Target))
		}
		told = append(told, look.Faint.Wrapped(textfmt.Join(names, "and", len(names)), width)...)
	}
	if f.Values == nil {
		told = append(told, Advice(withItemsBelow(f), width)...)
	} else {
		told = look.Spaced(told, values(v, f, width), look.Plain.Wrapped(strings.Join(f.Details, "\n"), width))
	}
	return Lines(look.Indented(1, look.Spaced(told, choices(v, alike, width), items(f, width), rule(v, f, width)))...)
}

// renames lists the old names beside the new, since the evidence for each takes several lines.
func renames(alike editing.Alike, width int) (lines []look.Line) {
	if alike[0].Acceptance() != finding.FollowRename {
		return nil
	}
	column := 0
	for _, f := range alike {
		column = min(max(column, len(editing.FormerName(f))), width*3/5)
	}
	for _, f := range alike {
		old, now := look.Faint.Of(editing.FormerName(f)), look.Join(look.Faint.Of(" → "), look.Plain.Of(editing.ShortName(f.Target)))
		if old.Width() > column || column+now.Width() > width {
			lines = append(lines, old.Shortened(width), now.Shortened(width))
		} else {
			lines = append(lines, look.Join(old.Fit(column), now))
		}
	}
	return lines
}

func withItemsBelow(f finding.Finding) finding.Finding {
	if f.Omitted > 0 {
		f = f.WithDetail("and %d more, in the list below", f.Omitted)
		f.Omitted = 0
	}
	return f
}

// items lists all that a finding's message had to cut short.
func items(f finding.Finding, width int) []look.Line {
	if f.Omitted == 0 {
		return nil
	}
	lines := []look.Line{look.Join(look.Strong.Of("In full"), look.Faint.F(" %d", len(f.Items)))}
	for _, item := range f.Items {
		lines = append(lines, look.Plain.Marked(look.Faint.Of("· "), item, width)...)
	}
	return lines
}

func title(f finding.Finding, count, width int) []look.Line {
	name := editing.ShortName(f.Target)
	if count > 1 && f.Target.Container != "" {
		name = textfmt.Count(count, "container")
	} else if count > 1 {
		name = textfmt.Count(count, nounFor(f.Target))
	} else if f.Target.Kind != "" {
		name = f.Target.Kind + " " + name
	}
	if f.Setting != "" && name != "" {
		name = " of " + name
	}
	return look.Strong.Wrapped(f.Setting+name, width)
}

func nounFor(id kube.ID) string {
	if id.Component != "" || kube.BuiltinLayout(id.Group, id.Kind) != nil {
		return "workload"
	}
	return "object"
}

func values(v *editing.View, f finding.Finding, width int) []look.Line {
	from, to := Versions(v)
	labelWidth := min(max(len(from), len(to), len("yours"))+2, width/3)
	row := func(label string, tone look.Tone, text string) []look.Line {
		return tone.Marked(look.Faint.Of(label).Column(labelWidth), cmp.Or(text, "–"), width-2)
	}
	lines := slices.Concat(row(from, look.Plain, f.Values.Old), row(to, look.Strong, f.Values.New))
	if f.Values.Mine != "" {
		lines = append(lines, row("yours", look.Yours, f.Values.Mine)...)
	}
	return look.Indented(2, lines)
}

// reachOf names what a key of the review acts on.
func reachOf(alike editing.Alike) string {
	if len(alike) > 1 {
		return fmt.Sprintf("these %d", len(alike))
	}
	return cmp.Or(editing.ShortName(alike[0].Target), "this")
}

func choices(v *editing.View, alike editing.Alike, width int) (lines []look.Line) {
	f, reach := alike[0], reachOf(alike)
	add := func(isOffered bool, key, meaning string) {
		if isOffered {
			lines = append(lines, KeyLine(key, meaning, width)...)
		}
	}
	drop := "drop the rule below"
	switch glob := v.GlobThatStays(alike); {
	case f.Origin.Shared:
		drop = fmt.Sprintf("do without the rule for %s, by an override in %s; its own file stays", reach, filepath.Base(v.Overlay.Name))
	case glob != "":
		drop = fmt.Sprintf("take only %s out of the rule for %s", reach, glob)
	case v.GlobOf(f) != "":
		drop = fmt.Sprintf("drop the rule for %s, which reaches only %s today", v.GlobOf(f), reach)
	case len(alike) > 1:
		drop = "drop the rule of each"
	}
	accept, take := string(f.Acceptance()), "take the vendor's, for "+reach+" only"
	if len(alike) > 1 {
		accept += ", for " + reach
	}
	if f.Code == finding.Adopted {
		take = "delete mine, for " + reach + " only; the result stays the same"
	}
	add(f.Acceptance() != "", "enter", accept)
	add(f.Offers(finding.TakeVendors), "r", take)
	add(f.Offers(finding.Retarget), "t", "point the rule at another target, or at several")
	add(f.Offers(finding.DropRule), "d", drop)
	add(len(alike) > 1, "space", "settle them one by one")
	return lines
}

func rule(v *editing.View, f finding.Finding, width int) []look.Line {
	text, at := v.RuleText(f)
	if text == "" {
		return nil
	}
	return append([]look.Line{look.Faint.F("the rule is at %s:%d", at.File, at.Line).Shortened(width)}, look.Indented(2, Snippet(text, width-2))...)
}

// Changes tells what else the vendor has changed since the lock.
func Changes(v *editing.View, width int) look.Text {
	changes, restarts, err := v.VendorsChanges()
	if err != nil {
		return Notice(err.Error(), width)
	}
	width--
	var lines []look.Line
	if len(v.Pending()) == 0 {
		lines = look.Plain.Wrapped("None of your rules needs a decision. Saving moves the lock to this release.", width)
	}
	if r := v.Review; r != nil {
		lines = look.Spaced(lines, listed("Restarts", restarts, width), listed("New objects", r.Added, width), listed("Objects that are gone", r.Removed, width),
			listed("Changed in ways that refit does not judge", r.Changed, width))
	}
	for i, change := range changes {
		if i == 0 || change.Target != changes[i-1].Target {
			lines = look.Spaced(lines, []look.Line{look.Strong.Of(editing.ShortName(change.Target)).Shortened(width)})
		}
		lines = append(lines, changeLines(change, width)...)
	}
	return Lines(look.Indented(1, lines)...)
}

func listed(heading string, ids []kube.ID, width int) []look.Line {
	if len(ids) == 0 {
		return nil
	}
	const kindWidth = len("ClusterRoleBinding")
	var kinds []string
	names := map[string][]string{}
	for _, id := range ids {
		if names[id.Kind] = append(names[id.Kind], id.Title()); len(names[id.Kind]) == 1 {
			kinds = append(kinds, id.Kind)
		}
	}
	lines := []look.Line{look.Join(look.Strong.Of(heading), look.Faint.F(" %d", len(ids)))}
	for _, kind := range kinds {
		lines = append(lines, look.Plain.Marked(look.Join(look.Spaces(2), look.Faint.Of(kindWithin(kind, kindWidth)).Column(kindWidth), look.Spaces(2)), textfmt.Join(names[kind], "and", 40), width)...)
	}
	return lines
}

func changeLines(c drift.Change, width int) []look.Line {
	before, after := cmp.Or(c.Old, "none"), cmp.Or(c.New, "none")
	if whole := look.Join(look.Faint.Of("  "+c.Setting+" "), look.Bad.Of(before), look.Faint.Of(" → "), look.Good.Of(after)); whole.Width() <= width {
		return []look.Line{whole}
	}
	return slices.Concat([]look.Line{look.Faint.Of("  " + c.Setting).Shortened(width)},
		look.Bad.Marked(look.Bad.Of("  - "), c.Old, width), look.Good.Marked(look.Good.Of("  + "), c.New, width))
}
