package setting

import (
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/validate"
	"refit/internal/yaml/tree"
)

// Context is what some settings need to know beyond their workload.
type Context struct {
	// Eligible counts the nodes that can take a pod of w. It is nil without a node list.
	Eligible func(w kube.Workload) int
	// Config returns a ConfigMap or Secret of the release, or nil.
	Config func(id kube.ID) *tree.Value
	// ServiceHosts returns the short names by which a pod in a namespace can call the release's Services.
	ServiceHosts func(namespace string) []string
	// WithLimitRanges returns w with the resources that the release's LimitRanges give its containers.
	WithLimitRanges func(w kube.Workload) kube.Workload
	// Validate returns the problems of an edit and of its result.
	Validate func(before, after kube.Workload) []validate.Problem
	// Kubernetes is the version to judge by, or 0 for the default one.
	Kubernetes kube.Version
}

// Editor applies settings to one workload, and collects what the user should be told.
type Editor struct {
	// Workload is the result so far.
	Workload kube.Workload
	Findings []finding.Finding
	// Mirrors is given the imageMirrors of every rule for the workload. MirrorsUsed gathers the prefixes that reach an image.
	Mirrors     []*tree.Value
	MirrorsUsed []finding.Origin
	Budget      Budget

	vendor kube.Workload
	// exact is set while the rule at work names this workload, and is no glob.
	exact bool
	// setting and origin say what is being applied, for findings.
	setting string
	origin  finding.Origin
	// What must see the final workload waits here for Finish, as its origin.
	perNode, configHash, removedArgs finding.Origin
	// podSecurity waits there too, with its level.
	podSecurity   finding.Origin
	securityLevel string
	// isSingle is set if availability has settled on one replica, which may be left unstated.
	isSingle bool
	proxy    pendingProxy
	// digested holds the containers whose digest a rule has set.
	digested []ContainerName
}

// Edit starts an edit of the vendor's workload.
func Edit(vendor kube.Workload) *Editor { return &Editor{Workload: vendor, vendor: vendor} }

// Source is the rule that a value comes from.
type Source struct {
	Origin finding.Origin
	// Exact is set if the rule names its workload, and is no glob.
	Exact bool
}

func (e *Editor) begin(setting string, from Source) {
	e.setting, e.origin, e.exact = setting, from.Origin, from.Exact
}

func (e *Editor) report(code finding.Code, at ContainerName, problem, hint string) {
	f := finding.New(code, e.Workload.ID.In(string(at)), "%s", problem).WithHint("%s", hint)
	e.Findings = append(e.Findings, f.At(e.setting, e.origin))
}

// Set combines the user's value with the workload's, whose kind must have the setting.
func (e *Editor) Set(s *Setting, at ContainerName, mine *tree.Value, from Source) {
	if s.Shape == Intent {
		// A later rule has the last word, on what was passed over too.
		e.Findings = slices.DeleteFunc(e.Findings, func(f finding.Finding) bool { return f.Code == finding.PassedOver && f.Setting == s.Key })
	}
	e.begin(s.Key, from)
	e.set(s, at, mine)
}

func (e *Editor) set(s *Setting, at ContainerName, mine *tree.Value) {
	switch s.Shape {
	case Intent:
		s.applyIntent(e, mine)
	case Flags:
		e.setFlags(at, mine)
	default:
		path := s.Locate(e.Workload, at)
		vendor := e.Workload.Value.At(path)
		e.Workload = e.Workload.Set(path, s.combine(e, at, vendor, mine))
	}
}

func (s *Setting) combine(e *Editor, at ContainerName, vendor, mine *tree.Value) *tree.Value {
	switch {
	case s.merge != nil:
		return s.merge(e, at, vendor, mine)
	case s.Shape == KeyedList:
		return mergeKeyed(vendor, mine, s.identify, replaceEntry)
	}
	return mergeTree(vendor, mine, s.Type)
}

// Remove takes a part out, and reports whether it was there.
func (e *Editor) Remove(p Path, at ContainerName, from Source) bool {
	e.begin(p.String(), from)
	if p.Key == "replicas" {
		e.perNode = finding.Origin{}
	} else if p.Shape == Flags && p.HasName {
		e.removedArgs = from.Origin
	}
	path := p.Locate(e.Workload, at)
	if path == nil {
		return false
	}
	if p.Shape == Flags && p.HasName {
		return e.removeFlag(at, p.Name)
	}
	old := e.Workload.Value.At(path)
	rest := p.Without(old)
	e.write(p.Setting, at, rest)
	return rest != old
}

// write gives a setting its whole value. For nil it takes the setting out, with a
// metadata block that this empties.
func (e *Editor) write(s *Setting, at ContainerName, value *tree.Value) {
	path := s.Locate(e.Workload, at)
	if value != nil || len(s.field) < 2 || s.field[0] != "metadata" {
		e.Workload = e.Workload.Set(path, value)
		return
	}
	e.Workload = e.Workload.With(e.Workload.Value.Prune(path, len(path)-2))
}

func (e *Editor) read(key string) *tree.Value {
	return e.Workload.Value.At(Named(key).Locate(e.Workload, ""))
}

// Finish carries out what had to wait for all other settings.
func (e *Editor) Finish(context Context) {
	if !e.podSecurity.IsZero() {
		e.begin("podSecurity", Source{Origin: e.podSecurity})
		e.finishPodSecurity(context)
	}
	if !e.perNode.IsZero() {
		e.begin("replicas", Source{Origin: e.perNode})
		e.finishPerNode(context)
	}
	if !e.proxy.origin.IsZero() {
		e.begin("proxy", Source{Origin: e.proxy.origin})
		e.finishProxy(context)
	}
	if !e.configHash.IsZero() {
		e.begin("configHash", Source{Origin: e.configHash})
		e.finishConfigHash(context)
	}
	if !e.removedArgs.IsZero() {
		e.begin("args", Source{Origin: e.removedArgs})
		e.warnOfLastArgument()
	}
}

func mapSlice[In, Out any](inputs []In, convert func(In) Out) []Out {
	outputs := make([]Out, len(inputs))
	for i, input := range inputs {
		outputs[i] = convert(input)
	}
	return outputs
}
