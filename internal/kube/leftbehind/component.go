package leftbehind

import (
	"strings"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Component is a workload that is read from a custom resource.
type Component struct {
	Workload kube.Workload
	Object   *tree.Value
	// InObject turns a path in Workload into one in Object.
	InObject func(object *tree.Value, path tree.Path) tree.Path
}

// FindInComponent returns what an edit leaves behind in the operator's own keys, which are no part of the workload.
func FindInComponent(before, after Component) (problems []Problem) {
	e := edit{before: before.Workload, after: after.Workload}
	for _, now := range e.after.Containers() {
		if options := after.jvmOptions(now); len(options) > 0 {
			old, _ := e.before.Container(now.Name)
			problems = append(problems, e.oversized(containerEdit{old, now}, before.jvmOptions(old), options)...)
		}
	}
	return problems
}

// jvmOptions returns the options under keys such as jvmOptions or javaOpts, beside a container's resources.
func (c Component) jvmOptions(container kube.Container) (options []option) {
	if container.Value == nil {
		return nil
	}
	limit := c.InObject(c.Object, container.Path().Join(memoryLimit))
	if len(limit) < len(memoryLimit) {
		return nil
	}
	for _, f := range c.Object.At(limit[:len(limit)-len(memoryLimit)]).Fields() {
		if !hasWord(f.Key, "jvm", "java") {
			continue
		}
		f.Value.Walk(func(path tree.Path, value *tree.Value) bool {
			text := value.Text()
			if len(path) > 0 && strings.HasPrefix(path[len(path)-1].Key, "-Xm") {
				text = path[len(path)-1].Key + text // as in {-Xmx: 4g}
			}
			for word := range strings.FieldsSeq(text) {
				name, value, _ := strings.Cut(word, "=")
				options = append(options, option{name: name, value: value})
			}
			return true
		})
	}
	return options
}
