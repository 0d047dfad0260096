// Package rules is the overlay's file format: a strict parser, a JSON Schema, and edits
// that keep the user's comments and order.
package rules

import (
	"fmt"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/kube/patch"
	"refit/internal/kube/slot"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// The header of every overlay.
const (
	APIVersion = "refit/v1"
	Kind       = "Overlay"
)

// Overlay is a parsed overlay. It is immutable: each edit returns a new one.
type Overlay struct {
	// Name is what messages call the file.
	Name string
	// Sources is where the release is: URLs, and paths from the overlay's folder.
	Sources []string
	// Tags is the URL of a git repository with a tag for each version of the release, or "".
	Tags string
	// Extends is as the file has it. Shared holds those overlays and all that they extend, in the order that they apply.
	Extends []string
	Shared  []*Overlay
	// Base and Profiles hold this file's own rules. A shared file's profile has a section here too.
	Base     *Section
	Profiles []*Section
	// Kinds says where custom kinds keep their settings.
	Kinds slot.Table

	// The file is head, the document, and tail.
	head, tail string
	firstLine  int
	document   *yamledit.Document
	// files is nil until [Overlay.Link].
	files    Files
	isShared bool
}

// Section is the top level of an overlay, or one profile.
type Section struct {
	// Profile is "" for the top level.
	Profile    string
	Origin     finding.Origin
	Workloads  []*Rule
	Objects    []*ObjectRule
	Namespaces *tree.Value
	// Namespace is for the objects that state none, or "".
	Namespace string
	// Add holds the user's own objects, which join the release before any rule applies.
	Add []Addition
	// Nodes is the path of a node list, from the overlay's folder.
	Nodes string
	Pools []Pool
	// Kubernetes is the version to judge by, or 0.
	Kubernetes kube.Version
	// Allow holds the codes that are accepted for the whole release.
	Allow []finding.Code
}

// Edits is what a workload rule or a container rule does.
type Edits struct {
	// Origin is where the rule is.
	Origin finding.Origin
	Remove []setting.Path
	// Values maps each setting's key to its value.
	Values *tree.Value
	// Defaults has the same form, for the settings that only fill gaps.
	Defaults *tree.Value
	// Content is equal for rules that do the same to a workload that both reach, container rules aside.
	// A container rule's covers its name too.
	Content string

	touches func() []Touch
}

// Rule picks workloads and edits them.
type Rule struct {
	Selector
	Edits
	Containers []*ContainerRule
	Allow      []finding.Code
	// Signature differs between rules that differ in content or place.
	Signature string
}

// HasMirrors reports whether the rule has imageMirrors, which also bears on objects that it does not reach.
func (r *Rule) HasMirrors() bool { return r.Mirrors() != nil }

// Mirrors returns the rule's imageMirrors, or nil.
func (r *Rule) Mirrors() *tree.Value { return r.Values.Get("imageMirrors") }

// ContainerRule picks containers of a rule's workloads and edits them.
type ContainerRule struct {
	Selector
	Edits
}

// ObjectRule drops or patches any objects.
type ObjectRule struct {
	Selector
	Origin finding.Origin
	Drop   bool
	// Signature differs between rules that differ in content or place.
	Signature string
	// Content is equal for rules that do the same to an object that both reach.
	Content string
	// patch is as YAML reads it, and typed has each scalar as the string that was typed.
	patch, typed *tree.Value
}

// customResource is as much as can be assumed of a kind with no known schema.
type customResource struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		Template corev1.PodTemplateSpec `json:"template"`
	} `json:"spec"`
}

