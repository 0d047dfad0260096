package report

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/app/installed"
	"refit/internal/app/plan"
	"refit/internal/kube/live"
	"refit/internal/text/textfmt"
)

// mostChanges keeps one object, such as a CRD with a new schema, from filling the screen.
const mostChanges = 12

// Plan is what plan has to say.
type Plan struct {
	*plan.Plan
	// Verbose has the text give every change in full, and the unchanged objects too.
	Verbose bool
}

// Write returns the report in a format.
func (p Plan) Write(format Format) string {
	switch format {
	case JSON:
		return p.json()
	case Markdown:
		return p.markdown()
	case GitHub:
		return p.findings().github() + "::notice title=refit plan::" + strings.ReplaceAll(textfmt.Printable(p.Verdict()), "%", "%25") + "\n"
	}
	return p.text()
}

func (p Plan) findings() Report {
	r := Report{Verbose: p.Verbose}
	r.Findings, r.Namesakes = p.Findings, p.Namesakes
	return r
}

// Verdict sums the plan up in one line.
func (p Plan) Verdict() string {
	if p.Objects == nil {
		return fmt.Sprintf("%s: %s, so there is nothing to apply.", p.Release, Summary(p.Findings))
	}
	var counts []string
	for _, count := range []struct {
		n     int
		words string
	}{
		{p.Count(plan.Create), "to create"}, {p.Count(plan.Update), "to update"}, {p.Count(plan.Restart), "to restart"}, {p.Count(plan.Refused), "refused"},
		{p.Count(plan.Unchanged), "unchanged"}, {p.Count(plan.Orphan), "orphaned"}, {len(p.Unread), "not read"},
	} {
		if count.n > 0 && counts == nil {
			counts = append(counts, textfmt.Count(count.n, "object")+" "+count.words)
		} else if count.n > 0 {
			counts = append(counts, fmt.Sprint(count.n, " ", count.words))
		}
	}
	line := fmt.Sprintf("%s on %s: %s", p.Release, p.Cluster, strings.Join(counts, ", "))
	if len(p.Findings) > 0 {
		line += "; " + Summary(p.Findings)
	}
	if !p.HasLock {
		return line + ". There is no lock, so an earlier release's orphans are not known."
	}
	return line + "."
}

// Ordered returns the objects that there is something to say of, the gravest first.
func (p Plan) Ordered() []plan.Object {
	order := []plan.Action{plan.Refused, plan.Restart, plan.Update, plan.Create, plan.Orphan, plan.Unchanged}
	objects := slices.DeleteFunc(slices.Clone(p.Objects), func(o plan.Object) bool { return !p.Verbose && o.Action == plan.Unchanged && len(o.Lingering) == 0 })
	slices.SortStableFunc(objects, func(a, b plan.Object) int { return slices.Index(order, a.Action) - slices.Index(order, b.Action) })
	return objects
}

// describe words a change as a diff would: + for a new value, - for one that goes, and ~ for one that is replaced.
func describe(c live.Change) string {
	switch {
	case c.Old == "":
		return "+ " + c.Field + ": " + c.New
	case c.New == "":
		return "- " + c.Field + ": " + c.Old
	}
	return "~ " + c.Field + ": " + c.Old + " -> " + c.New
}

func truncated(c live.Change) live.Change {
	c.Old, c.New = textfmt.Truncate(c.Old), textfmt.Truncate(c.New)
	return c
}

func (p Plan) shown(c live.Change) live.Change {
	if p.Verbose {
		return c
	}
	return truncated(c)
}

// PlannedChange is a change to a field, with what there is to say of it.
type PlannedChange struct {
	live.Change
	Remarks []string
}

// ChangesOf has first the changes that undo an edit or restart pods.
func (p Plan) ChangesOf(o plan.Object) []PlannedChange {
	var grave, plain []PlannedChange
	for _, c := range o.Changes {
		var remarks []string
		if c.Restarts && o.Action == plan.Restart {
			remarks = append(remarks, "restarts the pods")
		}
		if c.IsHandEdit && c.IsUnsure {
			remarks = append(remarks, "may undo a hand edit to this list by "+strings.Join(c.By, " and "))
		} else if c.IsHandEdit {
			remarks = append(remarks, "undoes "+c.Author())
		} else if len(c.By) > 0 {
			remarks = append(remarks, "was set by "+strings.Join(c.By, " and "))
		}
		if len(remarks) > 0 {
			grave = append(grave, PlannedChange{p.shown(c.Change), remarks})
		} else {
			plain = append(plain, PlannedChange{Change: p.shown(c.Change)})
		}
	}
	return append(grave, plain...)
}

