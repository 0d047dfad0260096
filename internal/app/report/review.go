package report

import (
	"cmp"
	"fmt"
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/rename"
	"refit/internal/kube/review"
	"refit/internal/text/textfmt"
)

// topic is one of the questions that a review answers, with the findings that answer it.
type topic struct {
	title string
	codes []finding.Code
}

var (
	errorTopic   = &topic{title: "What has to be settled first"}
	refusedTopic = &topic{"What the cluster refuses", []finding.Code{finding.Immutable, finding.APIVersionNotServed, finding.Invalid, finding.TooBig}}
	leftTopic    = &topic{"What is left behind", []finding.Code{finding.Removed, finding.Renamed}}
	powersTopic  = &topic{"What the vendor may now do", []finding.Code{finding.RBACWidened, finding.PrivilegeAdded, finding.WebhookChanged}}
	breaksTopic  = &topic{"What might break", []finding.Code{finding.Downgrade, finding.CRDChanged}}
	otherTopic   = &topic{title: "Your overlay, and other findings"}

	// topics has the worst first.
	topics = []*topic{errorTopic, refusedTopic, leftTopic, powersTopic, breaksTopic, otherTopic}
)

func topicOf(f finding.Finding) *topic {
	if f.Severity == finding.Error {
		return errorTopic
	}
	if i := slices.IndexFunc(topics, func(t *topic) bool { return slices.Contains(t.codes, f.Code) }); i >= 0 {
		return topics[i]
	}
	return otherTopic
}

// inReviewOrder returns the findings by severity and then by topic. Those that say the same get
// the same words, so that they are written as one.
func (r Report) inReviewOrder() []finding.Finding {
	if r.Review == nil {
		return r.Findings
	}
	isCleaned := map[kube.ID]bool{}
	for _, leftover := range r.Review.Cleanup {
		// What holds data keeps its own finding, which says what would be lost.
		if !leftover.HoldsData {
			isCleaned[leftover.ID] = true
		}
	}
	found := slices.Clone(r.Findings)
	for i, f := range found {
		// A rename that bears on a rule has details.
		isPlainRename := f.Code == finding.Renamed && len(r.Renames) > fewRows && f.Details == nil && f.Origin.IsZero()
		switch {
		case f.Profile != "" && f.Profile != r.Review.Profile:
		case f.Code == finding.Removed && f.Severity == finding.Note && isCleaned[f.Target] && len(isCleaned) > 1:
			found[i] = finding.New(f.Code, f.Target, "gone from the release, but still in the cluster").WithHint("the clean-up command deletes them")
		case isPlainRename && isCleaned[f.Former]:
			found[i] = finding.New(f.Code, f.Target, "renamed, and the old ones stay in the cluster").WithHint("the clean-up command deletes them").As(f.Severity)
		case isPlainRename && f.Target.Container != "":
			found[i] = finding.New(f.Code, f.Target, "renamed, and no rule is affected").As(f.Severity)
		}
	}
	slices.SortStableFunc(found, func(a, b finding.Finding) int {
		return cmp.Compare(slices.Index(topics, topicOf(a)), slices.Index(topics, topicOf(b)))
	})
	finding.Sort(found)
	return found
}

// title gives both versions or, where they say nothing, the names of the releases.
func (r Report) title() string {
	from, to := r.Review.From, r.Review.To
	if from == to && from != "" && r.OldRelease == "" {
		return from + " → " + to + ", with other content"
	}
	if from == to {
		from, to = "", ""
	}
	title := cmp.Or(from, r.OldRelease, "the locked release") + " → " + cmp.Or(to, r.Release)
	if r.Review.IsDowngrade {
		return title + ", a downgrade"
	}
	return title
}

