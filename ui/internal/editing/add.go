package editing

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"refit/internal/kube"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// Template is the start of an object of the user's own.
type Template struct{ Kind, About, text string }

// Templates are the objects that a release most often lacks. The first is blank, for pasting.
var Templates = []Template{
	{"YAML", "paste or type any objects", "\n"},
	{"ConfigMap", "settings, or a CA bundle", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n%sdata:\n  key: value\n"},
	{"Namespace", "for a release that brings none", "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: addons\n"},
	{"PriorityClass", "for priorityClassName to name", "apiVersion: scheduling.k8s.io/v1\nkind: PriorityClass\nmetadata:\n  name: addons\nvalue: 100000\n"},
	{"NetworkPolicy", "admits only the namespace's own pods", "apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nmetadata:\n  name: same-namespace\n%sspec:\n  podSelector: {}\n  ingress:\n    - from:\n        - podSelector: {}\n"},
}

// AddForm returns the form that adds objects to the overlay, inline.
func (v *View) AddForm(t Template) *Form {
	namespace := ""
	if slots := v.Release.Slots(); len(slots) > 0 && slots[0].ID.Namespace != "" {
		namespace = "  namespace: " + yamledit.Inline(tree.NewString(slots[0].ID.Namespace)) + "\n"
	}
	field := Field{Name: "yaml", Asked: true, Lines: true, Help: "The objects are written into the overlay, under add. Rules reach them as they do the vendor's."}
	answers := Answers{"yaml": strings.Replace(t.text, "%s", namespace, 1)}
	return &Form{Title: "Add an object", IsWide: true, Answers: answers, Fields: fixed(field), Edit: func(a Answers) (Edit, string, error) {
		objects, err := parseObjects(a["yaml"], nil)
		if err != nil {
			return Edit{}, "", err
		}
		var names []string
		for _, object := range objects {
			names = append(names, kube.IDOf(object).Kind+" "+kube.IDOf(object).Name)
		}
		return v.add("add "+textfmt.Join(names, "and", 2), objects...)
	}}
}

// AddFileForm returns the form that adds a file or folder of objects, by its path.
func (v *View) AddFileForm() *Form {
	folder := filepath.Dir(v.Overlay.Name)
	field := v.otherFileField("path", "A file or folder of your own objects, as a path from the overlay's folder. It is read on every render.")
	return &Form{Title: "Add a file", IsWide: true, Answers: Answers{}, Fields: fixed(field), Edit: func(a Answers) (Edit, string, error) {
		if a["path"] == "" {
			return Edit{}, "", Blank("path")
		}
		if _, err := os.Stat(resolve(folder, a["path"])); err != nil {
			return Edit{}, "", fmt.Errorf("there is no %s", resolve(folder, a["path"]))
		}
		edit, reading, err := v.add("add "+a["path"], tree.NewString(ExpandHome(a["path"])))
		edit.Reach = MaxPreviewed + 1 // a path on its way to a file may name a large folder
		return edit, reading, err
	}}
}

func (v *View) add(label string, entries ...*tree.Value) (Edit, string, error) {
	root := v.Overlay.Value()
	for _, entry := range entries {
		root = v.Overlay.WithLast(root, v.Profile, "add", entry)
	}
	overlay, err := v.Overlay.Change(root)
	if err != nil {
		return Edit{}, "", err
	}
	edit := v.withOverlay(overlay, label)
	edit.Reach = len(v.Release.Slots())
	return edit, label, nil
}
