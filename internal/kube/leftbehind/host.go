package leftbehind

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/kube/hostpath"
	"refit/internal/text/lazy"
	"refit/internal/text/textfmt"
)

// checkHostPaths finds what still means the old folder of a hostPath volume that has moved.
func checkHostPaths(e edit) (problems []Problem) {
	seen, oldVolumes := map[string]bool{}, e.before.Pod().Get("volumes")
	for i, volume := range e.after.Pod().Get("volumes").Items() {
		old := oldVolumes.Item(oldVolumes.Find("name", volume.Get("name").Text()))
		from, to := path.Clean(old.Get("hostPath", "path").Text()), path.Clean(volume.Get("hostPath", "path").Text())
		if from == to || !path.IsAbs(from) || !path.IsAbs(to) || from == "/" || to == "/" {
			continue
		}
		rest, isKubelets := hostpath.Below(from, hostpath.Kubelet)
		if root, keepsRest := strings.CutSuffix(to, rest); isKubelets && keepsRest && root != "" {
			from, to = hostpath.Kubelet, root
		}
		if seen[from] {
			continue
		}
		seen[from] = true
		var holders []string
		for _, change := range hostpath.Plan(e.after, hostpath.Folders{from: to}).Changes {
			if !slices.Contains(holders, change.Holder) {
				holders = append(holders, change.Holder)
			}
		}
		if len(holders) > 0 {
			problems = append(problems, Problem{
				Harmful: isKubelets, Path: e.after.PodPath("volumes").Index(i).Key("hostPath", "path"),
				Problem: fmt.Sprintf("the host's %s moves to %s, but is still used by %s", from, to, textfmt.Join(holders, "and", 4)),
				Hint:    fmt.Sprintf("to move it everywhere, give the workload hostPaths: {%s: %s}", from, to),
			})
		}
	}
	return problems
}

// usesNodeDNS reports whether the pod is on the host's network and has not said whose DNS it wants.
func usesNodeDNS(w kube.Workload) bool {
	policy := w.Pod().Get("dnsPolicy").Text()
	return w.Pod().Get("hostNetwork").IsTrue() && (policy == "" || policy == "ClusterFirst")
}

// checkClusterDNS finds a pod that joins the host's network, and so stops asking the cluster's DNS.
func checkClusterDNS(e edit) []Problem {
	if !usesNodeDNS(e.after) || e.before.Pod().Get("hostNetwork").IsTrue() {
		return nil
	}
	p := Problem{
		Path: e.after.PodPath("hostNetwork"), Hint: "also patch in dnsPolicy: ClusterFirstWithHostNet, or Default if it needs no Service",
		Problem: "on the host's network the pod asks the node's DNS, which knows no Service",
	}
	if host := e.serviceName(); host != "" {
		p.Harmful, p.Problem = true, "on the host's network the pod asks the node's DNS, which does not know "+host
	}
	return []Problem{p}
}

// hostPattern fits a name under svc, the host of a URL, and a host with a port.
var hostPattern = lazy.Regexp(`([a-z0-9.-]+\.svc)\b|://([a-z0-9.-]+)|([a-z][a-z0-9.-]*):[0-9]+`)

// serviceName returns a host in the pod's options that only the cluster's DNS knows, or "".
func (e edit) serviceName() string {
	for _, c := range e.after.Containers() {
		for _, t := range c.Texts() {
			for _, match := range hostPattern().FindAllStringSubmatch(t.Text, -1) {
				host := match[1] + match[2] + match[3]
				labels := strings.Split(host, ".")
				namespace := e.after.ID.Namespace
				if len(labels) > 1 {
					namespace = labels[1]
				}
				if slices.Contains(labels[1:], "svc") || len(labels) <= 2 && len(e.release.services.find(namespace, labels[0])) > 0 {
					return host
				}
			}
		}
	}
	return ""
}
