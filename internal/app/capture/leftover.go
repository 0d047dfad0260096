package capture

import (
	"fmt"
	"slices"

	"refit/internal/engine"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/kube/patch"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// Leftover is something in the fork that the overlay does not give.
type Leftover struct {
	ID kube.ID
	// Message says what it is, and what to do about it.
	Message string
}

func (l Leftover) String() string { return l.ID.String() + ": " + l.Message }

const refusedByKubernetes = "Kubernetes would refuse the fork"

// leftovers is the proof: it holds the rendered overlay against the fork.
func (c *capturer) leftovers(rendered *engine.Result) (left []Leftover) {
	faulty := map[kube.ID]bool{}
	for _, f := range rendered.Findings {
		if f.Severity == finding.Error && f.Code != finding.Refused {
			left, faulty[f.Target.In("")] = append(left, Leftover{f.Target, explainError(f)}), true
		}
	}
	for _, p := range slices.Concat(c.pairs, c.addedPairs(rendered)) {
		if message := c.shortfall(p, rendered); message != "" && !faulty[p.vendor.ID] {
			left = append(left, Leftover{p.vendor.ID, message})
		}
	}
	additions := c.additions()
	for _, object := range c.added {
		if !slices.Contains(additions, object) {
			left = append(left, Leftover{object.ID, "the fork adds it, but it has no name or is not for a cluster; take it out of the fork"})
		}
	}
	return left
}

func explainError(f finding.Finding) string {
	lead := "the overlay will not render"
	if f.Code == finding.Invalid {
		lead = refusedByKubernetes + ", so " + lead
	}
	if f.Setting != "" {
		lead += ": " + f.Setting
	}
	return lead + ": " + f.Message()
}

// shortfall says why an object does not come out as the fork has it, or returns "".
func (c *capturer) shortfall(p *pair, rendered *engine.Result) string {
	const unnamed = "no rule can pick it alone, since its name is missing, repeated or a glob; correct that in a copy of the vendor's file"
	if p.edited == nil && !rendered.Outcome(p.vendor).Dropped {
		return "the fork drops it, but " + unnamed
	}
	gap := p.gap(rendered)
	if gap == nil {
		return ""
	}
	differs := "the fork differs at " + places(rendered.Parse(p.vendor), gap)
	if reason := c.refused[p.vendor.ID]; reason != "" {
		return differs + ", which refit cannot edit: " + reason
	}
	if _, isNamed := c.selectors[p.vendor.ID]; !isNamed {
		return differs + ", but " + unnamed
	}
	if t := apitypes.TypeOf(p.want()); t != nil {
		if faults := apitypes.Check(p.want(), t); len(faults) > 0 {
			return fmt.Sprintf("%s: %s: %s; %s", refusedByKubernetes, faults[0].Path, faults[0].Problem, faults[0].Hint)
		}
	}
	return differs + ", which no setting or patch gives; compare it with refit render, and change the fork or the overlay"
}

// places names where a patch applies, without its values, which may be secret.
func places(object, gap *tree.Value) string {
	var names []string
	for _, touch := range patch.Touched(object, gap) {
		names = append(names, touch.Name)
	}
	if len(names) == 0 {
		names = gap.Keys()
	}
	return textfmt.Join(names, "and", 3)
}
