package report

import (
	"encoding/json"
	"strings"

	"refit/internal/engine/assess"
	"refit/internal/engine/drift"
	"refit/internal/engine/upgrade"
	"refit/internal/finding"
	"refit/internal/yaml/tree"
)

// The types here are a public format: fields may be added, but never changed or removed.
type (
	jsonReport struct {
		Findings  []jsonFinding   `json:"findings"`
		Renames   []jsonRename    `json:"renames"`
		Placement []jsonPlacement `json:"placement"`
		Review    *jsonReview     `json:"review,omitempty"`
		Pools     []jsonPool      `json:"pools,omitempty"`
		*jsonUpgrade
	}
	jsonFinding struct {
		Code       finding.Code     `json:"code"`
		Severity   finding.Severity `json:"severity"`
		Target     string           `json:"target"`
		Setting    string           `json:"setting"`
		Message    string           `json:"message"`
		Profile    string           `json:"profile,omitempty"`
		File       string           `json:"file,omitempty"`
		Line       int              `json:"line,omitempty"`
		Column     int              `json:"column,omitempty"`
		Candidates []string         `json:"candidates,omitempty"`
		Items      []string         `json:"items,omitempty"`
		Fix        *tree.Value      `json:"fix,omitempty"`
	}
	jsonRename struct {
		From     string   `json:"from"`
		To       string   `json:"to"`
		Evidence []string `json:"evidence"`
	}
	jsonPlacement struct {
		Target       string          `json:"target"`
		Wanted       int             `json:"wanted"`
		Fits         int             `json:"fits"`
		FitsNow      *int            `json:"fitsNow,omitempty"`
		Nodes        []string        `json:"nodes"`
		Profile      string          `json:"profile,omitempty"`
		Excluded     []jsonExclusion `json:"excluded"`
		Limit        string          `json:"limit,omitempty"`
		NotSimulated []string        `json:"unjudged,omitempty"`
		CouldStart   string          `json:"couldStart,omitempty"`
	}
	jsonExclusion struct {
		Nodes   []string `json:"nodes"`
		Reasons []string `json:"reasons"`
	}
	jsonUpgrade struct {
		Rules   []jsonRule   `json:"rules"`
		Changes []jsonChange `json:"changes"`
		Added   []string     `json:"added"`
		Removed []string     `json:"removed"`
	}
	jsonRule struct {
		Rule    string         `json:"rule"`
		Status  upgrade.Status `json:"status"`
		Targets []string       `json:"targets"`
		Profile string         `json:"profile,omitempty"`
		File    string         `json:"file"`
		Line    int            `json:"line"`
	}
	jsonReview struct {
		From      string       `json:"from"`
		To        string       `json:"to"`
		Downgrade bool         `json:"downgrade"`
		Partial   bool         `json:"partial"`
		Restarts  []string     `json:"restarts"`
		Images    []jsonChange `json:"images"`
		NewImages []jsonChange `json:"newImages"`
		Cleanup   string       `json:"cleanup"`
		Changed   []string     `json:"changed"`
		Setup     []jsonChange `json:"setup"`
	}
	jsonChange struct {
		Target  string `json:"target"`
		Setting string `json:"setting"`
		Old     string `json:"old"`
		New     string `json:"new"`
	}
)

// each converts a list, and never gives nil, which JSON would spell null.
func each[In, Out any](inputs []In, convert func(In) Out) []Out {
	outputs := make([]Out, len(inputs))
	for i, input := range inputs {
		outputs[i] = convert(input)
	}
	return outputs
}

func orEmpty(texts []string) []string { return append([]string{}, texts...) }

// Encode writes a value as indented JSON, with a final line break.
func Encode[T any](value T) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		panic(err) // only a type with no JSON form gets here
	}
	return out.String()
}

func (r Report) json() string {
	out := jsonReport{Findings: each(r.Findings, r.jsonFinding), Placement: each(r.Placements, r.jsonPlacement), Renames: []jsonRename{}}
	out.Pools = each(r.Totals, jsonPoolOf)
	for _, renamed := range r.Renames {
		out.Renames = append(out.Renames, jsonRename{r.Namesakes.Name(renamed.From), r.Namesakes.Name(renamed.To), orEmpty(renamed.Evidence)})
	}
	if u := r.Upgrade; u != nil {
		out.jsonUpgrade = &jsonUpgrade{
			Rules: each(u.Rules, func(rule upgrade.RuleStatus) jsonRule {
				return jsonRule{rule.Rule, rule.Status, each(rule.Targets, r.Namesakes.Name), rule.Profile, rule.Location.File, rule.Location.Line}
			}),
			Changes: each(u.Changes, r.jsonChange),
			Added:   each(u.Added, r.Namesakes.Name), Removed: each(u.Removed, r.Namesakes.Name),
		}
	}
	if v := r.Review; v != nil {
		out.Review = &jsonReview{
			From: v.From, To: v.To, Downgrade: v.IsDowngrade, Partial: v.IsPartial, Cleanup: r.cleanup(),
			Restarts: each(v.Restarts, r.Namesakes.Name), Changed: each(v.Changed, r.Namesakes.Name),
			Images: each(v.Images, r.jsonChange), NewImages: each(v.NewImages, r.jsonChange), Setup: each(v.Setup, r.jsonChange),
		}
	}
	return Encode(out)
}

func (r Report) jsonChange(c drift.Change) jsonChange {
	return jsonChange{r.Namesakes.Name(c.Target), c.Setting, c.Old, c.New}
}

func (r Report) jsonFinding(f finding.Finding) jsonFinding {
	return jsonFinding{
		Code: f.Code, Severity: f.Severity, Target: r.Namesakes.Name(f.Target), Setting: f.Setting, Message: f.Message(), Profile: f.Profile,
		File: f.Location.File, Line: f.Location.Line, Column: f.Location.Column, Candidates: each(f.Candidates, r.Namesakes.Name), Items: f.Items, Fix: f.Fix,
	}
}

func (r Report) jsonPlacement(p assess.Placement) jsonPlacement {
	out := jsonPlacement{
		Target: r.Namesakes.Name(p.Target), Wanted: p.Wanted, Fits: p.Fits, Nodes: orEmpty(p.Eligible), Profile: p.Profile,
		Excluded: []jsonExclusion{}, Limit: p.Limit, NotSimulated: p.NotSimulated, CouldStart: p.CouldStart,
	}
	if p.KnowsPods {
		out.FitsNow = &p.Now.Fits
	}
	for _, exclusion := range p.Excluded {
		out.Excluded = append(out.Excluded, jsonExclusion(exclusion))
	}
	return out
}
