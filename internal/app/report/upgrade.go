package report

import (
	"cmp"
	"fmt"
	"slices"

	"refit/internal/engine/upgrade"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
)

// table is one part of a report, which text and Markdown each lay out their own way.
type table struct {
	title   string
	columns []string
	rows    [][]string
}

func (r Report) upgradeTables() []table {
	if r.Upgrade == nil {
		return nil
	}
	tables := []table{rulesTable(r.Upgrade), turnoverTable(r.Upgrade), imagesTable(r.Upgrade), settingsTable(r.Upgrade)}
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

func turnoverTable(u *upgrade.Upgrade) table {
	t := table{title: "Workloads and containers", columns: []string{"change", "what"}}
	for _, renamed := range u.Renames {
		from := renamed.From.Short()
		if renamed.From.Container != "" {
			from = "#" + renamed.From.Container
		}
		t.rows = append(t.rows, []string{"renamed", fmt.Sprintf("%s, was %s", u.Namesakes.Name(renamed.To), from)})
	}
	for _, id := range u.Added {
		t.rows = append(t.rows, []string{"added", u.Namesakes.Name(id)})
	}
	for _, id := range u.Removed {
		t.rows = append(t.rows, []string{"removed", u.Namesakes.Name(id)})
	}
	return t
}

// imagesTable has one row for each change, however many containers share it.
func imagesTable(u *upgrade.Upgrade) table {
	t := table{title: "The vendor's images", columns: []string{"image", "change", "in"}}
	type bump struct{ old, now string }
	var order []bump
	users := map[bump][]string{}
	for _, change := range u.Changes {
		if b := (bump{change.Old, change.New}); change.Setting == "image" {
			if users[b] == nil {
				order = append(order, b)
			}
			users[b] = append(users[b], change.Target.Container)
		}
	}
	for _, b := range order {
		old, now := kube.ParseImage(b.old), kube.ParseImage(b.now)
		from := version(old)
		if old.Repository != now.Repository {
			from = old.Repository + ":" + from
		}
		in := users[b][0]
		if len(users[b]) > 1 {
			in = textfmt.Count(len(users[b]), "container")
		}
		t.rows = append(t.rows, []string{now.Repository, from + " → " + version(now), in})
	}
	return t
}

func version(image kube.Image) string {
	if image.Digest == "" {
		return cmp.Or(image.Tag, "latest")
	}
	return image.Tag + "@" + image.Digest[:min(len(image.Digest), len("sha256:")+8)]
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
		t.rows = append(t.rows, []string{fmt.Sprintf("%d/%d", p.Fits, p.Wanted), name, cmp.Or(textfmt.Join(p.Eligible, "and", 6), "none")})
	}
	return t
}
