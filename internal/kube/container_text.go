package kube

import "refit/internal/yaml/tree"

// ContainerText is one string that a container's program is given.
type ContainerText struct {
	// Path leads from the object to the string.
	Path tree.Path
	// Variable is the name of a variable, and "" for a word of a command.
	Variable string
	Text     string
}

// Handlers leads from a container to its probes and lifecycle hooks.
var Handlers = []tree.Path{
	tree.Keys("startupProbe"), tree.Keys("livenessProbe"), tree.Keys("readinessProbe"),
	tree.Keys("lifecycle", "postStart"), tree.Keys("lifecycle", "preStop"),
}

// Texts returns the container's literal variables, and then the words of its command and args.
func (c Container) Texts() (texts []ContainerText) {
	for i, variable := range c.Value.Get("env").Items() {
		if value := variable.Get("value"); value.IsScalar() {
			texts = append(texts, ContainerText{c.Path("env").Index(i).Key("value"), variable.Get("name").Text(), value.Text()})
		}
	}
	return append(append(texts, c.words(tree.Keys("command"))...), c.words(tree.Keys("args"))...)
}

// HandlerTexts returns the words of the commands that the container's probes and hooks run.
func (c Container) HandlerTexts() (texts []ContainerText) {
	for _, handler := range Handlers {
		texts = append(texts, c.words(handler.Key("exec", "command"))...)
	}
	return texts
}

func (c Container) words(list tree.Path) (words []ContainerText) {
	for i, word := range c.Value.At(list).Items() {
		words = append(words, ContainerText{Path: c.Path().Join(list).Index(i), Text: word.Text()})
	}
	return words
}
