package report

import (
	"fmt"

	"refit/internal/kube"
	"refit/internal/text/textfmt"
)

// fewRows is how many rows of one sort a reader takes in at a glance. More than that share rows.
const fewRows = 6

func (r Report) addedAndRemovedTable() table {
	t := table{title: "Added, renamed and removed", columns: []string{"change", "what"}}
	added, removed := r.Review.Added, r.Review.Removed
	if r.Upgrade != nil {
		added, removed = r.Upgrade.Added, r.Upgrade.Removed
	}
	t.count = len(added) + len(r.Renames) + len(removed)
	for _, what := range r.byKind(added) {
		t.rows = append(t.rows, []string{"added", what})
	}
	for _, renamed := range r.Renames {
		from := renamed.From.Short()
		if renamed.From.Container != "" {
			from = "#" + renamed.From.Container
		}
		t.rows = append(t.rows, []string{"renamed", fmt.Sprintf("%s, was %s", r.Namesakes.Name(renamed.To), from)})
	}
	for _, what := range r.byKind(removed) {
		t.rows = append(t.rows, []string{"removed", what})
	}
	return t
}

func (r Report) changedTable() table {
	return r.identitiesTable("Changed in ways that refit does not judge", "object", r.Review.Changed)
}

func (r Report) restartsTable() table {
	return r.identitiesTable("Restarts", "workload", r.Review.Restarts)
}

func (r Report) identitiesTable(title, column string, ids []kube.ID) table {
	rows := each(r.byKind(ids), func(what string) []string { return []string{what} })
	return table{title: title, columns: []string{column}, rows: rows, count: len(ids)}
}

// byKind returns a row for each identity or, if they are many, for each kind.
func (r Report) byKind(ids []kube.ID) (rows []string) {
	if len(ids) <= fewRows {
		return each(ids, r.Namesakes.Name)
	}
	var kinds []string
	ofKind := map[string][]kube.ID{}
	for _, id := range ids {
		kind := id.FullKind()
		if id.Container != "" {
			kind = "container"
		}
		if ofKind[kind] == nil {
			kinds = append(kinds, kind)
		}
		ofKind[kind] = append(ofKind[kind], id)
	}
	for _, kind := range kinds {
		if some := ofKind[kind]; len(some) == 1 {
			rows = append(rows, r.Namesakes.Name(some[0]))
		} else {
			rows = append(rows, fmt.Sprintf("%d × %s: %s", len(some), kind, textfmt.Join(each(some, namesOf), "and", 3)))
		}
	}
	return rows
}

// namesOf leaves out the kind and the namespace.
func namesOf(id kube.ID) string {
	id.Kind = ""
	return id.Short()
}
