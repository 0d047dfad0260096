package placement

import (
	"fmt"
	"strings"

	"refit/internal/text/textfmt"
)

// WhyNoneStarts says what rules out the group that comes nearest to taking the missing pods.
// It is "" if there is no group, or if no new node of any kind would help.
func (v Verdict) WhyNoneStarts(groups []NodeGroup) string {
	s := v.alone
	if len(groups) == 0 || s.workload.IsDaemonSet() && v.Wanted > 0 || !s.mayUseNewNodes() {
		return ""
	}
	if names, pods := s.newRoom(groups); pods > 0 {
		return textfmt.Printable(textfmt.Join(names, "and", namedNodes)) + " could add room for only " + textfmt.Count(pods, "pod")
	}
	var name string
	var nearest []string
	alternatives := s.selection().alternatives()
	for _, g := range groups {
		for _, wanted := range alternatives {
			if reasons := s.obstacles(g, wanted); name == "" || len(reasons) < len(nearest) {
				name, nearest = g.name, reasons
			}
		}
	}
	if len(nearest) == 0 {
		return ""
	}
	return textfmt.Printable(name + " would start no node for it: " + textfmt.Join(nearest, "and", namedValues))
}

// obstacles gives the reasons why a new node of g would not take a pod that wants the given labels.
func (s *simulation) obstacles(g NodeGroup, wanted term) (reasons []string) {
	lacking := s.unmetLabels(g, wanted)
	for _, key := range lacking {
		names, _ := synonyms(key)
		asked, offered := wanted.about(key), g.offers.about(names...)
		switch {
		case len(asked) == 0:
			reasons = append(reasons, "its nodes lack the topology key "+key)
		case len(offered) == 0:
			reasons = append(reasons, fmt.Sprintf("the pod needs %s (it sets no such label)", asked))
		default:
			reasons = append(reasons, fmt.Sprintf("the pod needs %s (it offers %s)", asked, offered))
		}
	}
	if !wanted.allowsNewName() {
		reasons = append(reasons, "the pod asks for a node by name")
	} else if len(lacking) == 0 && s.roomByLabels(g, wanted) == 0 {
		reasons = append(reasons, "the pod's anti-affinity leaves it no domain")
	}
	for _, taint := range filter(g.taints, s.isBlockedBy) {
		reasons = append(reasons, "taint "+taint.ToString()+" is not tolerated")
	}
	switch {
	case s.roomBySize(g) > 0:
	case g.isKarpenter:
		reasons = append(reasons, "too little is left under its limits")
	case g.nodesLeft(s.nodes) == 0:
		reasons = append(reasons, "it has reached its max")
	default:
		reasons = append(reasons, "its allocatable is too small for the pod's requests")
	}
	return reasons
}

func (t term) String() string {
	texts := make([]string, len(t))
	for i, r := range t {
		texts[i] = r.String()
	}
	return strings.Join(texts, ", ")
}
