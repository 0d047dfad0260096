package engine

import (
	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Try returns w after the rules, whatever their selectors say, and whether refit would make
// every one of the edits. Unlike [Apply] it does not judge the result.
func Try(w kube.Workload, applied ...*rules.Rule) (kube.Workload, bool) {
	p := edit(w, new(history).binder().plan(w, applied), nil)
	return p.Workload, !finding.Fails(p.Findings, false)
}

// tryFragment is [Try] for a part of a rule, such as a suggested fix.
func tryFragment(w kube.Workload, fragment *tree.Value) (kube.Workload, bool) {
	rule, err := rules.ParseFragment(fragment)
	if err != nil {
		return w, false
	}
	return Try(w, rule)
}
