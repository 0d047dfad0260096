package review

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// EditedLike returns the earlier facts f as an overlay would leave them, judging by what it makes of
// the current ones: what it sets, adds or removes there, it sets, adds or removes here.
func (f *Facts) EditedLike(vendor, edited *Facts) *Facts {
	if reflect.DeepEqual(vendor, edited) {
		return f
	}
	old := *f
	old.Immutable = editedMap(f.Immutable, vendor.Immutable, edited.Immutable)
	old.Labels = editedMap(f.Labels, vendor.Labels, edited.Labels)
	old.Account = editedValue(f.Account, vendor.Account, edited.Account)
	old.Data = editedText(f.Data, vendor.Data, edited.Data)
	old.Privileges = editedSet(f.Privileges, vendor.Privileges, edited.Privileges)
	old.Hardening = editedSet(f.Hardening, vendor.Hardening, edited.Hardening)
	old.Rules = editedSet(f.Rules, vendor.Rules, edited.Rules)
	old.Aggregates = editedSet(f.Aggregates, vendor.Aggregates, edited.Aggregates)
	old.Subjects = editedSet(f.Subjects, vendor.Subjects, edited.Subjects)
	old.Versions = slices.Clone(f.Versions)
	for i, v := range old.Versions {
		old.Versions[i].Served = editedValue(v.Served, vendor.Version(v.Name).Served, edited.Version(v.Name).Served)
	}
	old.Webhooks = editedWebhooks(f.Webhooks, vendor.Webhooks, edited.Webhooks)
	return &old
}

func editedValue[T comparable](old, vendor, edited T) T {
	if vendor != edited {
		return edited
	}
	return old
}

// editedText knows that an edit inside a part which only has a check need not undo the vendor's change to that part.
func editedText(old, vendor, edited string) string {
	if old != vendor && strings.HasPrefix(vendor, checkPrefix) {
		return old
	}
	return editedValue(old, vendor, edited)
}

func editedMap(old, vendor, edited map[string]string) map[string]string {
	result := maps.Clone(old)
	for _, key := range slices.Concat(slices.Collect(maps.Keys(vendor)), slices.Collect(maps.Keys(edited))) {
		if result = with(result, key, editedText(old[key], vendor[key], edited[key])); result[key] == "" {
			delete(result, key)
		}
	}
	return result
}

func editedSet[T any](old, vendor, edited []T) []T {
	has := func(list []T, item T) bool {
		return slices.ContainsFunc(list, func(other T) bool { return reflect.DeepEqual(item, other) })
	}
	added := slices.DeleteFunc(slices.Clone(edited), func(item T) bool { return has(vendor, item) })
	return append(added, slices.DeleteFunc(slices.Clone(old), func(item T) bool { return has(vendor, item) && !has(edited, item) })...)
}

func editedWebhooks(old, vendor, edited []Webhook) []Webhook {
	old = slices.Clone(old)
	for _, e := range edited {
		isIt := func(w Webhook) bool { return w.Name == e.Name }
		i, j := slices.IndexFunc(old, isIt), slices.IndexFunc(vendor, isIt)
		if j < 0 {
			old = append(old, e)
		} else if i >= 0 {
			o, v := &old[i], vendor[j]
			o.FailsClosed, o.Rules = editedValue(o.FailsClosed, v.FailsClosed, e.FailsClosed), editedSet(o.Rules, v.Rules, e.Rules)
			o.Namespaces, o.Objects = editedSet(o.Namespaces, v.Namespaces, e.Namespaces), editedSet(o.Objects, v.Objects, e.Objects)
			o.Conditions, o.Service = editedSet(o.Conditions, v.Conditions, e.Conditions), editedValue(o.Service, v.Service, e.Service)
		}
	}
	return old
}