func (r Report) verdict() string {
	isRefused := func(f finding.Finding) bool { return topicOf(f) == refusedTopic && f.Severity == finding.Warning }
	switch warnings := finding.Count(r.Findings, finding.Warning); {
	case finding.Count(r.Findings, finding.Error) > 0:
		return "Do not apply this yet."
	case slices.ContainsFunc(r.Findings, isRefused):
		return "The apply will fail as it stands."
	case warnings > 0:
		return "Read " + textfmt.Count(warnings, "warning") + " before you apply."
	case slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return topicOf(f) == refusedTopic }):
		return "No warnings, but the apply needs an extra step."
	case r.Review.IsPartial:
		return "No warnings, but not everything was compared."
	case r.Review.IsDowngrade:
		return "No warnings, but this is a downgrade."
	case len(r.Findings) > 0 || len(r.majorImages()) > 0 || len(r.Review.NewImages)+len(r.Review.Changed)+len(r.Review.Added) > 0:
		return "No warnings."
	}
	return "A routine update."
}

// tallyWords sums up the findings of a code by the number of their targets.
var tallyWords = map[finding.Code]struct{ phrase, noun string }{
	finding.Immutable:           {"the update of %s", "object"},
	finding.APIVersionNotServed: {"the API version of %s", "object"},
	finding.Invalid:             {"%s", "invalid object"},
	finding.TooBig:              {"a client-side apply of %s", "object"},
	finding.RBACWidened:         {"permissions for %s", "subject"},
	finding.PrivilegeAdded:      {"privileges for %s", "workload"},
	finding.WebhookChanged:      {"%s", "webhook configuration"},
	finding.CRDChanged:          {"users of %s", "CRD"},
}

// answer is a line at the top of a review.
type answer struct{ question, text string }

// answers returns each question of a review with its answer in brief.
func (r Report) answers() []answer {
	none := "nothing"
	if r.Review.IsPartial {
		none = "nothing in what was compared"
	}
	tally := func(t *topic) string {
		var parts []string
		for _, code := range t.codes {
			targets := map[kube.ID]bool{}
			for _, f := range r.Findings {
				if f.Code == code {
					targets[f.Target] = true
				}
			}
			if words, isCounted := tallyWords[code]; isCounted && len(targets) > 0 {
				parts = append(parts, fmt.Sprintf(words.phrase, textfmt.Count(len(targets), words.noun)))
			}
		}
		return cmp.Or(textfmt.Join(parts, "and", len(parts)), none)
	}
	restarts, images := none, none
	replaced := len(slices.DeleteFunc(slices.Clone(r.Renames), func(renamed rename.Rename) bool { return renamed.To.Container != "" }))
	if n := len(r.Review.Restarts) + replaced; replaced > 0 {
		restarts = fmt.Sprintf("%s, %d of them under a new name", textfmt.Count(n, "workload"), replaced)
	} else if n > 0 {
		restarts = textfmt.Count(n, "workload")
	}
	if n := len(r.bumps()); n > 0 {
		images = textfmt.Count(n, "change")
	}
	if major := r.majorImages(); len(major) > 0 {
		images += ", with a new major version of " + textfmt.Join(major, "and", 3)
	}
	if added, _ := r.newImages(); len(added) > 0 && images == none {
		images = textfmt.Count(len(added), "new image")
	} else if len(added) > 0 {
		images += "; " + textfmt.Count(len(added), "new image")
	}
	return []answer{
		{"Refused:", tally(refusedTopic)},
		{"Left behind:", r.leftBehind(none)},
		{"New powers:", tally(powersTopic)},
		{"May break:", tally(breaksTopic)},
		{"Restarts:", restarts},
		{"Images:", images},
	}
}

func (r Report) leftBehind(none string) string {
	left := map[kube.ID]bool{}
	for _, leftover := range r.Review.Cleanup {
		left[leftover.ID] = true
	}
	for _, f := range r.Findings {
		if id := cmp.Or(f.Former, f.Target); topicOf(f) == leftTopic && f.Hint != "" && id == id.Object() {
			left[id] = true
		}
	}
	if len(left) == 0 {
		return none
	}
	return textfmt.Count(len(left), "object")
}

func (r Report) majorImages() (names []string) {
	for _, b := range r.bumps() {
		if name := shortName(b.now); b.step() == review.UpMajor && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
