package validate

import (
	"cmp"
	"fmt"
	"math"
	"net/netip"
	"slices"
	"strings"
)

// The node ports that a cluster hands out unless it is set up otherwise.
const firstNodePort, lastNodePort = 30000, 32767

const longestSession = 24 * 60 * 60

func checkService(spec *field) {
	kind := cmp.Or(spec.Get("type").Text(), "ClusterIP")
	types := []string{"", "ClusterIP", "NodePort", "LoadBalancer", "ExternalName"}
	spec.at("type").oneOf(types...)
	spec.at("sessionAffinity").oneOf("", "None", "ClientIP")
	spec.at("internalTrafficPolicy").oneOf("Cluster", "Local")
	spec.at("externalTrafficPolicy").oneOf("", "Cluster", "Local")
	spec.at("ipFamilyPolicy").oneOf("SingleStack", "PreferDualStack", "RequireDualStack")
	if spec.Get("sessionAffinity").Text() == "ClientIP" {
		spec.at("sessionAffinityConfig", "clientIP", "timeoutSeconds").between(1, longestSession)
	}
	distribution := spec.at("trafficDistribution")
	distribution.oneOf("PreferClose", "PreferSameZone", "PreferSameNode")
	if distribution.Text() == "PreferSameZone" || distribution.Text() == "PreferSameNode" {
		distribution.needs(moreTrafficChoices, distribution.described())
	}
	checkLabels(spec.at("selector"))
	checkServiceAddresses(spec, kind)
	if slices.Contains(types, kind) {
		checkServiceType(spec, kind)
	}
	checkServicePorts(spec.at("ports"), kind)
}

func checkServiceAddresses(spec *field, kind string) {
	switch ip := spec.at("clusterIP"); {
	case ip.Text() == "":
	case kind == "ExternalName":
		ip.forbid("on a Service of type ExternalName")
	case ip.Text() != "None":
		checkIP(ip)
	case kind == "NodePort" || kind == "LoadBalancer":
		spec.at("type").refuse("a headless Service cannot have type "+kind, "remove clusterIP: None, or add a second Service")
	}
	for ip := range spec.at("externalIPs").each() {
		checkIP(ip)
		if address, _ := netip.ParseAddr(ip.Text()); address.IsUnspecified() || address.IsLoopback() || address.IsLinkLocalUnicast() || address.IsLinkLocalMulticast() {
			ip.refuse(ip.String()+" cannot be reached from another host", "use an address that is routed to a node")
		}
	}
	for block := range spec.at("loadBalancerSourceRanges").each() {
		checkCIDR(block, strings.TrimSpace(block.Text()))
	}
	if name := spec.at("externalName"); kind == "ExternalName" && name.require() && !dnsName.accepts(strings.TrimSuffix(name.Text(), ".")) {
		name.is(dnsName)
	}
}

// checkServiceType finds the fields that a change of type has left behind.
func checkServiceType(spec *field, kind string) {
	circumstance := "on a Service of type " + kind
	if kind != "LoadBalancer" {
		spec.at("allocateLoadBalancerNodePorts").forbid(circumstance)
		spec.at("loadBalancerClass").forbid(circumstance)
		if ranges := spec.at("loadBalancerSourceRanges"); ranges.Len() > 0 {
			ranges.forbid(circumstance)
		}
	}
	policy := spec.at("externalTrafficPolicy")
	isExternal := kind == "LoadBalancer" || kind == "NodePort" || kind == "ClusterIP" && spec.Get("externalIPs").Len() > 0
	if !isExternal && policy.Text() != "" {
		policy.forbid(circumstance)
	}
	if port := spec.at("healthCheckNodePort"); port.intOr(0) != 0 && (kind != "LoadBalancer" || policy.Text() != "Local") {
		port.forbid("without type LoadBalancer and externalTrafficPolicy Local")
	}
	if ports := spec.at("ports"); ports.Len() == 0 && kind != "ExternalName" && spec.Get("clusterIP").Text() != "None" {
		ports.refuse("the Service has no port", "add one")
	}
}

func checkServicePorts(ports *field, kind string) {
	seen := map[string]bool{}
	claim := func(number, port *field) {
		if words := number.described() + "/" + protocolOf(port); seen[words] {
			number.refuse(words+" is in the Service twice", "change or remove one of them")
		} else {
			seen[words] = number.intOr(0) != 0
		}
	}
	for port := range ports.each() {
		if ports.Len() > 1 {
			port.at("name").require()
		}
		port.at("name").isEmptyOr(dnsLabel)
		checkProtocol(port)
		if number := port.at("port"); number.require() {
			number.between(1, math.MaxUint16)
			claim(number, port)
		}
		if target := port.at("targetPort"); target.Text() != "" && target.intOr(1) != 0 {
			checkPortOrName(target)
		}
		checkNodePort(port.at("nodePort"), kind)
		claim(port.at("nodePort"), port)
	}
	ports.unique("name")
}

func checkNodePort(port *field, kind string) {
	switch number := port.intOr(0); {
	case number == 0:
	case kind == "ClusterIP":
		port.forbid("on a Service of type ClusterIP")
	case number < 0 || number > math.MaxUint16:
		port.between(1, math.MaxUint16)
	case number < firstNodePort || number > lastNodePort:
		port.suspect(
			fmt.Sprintf("%s is outside the default range, %d to %d", port.described(), firstNodePort, lastNodePort),
			"choose a port in that range, unless the cluster has another",
		)
	}
}
