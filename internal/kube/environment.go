package kube

import (
	"encoding/base64"
	"strings"

	"refit/internal/yaml/tree"
)

// Variable is the value of an environment variable.
type Variable struct {
	Value string
	// IsSecret is set for a value from a Secret, which must not be copied or shown.
	IsSecret bool
}

// FromSources returns the variables that the container's envFrom gives, and the sources that config does not have.
// config returns a ConfigMap or Secret, or nil.
func (c Container) FromSources(namespace string, config func(ID) *tree.Value) (variables map[string]Variable, unknown []ID) {
	variables = map[string]Variable{}
	for _, source := range c.Value.Get("envFrom").Items() {
		id := sourceID(namespace, source.Get("configMapRef"), source.Get("secretRef"))
		object := config(id)
		if object == nil {
			unknown = append(unknown, id)
		}
		for key, variable := range variablesIn(object) {
			variables[source.Get("prefix").Text()+key] = variable
		}
	}
	return variables, unknown
}

// Environment returns the container's variables as the kubelet works them out. One whose source is unknown is left out.
func (c Container) Environment(namespace string, config func(ID) *tree.Value) map[string]Variable {
	variables, _ := c.FromSources(namespace, config)
	for _, entry := range c.Value.Get("env").Items() {
		name, from := entry.Get("name").Text(), entry.Get("valueFrom")
		variable, isKnown := Expand(entry.Get("value").Text(), variables), from == nil
		if configMap, secret := from.Get("configMapKeyRef"), from.Get("secretKeyRef"); configMap != nil || secret != nil {
			variable, isKnown = variablesIn(config(sourceID(namespace, configMap, secret)))[configMap.Get("key").Text()+secret.Get("key").Text()]
		}
		if delete(variables, name); isKnown {
			variables[name] = variable
		}
	}
	return variables
}

// Expand fills in each $(NAME) that variables has.
func Expand(text string, variables map[string]Variable) Variable {
	var value strings.Builder
	for isSecret := false; value.Len() <= longestVariable; {
		before, name, rest, found := cutReference(text)
		value.WriteString(strings.ReplaceAll(before, "$$", "$"))
		if !found {
			return Variable{value.String(), isSecret}
		}
		variable, isKnown := variables[name]
		if !isKnown {
			variable.Value = "$(" + name + ")"
		}
		value.WriteString(variable.Value)
		text, isSecret = rest, isSecret || variable.IsSecret
	}
	return Variable{}
}

// VariablesUsed returns the name in each $(NAME) of a variable's value, a command or an argument.
func VariablesUsed(text string) (names []string) {
	for {
		_, name, rest, found := cutReference(text)
		if !found {
			return names
		}
		names, text = append(names, name), rest
	}
}

// cutReference splits text around its first $(NAME). To the kubelet $$ is a plain $, which starts none.
func cutReference(text string) (before, name, rest string, found bool) {
	for i := 0; i+1 < len(text); i++ {
		if text[i] != '$' {
			continue
		}
		if i++; text[i] == '(' {
			if name, rest, found = strings.Cut(text[i+1:], ")"); found {
				return text[:i-1], name, rest, true
			}
			break
		}
	}
	return text, "", "", false
}

// longestVariable is what Linux lets a program be given. Without a bound, variables that double each other would fill the memory.
const longestVariable = 128 << 10

func sourceID(namespace string, configMap, secret *tree.Value) ID {
	if secret != nil {
		return ID{Kind: "Secret", Namespace: namespace, Name: secret.Get("name").Text()}
	}
	return ID{Kind: "ConfigMap", Namespace: namespace, Name: configMap.Get("name").Text()}
}

func variablesIn(config *tree.Value) map[string]Variable {
	variables, isSecret := map[string]Variable{}, config.Get("kind").Text() == "Secret"
	for _, field := range config.Get("data").Fields() {
		value := field.Value.Text()
		if isSecret {
			decoded, _ := base64.StdEncoding.DecodeString(value)
			value = string(decoded)
		}
		variables[field.Key] = Variable{value, isSecret}
	}
	for _, field := range config.Get("stringData").Fields() {
		variables[field.Key] = Variable{field.Value.Text(), true}
	}
	return variables
}
