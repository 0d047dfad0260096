package views

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/lipgloss/table"

	"refit/internal/engine/assess"
	"refit/internal/kube/placement"
	"refit/internal/kube/release"
	"refit/internal/text/textfmt"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
)

func withoutNodes(width int) look.Text {
	return joined(Notice("With a node list, this shows where the pods can run, and why not elsewhere.", width), Lines(look.Indented(1, slices.Concat([]look.Line{nil},
		KeyLine("C", "read a cluster, by its kubeconfig context", width-1), KeyLine("N", `name a file from "kubectl get nodes -o yaml"`, width-1)))...))
}

// Nodes says where a subject's pods can run. One workload gets a grid; of several, those that do not fit come first and get one.
func Nodes(s editing.Subject, fixWords string, width int) look.Text {
	if s.Nodes() == nil {
		return withoutNodes(width)
	}
	placed := slices.DeleteFunc(slices.Clone(s.Workloads()), func(w *release.Workload) bool { return s.PlacementOf(w) == nil })
	slices.SortStableFunc(placed, func(a, b *release.Workload) int { return min(s.Missing(b), 1) - min(s.Missing(a), 1) })
	var fix []look.Line
	if fixWords != "" {
		fix = look.Plain.Marked(look.Accent.Of(" f ").Pressing("f"), fixWords, width)
	}
	caveat := joined(Lines(nil), Notice("Note that "+s.Caveat()+".", width))
	if len(s.Chosen) == 1 && len(placed) == 1 {
		head, v := []look.Line{verdictHead(s.View, placed[0], "", width)}, s.PlacementOf(placed[0])
		return joined(Lines(slices.Concat(head, crowding(v, width), nodeGrid(v, width), remarks(v, width), fix, exclusions(v, width))...), caveat)
	}
	return joined(Lines(fix...), blocks(len(placed), func(i int) look.Text {
		lines := []look.Line{verdictHead(s.View, placed[i], placed[i].ID.Title(), width)}
		if s.Missing(placed[i]) > 0 {
			lines = slices.Concat(lines, crowding(s.PlacementOf(placed[i]), width), nodeGrid(s.PlacementOf(placed[i]), width), []look.Line{nil})
		}
		return Lines(lines...)
	}), caveat)
}

// isCrowded reports whether other pods take room that the workload's pods would have.
func isCrowded(v *assess.Placement) bool { return v.Now.Fits < v.Fits }

// crowding says what other pods leave too little of. It stands above the grid, where a small window shows it.
func crowding(v *assess.Placement, width int) (lines []look.Line) {
	for _, limit := range v.Now.Limits {
		lines = append(lines, look.Plain.Marked(look.Warning.Of(" ! "), limit, width)...)
	}
	return lines
}

func verdictHead(v *editing.View, w *release.Workload, name string, width int) look.Line {
	placed, words := v.PlacementOf(w), "selects no node"
	when := "now"
	if !placed.KnowsPods {
		when = "beside the DaemonSets"
	}
	switch {
	case isCrowded(placed) && placed.Now.Fits == 0:
		words = "has no room " + when + " on " + textfmt.Join(placed.Eligible, "or", 6)
	case isCrowded(placed):
		words = "has room " + when + " for only " + textfmt.Count(placed.Now.Fits, "pod") + " on " + textfmt.Join(placed.Eligible, "and", 6)
	case len(placed.Eligible) > 0 && placed.Fits == 0 && placed.Wanted > 0:
		words = "stays Pending"
	case len(placed.Eligible) > 0 && placed.Fits < placed.Wanted:
		words = "has room for only " + textfmt.Count(placed.Fits, "pod") + " on " + textfmt.Join(placed.Eligible, "and", 6)
	case len(placed.Eligible) > 0:
		words = "can run on " + textfmt.Join(placed.Eligible, "and", 6)
	case placed.CouldStart != "":
		words = "waits for a new node"
	case placed.Wanted > 0:
		words = "stays Pending: no node is eligible"
	}
	return look.Join(look.Spaces(1), look.Separated(look.Spaces(1), Badge(v, w), look.Strong.Of(name), look.Plain.Of(words))).Fit(width)
}

