package overlay

import (
	"errors"

	"refit/internal/app"
	"refit/internal/config/lock"
	"refit/internal/engine"
	"refit/internal/engine/assess"
	"refit/internal/kube/release"
	"refit/internal/kube/snapshot"
	"refit/manifest"
)

// ErrFindings is what [Overlay.Apply], [Overlay.Check] and [Overlay.Upgrade] return when a finding has severity [Error].
var ErrFindings = errors.New("the overlay does not apply; see the findings")

// Options is what else a result may depend on. The zero value is fine.
type Options struct {
	// Profile may name several, joined by commas, which apply in order.
	Profile string
	// Lock is the content of a lock file. With it, renames are followed and drift is reported.
	Lock []byte
	// Nodes is what `kubectl get nodes -o yaml` prints. With it, placement is checked.
	// Without it, an overlay from [Load] has the node list that it names.
	Nodes []byte
}

// Result is a release with an overlay applied.
type Result struct {
	// Manifest is nil if a finding is an error.
	Manifest []byte
	// Findings has the worst first.
	Findings []Finding
}

// Severity says whether a finding stops the result from being used.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Finding is one thing that the operator should know.
type Finding struct {
	// Code is one of those in docs/findings.md, such as "no-match". Later versions may add more.
	Code     string
	Severity Severity
	// Target is Kind/namespace/name, with /component and #container where it is one, and Setting is a
	// path such as resources.limits.cpu. Either may be "".
	Target, Setting string
	// Message says what is the matter, and what to do next.
	Message string
	// File and Line are in the overlay where a rule is concerned, and else in the release.
	File string
	Line int
	// Profile is the one under which the finding arises, or "" for the base. [Overlay.Check] can report on several.
	Profile string
}

// Apply patches a release, and validates the workloads that the overlay reaches. With
// [ErrFindings] the result is still returned, for its findings.
func (o *Overlay) Apply(vendor *manifest.Release, options Options) (*Result, error) {
	in, err := o.input(vendor, options)
	if err != nil {
		return nil, err
	}
	applied, err := app.Render(in)
	if err != nil {
		return nil, err
	}
	result := &Result{}
	if result.Findings, err = findingsOf(applied.Assessment); err == nil {
		result.Manifest = []byte(applied.Manifest())
	}
	return result, err
}

func (o *Overlay) input(vendor *manifest.Release, options Options) (in engine.Input, err error) {
	in = engine.Input{Release: (*release.Release)(vendor), Overlay: o.rules, Profile: options.Profile}
	if o.files != nil {
		in.ReadAdded = o.files.ReadAdded
	}
	if options.Nodes == nil {
		in.Cluster, err = o.namedCluster(options.Profile)
	}
	if options.Lock != nil && err == nil {
		in.Lock, err = lock.Parse(lock.PathFor(o.rules.Name), string(options.Lock))
	}
	if options.Nodes != nil && err == nil {
		const name = "the node list"
		var known *snapshot.Snapshot
		if known, err = snapshot.Parse(name, string(options.Nodes)); err == nil {
			in.Cluster = assess.NewCluster(name, known)
		}
	}
	return in, err
}

// Lock returns the content of a lock file that records vendor as reviewed.
func (o *Overlay) Lock(vendor *manifest.Release) []byte {
	return []byte(app.Lock((*release.Release)(vendor), o.rules).Text())
}
