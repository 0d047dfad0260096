package editing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// Source is where a value comes from.
type Source uint8

// The sources.
const (
	Vendor Source = iota
	// Own is the subject's own rule, in the profile being edited.
	Own
	// Inherited is a rule for many workloads, or the base under a profile.
	Inherited
	// Derived is an intent or an objects patch.
	Derived
)

// From names what gives a row its value: as a phrase, and for a rule also in one word, for where there is little room.
type From struct{ Tag, Phrase string }

// Removed is what [Row.Yours] says of something that the overlay takes away.
const Removed = "removed"

// Row is one line of a subject's settings: a setting, one entry of it, or a container.
type Row struct {
	Group, Label string
	// Path has no Setting in a container's row.
	Path      setting.Path
	Container string
	// Vendor and Yours are in words, and "" where there is nothing.
	Vendor, Yours string
	Source        Source
	// From is the rule or intent behind a value that is Inherited or Derived.
	From From
	// Finding is the worst one about the row, or nil.
	Finding *finding.Finding

	// vendor and yours are in the form that [setting.Path.In] gives. removal is what took the vendor's away.
	vendor, yours *tree.Value
	removal       *setting.Path
}

// Origin says in words where the row's value comes from.
func (r Row) Origin() string {
	switch r.Source {
	case Vendor:
		return "the vendor"
	case Own:
		return "this rule"
	}
	return r.From.Phrase
}

// IsEmpty reports whether nobody sets the row.
func (r Row) IsEmpty() bool { return r.Vendor == "" && r.Yours == "" }

// HasParts reports whether the row's setting has entries or fields, and so can be added to.
func (r Row) HasParts() bool {
	return r.Path.Setting != nil && (hasEntries(r.Path.Setting) || apitypes.Fields(r.Path.Type) != nil)
}

// Help explains the row's setting, and the field in it in Kubernetes' own words.
func (r Row) Help() string {
	if r.Path.Setting == nil {
		return "A container's requests and limits. Open it for its image, variables, flags and security context."
	}
	return strings.TrimSpace(plain(r.Path.Help) + "\n" + kubernetesHelp(r.Path))
}

// Rows returns the subject's settings, with its containers after the scheduling ones.
func (s Subject) Rows() []Row {
	var rows []Row
	layers, intents := s.layers(), s.intents()
	hasContainers := s.Container != ""
	for _, row := range setting.All(s.Container != "") {
		if !hasContainers && row.Group != setting.Placement && row.Group != setting.Scheduling {
			rows, hasContainers = append(rows, s.containerRows()...), true
		}
		if s.IsAll() || row.AppliesTo(s.vendor(s.Chosen[0])) {
			rows = append(rows, s.rowsOf(row, layers, intents)...)
		}
	}
	s.attachFindings(rows)
	return rows
}

// Summary returns those of the subject's rows that someone sets. Each container has its image under it, and what the overlay gives it.
func (s Subject) Summary(rows []Row) (brief []Row) {
	for _, r := range rows {
		if !r.IsEmpty() || r.Container != "" && !s.IsAll() {
			brief = append(brief, r)
		}
		if r.Container == "" {
			continue
		}
		inner := s.In(r.Container)
		layers := inner.layers()
		for _, row := range setting.All(true) {
			if row == resources() || row.Shape != setting.Image && len(layers) == 0 {
				continue
			}
			for _, detail := range inner.rowsOf(row, layers, s.intents()) {
				if detail.Label = "  " + detail.Label; detail.Source != Vendor || row.Shape == setting.Image && !detail.IsEmpty() {
					brief = append(brief, detail)
				}
			}
		}
	}
	return brief
}

func (s Subject) rowsOf(row *setting.Setting, layers []layer, intents []*setting.Setting) []Row {
	entries := entryRows{setting: row}
	for _, p := range partsOf(row, s.vendorValue(row)) {
		r := entries.add(p.path)
		r.vendor, r.Vendor = p.value, p.String()
	}
	for _, l := range layers {
		if l.Values.Get(row.Key) != nil || len(l.Remove) > 0 {
			source, from := s.origin(l, row)
			entries.applyLayer(l, source, from)
		}
	}
	if cause := s.causeOfChange(row, intents); cause != "" {
		entries.derive(row.Read(s.result(s.Chosen[0]), setting.ContainerName(s.Container)), From{Phrase: "your " + cause})
	}
	if len(entries.rows) == 0 {
		entries.add(setting.Path{Setting: row})
	}
	return entries.rows
}

// intents returns those that apply to the workload whose values are shown.
func (s Subject) intents() (intents []*setting.Setting) {
	for _, l := range s.In("").layers() {
		for _, key := range l.Values.Keys() {
			if row := setting.Named(key); row.Shape == setting.Intent {
				intents = append(intents, row)
			}
		}
	}
	return intents
}

