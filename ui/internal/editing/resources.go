package editing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/config/setting"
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

// The places of the requests among the [Columns]. Each limit follows its request.
const (
	CPU    = 0
	Memory = 2
)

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
	return strings.Join(phrases, ", ")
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
