package validate

import (
	"fmt"
	"math"
	"net/netip"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"refit/internal/yaml/tree"
)

const (
	mostNameServers   = 3
	mostSearchDomains = 32
	longestSearchList = 2048
	longestHostname   = 64
)

func (p *pod) checkNetwork() {
	spec := p.spec
	if p.workload.Builtin != "StatefulSet" { // whose controller replaces both
		spec.at("hostname").isEmptyOr(dnsLabel)
		spec.at("subdomain").isEmptyOr(dnsLabel)
	}
	if override := spec.at("hostnameOverride"); override.isSet() {
		override.is(dnsName)
		checkLength(override, longestHostname)
		for _, key := range []string{"hostNetwork", "setHostnameAsFQDN"} {
			if spec.Get(key).IsTrue() {
				override.forbid("with " + key)
			}
		}
	}
	checkDNS(spec.at("dnsPolicy"), spec.at("dnsConfig"))
	for alias := range spec.at("hostAliases").each() {
		checkIP(alias.at("ip"))
		for name := range alias.at("hostnames").each() {
			name.is(dnsName)
		}
	}
	p.checkHostPorts()
}

func checkDNS(policy, config *field) {
	servers, searches := config.at("nameservers"), config.at("searches")
	policy.oneOf("", "ClusterFirst", "ClusterFirstWithHostNet", "Default", "None")
	if policy.Text() == "None" && servers.Len() == 0 {
		policy.refuse("dnsPolicy None leaves the pod without a name server", "list one in dnsConfig.nameservers")
	}
	servers.atMostEntries(mostNameServers)
	for server := range servers.each() {
		checkIP(server)
	}
	searches.atMostEntries(mostSearchDomains)
	if len(strings.Join(searches.Texts(), " ")) > longestSearchList {
		searches.refuse(fmt.Sprintf("the search domains take more than %d characters", longestSearchList), "list fewer")
	}
	for domain := range searches.each() {
		domain.isRelaxed(strictSearchDomain, relaxedSearchDomains, searchDomain)
	}
	for option := range config.at("options").each() {
		option.at("name").require()
	}
}

func checkIP(ip *field) {
	isValid := func(strict bool) bool {
		return len(validation.IsValidIPForLegacyField(nil, ip.Text(), strict, nil)) == 0
	}
	switch {
	case !ip.require():
	case !isValid(false):
		ip.refuse(ip.described()+" is not an IP address", "write one such as 192.0.2.1")
	case ip.has(strictAddresses) && !isValid(true):
		ip.refuse(fmt.Sprintf("Kubernetes %s refuses the ambiguous address %s", ip.run.version, ip), "write it without leading zeros, and IPv4 as IPv4")
	}
}

// checkCIDR takes the text apart from its field, since some fields allow space around it.
func checkCIDR(block *field, text string) {
	isValid := func(strict bool) bool { return len(validation.IsValidCIDRForLegacyField(nil, text, strict, nil)) == 0 }
	switch {
	case !isValid(false):
		block.refuse(block.String()+" is not a range of addresses", "write one such as 192.0.2.0/24")
	case block.has(strictAddresses) && !isValid(true):
		hint := "write it without leading zeros, and IPv4 as IPv4"
		if prefix, err := netip.ParsePrefix(text); err == nil && prefix != prefix.Masked() {
			hint = fmt.Sprintf("write %s for the range, or %s for the one address", prefix.Masked(), netip.PrefixFrom(prefix.Addr(), prefix.Addr().BitLen()))
		}
		block.refuse(fmt.Sprintf("Kubernetes %s refuses the ambiguous range %s", block.run.version, block), hint)
	}
}

func checkNetworkPolicy(spec *field) {
	checkLabelSelector(spec.at("podSelector"))
	for kind := range spec.at("policyTypes").each() {
		kind.oneOf("Ingress", "Egress")
	}
	for _, keys := range [][2]string{{"ingress", "from"}, {"egress", "to"}} {
		for rule := range spec.at(keys[0]).each() {
			for port := range rule.at("ports").each() {
				checkPolicyPort(port)
			}
			for peer := range rule.at(keys[1]).each() {
				checkPeer(peer)
			}
		}
	}
}

func checkPolicyPort(port *field) {
	first, last := port.at("port"), port.at("endPort")
	port.at("protocol").oneOf("TCP", "UDP", "SCTP")
	checkPortOrName(first)
	if first.Kind() != tree.Number {
		last.forbid("without a port number")
	}
	last.between(first.intOr(1), math.MaxUint16)
}

func checkPeer(peer *field) {
	pods, namespaces, block := peer.at("podSelector"), peer.at("namespaceSelector"), peer.at("ipBlock")
	checkLabelSelector(pods)
	checkLabelSelector(namespaces)
	if pods.isSet() || namespaces.isSet() {
		block.forbid("beside a selector")
		return
	}
	cidr := block.at("cidr")
	if !block.require() || !cidr.require() {
		return
	}
	checkCIDR(cidr, cidr.Text())
	outer, _ := netip.ParsePrefix(cidr.Text())
	for except := range block.at("except").each() {
		checkCIDR(except, except.Text())
		if inner, err := netip.ParsePrefix(except.Text()); err == nil && outer.IsValid() && (!outer.Contains(inner.Addr()) || inner.Bits() <= outer.Bits()) {
			except.refuse(fmt.Sprintf("the exception %s is not a part of %s", except, cidr), "list only smaller ranges inside it")
		}
	}
}
