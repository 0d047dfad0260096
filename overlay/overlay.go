// Package overlay holds an operator's settings for a vendor's release, and applies them
// so that only the lines that must change do. It writes no file, and reads none unless
// the overlay comes from [Load].
//
// docs/overlay.md describes the format, and docs/findings.md the findings.
package overlay

import (
	"errors"
	"fmt"

	"refit/internal/app"
	"refit/internal/app/workspace"
	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube/release"
	"refit/internal/yaml/yamledit"
	"refit/manifest"
)

// Overlay is a parsed overlay. It is immutable, and safe for concurrent use: each edit
// returns a new one, with the comments and order of the old. Make one with [New], [Parse],
// [Load] or [Capture].
type Overlay struct {
	rules *rules.Overlay
	// files reads what the overlay names. It is nil unless the overlay comes from [Load].
	files *workspace.Workspace
}

const defaultName = "refit.yaml"

// with returns o with other rules.
func (o *Overlay) with(edited *rules.Overlay, err error) (*Overlay, error) {
	if err != nil {
		return nil, err
	}
	return &Overlay{edited, o.files}, nil
}

// New returns an overlay with no rules.
func New() *Overlay { return &Overlay{rules: rules.New(defaultName)} }

// Parse reads an overlay strictly, from UTF-8 text that errors and findings call name. It cannot be
// applied if it extends another overlay, or adds a file: use [Load] for those.
func Parse(name string, data []byte) (*Overlay, error) {
	return new(Overlay).with(rules.Parse(name, string(data)))
}

// Load reads the overlay at a path, and those that it extends. The files that they add, and their
// node lists, are each read when first needed. The source and the lock are left to the caller.
func Load(path string) (*Overlay, error) {
	files, err := workspace.Load(path)
	if err != nil {
		return nil, err
	}
	return &Overlay{files.Overlay, files}, nil
}

// Capture returns the overlay that turns vendor into edited, and a sentence for each
// difference that an overlay cannot express. Objects that edited adds are inline, under add.
func Capture(vendor, edited *manifest.Release) (captured *Overlay, left []string, err error) {
	result, err := app.Capture(defaultName, nil, (*release.Release)(vendor), (*release.Release)(edited))
	if err != nil {
		return nil, nil, err
	}
	for _, leftover := range result.Left {
		left = append(left, leftover.String())
	}
	return &Overlay{rules: result.Overlay}, left, nil
}

// Bytes returns the overlay's file.
func (o *Overlay) Bytes() []byte { return []byte(o.rules.Text()) }

// Target names the rule that an edit goes to. The rule is made if it is not there, and
// deleted once it does nothing.
type Target struct {
	// Profile is "" for the rules that always apply.
	Profile string
	// Name is a workload's name, or a glob. Kind and Namespace narrow it, unless they are "".
	Name, Kind, Namespace string
	// Container is a container's name or a glob, or "" for the workload's own settings.
	Container string
	// Component is the name of a custom resource's component, or a glob. With "", a Kind of "*" or
	// of a custom resource takes all of its components.
	Component string
}

func (t Target) resolve(path string) (rules.Address, setting.Path, error) {
	address := rules.Address{Profile: t.Profile, Workloads: rules.Selector{Name: rules.Pattern(t.Name), Component: rules.Pattern(t.Component)}, Container: t.Container}
	if t.Kind != "" {
		address.Workloads.Kinds = []string{t.Kind}
	}
	if t.Namespace != "" {
		address.Workloads.Namespace = (*rules.Pattern)(&t.Namespace)
	}
	parsed, err := setting.ParsePath(path, t.Container != "")
	return address, parsed, err
}

// Set gives the setting at path, such as "replicas", "nodeSelector.pool" or
// "resources.limits.memory", a value written as YAML. A list is set whole.
func (o *Overlay) Set(target Target, path, value string) (*Overlay, error) {
	address, parsed, err := target.resolve(path)
	if err != nil {
		return nil, err
	}
	document, err := yamledit.ParseAuthored(value)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	typed, err := rules.ValueFor(parsed, document)
	if err != nil {
		return nil, err
	}
	edited, err := o.rules.Set(address, parsed, typed)
	if fault := (*finding.InputError)(nil); errors.As(err, &fault) {
		// The fault's line is in a text that the caller never sees.
		return nil, fmt.Errorf("%s: %s; %s", path, fault.Problem, fault.Hint)
	}
	return o.with(edited, err)
}

// Remove takes what the vendor has at path out of the result.
func (o *Overlay) Remove(target Target, path string) (*Overlay, error) {
	address, parsed, err := target.resolve(path)
	if err != nil {
		return nil, err
	}
	return o.with(o.rules.Remove(address, parsed))
}

// Reset goes back to the vendor's value: the target's rules neither set nor remove path any more.
func (o *Overlay) Reset(target Target, path string) (*Overlay, error) {
	address, parsed, err := target.resolve(path)
	if err != nil {
		return nil, err
	}
	return o.with(o.rules.Reset(address, parsed))
}
