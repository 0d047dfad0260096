package validate

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/yaml/tree"
)

// What the Pod Security Standards allow.
var (
	baselineCapabilities = []string{
		"AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD", "NET_BIND_SERVICE",
		"SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT",
	}
	baselineSELinuxTypes = []string{"", "container_t", "container_init_t", "container_kvm_t", "container_engine_t"}
	baselineSysctls      = []string{
		"kernel.shm_rmid_forced", "net.ipv4.ip_local_port_range", "net.ipv4.ip_local_reserved_ports",
		"net.ipv4.ip_unprivileged_port_start", "net.ipv4.ping_group_range", "net.ipv4.tcp_fin_timeout",
		"net.ipv4.tcp_keepalive_intvl", "net.ipv4.tcp_keepalive_probes", "net.ipv4.tcp_keepalive_time",
		"net.ipv4.tcp_rmem", "net.ipv4.tcp_syncookies", "net.ipv4.tcp_wmem",
	}
	restrictedVolumeFields = []string{
		"name", "configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "image", "persistentVolumeClaim", "projected", "secret",
	}
)

// standard holds a pod to the Pod Security level that its namespace enforces.
type standard struct {
	*pod
	level, namespace string
}

func (p *pod) checkPodSecurity(namespace *tree.Value) {
	s := standard{p, namespace.Get("metadata", "labels", "pod-security.kubernetes.io/enforce").Text(), p.workload.ID.Namespace}
	if s.level == "baseline" || s.level == "restricted" {
		s.checkBaseline()
	}
	if s.level == "restricted" && !p.isPartial() {
		s.checkRestricted()
	}
}

func (s standard) violate(f *field, fault, hint string) {
	s.refuseAsPod(f,
		fmt.Sprintf("%s, against the %s Pod Security level of namespace %s", fault, s.level, s.namespace),
		hint+", or patch the Namespace's pod-security.kubernetes.io/enforce label under objects")
}

func (s standard) forbidIf(isForbidden bool, f *field) {
	if isForbidden {
		s.violate(f, "the pod has "+f.described(), "remove it")
	}
}

func (s standard) checkBaseline() {
	for _, key := range hostNamespaces {
		s.forbidIf(s.spec.Get(key).IsTrue(), s.spec.at(key))
	}
	for annotation := range s.meta.at("annotations").each() {
		s.forbidIf(strings.HasPrefix(annotation.name(), corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix) && annotation.Text() == "unconfined", annotation)
	}
	for volume := range s.spec.at("volumes").each() {
		for source := range volume.each() {
			s.forbidIf(source.name() == "hostPath" || s.level == "restricted" && !slices.Contains(restrictedVolumeFields, source.name()), source)
		}
	}
	for _, context := range s.securityContexts() {
		s.checkContext(context)
	}
	for _, c := range s.containers {
		for port := range c.at("ports").each() {
			s.forbidIf(port.at("hostPort").intOr(0) != 0, port.at("hostPort"))
		}
		for _, handler := range []*field{
			c.at("livenessProbe"), c.at("readinessProbe"), c.at("startupProbe"), c.at("lifecycle", "postStart"), c.at("lifecycle", "preStop"),
		} {
			for action := range handler.each() {
				s.forbidIf(action.Get("host").Text() != "", action.at("host"))
			}
		}
	}
}

func (s standard) checkContext(context *field) {
	for setting := range context.each() {
		switch setting.name() {
		case "privileged":
			s.forbidIf(setting.IsTrue(), setting)
		case "procMount":
			s.forbidIf(setting.Text() == "Unmasked", setting)
		case "seccompProfile", "appArmorProfile":
			s.forbidIf(setting.Get("type").Text() == "Unconfined", setting)
		case "windowsOptions":
			s.forbidIf(setting.Get("hostProcess").IsTrue(), setting.at("hostProcess"))
		case "seLinuxOptions":
			s.forbidIf(setting.Get("user").Text()+setting.Get("role").Text() != "" || !slices.Contains(baselineSELinuxTypes, setting.Get("type").Text()), setting)
		case "sysctls":
			for sysctl := range setting.each() {
				s.forbidIf(!slices.Contains(baselineSysctls, sysctl.Get("name").Text()), sysctl)
			}
		case "capabilities":
			for added := range setting.at("add").each() {
				if name := added.Text(); !slices.Contains(baselineCapabilities, name) || s.level == "restricted" && name != "NET_BIND_SERVICE" {
					s.violate(added, "the pod adds the capability "+added.String(), "remove it")
				}
			}
		}
	}
}

func (s standard) checkRestricted() {
	for _, context := range s.securityContexts() {
		s.forbidIf(context.at("runAsUser").intOr(-1) == 0, context.at("runAsUser"))
		s.forbidIf(context.at("runAsNonRoot").isFalse(), context.at("runAsNonRoot"))
	}
	for _, c := range s.containers {
		context := c.at("securityContext")
		need := func(isMet bool, f *field, setting string) {
			if !isMet {
				s.violate(f, fmt.Sprintf("container %q lacks %s", c.Get("name").Text(), setting), "add that to its securityContext")
			}
		}
		need(s.effective(context, "runAsNonRoot").isSet(), context.at("runAsNonRoot"), "runAsNonRoot: true")
		if s.isWindows() {
			continue
		}
		escalation, dropped := context.at("allowPrivilegeEscalation"), context.at("capabilities", "drop")
		need(escalation.isFalse(), escalation, "allowPrivilegeEscalation: false")
		need(slices.Contains(dropped.Texts(), "ALL"), dropped, "capabilities: {drop: [ALL]}")
		need(s.effective(context, "seccompProfile").isSet(), context.at("seccompProfile"), "seccompProfile: {type: RuntimeDefault}")
	}
}
