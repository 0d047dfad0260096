package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"refit/internal/engine/drift"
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

// changedTable has a row for each workload whose changes have names, and then the other objects.
func (r Report) changedTable() table {
	setup := map[kube.ID][]drift.Change{}
	for _, change := range r.Review.Setup {
		setup[change.Target.Object()] = append(setup[change.Target.Object()], change)
	}
	t := table{title: "Changed in ways that refit does not judge", columns: []string{"object"}, count: len(r.Review.Changed)}
	var others []kube.ID
	for _, id := range r.Review.Changed {
		if setup[id] == nil {
			others = append(others, id)
		} else {
			t.rows = append(t.rows, []string{r.Namesakes.Name(id) + " " + describeSetup(setup[id])})
		}
	}
	for _, what := range r.byKind(others) {
		t.rows = append(t.rows, []string{what})
	}
	return t
}

// describeSetup says what a workload's containers have gained and lost. Flags and variables show what they are by their spelling.
func describeSetup(changes []drift.Change) string {
	const named = 4
	names := map[string][]string{}
	for _, change := range changes {
		verb, name := "gains", change.New
		if name == "" {
			verb, name = "loses", change.Old
		}
		switch change.Setting {
		case "command":
			name += " as a command"
		case "port", "mount":
			name = change.Setting + " " + name
		}
		// What only moves between containers is neither gained nor lost.
		isUndone := func(other drift.Change) bool {
			return other.Setting == change.Setting && other.Old == change.New && other.New == change.Old
		}
		if !slices.Contains(names[verb], name) && !slices.ContainsFunc(changes, isUndone) {
			names[verb] = append(names[verb], name)
		}
	}
	var clauses []string
	for _, verb := range slices.Sorted(maps.Keys(names)) {
		clauses = append(clauses, verb+" "+textfmt.Join(names[verb], "and", named))
	}
	return strings.Join(clauses, "; ")
}

func (r Report) restartsTable() table {
	rows := each(r.byKind(r.Review.Restarts), func(what string) []string { return []string{what} })
	return table{title: "Restarts", columns: []string{"workload"}, rows: rows, count: len(r.Review.Restarts)}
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
