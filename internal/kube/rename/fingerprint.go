package rename

import (
	"path"
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Fingerprint is what it takes to recognise a workload. It is stored in the lock, so its
// lists are sorted, and it holds the names of variables and flags but never their values.
type Fingerprint struct {
	// ID is left out of the JSON: store it beside the rest, in its text form.
	ID             kube.ID `json:"-"`
	ServiceAccount string  `json:"serviceAccount,omitempty"`
	// Selector holds the labels that pick the workload's pods, as key=value.
	Selector   []string    `json:"selector,omitempty"`
	Containers []Container `json:"containers,omitempty"`
}

// Container is the part of a fingerprint that describes one container.
type Container struct {
	Name  string `json:"name"`
	Image string `json:"image,omitempty"`
	// Init is set for an init container that ends before the others start.
	Init bool `json:"init,omitempty"`
	// Command is the program's name, without its folder or arguments.
	Command string   `json:"command,omitempty"`
	Flags   []string `json:"flags,omitempty"`
	Env     []string `json:"env,omitempty"`
	Ports   []string `json:"ports,omitempty"`
	// Mounts holds the paths at which volumes are mounted.
	Mounts []string `json:"mounts,omitempty"`
}

// HasContainersOf reports whether both workloads have containers of the same names, in the same order.
func (f *Fingerprint) HasContainersOf(other *Fingerprint) bool {
	return slices.EqualFunc(f.Containers, other.Containers, func(a, b Container) bool { return a.Name == b.Name })
}

// Of returns the fingerprint of a workload.
func Of(w kube.Workload) Fingerprint {
	f := Fingerprint{ID: w.ID, ServiceAccount: w.Pod().Get("serviceAccountName").Text()}
	if f.ServiceAccount == "" {
		f.ServiceAccount = w.Pod().Get("serviceAccount").Text()
	}
	selector := w.Value.Get("spec", "selector")
	if labels := selector.Get("matchLabels"); labels != nil {
		selector = labels
	}
	for _, label := range selector.Fields() {
		if label.Value.IsScalar() {
			f.Selector = append(f.Selector, label.Key+"="+label.Value.Text())
		}
	}
	slices.Sort(f.Selector)
	for _, c := range w.Containers() {
		f.Containers = append(f.Containers, containerOf(c))
	}
	return f
}

func containerOf(c kube.Container) Container {
	command := c.Value.Get("command")
	var flags []string
	for _, word := range append(command.Texts(), c.Value.Get("args").Texts()...) {
		flags = append(flags, flagName(word))
	}
	return Container{
		Name:    c.Name,
		Image:   c.Image(),
		Init:    c.Init && !c.IsSidecar(),
		Command: programName(command.Item(0).Text()),
		Flags:   sortedSet(flags),
		Env:     column(c.Value.Get("env"), "name"),
		Ports:   column(c.Value.Get("ports"), "containerPort"),
		Mounts:  column(c.Value.Get("volumeMounts"), "mountPath"),
	}
}

// column returns the texts that a list's items have under key.
func column(list *tree.Value, key string) []string {
	texts := make([]string, list.Len())
	for i, item := range list.Items() {
		texts[i] = item.Get(key).Text()
	}
	return sortedSet(texts)
}

// sortedSet sorts texts in place, and drops repeats and "". It returns nil if nothing is left.
func sortedSet(texts []string) []string {
	texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
	if len(texts) == 0 {
		return nil
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

const (
	lowerCase = "abcdefghijklmnopqrstuvwxyz"
	nameChars = lowerCase + "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
)

func consistsOf(text, chars string) bool { return text != "" && strings.Trim(text, chars) == "" }

// programName returns "" for anything but a plain path, such as a script.
func programName(word string) string {
	if !consistsOf(word, nameChars+"/") {
		return ""
	}
	return path.Base(word)
}

// flagName returns the flag that a word sets, or "" unless it surely is one.
// After a single dash, a name cannot be told from a value (-pSECRET) unless "=" ends it.
func flagName(word string) string {
	flag, _, hasValue := strings.Cut(word, "=")
	name := strings.TrimLeft(flag, "-")
	switch dashes := len(flag) - len(name); {
	case dashes == 2 && consistsOf(name, nameChars),
		dashes == 1 && consistsOf(name, lowerCase+"-_.") && (hasValue || len(name) == 1):
		return flag
	}
	return ""
}
