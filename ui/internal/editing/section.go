package editing

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"refit/internal/kube/relocate"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// ProfileForm asks for the name of a new profile.
func (v *View) ProfileForm() *Form {
	field := Field{
		Name: "name", Asked: true, Options: options("single", "ha", "external"),
		Help: "A profile's rules apply after the base, with --profile NAME. --profile auto picks single, ha or external from the node list.",
	}
	return &Form{Title: "New profile", ChangesNoObject: true, Answers: Answers{}, Fields: fixed(field), Edit: func(a Answers) (Edit, string, error) {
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
	slices.SortStableFunc(namespaces, func(a, b string) int { return v.workloadsIn(b) - v.workloadsIn(a) })
	const help = "Moves the objects, and the references to them. Rules still use the vendor's names. A blank target takes a move back."
	section := v.Overlay.Section(v.Profile)
	moves := section.Namespaces.With(noNamespace, tree.NewString(section.Namespace))
	form := &Form{Title: "Move a namespace", IsWide: true, Answers: Answers{}}
	from := Field{Name: "from", Asked: true, Help: help}
	for _, name := range namespaces {
		from.Options = append(from.Options, Option{Text: name, Note: v.contentsOf(name)})
	}
	for _, name := range section.Namespaces.Keys() {
		if !slices.Contains(namespaces, name) {
			from.Options = append(from.Options, Option{Text: name, Note: "only references"})
		}
	}
	if len(namespaces) == 1 {
		form.Answers["from"], form.Answers["to"], form.Start = namespaces[0], moves.Get(namespaces[0]).Text(), "to"
	}
	form.Fields = fixed(from, Field{Name: "to", Asked: true, Help: help})
	form.Edit = func(a Answers) (Edit, string, error) {
		switch {
		case a["from"] == "", a["to"] == "" && moves.Get(a["from"]).Text() == "":
			return Edit{}, "", Blank("namespace")
		case a["from"] == noNamespace && a["to"] == "":
			return v.setInSection("give the objects no namespace", "", "namespace")
		case a["from"] == noNamespace:
			return v.setInSection("put the objects with no namespace ("+v.contentsOf(noNamespace)+") into "+a["to"], a["to"], "namespace")
		case a["to"] == "":
			return v.setInSection("leave "+a["from"]+" where it is", "", "namespaces", a["from"])
		}
		edit, reading, err := v.setInSection("move "+a["from"]+" ("+v.contentsOf(a["from"])+") to "+a["to"], a["to"], "namespaces", a["from"])
		if unstated := v.workloadsIn(noNamespace); unstated > 0 && section.Namespace == "" {
			edit.Caveat = fmt.Sprintf("this leaves out %s that state no namespace; move %s for those", textfmt.Count(unstated, "workload"), noNamespace)
		}
		return edit, reading, err
	}
	return form
}

func (v *View) workloadsIn(namespace string) (count int) {
	for _, w := range v.Release.Slots() {
		if cmp.Or(w.ID.Namespace, noNamespace) == namespace {
			count++
		}
	}
	return count
}

func (v *View) contentsOf(namespace string) string {
	if count := v.workloadsIn(namespace); count > 0 {
		return textfmt.Count(count, "workload")
	}
	return "no workload"
}

// NodesForm names the node list of the profile being edited.
func (v *View) NodesForm() *Form {
	field := v.otherFileField("file", "The output of kubectl get nodes -o yaml, as a path from the overlay's folder. It is saved in the overlay, for runs without --nodes or --cluster.")
	answers := Answers{"file": v.Overlay.Section(v.Profile).Nodes}
	return &Form{Title: "Node list", Answers: answers, Fields: fixed(field), Edit: func(a Answers) (Edit, string, error) {
		if a["file"] == "" && v.Overlay.Section(v.Profile).Nodes == "" {
			return Edit{}, "", Blank("file")
		} else if a["file"] == "" {
			return v.setInSection("name no node list", "", "nodes")
		}
		path := resolve(filepath.Dir(v.Overlay.Name), a["file"])
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return Edit{}, "", fmt.Errorf("there is no file %s", path)
		}
		edit, reading, err := v.setInSection("judge placement on "+a["file"], ExpandHome(a["file"]), "nodes")
		edit.replaced = v.session.given
		return edit, reading, err
	}, IsPlacement: true, ChangesNoObject: true}
}
