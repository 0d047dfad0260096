package lock

import (
	"maps"
	"slices"
	"strings"

	"refit/internal/config/setting"
	"refit/internal/kube"
	"refit/internal/kube/rename"
	"refit/internal/parallel"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

const (
	apiVersion = "refit/v1"
	kind       = "Lock"
	header     = "# The release as it was last reviewed. refit writes this file; keep it in git.\n" +
		"apiVersion: " + apiVersion + "\nkind: " + kind + "\n"
)

// Text returns the lock's file. Entries are sorted, so that a vendor's reordering makes
// no diff. The digest comes last, so that a file that is cut off cannot pass for whole.
func (l *Lock) Text() string {
	sorted := slices.SortedStableFunc(slices.Values(l.Workloads), func(a, b *Workload) int { return kube.Compare(a.ID, b.ID) })
	workloads := parallel.Map(sorted, func(w *Workload) string { return entryText(w.value()) })
	var objects []string
	for _, id := range slices.SortedFunc(maps.Keys(l.Objects), kube.Compare) {
		objects = append(objects, entryText(l.Objects[id].addTo(tree.NewStringMap("id", id.Full()))))
	}
	digest := "digest: " + yamledit.Inline(tree.NewString(l.Digest)) + "\n"
	if l.LeftBehind != "" {
		digest = "sourceLeftBehind: " + yamledit.Inline(tree.NewString(l.LeftBehind)) + "\n" + digest
	}
	origin := ""
	if l.Version != "" {
		origin = "version: " + yamledit.Inline(tree.NewString(l.Version)) + "\n"
	}
	return strings.Join(slices.Concat([]string{header, origin}, section("source", lines(l.Source)), section("workloads", workloads),
		section("objects", objects), section("facts", l.factsText()), section("reviewed", lines(l.reviewed)), []string{digest}), "")
}

func lines(texts []string) (entries []string) {
	for _, text := range texts {
		entries = append(entries, entryText(tree.NewString(text)))
	}
	return entries
}

func entryText(entry *tree.Value) string { return yamledit.FormatCompact(tree.NewList(entry)) }

func section(key string, entries []string) []string {
	if len(entries) == 0 {
		return nil
	}
	return append([]string{key + ":\n"}, entries...)
}

func (l *Workload) value() *tree.Value {
	fingerprint := fingerprintValue(l.Fingerprint)
	entry := tree.NewStringMap("id", l.ID.Full())
	for _, field := range fingerprint.With("containers", nil).Fields() {
		entry = entry.With(field.Key, field.Value)
	}
	entry = l.valuesOf("").addTo(entry.With("immutable", l.Immutable))
	return entry.With("containers", fingerprint.Get("containers").MapItems(func(container *tree.Value) *tree.Value {
		return l.valuesOf(setting.ContainerName(container.Get("name").Text())).addTo(container)
	}))
}

// fingerprintValue is [tree.From] without the way through JSON, which would take half the time of writing a large lock.
func fingerprintValue(f rename.Fingerprint) *tree.Value {
	text := func(s string) *tree.Value {
		if s == "" {
			return nil
		}
		return tree.NewString(s)
	}
	list := func(texts []string) *tree.Value { return tree.NewStrings(texts...).OrNil() }
	containers := make([]*tree.Value, len(f.Containers))
	for i, c := range f.Containers {
		container := tree.NewStringMap("name", c.Name).With("image", text(c.Image))
		if c.Init {
			container = container.With("init", tree.NewBool(true))
		}
		containers[i] = container.With("command", text(c.Command)).With("flags", list(c.Flags)).
			With("env", list(c.Env)).With("ports", list(c.Ports)).With("mounts", list(c.Mounts))
	}
	return tree.NewMap().With("serviceAccount", text(f.ServiceAccount)).With("selector", list(f.Selector)).
		With("containers", tree.NewList(containers...).OrNil())
}

func (v Values) addTo(entry *tree.Value) *tree.Value {
	var values, unset *tree.Value
	for _, name := range slices.Sorted(slices.Values(v.Keys())) {
		if value, _ := v.Lookup(name); value != nil {
			values = values.With(name, value)
		} else {
			unset = unset.Append(tree.NewString(name))
		}
	}
	return entry.With("values", values).With("unset", unset)
}