// remarks says in sentences what the grid cannot.
func remarks(v *assess.Placement, width int) (lines []look.Line) {
	add := func(mark look.Line, t look.Tone, text string) { lines = append(lines, t.Marked(mark, text, width)...) }
	add(look.Bad.Of(" ✗ "), look.Plain, v.Limit)
	for _, warning := range []string{cmp.Or(v.Deadlock, v.Now.Deadlock), v.CouldStart} {
		add(look.Warning.Of(" ! "), look.Plain, warning)
	}
	if len(v.Windows) > 0 {
		add(look.Warning.Of(" ! "), look.Plain, "it has no OS constraint, so it can land on Windows: "+textfmt.Join(v.Windows, "and", 3))
	}
	for _, note := range v.NotSimulated {
		add(look.Faint.Of(" i "), look.Faint, note)
	}
	return lines
}

// exclusions says in full why each node is left out, which matters only while pods do not fit.
func exclusions(v *assess.Placement, width int) []look.Line {
	if v.Fits >= v.Wanted || len(v.Excluded) == 0 {
		return nil
	}
	lines := []look.Line{nil}
	for _, excluded := range v.Excluded {
		lines = append(lines, look.Plain.Marked(look.Spaces(1), "not "+textfmt.Join(excluded.Nodes, "or", 6), width)...)
		for _, reason := range excluded.Reasons {
			lines = append(lines, look.Faint.Marked(look.Faint.Of(" · "), reason, width)...)
		}
	}
	return lines
}

// nodeGroup is the nodes that fare alike.
type nodeGroup struct {
	names []string
	cells []look.Line
	fails []bool
}

const (
	maxGroups  = 12
	cellMargin = 2
)

func groupNodes(grid placement.Grid) (groups []*nodeGroup) {
	index := map[string]*nodeGroup{}
	for _, row := range grid.Rows {
		var key strings.Builder
		for _, cell := range row.Cells {
			if key.WriteByte(0); !cell.Passes {
				key.WriteString("x" + cell.Found)
			}
		}
		g := index[key.String()]
		if g == nil {
			g = &nodeGroup{}
			for i, cell := range row.Cells {
				g.cells, g.fails = append(g.cells, gridCell(grid.Constraints[i], cell)), append(g.fails, !cell.Passes)
			}
			g.markTaken(grid.Constraints, row.Cells)
			index[key.String()], groups = g, append(groups, g)
		}
		g.names = append(g.names, row.Node)
	}
	return groups
}

// markTaken also fails the column of a resource that the nodes have, but other pods take.
func (g *nodeGroup) markTaken(constraints []placement.Constraint, cells []placement.Cell) {
	if i := slices.IndexFunc(cells, func(cell placement.Cell) bool { return cell.IsTaken }); i >= 0 {
		g.cells[i], g.fails[i] = look.Bad.Of("✗ not free"), true
		g.cells[slices.IndexFunc(constraints, func(c placement.Constraint) bool { return c.Setting == "" })] = look.Bad.Of("✗ use it up")
	}
}

func gridCell(c placement.Constraint, cell placement.Cell) look.Line {
	switch {
	case cell.Passes:
		return look.Good.Of("✓")
	case cell.Found == notJudged:
		return look.Faint.Of(notJudged)
	case c.IsLabel && cell.Found == "":
		return look.Bad.Of("✗ no label")
	case c.IsLabel:
		return look.Bad.Of("✗ is " + strconv.Quote(cell.Found))
	case c.Setting == "affinity":
		return look.Bad.Of("✗ no term fits")
	case c.Setting == "resources":
		return look.Bad.Of("✗ has " + cell.Found)
	case c.Setting == "tolerations":
		var keys []string
		for key := range strings.SplitSeq(cell.Found, ", ") {
			keys = append(keys, editing.ShortLabel(key))
		}
		return look.Bad.Of("✗ " + strings.Join(keys, ", "))
	}
	return look.Bad.Of(strings.TrimSpace("✗ " + cell.Found))
}

// name lists the nodes or, where that is too long, names the first and counts the rest.
func (g *nodeGroup) name(width int) look.Line {
	tone, first := look.Good, g.names[0]
	if slices.Contains(g.fails, true) {
		tone = look.Plain
	}
	text := editing.ListNodes(g.names[:min(len(g.names), width)])
	if whole := tone.Of(text); whole.Width() <= width || len(g.names) == 1 {
		return whole.Shortened(width)
	}
	more := look.Faint.F(" +%d", len(g.names)-1)
	return look.Join(tone.Of(first).Shortened(width-more.Width()), more)
}

