package assess

import (
	"cmp"
	"slices"

	"refit/internal/engine/edit"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/leftbehind"
	"refit/internal/kube/release"
	"refit/internal/parallel"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// portName is what a Service's targetPort and a container's port have to share.
type portName struct{ name, protocol string }

func portNameOf(port *tree.Value, key string) portName {
	return portName{port.Get(key).Text(), cmp.Or(port.Get("protocol").Text(), "TCP")}
}

func hasNamedTarget(port *tree.Value) bool {
	return port.Get("targetPort").Kind() == tree.String && port.Get("targetPort").Text() != ""
}

func (c *Context) isUsersService(o *release.Object) bool {
	return o.ID.HasKind("Service.") && (o.IsOwn() || len(c.Matches.PatchesOf(o)) > 0)
}

// isOwnServiceByName reports whether the user adds or patches o, and it is a Service with a named targetPort.
func isOwnServiceByName(c *Context, o *Object) bool {
	return c.isUsersService(o.Source) &&
		o.Result.Get("spec", "type").Text() != "ExternalName" && slices.ContainsFunc(o.Result.Get("spec", "ports").Items(), hasNamedTarget)
}

// pods is what a Service sees of a workload.
type pods struct {
	namespace string
	labels    *tree.Value
	ports     []portName
	// isComponent is set where an operator adds ports of its own.
	isComponent bool
}

func podsOf(w kube.Workload, object *tree.Value) pods {
	p := pods{namespace: kube.IDOf(object).Namespace, labels: w.PodLabels(), isComponent: w.ID.Component != ""}
	for _, container := range w.Containers() {
		for _, port := range container.Value.Get("ports").Items() {
			if !container.Init || container.IsSidecar() {
				p.ports = append(p.ports, portNameOf(port, "name"))
			}
		}
	}
	return p
}

// podsOfBoth is a workload as the vendor has it, and as the overlay leaves it, which is zero if it is dropped.
type podsOfBoth struct{ shipped, finished pods }

func podsIn(source *release.Object, vendor, result *tree.Value) (all []podsOfBoth) {
	for _, w := range source.Workloads {
		both := podsOfBoth{shipped: podsOf(w.In(vendor), vendor)}
		if result != nil {
			both.finished = podsOf(w.In(result), result)
		}
		all = append(all, both)
	}
	return all
}

// checkTargetPorts reports a Service that the user adds or patches, and that names a port which none of its pods has.
// It parses nothing unless there is such a Service with a named targetPort.
func checkTargetPorts(c *Context, r *Release) (found []finding.Finding) {
	var services []*edit.Object
	for _, s := range r.Summaries {
		if s.targetsByName {
			services = append(services, c.Plan.Object(s.Source, s.Source.Parse()))
		}
	}
	if len(services) == 0 {
		return nil
	}
	shipped, finished := podsByLabel(r)
	for _, service := range services {
		for i, port := range service.Result.Get("spec", "ports").Items() {
			wanted := portNameOf(port, "targetPort")
			others, isMissing := finished.missingPort(service.Result, wanted)
			if !hasNamedTarget(port) || !isMissing || !service.Source.IsOwn() && shipped.missesTargetOf(service.Vendor, wanted) {
				continue
			}
			path := tree.Keys("spec", "ports").Index(i).Key("targetPort")
			f := finding.New(finding.Suspect, service.Source.ID, "no pod that it selects has a %s port named %s, so that port gets no traffic", wanted.protocol, wanted.name)
			if f.Hint = "give the port's number"; len(others) > 0 {
				f.Hint = "use " + textfmt.Join(others, "or", 4) + ", or " + f.Hint
			}
			if service.Source.IsOwn() {
				f = f.In(path.String(), service.Source.Locate(service.Source.Document.Parse(), path))
			} else {
				f = f.At(path.String(), lastPatch(c, service.Source).Key("patch"))
			}
			found = append(found, f)
		}
	}
	return found
}

// podIndex files pods under each of their labels.
type podIndex map[label][]*pods

func (index podIndex) add(p *pods) {
	for _, field := range p.labels.Fields() {
		key := label{field.Key, field.Value.Text()}
		index[key] = append(index[key], p)
	}
}

// podsByLabel indexes the release's pods as the vendor has them, and as the overlay leaves them. It parses only those with no summary.
func podsByLabel(r *Release) (shipped, finished podIndex) {
	shipped, finished = podIndex{}, podIndex{}
	for _, ofObject := range parallel.Map(r.objects, func(o *release.Object) []podsOfBoth {
		if s := r.summaryOf[o]; s != nil {
			return s.ports
		} else if len(o.Workloads) == 0 {
			return nil
		}
		value := o.Parse()
		return podsIn(o, value, value)
	}) {
		for i := range ofObject {
			shipped.add(&ofObject[i].shipped)
			finished.add(&ofObject[i].finished)
		}
	}
	return shipped, finished
}

// missingPort reports whether a Service selects some of these pods, and none of those has a port. others has the names that it could use.
func (index podIndex) missingPort(service *tree.Value, wanted portName) (others []string, isMissing bool) {
	selector, namespace := service.Get("spec", "selector").Fields(), kube.IDOf(service).Namespace
	if len(selector) == 0 {
		return nil, false
	}
	for _, p := range index[label{selector[0].Key, selector[0].Value.Text()}] {
		if !kube.MayShareNamespace(p.namespace, namespace) || !leftbehind.Selects(service, p.labels) {
			continue
		}
		if p.isComponent || slices.Contains(p.ports, wanted) {
			return nil, false
		}
		isMissing = true
		for _, port := range p.ports {
			if port.name != "" && port.protocol == wanted.protocol {
				others = append(others, port.name)
			}
		}
	}
	slices.Sort(others)
	return slices.Compact(others), isMissing
}

// missesTargetOf reports whether a Service targets a port that these pods lack.
func (index podIndex) missesTargetOf(service *tree.Value, wanted portName) bool {
	_, isMissing := index.missingPort(service, wanted)
	return isMissing && slices.ContainsFunc(service.Get("spec", "ports").Items(), func(port *tree.Value) bool { return portNameOf(port, "targetPort") == wanted })
}
