package views

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube/release"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
)

// Overview is the table of workloads. A column with no width is left out.
type Overview struct {
	v *editing.View
	// prefix is what most names start with. Where there is no room for it, it stands only in the heading.
	prefix      string
	isPrefixCut bool
	// prefixHeading names the column while the prefix is cut.
	prefixHeading string

	name, kind, pods, cpu, bar, limit, runsOn, changed int
	// hasAny says whether any workload has an amount in a column. Where none has, there is no bar or limit to show.
	hasAny [len(editing.Columns)]bool
}

const (
	memoryWidth = 8
	limitWidth  = 7
	maxRunsOn   = 26
	// rowMargin is for the cursor, the source's mark and the finding's.
	rowMargin = look.PointWidth + 4
	allName   = "All workloads"
)

// shortKinds are kubectl's.
var shortKinds = map[string]string{"Deployment": "deploy", "DaemonSet": "ds", "StatefulSet": "sts", "ReplicaSet": "rs", "ReplicationController": "rc", "CronJob": "cj", "Job": "job", "Pod": "pod"}

func shortKind(w *release.Workload) string { return cmp.Or(shortKinds[w.ID.Kind], w.ID.Kind) }

// kindOf calls a kind that does not fit, which only a custom resource has, by what it is.
func (t Overview) kindOf(w *release.Workload) string {
	if kind := shortKind(w); len(kind) < t.kind {
		return kind
	}
	return "CR"
}

// SharedPrefix returns the longest start, up to a dash or a slash, that more than half of the names have.
// One that all have comes first, if it shortens the longest name as much.
func SharedPrefix(names []string) string {
	longestWithout := func(prefix string) (most int) {
		for _, name := range names {
			most = max(most, len(strings.TrimPrefix(name, prefix)))
		}
		return most
	}
	ofAll, ofMost := prefixOf(names, len(names)), prefixOf(names, len(names)/2+1)
	if ofAll != "" && longestWithout(ofAll) <= longestWithout(ofMost) {
		return ofAll
	}
	return ofMost
}

// prefixOf returns the longest start that a number of the names have, and at least two.
func prefixOf(names []string, least int) (prefix string) {
	counts := map[string]int{}
	for _, name := range names {
		for i := len(prefix); i < len(name)-1; i++ {
			if name[i] != '-' && name[i] != '/' {
				continue
			}
			if counts[name[:i+1]]++; counts[name[:i+1]] >= max(least, 2) {
				prefix = name[:i+1]
			}
		}
	}
	return prefix
}

// WithoutPrefix puts an ellipsis in the place of a [SharedPrefix].
func WithoutPrefix(name, prefix string) look.Line {
	rest := strings.TrimPrefix(name, prefix)
	return look.Join(look.Faint.If(rest != name, "…"), look.Plain.Of(rest))
}

