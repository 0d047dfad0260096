package validate

import (
	"fmt"
	"slices"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// brokenReferences reports each $(NAME) that an edit leaves without its variable. Kubernetes
// passes such text on as it stands, and in env it knows only the variables above.
func brokenReferences(before, after kube.Workload) (problems []Problem) {
	for _, c := range after.Containers() {
		old, _ := before.Container(c.Name)
		env := c.Value.Get("env")
		if old.Value == c.Value || env.Len()+old.Value.Get("env").Len() == 0 {
			continue
		}
		already := unresolved(old.Value)
		for _, name := range unresolved(c.Value) {
			problem := Problem{Path: c.Path("env"), Problem: fmt.Sprintf("$(%s) is used, but that variable is gone", name), Hint: "keep it, or change what uses it"}
			if i := env.Find("name", name); i >= 0 {
				problem = Problem{Path: problem.Path.Index(i), Problem: fmt.Sprintf("$(%s) is used above its variable, so it stays as it is", name), Hint: "list the variable first, in the same rule"}
			} else if old.Value.Get("env").Find("name", name) < 0 {
				continue // it may come from envFrom, or be meant for a shell
			}
			if !slices.Contains(already, name) {
				problems = append(problems, problem)
			}
		}
	}
	return problems
}

// unresolved returns the names that a container refers to where its env has not yet defined them.
func unresolved(container *tree.Value) (names []string) {
	defined := map[string]bool{}
	use := func(text string) {
		for _, name := range kube.VariablesUsed(text) {
			if !defined[name] && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	for _, variable := range container.Get("env").Items() {
		// A variable that uses its own name builds on envFrom.
		defined[variable.Get("name").Text()] = true
		use(variable.Get("value").Text())
	}
	for _, word := range append(container.Get("command").Texts(), container.Get("args").Texts()...) {
		use(word)
	}
	return names
}