// withNextPod adds a column for the first pod that does not fit, where nodes would otherwise pass: the other columns judge a lone pod.
func withNextPod(grid placement.Grid, v *assess.Placement) placement.Grid {
	fits, reason := v.Fits, v.Limit
	if isCrowded(v) && len(v.Now.Limits) > 0 {
		fits, reason = v.Now.Fits, v.Now.Limits[0]
	}
	// Each pod of a DaemonSet has its own node, whose row has the reason.
	if reason == "" || v.Source.IsDaemonSet() && v.Fits > 0 || !slices.ContainsFunc(grid.Rows, placement.GridRow.Passes) {
		return grid
	}
	grid.Constraints = append(grid.Constraints, placement.Constraint{Title: fmt.Sprintf("pod %d of %d", fits+1, v.Wanted)})
	for i, row := range grid.Rows {
		cell := placement.Cell{Found: notJudged}
		if row.Passes() {
			cell.Found = kubernetesDomain().ReplaceAllString(reason, "")
		}
		grid.Rows[i].Cells = append(row.Cells, cell)
	}
	return grid
}

// notJudged is what a cell has found if another has ruled its node out.
const notJudged = "–"

// nodeGrid sets the nodes, grouped where they are alike, against a workload's constraints.
func nodeGrid(v *assess.Placement, width int) []look.Line {
	grid := withNextPod(v.Grid(v.Now), v)
	groups := groupNodes(grid)
	if len(groups) == 0 {
		return nil
	}
	hidden := groups[min(len(groups), maxGroups):]
	groups = groups[:len(groups)-len(hidden)]
	columns := [][]look.Line{{look.Faint.Of("nodes")}}
	for _, g := range groups {
		columns[0] = append(columns[0], g.name(min(width*3/10, 32)))
	}
	var met []int
	for i, c := range grid.Constraints {
		column := []look.Line{look.Faint.Of(editing.ShortLabel(c.Title))}
		for _, g := range groups {
			column = append(column, g.cells[i])
		}
		if columns = append(columns, column); !slices.ContainsFunc(groups, func(g *nodeGroup) bool { return g.fails[i] }) {
			met = append(met, i+1)
		}
	}
	// What every node meets is the first to give way.
	if totalWidth(columns, width) > width-1 && len(met) > 1 {
		rest := slices.Concat([]look.Line{look.Faint.Of("rest")}, columns[met[0]][1:])
		for _, i := range slices.Backward(met) {
			columns = slices.Delete(columns, i, i+1)
		}
		columns = append(columns, rest)
	}
	lines := look.Indented(1, drawColumns(columns, width-1))
	if len(hidden) > 0 {
		lines = append(lines, look.Faint.F(" and %s of nodes", textfmt.Count(len(hidden), "more group")))
	}
	return lines
}

// totalWidth is that of columns in which no cell is wider than most.
func totalWidth(columns [][]look.Line, most int) (total int) {
	for _, column := range columns {
		total += min(slices.MaxFunc(column, func(a, b look.Line) int { return a.Width() - b.Width() }).Width(), most) + cellMargin
	}
	return total
}

// drawColumns takes columns that each start with a heading, and cuts the widest cells until all fit.
func drawColumns(columns [][]look.Line, width int) []look.Line {
	most := width
	for most > 4 && totalWidth(columns, most) > width {
		most--
	}
	rows := make([][]string, len(columns[0]))
	for _, column := range columns {
		for i, cell := range column {
			rows[i] = append(rows[i], cell.Fit(min(cell.Width(), most)).Render())
		}
	}
	padded := look.Plain.Style().PaddingRight(cellMargin)
	drawn := table.New().Headers(rows[0]...).Rows(rows[1:]...).Wrap(false).StyleFunc(func(_, _ int) lipgloss.Style { return padded }).
		BorderTop(false).BorderBottom(false).BorderLeft(false).BorderRight(false).BorderColumn(false).BorderHeader(false)
	return look.Rendered(strings.TrimRight(drawn.Render(), "\n"))
}