// changeLines words an object's changes, and then what stays.
func (p Plan) changeLines(o plan.Object) []string {
	lines := p.cut(each(p.ChangesOf(o), func(c PlannedChange) string {
		if c.Remarks == nil {
			return describe(c.Change)
		}
		return describe(c.Change) + " (" + strings.Join(c.Remarks, "; ") + ")"
	}))
	return append(lines, p.cut(each(o.Lingering, func(c live.Change) string {
		return "= " + c.Field + ": " + p.shown(c).New + " (stays: " + c.Author() + ")"
	}))...)
}

func (p Plan) cut(lines []string) []string {
	if p.Verbose || len(lines) <= mostChanges {
		return lines
	}
	return append(lines[:mostChanges-1], fmt.Sprintf("and %d more; --verbose has them all", len(lines)-mostChanges+1))
}

func (p Plan) text() string {
	var out strings.Builder
	for _, o := range p.Ordered() {
		fmt.Fprintf(&out, "%-9s %s\n", o.Action, textfmt.Printable(p.Namesakes.Name(o.ID)))
		for _, line := range p.changeLines(o) {
			out.WriteString("    " + textfmt.Printable(line) + "\n")
		}
	}
	parts := []string{out.String(), p.findings().findingsText(p.Findings), textfmt.Printable(p.Verdict()) + "\n"}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

func (p Plan) markdown() string {
	objects := table{title: "Objects", columns: []string{"action", "object", "change"}}
	for _, o := range p.Ordered() {
		head := []string{string(o.Action), p.Namesakes.Name(o.ID)}
		lines := p.changeLines(o)
		if len(lines) == 0 {
			lines = []string{""}
		}
		for _, line := range lines {
			objects.rows, head = append(objects.rows, append(head, line)), []string{"", ""}
		}
	}
	return fitMarkdown(func(page *page) {
		fmt.Fprintf(page, "## refit plan\n\n%s\n", page.text(p.Verdict()))
		page.findings(groupFindings(p.Findings, p.Namesakes))
		page.table(objects, false)
	})
}

// The types here are a public format: fields may be added, but never changed or removed.
type (
	jsonPlan struct {
		Objects  []jsonPlanned `json:"objects"`
		Unread   []string      `json:"unread"`
		Findings []jsonFinding `json:"findings"`
	}
	jsonPlanned struct {
		Target    string            `json:"target"`
		Action    plan.Action       `json:"action"`
		Changes   []jsonFieldChange `json:"changes,omitempty"`
		Lingering []jsonFieldChange `json:"lingering,omitempty"`
	}
	jsonFieldChange struct {
		Field    string   `json:"field"`
		Old      string   `json:"old"`
		New      string   `json:"new"`
		Managers []string `json:"managers,omitempty"`
		HandEdit bool     `json:"handEdit,omitempty"`
		Restarts bool     `json:"restarts,omitempty"`
	}
)

func (p Plan) json() string {
	change := func(c plan.Change) jsonFieldChange {
		return jsonFieldChange{c.Field, c.Old, c.New, c.By, c.IsHandEdit, c.Restarts}
	}
	return Encode(jsonPlan{
		Objects: each(p.Objects, func(o plan.Object) jsonPlanned {
			lingering := each(o.Lingering, func(c live.Change) jsonFieldChange { return change(plan.Change{Change: c}) })
			return jsonPlanned{p.Namesakes.Name(o.ID), o.Action, each(o.Changes, change), lingering}
		}),
		Unread: each(p.Unread, p.Namesakes.Name), Findings: each(p.Findings, p.findings().jsonFinding),
	})
}

// Edits writes for a terminal how a cluster's objects differ from the vendor's, and whose doing that is.
func Edits(objects []installed.Edits) string {
	var out strings.Builder
	for _, o := range objects {
		out.WriteString("edited: " + textfmt.Printable(o.ID.String()) + "\n")
		if o.IsAbsent {
			out.WriteString("    it is not there, so the overlay drops it\n")
		}
		for _, c := range o.Changes {
			out.WriteString("    " + textfmt.Printable(describe(truncated(c))+" ("+c.Author()+")") + "\n")
		}
	}
	return out.String()
}
