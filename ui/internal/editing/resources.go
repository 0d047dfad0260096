package editing

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	podresources "k8s.io/component-helpers/resource"

	"refit/internal/config/setting"
	"refit/internal/kube/apitypes"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

func resources() *setting.Setting { return setting.Named("resources") }

// Column is one of the four values that most containers set.
type Column struct {
	Heading string
	list    string
	name    corev1.ResourceName
}

// Columns are those of a [Grid], in order.
var Columns = [...]Column{
	{"cpu request", "requests", corev1.ResourceCPU}, {"cpu limit", "limits", corev1.ResourceCPU},
	{"mem request", "requests", corev1.ResourceMemory}, {"mem limit", "limits", corev1.ResourceMemory},
}

func (c Column) path() setting.Path {
	return setting.Path{Setting: resources()}.Field(c.list).Entry(string(c.name))
}

// ColumnOf returns the column that edits a row, and whether there is one.
func ColumnOf(r Row) (int, bool) {
	i := slices.IndexFunc(Columns[:], func(c Column) bool { return r.Path.Covers(c.path()) })
	return max(i, 0), i >= 0
}

// describeResources spells requests and limits as "cpu 100m/1, mem 64Mi/–".
func describeResources(value *tree.Value) string {
	var phrases []string
	for pair := range slices.Chunk(Columns[:], 2) {
		request, limit := pair[0].path().In(value).Text(), pair[1].path().In(value).Text()
		if request+limit != "" {
			phrases = append(phrases, fmt.Sprintf("%s %s/%s", pair[0].Heading[:3], cmp.Or(request, "–"), cmp.Or(limit, "–")))
		}
	}
	return strings.Join(phrases, " ")
}

// resultingResources returns what a container ends up with or, for all workloads, what their rules set.
func (s Subject) resultingResources() (value *tree.Value) {
	if !s.IsAll() {
		return resources().Read(s.result(s.Chosen[0]), setting.ContainerName(s.Container))
	}
	for _, l := range s.layers() {
		for _, p := range partsOf(resources(), l.Values.Get(resources().Key)) {
			value = p.path.With(value, p.value)
		}
	}
	return value
}

// Grid is a form with a field for each of the [Columns] of each container, row by row.
type Grid struct {
	*Form
	Rows []GridRow
}

// GridRow is one container.
type GridRow struct {
	Label string
	// Workload is nil in the row for every container.
	Workload *release.Workload

	subject Subject
}

// Fallback returns what a blank cell comes to in a view, and whether that is another rule's doing.
func (r GridRow) Fallback(v *View, column int) (text string, isInherited bool) {
	r.subject.View = v
	p := Columns[column].path()
	result := p.In(r.subject.resultingResources())
	return result.Text(), !tree.Equal(result, p.In(r.subject.vendorValue(resources())))
}

// Grid returns the resources of all the subject's containers. It opens on a column of the subject's container.
func (s Subject) Grid(column int) *Grid {
	g := &Grid{Form: &Form{Title: "resources of " + s.In("").Name(), Answers: Answers{}}, Rows: s.gridRows()}
	var fields []Field
	for _, row := range g.Rows {
		vendor, own := row.subject.vendorValue(resources()), row.subject.ownValue(setting.Path{Setting: resources()})
		for j, c := range Columns {
			p := c.path()
			field := Field{Name: strconv.Itoa(len(fields)), Label: c.Heading, Help: kubernetesHelp(p), Placeholder: p.In(vendor).Text()}
			g.Answers[field.Name] = p.In(own).Text()
			if g.Start == "" && j == column && row.subject.Container == s.Container {
				g.Start = field.Name
			}
			fields = append(fields, field)
		}
	}
	before := maps.Clone(g.Answers)
	g.Fields, g.Edit = fixed(fields...), func(a Answers) (Edit, string, error) { return g.edit(s, before, a) }
	return g
}

func (s Subject) gridRows() (rows []GridRow) {
	if s.IsAll() {
		rows = append(rows, GridRow{Label: ContainerLabel(string(everything)), subject: s.In(string(everything))})
	}
	for _, object := range s.Workloads() {
		one := Subject{View: s.View, Chosen: []*release.Workload{object}}
		for _, name := range one.Containers() {
			rows = append(rows, GridRow{Label: name, Workload: object, subject: one.In(name)})
		}
	}
	return rows
}

func (g *Grid) edit(s Subject, before, now Answers) (Edit, string, error) {
	overlay, reach := s.Overlay, 0
	for i := range len(g.Rows) * len(Columns) {
		name := strconv.Itoa(i)
		if now[name] == before[name] {
			continue
		}
		p, subject := Columns[i%len(Columns)].path(), g.Rows[i/len(Columns)].subject
		address := subject.addresses(resources())[0]
		reach += len(subject.Workloads())
		var err error
		overlay, err = update(p, func(own *tree.Value) *tree.Value { return withPart(own, p, valueOf(now[name], apitypes.Quantity)) })(overlay, address)
		if err != nil {
			return Edit{}, "", err
		}
	}
	edit := s.withOverlay(overlay, "edit the "+g.Title)
	edit.Reach = reach
	return edit, "", nil
}

// Demand holds an amount for each of the [Columns].
type Demand [len(Columns)]resource.Quantity

// Texts spells each amount, and gives "" for none.
func (d Demand) Texts() (texts [len(Columns)]string) {
	for i, amount := range d {
		if !amount.IsZero() {
			texts[i] = amount.String()
		}
	}
	return texts
}

// PodDemand returns what one pod of a workload asks for, with init containers counted as the scheduler does.
func (v *View) PodDemand(object *release.Workload) Demand {
	known := v.memo(object.Object.Document).demand
	if demand, isKnown := known[object]; isKnown {
		return demand
	}
	var pod corev1.Pod
	apitypes.Decode(v.result(object).Pod(), &pod.Spec) // what does not decode is a finding, and counts as nothing here
	lists := map[string]corev1.ResourceList{
		"requests": podresources.PodRequests(&pod, podresources.PodResourcesOptions{}),
		"limits":   podresources.PodLimits(&pod, podresources.PodResourcesOptions{}),
	}
	var demand Demand
	for i, c := range Columns {
		demand[i] = lists[c.list][c.name]
	}
	known[object] = demand
	return demand
}

// ReleaseDemand returns what all pods ask for together. Without a node list, a DaemonSet counts once.
func (v *View) ReleaseDemand() (total Demand, pods int) {
	for _, object := range v.Release.Slots() {
		if v.Outcome(object.Object).Dropped {
			continue
		}
		count := v.result(object).Replicas()
		if placed := v.PlacementOf(object); placed != nil {
			count = placed.Wanted
		}
		pods += count
		for i, amount := range v.PodDemand(object) {
			amount = amount.DeepCopy()
			amount.Mul(int64(count))
			total[i].Add(amount)
		}
	}
	return total, pods
}
