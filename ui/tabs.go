package ui

import (
	"cmp"
	"strconv"
	"strings"

	"refit/internal/engine/assess"
	"refit/internal/kube/release"
	"refit/internal/text/textdiff"
	"refit/internal/text/textfmt"
	"refit/ui/internal/editing"
)

// drawnDiff is a diff as it is shown, and where each added or removed line of it starts.
type drawnDiff struct {
	lines   []line
	changes []drawnChange
}

type drawnChange struct {
	textdiff.Line
	at int
}

// drawDiff shows the changes to the subject or, for all workloads, to the whole release.
func drawDiff(s editing.Subject, width int) (d drawnDiff) {
	var objects []*release.Object
	for _, w := range s.Chosen {
		if objects = append(objects, w.Object); s.BudgetOf(w) != nil {
			objects = append(objects, s.BudgetOf(w))
		}
	}
	if s.IsAll() {
		objects = s.Release.Objects()
	}
	seen := map[*release.Document]bool{}
	for _, object := range objects {
		if !s.Outcome(object).Changed && !object.IsOwn() || seen[object.Document] {
			continue
		}
		if seen[object.Document] = true; len(objects) > 1 {
			d.lines = append(d.lines, strong.of(" "+object.ID.String()))
		}
		d.add(s.DiffOf(object), width)
	}
	if d.lines == nil {
		d.lines = []line{faint.of(" no change here yet")}
	}
	return d
}

// add leaves out the indentation that all lines share.
func (d *drawnDiff) add(diff []textdiff.Line, width int) {
	indent := width
	for _, l := range diff {
		if text := strings.TrimLeft(l.Text, " "); text != "" {
			indent = min(indent, len(l.Text)-len(text))
		}
	}
	for _, l := range diff {
		text := l.Text[min(indent, len(l.Text)):]
		if l.Kind == textdiff.Added || l.Kind == textdiff.Removed {
			d.changes = append(d.changes, drawnChange{l, len(d.lines)})
		}
		switch l.Kind {
		case textdiff.Added:
			d.lines = append(d.lines, hanging(good.of(" + "), good.of(text).folded(width-3))...)
		case textdiff.Removed:
			d.lines = append(d.lines, hanging(bad.of(" - "), bad.of(text).folded(width-3))...)
		case textdiff.Gap:
			d.lines = append(d.lines, faint.of(" ⋮"))
		default:
			d.lines = append(d.lines, faint.of("   "+text))
		}
	}
}

// departure returns the line of the first change that an earlier diff lacks, or -1 if both are the same.
func (d *drawnDiff) departure(earlier []drawnChange) int {
	for i, c := range d.changes {
		if i >= len(earlier) || c.Kind != earlier[i].Kind || c.Text != earlier[i].Text {
			return c.at
		}
	}
	if last := len(d.changes) - 1; last >= 0 && len(earlier) > len(d.changes) {
		return d.changes[last].at
	}
	return -1
}

const withoutNodes = `With a node list, this shows where the pods can run, and why not elsewhere.
Save one with "kubectl get nodes -o yaml", and press N to name it.
Or start refit with --nodes FILE or --cluster.`

func nodesText(s editing.Subject, width int) (lines []line) {
	if s.Cluster == nil {
		return hanging(spaces(1), plain.wrapped(withoutNodes, width-1))
	}
	for _, object := range s.Workloads() {
		placed := s.PlacementOf(object)
		if placed == nil {
			continue
		}
		lines = append(lines, verdictHead(object, placed, len(s.Chosen) != 1))
		if len(s.Chosen) == 1 || placed.Fits < placed.Wanted {
			lines = append(lines, verdictText(placed, width)...)
		}
		if placed.Fix != nil {
			lines = append(lines, hanging(accent.of(" f "), plain.wrapped("fixes it: "+placed.Fix.Summary, width-3))...)
		}
	}
	return append(append(lines, nil), hanging(spaces(1), faint.wrapped("Note that "+s.Caveat()+".", width-1))...)
}

func verdictHead(object *release.Workload, v *assess.Placement, withName bool) line {
	head := join(spaces(1), badge(v), strong.of(textIf(withName, " "+object.ID.Title())))
	switch {
	case len(v.Eligible) > 0:
		return join(head, plain.of(" can run on "+textfmt.Join(v.Eligible, "and", 6)))
	case v.Wanted > 0:
		return join(head, plain.of(" stays Pending: no node is eligible"))
	}
	return join(head, plain.of(" selects no node"))
}

func verdictText(v *assess.Placement, width int) (lines []line) {
	add := func(mark line, t tone, text string) {
		lines = append(lines, hanging(mark, t.wrapped(text, width-mark.width()))...)
	}
	add(bad.of(" ✗ "), plain, v.Limit)
	add(warning.of(" ! "), plain, cmp.Or(v.Deadlock, v.Now.Deadlock))
	if len(v.Windows) > 0 {
		add(warning.of(" ! "), plain, "it has no OS constraint, so it can land on Windows: "+textfmt.Join(v.Windows, "and", 3))
	}
	for _, excluded := range v.Excluded {
		add(spaces(1), strong, "not "+textfmt.Join(excluded.Nodes, "or", 6))
		for _, reason := range excluded.Reasons {
			add(faint.of(" · "), plain, reason)
		}
	}
	for _, unjudged := range v.Unjudged {
		add(faint.of(" i "), faint, unjudged)
	}
	return lines
}

func overlayText(s editing.Subject, width int) []line { return numbered(s.Overlay.Text(), width) }

func yamlText(s editing.Subject, width int) []line {
	if s.IsAll() {
		return []line{faint.of(" pick one workload to see its YAML")}
	}
	return numbered(s.Body(s.Chosen[0].Object.Document), width)
}

// numbered shows YAML with line numbers, and its keys and comments set off.
func numbered(yaml string, width int) (lines []line) {
	texts := strings.Split(strings.TrimRight(yaml, "\r\n"), "\n")
	digits := len(strconv.Itoa(len(texts)))
	for i, text := range texts {
		text = strings.TrimSuffix(text, "\r")
		styled := plain.of(text)
		if key, value, isField := strings.Cut(text+" ", ": "); strings.HasPrefix(strings.TrimSpace(text), "#") {
			styled = faint.of(text)
		} else if isField {
			styled = join(inherited.of(key+": "), plain.of(strings.TrimSuffix(value, " ")))
		}
		lines = append(lines, hanging(faint.f(" %*d  ", digits, i+1), styled.folded(width-digits-3))...)
	}
	return lines
}
