package edit

import (
	"refit/internal/config/rules"
	"refit/internal/engine/drift"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Replay returns another workload after the steps of this one, such as its locked self.
func (w *Workload) Replay(on kube.Workload) kube.Workload {
	editor := applySteps(on, w.Steps, nil).editor
	if on.SelectsByAffinity {
		editor.SelectorToAffinity()
	}
	return editor.Workload
}

// Try returns w after the rules, whatever their selectors say, and whether refit would make every one of the edits.
func Try(w kube.Workload, applied ...*rules.Rule) (kube.Workload, bool) {
	steps, _ := match.Steps(&drift.History{}, w, applied)
	tried := applySteps(w, steps, nil)
	return tried.editor.Workload, !finding.Fails(tried.editor.Findings, false) && len(tried.gaps) == 0
}

// TryFragment is [Try] for a part of a rule, such as a suggested fix.
func TryFragment(w kube.Workload, fragment *tree.Value) (kube.Workload, bool) {
	rule, err := rules.ParseFragment(fragment)
	if err != nil {
		return w, false
	}
	return Try(w, rule)
}
