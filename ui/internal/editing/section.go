package editing

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"refit/internal/kube/relocate"
	"refit/internal/yaml/tree"
)

// ProfileForm asks for the name of a new profile.
func (v *View) ProfileForm() *Form {
	field := Field{
		Name: "name", Asked: true, Options: options("single", "ha", "external"),
		Help: "A profile's rules apply after the base, with --profile NAME. --profile auto picks single, ha or external from the node list.",
	}
	return &Form{Title: "New profile", Answers: Answers{}, Fields: fixed(field), Edit: func(a Answers) (Edit, string, error) {
		name := a["name"]
		if name == "" {
			return Edit{}, "", Blank("name")
		}
		overlay, err := v.Overlay.WithProfile(name)
		if err != nil {
			return Edit{}, "", err
		}
		edit := v.withOverlay(overlay, "create the profile "+name)
		edit.Profile = name
		return edit, "further edits go to the profile " + name, nil
	}}
}

// setInSection returns the edit that sets, or for "" deletes, a key of the profile being edited.
func (v *View) setInSection(label, value string, keys ...string) (Edit, string, error) {
	section := v.Overlay.Section(v.Profile).Origin.Path
	root := v.Overlay.Value().Prune(section.Key(keys...), len(section))
	if value != "" {
		root = v.Overlay.Value().Set(section.Key(keys...), tree.NewString(value))
	}
	overlay, err := v.Overlay.Change(root)
	if err != nil {
		return Edit{}, "", err
	}
	return v.withOverlay(overlay, label), label, nil
}

// noNamespace stands for the objects that state none. No namespace can have this name.
const noNamespace = "(none)"

// NamespaceForm moves the objects of one namespace to another.
func (v *View) NamespaceForm() *Form {
	var namespaces []string
	for _, object := range v.Release.Objects() {
		if name := object.ID.Namespace; name != "" && !slices.Contains(namespaces, name) {
			namespaces = append(namespaces, name)
		}
	}
	if len(relocate.NewSurvey(v.Release).Unstated()) > 0 {
		namespaces = append(namespaces, noNamespace)
	}
	const help = "Moves the objects, and the references to them. Rules still use the vendor's names. A blank target takes a move back."
	section := v.Overlay.Section(v.Profile)
	moves := section.Namespaces.With(noNamespace, tree.NewString(section.Namespace))
	form := &Form{Title: "Move a namespace", Answers: Answers{}}
	from := Field{Name: "from", Asked: true, Help: help, Options: options(namespaces...)}
	if len(namespaces) == 1 {
		form.Answers["from"], form.Answers["to"], form.Start = namespaces[0], moves.Get(namespaces[0]).Text(), "to"
	}
	form.Fields = fixed(from, Field{Name: "to", Asked: true, Help: help})
	form.Edit = func(a Answers) (Edit, string, error) {
		switch {
		case a["from"] == "":
			return Edit{}, "", Blank("namespace")
		case a["from"] == noNamespace && a["to"] == "":
			return v.setInSection("give the objects no namespace", "", "namespace")
		case a["from"] == noNamespace:
			return v.setInSection("put the objects with no namespace into "+a["to"], a["to"], "namespace")
		case a["to"] == "":
			return v.setInSection("leave "+a["from"]+" where it is", "", "namespaces", a["from"])
		}
		return v.setInSection("move "+a["from"]+" to "+a["to"], a["to"], "namespaces", a["from"])
	}
	return form
}

// NodesForm names the node list of the profile being edited.
func (v *View) NodesForm() *Form {
	field := Field{Name: "file", Help: "The output of kubectl get nodes -o yaml, as a path from the overlay's folder. It is saved in the overlay; --nodes and --cluster win over it."}
	answers := Answers{"file": v.Overlay.Section(v.Profile).Nodes}
	return &Form{Title: "Node list", Answers: answers, Fields: fixed(field), Edit: func(a Answers) (Edit, string, error) {
		path := filepath.FromSlash(a["file"])
		if path == "" {
			return v.setInSection("name no node list", "", "nodes")
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(v.Overlay.Name), path)
		}
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return Edit{}, "", fmt.Errorf("there is no file %s", path)
		}
		return v.setInSection("judge placement on "+a["file"], a["file"], "nodes")
	}}
}
