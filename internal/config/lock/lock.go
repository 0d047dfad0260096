// Package lock records a release as it was last reviewed.
package lock

import (
	"path/filepath"
	"slices"
	"strings"

	"refit/internal/config/setting"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/rename"
	"refit/internal/yaml/tree"
)

// Lock is immutable: each change returns a new one.
type Lock struct {
	// Digest is the release's.
	Digest string
	// LeftBehind identifies the overlay's source if that stayed at another release when this one was locked.
	LeftBehind string
	Workloads  []*Workload
	// Objects holds, for each patched object, the vendor's values of what the patches touch.
	Objects map[kube.ID]Values
	// Version is the release's, or "". Source has the URLs that it came from, if they need no credentials.
	Version string
	Source  []string
	// FindRelease, unless nil, returns the release with this digest, or nil if it is not at hand. It is not stored.
	FindRelease func() *release.Release

	facts func() (factsByID, error)
	// reviewed has the findings about the next release that the user has accepted so far.
	reviewed []string
}

// PathFor returns where the lock of an overlay lives.
func PathFor(overlayPath string) string {
	extension := filepath.Ext(overlayPath)
	if !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(extension)) {
		extension = ""
	}
	return strings.TrimSuffix(overlayPath, extension) + ".lock"
}

// Values maps the name of a setting, or of a part of one, to the vendor's value.
// A null says that the vendor had none; a name that is absent was not recorded.
type Values struct{ *tree.Value }

// Record returns v with the vendor's value, which may be nil, under name.
func (v Values) Record(name string, value *tree.Value) Values {
	if value == nil {
		value = tree.NewNull()
	}
	return Values{v.With(name, value)}
}

// Lookup returns the recorded value, which is nil if the vendor had none.
func (v Values) Lookup(name string) (value *tree.Value, recorded bool) {
	value = v.Get(name)
	if value.IsUnset() {
		return nil, value != nil
	}
	return value, true
}

// Workload is one workload of the locked release.
type Workload struct {
	rename.Fingerprint
	// Immutable holds the fields that a cluster will not let an update change.
	Immutable *tree.Value
	// values holds the workload's own under "", and each container's under its name.
	values *tree.Value
}

func (l *Workload) valuesOf(at setting.ContainerName) Values { return Values{l.values.Get(string(at))} }

func (l *Workload) setValues(at setting.ContainerName, values Values) {
	l.values = l.values.With(string(at), values.Value)
}

// Of records w's fingerprint, and its scheduling and resource settings.
func Of(w kube.Workload, fingerprint rename.Fingerprint) *Workload {
	locked := &Workload{Fingerprint: fingerprint, Immutable: ImmutableFields(w)}
	for _, at := range locked.ContainerNames() {
		var values *tree.Value
		for _, s := range setting.SchedulingAndResources(at != "") {
			values = values.With(s.Key, s.Read(w, at))
		}
		locked.setValues(at, Values{values})
	}
	return locked
}

// ContainerNames returns "" for the workload itself, and then its containers.
func (l *Workload) ContainerNames() []setting.ContainerName {
	targets := []setting.ContainerName{""}
	for _, container := range l.Containers {
		targets = append(targets, setting.ContainerName(container.Name))
	}
	return targets
}

// ImmutableFields returns what an update of w cannot change.
func ImmutableFields(w kube.Workload) *tree.Value {
	var fields *tree.Value
	spec := w.Value.Get("spec")
	if slices.Contains([]string{"Deployment", "DaemonSet", "StatefulSet", "ReplicaSet"}, w.Builtin) {
		fields = fields.With("selector", spec.Get("selector").OrNil())
	}
	if w.Builtin != "StatefulSet" {
		return fields
	}
	fields = fields.With("serviceName", spec.Get("serviceName").OrNil())
	if policy := spec.Get("podManagementPolicy"); policy.Text() != "OrderedReady" {
		fields = fields.With("podManagementPolicy", policy.OrNil())
	}
	return fields.With(ClaimTemplates, claimValues(spec.Get(ClaimTemplates)))
}

// Track also records the part of w that p names. It is for a Workload that is still being built.
func (l *Workload) Track(w kube.Workload, at setting.ContainerName, p setting.Path) {
	if _, recorded := l.Value(at, p); !recorded && p.Shape != setting.Intent {
		l.setValues(at, l.valuesOf(at).Record(p.String(), RedactPart(p, p.Read(w, at))))
	}
}

// Value returns the vendor's value of p as it was locked, if the lock has it.
func (l *Workload) Value(at setting.ContainerName, p setting.Path) (value *tree.Value, recorded bool) {
	i := slices.IndexFunc(l.Containers, func(c rename.Container) bool { return c.Name == string(at) })
	switch {
	case (at != "" || p.Scope == setting.Container) && i < 0:
		return nil, false
	case p.Shape == setting.Image:
		return p.In(tree.NewString(l.Containers[i].Image)), true
	case p.IsSchedulingOrResources():
		return p.In(l.valuesOf(at).Get(p.Key)), true
	}
	return l.valuesOf(at).Lookup(p.String())
}

// Find returns the locked workload with the given identity, or nil.
func (l *Lock) Find(id kube.ID) *Workload {
	if i := slices.IndexFunc(l.Workloads, func(w *Workload) bool { return w.ID == id.In("") }); i >= 0 {
		return l.Workloads[i]
	}
	return nil
}