// PatchFor returns the rule's patch, with scalars taken as typed wherever object has a string.
func (r *ObjectRule) PatchFor(object *tree.Value) *tree.Value {
	if t := apitypes.TypeOf(object); t != nil {
		return stringsAsTyped(r.patch, r.typed, t)
	}
	changes := stringsAsTyped(r.patch, r.typed, reflect.TypeFor[customResource]())
	// With no schema, the vendor's own value shows where a string is due.
	r.patch.Walk(func(path tree.Path, value *tree.Value) bool {
		_, isWhole := value.Int()
		isAltered := value.Kind() == tree.Number && (!isWhole || value.Text() != r.typed.At(path).Text())
		if patch.VendorAt(object, r.patch, path).Kind() == tree.String && (isAltered || value.Kind() == tree.Bool) {
			changes = changes.Set(path, r.typed.At(path))
		}
		return true
	})
	return changes
}

// New returns an overlay with no rules.
func New(name string) *Overlay {
	o, err := Parse(name, fmt.Sprintf("apiVersion: %s\nkind: %s\n", APIVersion, Kind))
	if err != nil {
		panic(err)
	}
	return o
}

// Text returns the file's content.
func (o *Overlay) Text() string { return o.head + o.document.Text() + o.tail }

// Value returns the overlay as YAML reads it.
func (o *Overlay) Value() *tree.Value { return o.document.Value() }

// Locate returns where a part of the overlay is in its file, or else its nearest parent.
func (o *Overlay) Locate(origin finding.Origin) finding.Location {
	file := o.FileOf(origin)
	return file.location(file.document.Locate(origin.Path))
}

func (o *Overlay) origin(path tree.Path) finding.Origin {
	return finding.Origin{File: o.Name, Path: path, Shared: o.isShared}
}

func (o *Overlay) location(at yamledit.Position) finding.Location {
	return finding.Location{File: o.Name, Line: o.firstLine + at.Line - 1, Column: at.Column}
}

// ProfileNames returns the profiles' names in order.
func (o *Overlay) ProfileNames() []string {
	names := make([]string, len(o.Profiles))
	for i, profile := range o.Profiles {
		names[i] = profile.Profile
	}
	return names
}

// Section returns a profile, or for "" the top level. Of several it returns the last, to which edits go.
// It returns nil for an unknown name.
func (o *Overlay) Section(profile string) *Section {
	sections, err := o.chosen(profile)
	if err != nil {
		return nil
	}
	return sections[len(sections)-1]
}

// Sections returns the top level and then every profile, each with the shared files' sections before the overlay's own.
func (o *Overlay) Sections() []*Section { return o.joined(append([]string{""}, o.ProfileNames()...)) }

// Active returns the sections that apply with a profile, or with several, in order.
func (o *Overlay) Active(profile string) ([]*Section, error) {
	if len(o.Extends) > 0 && o.files == nil {
		return nil, &finding.InputError{
			Location: o.Locate(o.origin(tree.Keys("extends"))),
			Problem:  "the overlays that this one extends have not been read",
			Hint:     "read it with overlay.Load, which reads those too",
		}
	}
	return o.chosen(profile)
}

// NodesFile returns the path of a profile's node list, from the current folder, or "". The last section that names one counts.
func (o *Overlay) NodesFile(profile string) string {
	sections, _ := o.chosen(profile)
	for _, section := range slices.Backward(sections) {
		if section.Nodes != "" {
			return Beside(section.Origin.File, section.Nodes)
		}
	}
	return ""
}

// Touch is one part of a workload or container that a rule sets or removes.
type Touch struct {
	Setting setting.Path
	// Value is nil for a removal.
	Value  *tree.Value
	Origin finding.Origin
}

// Touches returns what the edits remove, and then each smallest part that they set. The caller must not change it.
func (e Edits) Touches() []Touch {
	if e.touches == nil {
		return e.findTouches()
	}
	return e.touches()
}

func (e Edits) findTouches() []Touch {
	var touches []Touch
	for i, path := range e.Remove {
		touches = append(touches, Touch{Setting: path, Origin: e.Origin.Key("remove").Index(i)})
	}
	for _, field := range e.Values.Fields() {
		for _, leaf := range setting.Named(field.Key).Leaves(field.Value) {
			touches = append(touches, Touch{Setting: leaf, Value: leaf.In(field.Value), Origin: e.Origin.Join(leaf.Steps(field.Value))})
		}
	}
	return touches
}