// causeOfChange names what may have changed a setting that no rule names, or returns "".
func (s Subject) causeOfChange(row *setting.Setting, intents []*setting.Setting) string {
	related := slices.IndexFunc(intents, func(intent *setting.Setting) bool { return intent.Group == row.Group })
	if s.IsAll() || row.Shape == setting.Intent {
		return ""
	}
	switch defaults, patches := s.lastWith(func(l layer) *tree.Value { return l.Defaults.Get(row.Key) }), s.Matches.PatchesOf(s.Chosen[0].Object); {
	case !defaults.IsZero():
		return s.inFile("defaults", defaults)
	case len(intents) > 1 && related < 0:
		return "intent"
	case len(intents) > 0:
		key := intents[max(related, 0)].Key
		return s.inFile(key, s.In("").lastWith(func(l layer) *tree.Value { return l.Values.Get(key) }))
	case len(patches) > 0:
		return s.inFile("patch", patches[len(patches)-1].Origin)
	}
	return ""
}

// lastWith returns the last of the subject's rules that has a value, if there is one.
func (s Subject) lastWith(value func(layer) *tree.Value) finding.Origin {
	for _, l := range slices.Backward(s.layers()) {
		if value(l) != nil {
			return l.Origin
		}
	}
	return finding.Origin{}
}

// inFile adds the place of a cause that lies in a shared file.
func (s Subject) inFile(cause string, origin finding.Origin) string {
	if !origin.Shared {
		return cause
	}
	return fmt.Sprintf("%s at %s:%d", cause, origin.File, s.Overlay.Locate(origin).Line)
}

func (s Subject) containerRows() []Row {
	var rows []Row
	for _, name := range s.Containers() {
		inner := s.In(name)
		r := Row{Group: "Containers", Label: "› " + ContainerLabel(name), Container: name, Vendor: describeResources(inner.vendorValue(resources()))}
		for _, l := range inner.layers() {
			if r.Source != Own {
				r.Source, r.From = inner.origin(l, resources())
			}
		}
		if r.Source != Vendor {
			r.Yours = inner.describeChanges()
		}
		rows = append(rows, r)
	}
	return rows
}

// Containers returns the names of the subject's containers.
func (s Subject) Containers() (names []string) {
	if s.IsAll() {
		return []string{string(everything)}
	}
	for _, container := range s.vendor(s.Chosen[0]).Containers() {
		if container.Name != "" {
			names = append(names, container.Name)
		}
	}
	return names
}

// describeChanges sums up what the overlay does to a container.
func (s Subject) describeChanges() string {
	var keys []string
	for _, l := range s.layers() {
		for _, t := range l.Touches() {
			if !slices.Contains(keys, t.Setting.Key) {
				keys = append(keys, t.Setting.Key)
			}
		}
		if l.Defaults != nil && !slices.Contains(keys, "defaults") {
			keys = append(keys, "defaults")
		}
	}
	if i := slices.Index(keys, resources().Key); i >= 0 {
		keys[i] = cmp.Or(describeResources(s.resultingResources()), "no resources")
	}
	return strings.Join(keys, ", ")
}

func (s Subject) attachFindings(rows []Row) {
	if s.IsAll() {
		return
	}
	findings := s.FindingsAbout(s.Chosen[0])
	for i, f := range slices.Backward(findings) {
		at := -1
		if f.Target.Container == s.Container {
			at = RowOf(rows, f.Setting)
		} else if s.Container == "" {
			at = slices.IndexFunc(rows, func(r Row) bool { return r.Container == f.Target.Container })
		}
		if at >= 0 && f.Severity != finding.Note {
			rows[at].Finding = &findings[i]
		}
	}
}

// RowOf returns the index of the row that is closest to a setting's path, or -1.
func RowOf(rows []Row, path string) int {
	key, _, _ := strings.Cut(path, ".")
	if i := slices.IndexFunc(rows, func(r Row) bool { return path != "" && r.Path.String() == path }); i >= 0 {
		return i
	}
	return slices.IndexFunc(rows, func(r Row) bool { return r.Path.Setting != nil && r.Path.Key == key })
}

// SettingOf returns the path of the setting that a finding is about, or "".
func SettingOf(f finding.Finding) string {
	if key, _, _ := strings.Cut(f.Setting, "."); setting.Named(key) != nil {
		return f.Setting
	}
	for _, step := range f.Origin.Path {
		if setting.Named(step.Key) != nil {
			return step.Key
		}
	}
	if f.Code == finding.Unschedulable {
		return "nodeSelector"
	}
	return ""
}