// NewOverview shares out a width. Whole names come before any column but the pods and the requests.
func NewOverview(v *editing.View, width int) Overview {
	var names []string
	kinds := 0
	for _, w := range v.Release.Slots() {
		names, kinds = append(names, w.ID.Title()), max(kinds, len(shortKind(w)))
	}
	t := Overview{v: v, prefix: SharedPrefix(names), name: len(allName), bar: 4, pods: len(fmt.Sprint(v.Sums().Pods)) + 3}
	if t.prefixHeading = t.prefix + "…"; slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, t.prefix) }) {
		t.prefixHeading = "… = " + t.prefix
	}
	whole, short := t.name, max(t.name, look.Plain.Of(t.prefixHeading).Width())
	for _, name := range names {
		whole, short = max(whole, look.Plain.Of(name).Width()), max(short, look.Plain.Of(strings.TrimPrefix(name, t.prefix)).Width()+1)
	}
	if t.pods = max(t.pods, 6); v.Nodes() != nil {
		t.pods = 2*len(fmt.Sprint(v.Sums().Pods)) + 5
	}
	bars, limits := 0, 0
	for i, largest := range v.Sums().Largest {
		if t.hasAny[i] = largest > 0; largest > 0 {
			bars, limits = bars+1-i%2, limits+i%2
		}
	}
	t.cpu = max(len(v.Sums().Total.Text(editing.CPU)), len("10.25")) + 1
	runsOn := runsOnWidth(v)
	room := width - rowMargin - t.name - t.pods - t.cpu - memoryWidth - bars*(1+t.bar)
	// grow gives a column as much as there is room for, up to most, or nothing if that is less than least. Some columns come twice.
	grow := func(column *int, times, least, most int) {
		if more := min(most-*column, room/max(times, 1)); more > 0 && *column+more >= least {
			*column, room = *column+more, room-more*times
		}
	}
	if whole <= 26 {
		short = whole
	}
	grow(&t.name, 1, 0, min(short, whole))
	if v.Nodes() != nil {
		grow(&t.runsOn, 1, 10, min(runsOn, 21))
	}
	grow(&t.limit, limits, limitWidth, limitWidth)
	grow(&t.kind, 1, min(kinds, 6)+1, min(max(kinds, 4), 14)+1)
	if t.kind > 0 && t.kind <= kinds { // the long ones read CR
		t.kind, room = 7, room+t.kind-7
	}
	grow(&t.name, 1, whole, whole)
	grow(&t.changed, 1, 16, 27)
	grow(&t.runsOn, 1, 10, runsOn)
	grow(&t.bar, bars, 0, 12)
	grow(&t.name, 1, 0, t.name+2)
	grow(&t.changed, 1, 12, width)
	t.isPrefixCut = t.name < whole && t.prefix != ""
	return t
}

// runsOnWidth is what the column needs, with its margin. A large release is not measured.
func runsOnWidth(v *editing.View) int {
	if len(v.Release.Slots()) > editing.MaxPreviewed {
		return maxRunsOn
	}
	widest := max(len("any node"), len(runsOnOfAll(v)))
	for _, w := range v.Release.Slots() {
		widest = max(widest, len(v.RunsOn(w)))
	}
	return min(widest+2, maxRunsOn)
}

func runsOnOfAll(v *editing.View) string {
	if v.PlacesDaemonSets && v.HasOtherKinds() && slices.ContainsFunc(v.Release.Slots(), (*release.Workload).IsDaemonSet) {
		return "DaemonSets too"
	}
	return ""
}

// Head names the columns.
func (t Overview) Head(order Order) look.Line {
	heading := func(text string, sorts Order) look.Line {
		if sorts == order {
			return look.Accent.Of("▾" + text).Pressing(sorts.Link())
		}
		return look.Faint.Of(text).Pressing(sorts.Link())
	}
	name := "name"
	if t.isPrefixCut {
		name = t.prefixHeading
	}
	amounts := func(text string, sorts Order, column int) look.Line {
		return t.resource(column, heading(text, sorts), nil, look.Faint.Of("limit"))
	}
	return look.Join(look.Spaces(3), heading(name, ByName).Column(t.name), look.Spaces(4), look.Faint.Of("kind").Fit(t.kind),
		look.Join(heading("pods", ByPods), look.Spaces(1)).Right(t.pods), amounts("cpu", ByCPU, editing.CPU), amounts("memory", ByMemory, editing.Memory),
		look.Faint.Of("  runs on").Fit(t.runsOn), look.Faint.Of("  changed").Fit(t.changed))
}

// All draws the row that stands for every workload, with what they ask for together.
func (t Overview) All(cursor look.Cursor) look.Line {
	sums := t.v.Sums()
	pods := look.Plain.F("%d", sums.Pods)
	if t.v.Nodes() != nil {
		pods = badge(sums.Fit, sums.Pods)
	}
	total := func(column int) look.Line {
		return t.resource(column, amount(look.Strong, sums.Total.Text(column)), nil, amount(look.Faint, sums.Total.Text(column+1)))
	}
	return cursor.Point(SourceMark(editing.Subject{View: t.v}.Source()), look.Strong.Of(allName).Column(t.name), look.Join(
		look.Spaces(3+t.kind), look.Join(pods, look.Spaces(1)).Right(t.pods), total(editing.CPU), total(editing.Memory),
		look.Faint.Of("  "+runsOnOfAll(t.v)).Fit(t.runsOn), t.changes(t.v.ChangesToAll())))
}

