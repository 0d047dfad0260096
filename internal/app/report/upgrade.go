package report

import (
	"cmp"
	"fmt"
	"slices"

	"refit/internal/engine/upgrade"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
)

func (r Report) upgradeTables() []table {
	var tables []table
	if r.Upgrade != nil {
		tables = append(tables, rulesTable(r.Upgrade))
	}
	if r.Review != nil {
		tables = append(tables, r.addedAndRemovedTable(), r.changedTable(), r.restartsTable(), r.imagesTable())
	}
	if r.Upgrade != nil {
		tables = append(tables, settingsTable(r.Upgrade))
	}
	return slices.DeleteFunc(tables, func(t table) bool { return len(t.rows) == 0 })
}

func rulesTable(u *upgrade.Upgrade) table {
	t := table{title: "Your rules", columns: []string{"status", "line", "rule", "reaches"}}
	for _, rule := range u.Rules {
		reaches := textfmt.Count(len(rule.Targets), "target")
		if len(rule.Targets) == 1 {
			reaches = u.Namesakes.Name(rule.Targets[0])
		}
		line := fmt.Sprintf("%s:%d", rule.Location.File, rule.Location.Line)
		t.rows = append(t.rows, []string{string(rule.Status), line, inProfile(rule.Rule, rule.Profile), reaches})
	}
	return t
}

func settingsTable(u *upgrade.Upgrade) table {
	t := table{title: "The vendor's scheduling and resources", columns: []string{"in", "setting", "change"}}
	for _, change := range u.Changes {
		how := change.Old + " → " + change.New
		if change.Old == "" {
			how = "added " + change.New
		} else if change.New == "" {
			how = "dropped " + change.Old
		}
		if change.Setting != "image" {
			t.rows = append(t.rows, []string{kube.ID{Name: change.Target.Name, Component: change.Target.Component, Container: change.Target.Container}.Short(), change.Setting, how})
		}
	}
	return t
}

func (r Report) placementTable() table {
	t := table{title: "Placement", columns: []string{"fits", "workload", "eligible nodes"}}
	for _, p := range r.Placements {
		name := inProfile(r.Namesakes.Name(p.Target), p.Profile)
		fits := fmt.Sprintf("%d/%d", p.Fits, p.Wanted)
		if p.KnowsPods {
			fits += fmt.Sprintf(", %d now", p.Now.Fits)
		}
		t.rows = append(t.rows, []string{fits, name, cmp.Or(textfmt.Join(p.Eligible, "and", 6), "none")})
	}
	return t
}
