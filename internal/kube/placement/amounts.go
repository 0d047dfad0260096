package placement

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/text/textfmt"
)

// unbounded is the amount on a node that states no size.
const unbounded = math.MaxInt64

// amounts is a resource list in the units that the scheduler counts in, without the zeros.
type amounts map[corev1.ResourceName]int64

func amountsOf(list corev1.ResourceList) amounts {
	counted := make(amounts, len(list))
	for name, quantity := range list {
		if n := amount(name, quantity); n > 0 {
			counted[name] = n
		}
	}
	return counted
}

// plus adds count times each to sum, and stops at unbounded.
func plus(sum, each int64, count int) int64 {
	if count > 0 && each > (unbounded-sum)/int64(count) {
		return unbounded
	}
	return sum + each*int64(count)
}

// Amount is so much of a resource: millicores of cpu, bytes, or a count.
type Amount struct {
	Resource corev1.ResourceName
	Value    int64
}

// needs is [amounts] as a list in the order of the names, which is far quicker to go through for each of many workloads.
type needs []Amount

func needsOf(list corev1.ResourceList) (all needs) {
	counted := amountsOf(list)
	for _, name := range slices.Sorted(maps.Keys(counted)) {
		all = append(all, Amount{name, counted[name]})
	}
	return all
}

func (all needs) of(name corev1.ResourceName) int64 {
	for _, need := range all {
		if need.Resource == name {
			return need.Value
		}
	}
	return 0
}

// String gives a quantity as people write one, such as 250m, 3.5 or 14.3Gi, rounded down.
func (a Amount) String() string {
	name := string(a.Resource)
	isBytes := a.Resource == corev1.ResourceMemory || a.Resource == corev1.ResourceEphemeralStorage || strings.HasPrefix(name, corev1.ResourceHugePagesPrefix)
	switch {
	case a.Resource == corev1.ResourceCPU && a.Value > 0 && a.Value < 1000:
		return strconv.FormatInt(a.Value, 10) + "m"
	case a.Resource == corev1.ResourceCPU:
		return strconv.FormatFloat(float64(a.Value)/1000, 'f', -1, 64)
	case !isBytes || a.Value < 1024:
		return strconv.FormatInt(a.Value, 10)
	}
	size, units := float64(a.Value)/1024, "KMGTPE"
	for size >= 1024 {
		size, units = size/1024, units[1:]
	}
	precision := 10.0
	if size < 10 {
		precision = 100
	}
	return strconv.FormatFloat(math.Floor(size*precision)/precision, 'f', -1, 64) + units[:1] + "i"
}

// AsWritten is String for a screen. It keeps the unit that a round amount of bytes was written in, such as 1G or 1500Mi,
// and takes at most six characters for one.
func (a Amount) AsWritten() string {
	const mega, mebi = 1_000_000, 1 << 20
	text := a.String()
	whole, _, isFraction := strings.Cut(text, ".")
	switch v := a.Value; {
	case !strings.HasSuffix(text, "i"):
	case v%mebi != 0 && v%(1000*mega) == 0 && v < 100_000_000*mega:
		return strconv.FormatInt(v/(1000*mega), 10) + "G"
	case v%mebi != 0 && v%mega == 0 && v < 10_000*mega:
		return strconv.FormatInt(v/mega, 10) + "M"
	case isFraction && v%(100*mebi) == 0 && v < 10_000*mebi:
		return strconv.FormatInt(v/mebi, 10) + "Mi"
	case isFraction && len(whole) > 2:
		return whole + text[len(text)-2:]
	}
	return text
}

// WithName gives the quantity and then the resource, as "2Gi memory".
func (a Amount) WithName() string {
	if a.Resource == corev1.ResourcePods {
		return textfmt.Count(int(a.Value), "pod")
	}
	return a.String() + " " + textfmt.Printable(string(a.Resource))
}
