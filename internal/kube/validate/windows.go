package validate

import (
	"strings"
	"unicode"

	"refit/internal/text/lazy"
)

// The settings that a pod with os.name windows cannot have.
var (
	linuxPodFields     = []string{"hostUsers", "shareProcessNamespace", "resources"}
	linuxSecurityRules = []string{
		"allowPrivilegeEscalation", "appArmorProfile", "capabilities", "fsGroup", "fsGroupChangePolicy", "privileged",
		"procMount", "readOnlyRootFilesystem", "runAsGroup", "runAsUser", "seLinuxChangePolicy", "seLinuxOptions",
		"seccompProfile", "supplementalGroups", "supplementalGroupsPolicy",
	}
)

const (
	longestCredentialSpec = 64 << 10
	longestWindowsDomain  = 255
	longestWindowsUser    = 104
)

var (
	netBIOSDomain = lazy.Regexp(`^[^\\/:*?"<>|.][^\\/:*?"<>|]{0,14}$`)
	dnsDomain     = lazy.Regexp(`^[a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?(\.[a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?)*$`)
)

// securityContexts returns the pod's, and then each container's.
func (p *pod) securityContexts() []*field {
	contexts := []*field{p.spec.at("securityContext")}
	for _, c := range p.containers {
		contexts = append(contexts, c.at("securityContext"))
	}
	return contexts
}

func (p *pod) isWindows() bool { return p.spec.Get("os", "name").Text() == "windows" }

func (p *pod) checkOperatingSystem() {
	if p.spec.Get("os", "name").Text() == "linux" {
		for _, context := range p.securityContexts() {
			context.at("windowsOptions").forbid("on a Linux pod")
		}
	}
	if !p.isWindows() {
		return
	}
	const circumstance = "on a Windows pod"
	for _, key := range linuxPodFields {
		p.spec.at(key).forbid(circumstance)
	}
	for _, f := range []*field{p.spec.at("hostPID"), p.spec.at("hostIPC"), p.spec.at("securityContext", "sysctls")} {
		if f.IsTrue() || f.Len() > 0 {
			f.forbid(circumstance)
		}
	}
	for _, context := range p.securityContexts() {
		for _, key := range linuxSecurityRules {
			context.at(key).forbid(circumstance)
		}
	}
}

func checkWindowsOptions(options *field) {
	if options.IsUnset() {
		return
	}
	options.at("gmsaCredentialSpecName").is(dnsName)
	if spec := options.at("gmsaCredentialSpec"); spec.isSet() && (spec.Text() == "" || len(spec.Text()) > longestCredentialSpec) {
		spec.refuse("gmsaCredentialSpec is empty, or larger than 64 KiB", "use gmsaCredentialSpecName")
	}
	if user := options.at("runAsUserName"); user.isSet() && !isWindowsUser(user.Text()) {
		user.refuse(user.described()+" is not a valid Windows user", `write USER or DOMAIN\USER`)
	}
}

func isWindowsUser(name string) bool {
	user := name
	if domain, rest, hasDomain := strings.Cut(name, `\`); hasDomain {
		if len(domain) > longestWindowsDomain || !netBIOSDomain().MatchString(domain) && !dnsDomain().MatchString(domain) {
			return false
		}
		user = rest
	}
	return len(user) <= longestWindowsUser && strings.Trim(user, ". ") != "" &&
		!strings.ContainsAny(user, `"/\:;|=,+*?<>@[]`) && !strings.ContainsFunc(name, unicode.IsControl)
}

// checkHostProcess requires host processes in all of its containers or in none.
func (p *pod) checkHostProcess() {
	var hostProcess *field
	count := 0
	shared := p.spec.at("securityContext", "windowsOptions", "hostProcess")
	for _, c := range p.containers {
		own := p.effective(c.at("securityContext"), "windowsOptions", "hostProcess")
		if shared.isSet() && own.IsTrue() != shared.IsTrue() {
			own.refuse(own.described()+" differs from the pod's", "set it on the pod alone")
			return
		}
		if own.IsTrue() {
			hostProcess = own
			count++
		}
	}
	switch {
	case count == 0:
	case count < len(p.containers):
		hostProcess.refuse("hostProcess is true for only some of the containers", "set it on the pod")
	case !p.spec.Get("hostNetwork").IsTrue():
		hostProcess.refuse("hostProcess needs hostNetwork", "set hostNetwork: true on the pod")
	}
}
