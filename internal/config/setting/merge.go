package setting

import (
	"cmp"
	"reflect"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// mergeTree lays mine over vendor field by field. It returns vendor itself where nothing changes.
func mergeTree(vendor, mine *tree.Value, t reflect.Type) *tree.Value {
	switch {
	case mine.IsEmpty(), tree.Equal(vendor, mine), t == apitypes.Quantity && apitypes.SameQuantity(vendor, mine):
		return vendor
	case mine.IsScalar():
		return mine
	case mine.Kind() == tree.List:
		return mergeKeyed(vendor, mine, nameOrWhole, replaceEntry)
	}
	merged := vendor
	for _, field := range mine.Fields() {
		merged = merged.With(field.Key, mergeTree(vendor.Get(field.Key), field.Value, apitypes.Child(t, field.Key)))
	}
	if isStruct(t) {
		return settleUnion(merged, mine)
	}
	return merged
}

// unionMembers maps a field to the only "type" beside it that allows it.
var unionMembers = [][2]string{{"rollingUpdate", "RollingUpdate"}, {"localhostProfile", "Localhost"}}

// settleUnion clears the vendor's side of a union when the user has set the other.
func settleUnion(merged, mine *tree.Value) *tree.Value {
	for _, union := range unionMembers {
		member, allowedBy := union[0], union[1]
		kind := merged.Get("type")
		switch {
		case merged.Get(member) == nil || kind.IsUnset() || kind.Text() == allowedBy:
		case mine.Get(member) == nil && mine.Get("type") != nil:
			merged = merged.With(member, nil)
		case mine.Get(member) != nil && mine.Get("type") == nil:
			merged = merged.With("type", tree.NewString(allowedBy))
		}
	}
	return merged
}

// mergeKeyed updates each of the vendor's entries that has the identity of one of mine, and appends the rest.
func mergeKeyed(vendor, mine *tree.Value, identify func(*tree.Value) string, update func(old, mine *tree.Value) *tree.Value) *tree.Value {
	merged := vendor
	for _, entry := range mine.Items() {
		identity, found := identify(entry), false
		merged = merged.MapItems(func(old *tree.Value) *tree.Value {
			if identify(old) != identity {
				return old
			}
			found = true
			return update(old, entry)
		})
		if !found {
			merged = merged.Append(entry)
		}
	}
	return merged
}

// replaceEntry keeps the vendor's spelling of an entry that means the same as mine.
func replaceEntry(old, mine *tree.Value) *tree.Value {
	if mine.Kind() != tree.Map {
		return old
	}
	updated := old
	for _, field := range old.Fields() {
		if mine.Get(field.Key) == nil && !isDefault(field) {
			updated = updated.With(field.Key, nil)
		}
	}
	for _, field := range mine.Fields() {
		if had := old.Get(field.Key); !tree.Equal(had, field.Value) && (had != nil || !isDefault(field)) {
			updated = updated.With(field.Key, field.Value)
		}
	}
	return updated
}

// isDefault reports whether an entry's field means the same when it is left out.
func isDefault(field tree.Field) bool {
	if field.Value.Kind() != tree.String {
		return field.Value.IsUnset()
	}
	return field.Value.Text() == "" || field.Key == "operator" && field.Value.Text() == "Equal"
}

// SameEntry reports whether one entry of a keyed list would replace the other.
func (s *Setting) SameEntry(a, b *tree.Value) bool { return s.identify(a) == s.identify(b) }

func (s *Setting) identify(entry *tree.Value) string {
	if s.identity != nil {
		return s.identity(entry)
	}
	return entry.Get(s.NameKey).Text()
}

func nameOrWhole(entry *tree.Value) string {
	if name := entry.Get("name"); name != nil {
		return name.Text()
	}
	return entry.Canonical()
}

func tolerationIdentity(t *tree.Value) string {
	return strings.Join([]string{t.Get("key").Text(), cmp.Or(t.Get("operator").Text(), "Equal"), t.Get("value").Text(), t.Get("effect").Text()}, "\x00")
}

// mergeTolerations keeps the vendor's time limit on a toleration that the user restates without one.
func mergeTolerations(e *Editor, _ ContainerName, vendor, mine *tree.Value) *tree.Value {
	return mergeKeyed(vendor, mine, tolerationIdentity, func(old, mine *tree.Value) *tree.Value {
		const limit = "tolerationSeconds"
		if !old.Get(limit).IsUnset() && mine.Get(limit) == nil {
			e.report(finding.PassedOver, "", "it is already tolerated as "+describeToleration(old),
				"to lift that limit, also add remove: [tolerations."+old.Get("key").Text()+"]")
			return old
		}
		return replaceEntry(old, mine)
	})
}

func mergeEnv(_ *Editor, _ ContainerName, vendor, mine *tree.Value) *tree.Value {
	return withUsedFirst(mergeKeyed(vendor, mine, nameOrWhole, replaceEntry), mine)
}
