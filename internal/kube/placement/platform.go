package placement

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube"
	"refit/internal/text/textfmt"
)

// A kubelet sets both labels of each pair to the same value, so a constraint on either counts.
var (
	osLabels       = []string{corev1.LabelOSStable, "beta.kubernetes.io/os"}
	archLabels     = []string{corev1.LabelArchStable, "beta.kubernetes.io/arch"}
	platformLabels = slices.Concat(osLabels, archLabels)
)

// anyOther stands for every label value that no requirement mentions. No valid requirement can mention it.
const anyOther = "any other"

type platform struct{ os, arch string }

// admits reports whether some node of that platform could be selected.
func (s selection) admits(p platform) bool {
	n := &node{labels: map[string]string{}}
	for i := range osLabels {
		n.labels[osLabels[i]], n.labels[archLabels[i]] = p.os, p.arch
	}
	return slices.ContainsFunc(s.alternatives(), func(t term) bool { return t.about(platformLabels...).holdsOn(n) })
}

// distinctValues returns a value for each case that t can tell apart.
func (t term) distinctValues() []string {
	var values []string
	for _, r := range t {
		values = append(values, r.Values...)
	}
	slices.Sort(values)
	return append(slices.Compact(values), anyOther)
}

// platforms returns those that s admits, among the ones that the given requirements can tell apart.
func (s selection) platforms(among term) []platform {
	var admitted []platform
	for _, os := range among.about(osLabels...).distinctValues() {
		for _, arch := range among.about(archLabels...).distinctValues() {
			admitted = append(admitted, platform{os, arch})
		}
	}
	return filter(admitted, s.admits)
}

// Widened returns a phrase for each OS or architecture constraint of before that after loosens.
// It compares the values admitted, so narrowing a constraint or moving it is not reported.
func Widened(before, after kube.Workload) []string {
	old, edited := podOf(before).selection(), podOf(after).selection()
	if len(old.requirements().about(platformLabels...)) == 0 {
		return nil
	}
	mentioned := slices.Concat(old.requirements(), edited.requirements())
	was, is := old.platforms(mentioned), edited.platforms(mentioned)
	phrases := slices.Concat(
		widening("OS", was, is, func(p platform) string { return p.os }),
		widening("architecture", was, is, func(p platform) string { return p.arch }))
	if len(phrases) == 0 {
		// Known values can still meet in a new pair.
		phrases = widening("platform", was, is, func(p platform) string { return p.os + "/" + p.arch })
	}
	return makePrintable(phrases)
}

func widening(noun string, was, is []platform, aspect func(platform) string) []string {
	valuesOf := func(platforms []platform) []string {
		var values []string
		for _, p := range platforms {
			if !slices.Contains(values, aspect(p)) {
				values = append(values, aspect(p))
			}
		}
		return values
	}
	old := valuesOf(was)
	added := filter(valuesOf(is), func(value string) bool { return !slices.Contains(old, value) })
	if len(added) == 0 {
		return nil
	}
	text := fmt.Sprintf("the %s may now be %s", noun, textfmt.Join(added, "or", namedValues))
	if len(old) > 0 && !slices.Contains(old, anyOther) {
		text += ", where the vendor allows only " + textfmt.Join(old, "or", namedValues)
	} else {
		text += ", which the vendor rules out"
	}
	return []string{text}
}

// windowsNodes returns the eligible Windows nodes, unless the pod shows that it is meant for them.
func (s *simulation) windowsNodes() []*node {
	if s.OS != nil && s.OS.Name == corev1.Windows {
		return nil
	}
	// A term that also accepts a Linux node does not ask for Windows.
	linux := &node{labels: map[string]string{osLabels[0]: string(corev1.Linux), osLabels[1]: string(corev1.Linux)}}
	careless := filter(s.selection().alternatives(), func(t term) bool {
		return t.about(osLabels[0], osLabels[1], corev1.LabelWindowsBuild).holdsOn(linux) &&
			!slices.Contains(t.about(osLabels...).distinctValues(), string(corev1.Windows))
	})
	if len(careless) == 0 {
		return nil
	}
	return filter(s.eligible, func(n *node) bool {
		return n.isWindows() && slices.ContainsFunc(careless, func(t term) bool { return t.holdsOn(n) })
	})
}

func (n *node) isWindows() bool {
	return slices.ContainsFunc(osLabels, func(key string) bool { return n.labels[key] == string(corev1.Windows) })
}
