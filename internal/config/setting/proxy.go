package setting

import (
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// APIServerHost is how a pod's variables can name the API server, whose address differs from cluster to cluster.
const APIServerHost = "$(KUBERNETES_SERVICE_HOST)"

var (
	noProxyNames = []string{"NO_PROXY", "no_proxy"}
	clusterHosts = []string{APIServerHost, "kubernetes.default", "localhost", "127.0.0.1", ".svc", ".cluster.local"}
)

// pendingProxy is what is left to do to the exemptions once the release's other objects are known.
type pendingProxy struct {
	origin      finding.Origin
	entries     []string
	addServices bool
}

func applyProxy(e *Editor, mine *tree.Value) {
	entries, exemptsCluster := mine.Get("noProxy").Texts(), mine.Get("exemptCluster").IsTrue()
	if exemptsCluster {
		entries = append(entries, clusterHosts...)
	}
	setsExemptions := mine.Get("noProxy") != nil || exemptsCluster
	if setsExemptions {
		e.proxy = pendingProxy{e.origin, commaEntries(entries...), exemptsCluster || e.proxy.addServices}
	}
	for _, c := range e.Workload.Containers() {
		var variables *tree.Value
		both := func(name, value string) {
			variables = variables.Append(tree.NewStringMap("name", name, "value", value), tree.NewStringMap("name", strings.ToLower(name), "value", value))
		}
		for _, scheme := range []string{"http", "https"} {
			if address := mine.Get(scheme); address != nil {
				both(strings.ToUpper(scheme)+"_PROXY", address.Text())
			}
		}
		if setsExemptions {
			both("NO_PROXY", strings.Join(commaEntries(append(e.exemptionsOf(c), entries...)...), ","))
		}
		e.set(Named("env"), ContainerName(c.Name), variables)
	}
}

func (e *Editor) exemptionsOf(c kube.Container) (lists []string) {
	for _, variable := range c.Value.Get("env").Items() {
		if name := variable.Get("name").Text(); slices.Contains(noProxyNames, name) {
			lists = append(lists, variable.Get("value").Text())
			if variable.Get("valueFrom") != nil {
				e.report(finding.Refused, ContainerName(c.Name), "the vendor reads "+name+" from elsewhere, so its entries would be lost",
					"add yours there, or remove env."+name+" in an earlier rule")
			}
		}
	}
	return lists
}

// finishProxy puts back the exemptions that the vendor gives through envFrom, which a variable in env hides, and adds the Services.
func (e *Editor) finishProxy(context Context) {
	var services []string
	if e.proxy.addServices {
		services = context.ServiceHosts(e.Workload.ID.Namespace)
	}
	for _, c := range e.Workload.Containers() {
		hidden := e.exemptionsFromSources(c, context)
		e.Workload = e.Workload.Set(c.Path("env"), c.Value.Get("env").MapItems(func(variable *tree.Value) *tree.Value {
			if !slices.Contains(noProxyNames, variable.Get("name").Text()) || variable.Get("value") == nil {
				return variable
			}
			had := commaEntries(variable.Get("value").Text())
			isReplaced := slices.ContainsFunc(e.proxy.entries, func(entry string) bool { return !slices.Contains(had, entry) })
			if all := commaEntries(slices.Concat(hidden, had, services)...); !isReplaced && len(all) > len(had) {
				return variable.With("value", tree.NewString(strings.Join(all, ",")))
			}
			return variable
		}))
	}
}

func (e *Editor) exemptionsFromSources(c kube.Container, context Context) (lists []string) {
	vendors, _ := e.vendor.Container(c.Name)
	open := slices.DeleteFunc(slices.Clone(noProxyNames), func(name string) bool { return vendors.Value.Get("env").Find("name", name) >= 0 })
	if len(open) == 0 || c.Value.Get("envFrom").IsEmpty() {
		return nil
	}
	variables, unknown := c.FromSources(e.Workload.ID.Namespace, context.Config)
	for _, name := range open {
		if variable, isSet := variables[name]; isSet && variable.IsSecret {
			lists = append(lists, "$("+name+")") // the kubelet fills this in, and nothing leaves the Secret
		} else if isSet {
			lists = append(lists, variable.Value)
		}
	}
	for _, source := range unknown {
		e.report(finding.PassedOver, ContainerName(c.Name),
			"if "+source.Kind+" "+source.Name+", which is not in the input, sets NO_PROXY, then yours hides it",
			"pass its file too, or list its entries in noProxy")
	}
	return lists
}

// commaEntries returns each entry of some comma lists once.
func commaEntries(lists ...string) (entries []string) {
	seen := map[string]bool{"": true}
	for entry := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		if entry = strings.TrimSpace(entry); !seen[entry] {
			entries, seen[entry] = append(entries, entry), true
		}
	}
	return entries
}