// Row draws one workload, with what one of its pods asks for.
func (t Overview) Row(w *release.Workload, cursor look.Cursor, isMarked bool) look.Line {
	v, name := t.v, look.Plain.Of(w.ID.Title())
	if rest, isShared := strings.CutPrefix(w.ID.Title(), t.prefix); t.isPrefixCut {
		name = WithoutPrefix(w.ID.Title(), t.prefix)
	} else if isShared {
		name = look.Join(look.Faint.Of(t.prefix), look.Plain.Of(rest))
	}
	mark, news := SourceMark(v.SourceOf(w)), look.Line(nil)
	if isMarked {
		mark, name = look.Accent.Of("✓"), name.As(look.Accent)
	}
	isNews := func(f finding.Finding) bool { return f.Severity != finding.Note && f.Code != finding.Unschedulable }
	if at := slices.IndexFunc(v.FindingsAbout(w), isNews); at >= 0 {
		news = SeverityMark(v.FindingsAbout(w)[at].Severity)
	}
	start := look.Join(look.Spaces(1), news.Fit(2), look.Faint.Of(t.kindOf(w)).Fit(t.kind))
	if v.Outcome(w.Object).Dropped {
		return cursor.Point(mark, name.As(look.Faint).Column(t.name), look.Join(start, look.Bad.Of(" dropped")))
	}
	pods, runsOn := Badge(v, w), look.Plain.Of("  "+v.RunsOn(w))
	switch {
	case pods == nil && w.IsDaemonSet():
		pods, runsOn = look.Faint.Of("each"), runsOn.As(look.Faint)
	case pods == nil:
		pods, runsOn = look.Plain.F("%d", v.Pods(w)), runsOn.As(look.Faint)
	case v.Missing(w) > 0 && v.Missing(w) == v.Pods(w):
		runsOn = runsOn.As(look.Bad)
	}
	return cursor.Point(mark, name.Column(t.name), look.Join(start, look.Join(pods, look.Spaces(1)).Right(t.pods),
		t.amounts(w, editing.CPU), t.amounts(w, editing.Memory), runsOn.Column(t.runsOn), t.changes(v.ChangesTo(w))))
}

func amount(tone look.Tone, text string) look.Line {
	if text == "" {
		return look.Faint.Of("–")
	}
	return tone.Of(text)
}

// amounts draws a request, its bar, and its limit. The largest request fills most of the width, and leaves the rest to show a limit above it.
func (t Overview) amounts(w *release.Workload, column int) look.Line {
	demand, largest := t.v.PodDemand(w), t.v.Sums().Largest
	scale := float64(max(min(largest[column+1], largest[column]*3/2), largest[column], 1))
	bar := look.Bar(look.Key, float64(demand[column])/scale, float64(demand[column+1])/scale, t.bar)
	return t.resource(column, amount(look.Plain, demand.Text(column)), bar, amount(look.Faint, demand.Text(column+1)))
}

func (t Overview) resource(column int, request, bar, limit look.Line) look.Line {
	l := request.Right(memoryWidth)
	if column == editing.CPU {
		l = request.Right(t.cpu)
	}
	if t.hasAny[column] {
		l = look.Join(l, look.Spaces(1), bar.Fit(t.bar))
	}
	if t.hasAny[column+1] {
		l = look.Join(l, look.Join(look.Spaces(1), limit).Fit(t.limit))
	}
	return l
}

// changes names the settings that fit, and counts the rest.
func (t Overview) changes(changes []editing.Change) look.Line {
	var words []look.Line
	for _, c := range changes {
		words = append(words, ToneOf(c.Source).Of(c.Key))
	}
	return look.Join(look.Spaces(2), look.Listed(words, t.changed-2)).Fit(t.changed)
}
