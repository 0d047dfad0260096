package review

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// field is a part of an object on which it depends whether a cluster takes an update.
type field struct {
	path string
	// fallback is the API server's default.
	fallback string
	// read returns the field as text. Left out, that is a scalar or a list of them as it stands, and a check of anything else.
	read func(object *tree.Value) string
	// isFreeText marks a map whose values may be credentials. Each key is stored with a short check of its value.
	isFreeText bool
	// refuses is asked about a change. Left out, every change is refused.
	refuses func(update) bool
}

// update is a change to one field, with the other fields of both objects.
type update struct {
	was, is  string
	old, now map[string]string
}

func at(object *tree.Value, path string) *tree.Value { return object.Get(strings.Split(path, ".")...) }

func textOf(value *tree.Value) string {
	switch {
	case value.IsEmpty():
		return ""
	case value.IsScalar():
		return value.Text()
	case value.Item(0).IsScalar():
		return strings.Join(value.Texts(), ", ")
	}
	return checkOf(value)
}

func readImmutable(kind string, object *tree.Value) (values map[string]string) {
	for _, f := range immutableFields[kind] {
		var text string
		switch {
		case f.isFreeText:
			for _, entry := range at(object, f.path).Fields() {
				values = with(values, f.path+"."+entry.Key, hidden(entry.Value.Text()))
			}
		case f.read != nil:
			text = f.read(object)
		default:
			text = textOf(at(object, f.path))
		}
		if text != "" && text != f.fallback {
			values = with(values, f.path, text)
		}
	}
	return values
}

// frozenData returns a check of the content of a ConfigMap or Secret that is marked immutable.
func frozenData(object *tree.Value) string {
	if !object.Get("immutable").IsTrue() {
		return ""
	}
	data := object.Get("data")
	for _, entry := range object.Get("stringData").Fields() {
		data = data.With(entry.Key, tree.NewString(base64.StdEncoding.EncodeToString([]byte(entry.Value.Text()))))
	}
	return hidden(data.OrNil().Canonical() + object.Get("binaryData").OrNil().Canonical())
}

// Refusal is a change that a cluster does not take as an update.
type Refusal struct {
	Field string
	// Change follows "the vendor".
	Change string
}

// Refusals returns the immutable fields that differ between two versions of an object of a built-in kind. It leaves
// out a CRD's stored versions, and the selectors and claim templates that the lock has with each workload.
func Refusals(kind string, old, now *Facts) (all []Refusal) {
	if now.IsGenerated {
		return nil
	}
	for _, f := range immutableFields[kind] {
		u := update{cmp.Or(old.Immutable[f.path], f.fallback), cmp.Or(now.Immutable[f.path], f.fallback), old.Immutable, now.Immutable}
		if keys := differingKeys(f.path+".", u); f.isFreeText && len(keys) > 0 {
			all = append(all, Refusal{f.path, "changed " + textfmt.Join(keys, "and", 4)})
		} else if u.was != u.is && (f.refuses == nil || f.refuses(u)) {
			all = append(all, Refusal{f.path, u.words()})
		}
	}
	if kind == "Job" && old.Template != "" && old.Template != now.Template {
		all = append(all, Refusal{"spec.template", "changed its template"})
	}
	return all
}

func differingKeys(prefix string, u update) (keys []string) {
	for _, path := range slices.Concat(slices.Collect(maps.Keys(u.old)), slices.Collect(maps.Keys(u.now))) {
		if key, isInside := strings.CutPrefix(path, prefix); isInside && u.old[path] != u.now[path] {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (u update) words() string {
	if both := u.was + u.is; strings.Contains(both, checkPrefix) || strings.Contains(both, "(hidden ") {
		return "changed it"
	}
	return fmt.Sprintf("changed it from %s to %s", cmp.Or(u.was, "none"), cmp.Or(u.is, "none"))
}
