package assess

import (
	"cmp"
	"maps"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpproxy"

	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// peers holds what a workload may call inside the cluster. It is read only for an overlay that sets a proxy.
type peers struct {
	// apiUsers holds the service accounts that the release grants a role.
	apiUsers map[kube.ID]bool
	services map[string][]parsedObject
}

func readPeers(c *Context) *peers {
	p := &peers{apiUsers: map[kube.ID]bool{}, services: map[string][]parsedObject{}}
	for _, binding := range parseAll(c.Release, kube.ID.IsRoleBinding) {
		for _, account := range accountsOf(binding.value) {
			p.apiUsers[account] = true
		}
	}
	for _, s := range c.vendor.services() {
		if s.value.Get("spec", "type").Text() != "ExternalName" {
			p.services[s.source.ID.Name] = append(p.services[s.source.ID.Name], s)
		}
	}
	return p
}

// checkProxy reports calls inside the cluster that the overlay's proxy would take.
func checkProxy(c *Context, w *Workload) (found []finding.Finding) {
	origin := w.lastSetting("proxy")
	if origin.IsZero() {
		return nil
	}
	var takesAPI bool
	var hosts []string
	for _, container := range w.Unmoved.Containers() {
		variables := container.Environment(w.ID.Namespace, c.config)
		either := func(name string) string { return cmp.Or(variables[name].Value, variables[strings.ToLower(name)].Value) }
		proxy := httpproxy.Config{HTTPProxy: either("HTTP_PROXY"), HTTPSProxy: either("HTTPS_PROXY"), NoProxy: either("NO_PROXY")}
		takesAPI = takesAPI || takesAPIServer(proxy, variables["KUBERNETES_SERVICE_HOST"].Value)
		for _, address := range clusterAddresses(c, w, container, variables) {
			if isProxied(proxy, address) {
				hosts = appendNew(hosts, address.Hostname())
			}
		}
	}
	if takesAPI && usesAPI(c, w) {
		f := finding.New(finding.Suspect, w.ID, "its calls to the API server would go to the proxy")
		found = append(found, f.WithHint("add exemptCluster: true to proxy, or %s to noProxy", setting.APIServerHost).At("proxy", origin))
	}
	if len(hosts) > 0 {
		f := finding.New(finding.Suspect, w.ID, "its calls to %s, in the cluster, would go to the proxy", textfmt.Join(hosts, "and", 4))
		found = append(found, f.WithHint("add exemptCluster: true to proxy, or each host to noProxy").At("proxy", origin))
	}
	return found
}

func isProxied(proxy httpproxy.Config, address *url.URL) bool {
	through, _ := proxy.ProxyFunc()(address)
	return through != nil
}

// takesAPIServer knows that clients call the API server by its IP address, unless the container gives another host.
// That address is not in a release, so any exemption that could be it counts.
func takesAPIServer(proxy httpproxy.Config, host string) bool {
	if host != "" {
		return isProxied(proxy, &url.URL{Scheme: "https", Host: host})
	}
	return proxy.HTTPSProxy != "" && !slices.ContainsFunc(strings.Split(proxy.NoProxy, ","), func(entry string) bool {
		entry = strings.TrimSpace(entry)
		first, _, _ := strings.Cut(strings.TrimSuffix(entry, ":443"), "/")
		address, err := netip.ParseAddr(first)
		return entry == "*" || entry == setting.APIServerHost || err == nil && !address.IsLoopback() && !address.IsLinkLocalUnicast()
	})
}

// usesAPI goes by whether the release grants the pod's service account a role.
func usesAPI(c *Context, w *Workload) bool {
	pod := w.Unmoved.Pod()
	mounts := pod.Get("automountServiceAccountToken")
	if mounts != nil && !mounts.IsTrue() && !strings.Contains(pod.Get("volumes").Canonical(), "serviceAccountToken") {
		return false
	}
	return c.peers().apiUsers[accountOf(w.Unmoved)]
}

// clusterAddresses returns the addresses in a container's variables and flags that are in the cluster, and are called over HTTP or gRPC.
func clusterAddresses(c *Context, w *Workload, container kube.Container, variables map[string]kube.Variable) (addresses []*url.URL) {
	var texts []kube.Variable
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if !strings.HasSuffix(strings.ToUpper(name), "_PROXY") {
			texts = append(texts, variables[name])
		}
	}
	for _, word := range append(container.Value.Get("command").Texts(), container.Value.Get("args").Texts()...) {
		texts = append(texts, kube.Expand(word, variables))
	}
	for _, text := range texts {
		if text.IsSecret {
			continue
		}
		for word := range strings.FieldsFuncSeq(text.Value, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"',;=`, r) }) {
			if address := clusterAddress(c, w, word); address != nil {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}

func clusterAddress(c *Context, w *Workload, word string) *url.URL {
	if !strings.Contains(word, ":") {
		return nil
	}
	if !strings.Contains(word, "://") {
		word = "//" + word
	}
	address, err := url.Parse(word)
	if err != nil {
		return nil
	}
	service := serviceAt(c, w, address.Hostname())
	switch {
	case address.Scheme == "":
		if address.Scheme = schemeOfPort(service, address.Port()); address.Scheme == "" {
			return nil
		}
	case service == nil && !strings.HasSuffix(strings.TrimSuffix(address.Hostname(), ".cluster.local"), ".svc"):
		return nil
	}
	return address
}

// serviceAt returns the Service of the release that a host name means in the workload's pods, or nil.
func serviceAt(c *Context, w *Workload, host string) *tree.Value {
	name, namespace, _ := strings.Cut(strings.TrimSuffix(strings.TrimSuffix(host, ".cluster.local"), ".svc"), ".")
	for _, s := range c.peers().services[name] {
		if its := s.source.ID.Namespace; its == namespace || namespace == "" && kube.MayShareNamespace(its, w.ID.Namespace) {
			return s.value
		}
	}
	return nil
}

// schemeOfPort says which proxy a client of a Service's port obeys, as far as the port's name tells. gRPC obeys the one for https.
func schemeOfPort(service *tree.Value, number string) string {
	ports := service.Get("spec", "ports")
	port := ports.Item(ports.Find("port", number))
	switch protocol := strings.ToLower(port.Get("appProtocol").Text() + " " + port.Get("name").Text()); {
	case strings.Contains(protocol, "grpc"), strings.Contains(protocol, "https"):
		return "https"
	case strings.Contains(protocol, "http"):
		return "http"
	}
	return ""
}
