package validate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"refit/internal/text/lazy"
	"refit/internal/text/suggest"
	"refit/internal/yaml/tree"
)

var sysctlName = lazy.Regexp(`^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$`)

const maxSysctlLength = 253

var capabilities = []string{
	"ALL", "AUDIT_CONTROL", "AUDIT_READ", "AUDIT_WRITE", "BLOCK_SUSPEND", "BPF", "CHECKPOINT_RESTORE", "CHOWN",
	"DAC_OVERRIDE", "DAC_READ_SEARCH", "FOWNER", "FSETID", "IPC_LOCK", "IPC_OWNER", "KILL", "LEASE", "LINUX_IMMUTABLE",
	"MAC_ADMIN", "MAC_OVERRIDE", "MKNOD", "NET_ADMIN", "NET_BIND_SERVICE", "NET_BROADCAST", "NET_RAW", "PERFMON",
	"SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYSLOG", "SYS_ADMIN", "SYS_BOOT", "SYS_CHROOT", "SYS_MODULE", "SYS_NICE",
	"SYS_PACCT", "SYS_PTRACE", "SYS_RAWIO", "SYS_RESOURCE", "SYS_TIME", "SYS_TTY_CONFIG", "WAKE_ALARM",
}

var hostNamespaces = []string{"hostNetwork", "hostPID", "hostIPC"}

func (p *pod) checkSecurity() {
	if context := p.spec.at("securityContext"); context.isSet() {
		checkSharedSecurity(context)
		checkID(context.at("fsGroup"))
		for group := range context.at("supplementalGroups").each() {
			checkID(group)
		}
		context.at("fsGroupChangePolicy").oneOf("Always", "OnRootMismatch")
		context.at("supplementalGroupsPolicy").oneOf("Merge", "Strict")
		relabel := context.at("seLinuxChangePolicy")
		relabel.oneOf("Recursive", "MountOption")
		if relabel.Text() == "MountOption" {
			relabel.needs(seLinuxMount, relabel.described())
		}
		p.checkSysctls(context.at("sysctls"))
	}
	if share := p.spec.at("shareProcessNamespace"); share.IsTrue() && p.spec.Get("hostPID").IsTrue() {
		share.forbid("with hostPID")
	}
	for _, key := range hostNamespaces {
		switch shared := p.spec.at(key); {
		case !shared.IsTrue() || !p.hasUserNamespace():
		case key == "hostNetwork":
			shared.needs(hostNetworkWithUsers, "hostNetwork with hostUsers false")
		default:
			shared.forbid("with hostUsers false")
		}
	}
	p.checkOperatingSystem()
	p.checkHostProcess()
}

func (p *pod) hasUserNamespace() bool { return p.spec.at("hostUsers").isFalse() }

// effective returns a container's security setting, or else the pod's.
func (p *pod) effective(context *field, keys ...string) *field {
	if context.Get(keys...).IsUnset() {
		context = p.spec.at("securityContext")
	}
	return context.at(keys...)
}

// checkSharedSecurity checks the settings that pods and containers both have.
func checkSharedSecurity(context *field) {
	checkID(context.at("runAsUser"))
	checkID(context.at("runAsGroup"))
	checkProfile(context.at("seccompProfile"))
	checkProfile(context.at("appArmorProfile"))
	checkWindowsOptions(context.at("windowsOptions"))
}

func checkID(id *field) { id.between(0, math.MaxInt32) }

func (p *pod) checkSysctls(sysctls *field) {
	for sysctl := range sysctls.each() {
		name := sysctl.at("name")
		if !name.require() {
			continue
		}
		if len(name.Text()) > maxSysctlLength || !sysctlName().MatchString(name.Text()) {
			name.refuse(name.String()+" is not a valid sysctl", "write a name such as net.core.somaxconn")
		} else if shared := sysctlNamespace(name.Text()); p.spec.Get(shared).IsTrue() {
			name.refuse(fmt.Sprintf("sysctl %s cannot be set with %s", name, shared), "set it on the node")
		}
	}
	sysctls.unique("name")
}

// sysctlNamespace returns the pod's field that shares a sysctl's kernel namespace with the node, or "".
func sysctlNamespace(name string) string {
	name = strings.ReplaceAll(name, "/", ".")
	ipc := []string{"sem", "shm", "shmall", "shmmax", "shmmni", "shm_rmid_forced", "msg", "msgmax", "msgmnb", "msgmni"}
	switch group, rest, _ := strings.Cut(name, "."); {
	case group == "net":
		return "hostNetwork"
	case group == "kernel" && slices.Contains(ipc, rest), strings.HasPrefix(name, "fs.mqueue."):
		return "hostIPC"
	}
	return ""
}

func (p *pod) checkContainerSecurity(context *field) {
	p.checkNonRoot(context)
	if context.IsUnset() {
		return
	}
	checkSharedSecurity(context)
	mount := context.at("procMount")
	mount.oneOf("Default", "Unmasked")
	if mount.Text() == "Unmasked" && !p.hasUserNamespace() {
		mount.refuse("procMount Unmasked needs hostUsers false", "set hostUsers: false on the pod, or remove procMount")
	}
	for list := range context.at("capabilities").each() {
		for capability := range list.each() {
			if name := strings.TrimPrefix(strings.ToUpper(capability.Text()), "CAP_"); !slices.Contains(capabilities, name) {
				capability.suspect("Linux has no capability "+capability.String(), suggest.Hint(name, capabilities))
			}
		}
	}
	if escalation := context.at("allowPrivilegeEscalation"); escalation.isFalse() {
		if context.Get("privileged").IsTrue() {
			escalation.refuse("allowPrivilegeEscalation false contradicts privileged true", "remove one of them")
		}
		if slices.Contains(context.Get("capabilities", "add").Texts(), "CAP_SYS_ADMIN") {
			escalation.refuse("allowPrivilegeEscalation false contradicts the capability CAP_SYS_ADMIN", "remove one of them")
		}
	}
}

func (p *pod) checkNonRoot(context *field) {
	nonRoot, user := p.effective(context, "runAsNonRoot"), p.effective(context, "runAsUser")
	if !nonRoot.IsTrue() || user.Kind() != tree.Number || user.intOr(-1) != 0 {
		return
	}
	user.suspect(
		fmt.Sprintf("container %q has runAsNonRoot with runAsUser 0, so the kubelet will not start it", context.parent.Get("name").Text()),
		"choose another user, or set runAsNonRoot: false",
	)
}
