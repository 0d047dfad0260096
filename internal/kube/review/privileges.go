package review

import (
	"path"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

const (
	hostPath   = "hostPath "
	readOnly   = " (read-only)"
	capability = "capability "
	privileged = "privileged"
)

var hostNamespaces = []string{"hostNetwork", "hostPID", "hostIPC"}

// lostHardening words the loss of each thing that a container can give up.
var lostHardening = map[string]string{
	"non-root":      "may run as root",
	"no-escalation": "may escalate its privileges",
	"drop-all":      "keeps the default capabilities",
}

func (f *Facts) readPod(w kube.Workload) {
	pod := w.Pod()
	if account := pod.Get("serviceAccountName").Text(); account != "" && account != "default" && w.ID.Component == "" {
		f.Account = w.ID.Namespace + "/" + account
	}
	for _, key := range hostNamespaces {
		if pod.Get(key).IsTrue() {
			f.Privileges = append(f.Privileges, key)
		}
	}
	containers := w.Containers()
	for _, volume := range pod.Get("volumes").Items() {
		if folder := volume.Get("hostPath", "path").Text(); folder != "" {
			for subPath, access := range accessTo(volume.Get("name").Text(), containers) {
				f.Privileges = append(f.Privileges, hostPath+path.Join(folder, subPath)+access)
			}
		}
	}
	for _, c := range containers {
		name := strings.TrimPrefix(w.ID.Component+"/"+c.Name, "/") + ": "
		security := securityOf(pod, c)
		for _, privilege := range privilegesOf(pod, c, security) {
			f.Privileges = append(f.Privileges, name+privilege)
		}
		if hardening := hardeningOf(security); hardening != nil {
			f.Hardening = append(f.Hardening, name+strings.Join(hardening, " "))
		}
	}
	slices.Sort(f.Privileges)
	f.Privileges = slices.Compact(f.Privileges)
}

// accessTo maps each subPath of a volume that is mounted, or else the whole, to "" or readOnly.
func accessTo(volume string, containers []kube.Container) map[string]string {
	access := map[string]string{}
	for _, c := range containers {
		for _, mount := range c.Value.Get("volumeMounts").Items() {
			if mount.Get("name").Text() != volume {
				continue
			}
			subPath := mount.Get("subPath").Text()
			if _, isKnown := access[subPath]; !mount.Get("readOnly").IsTrue() {
				access[subPath] = ""
			} else if !isKnown {
				access[subPath] = readOnly
			}
		}
	}
	if len(access) == 0 {
		access[""] = ""
	}
	return access
}

// readHostNamespaces finds these settings anywhere in a custom resource, since the table of kinds has only those that a rule can set.
func (f *Facts) readHostNamespaces(spec *tree.Value) {
	spec.Walk(func(path tree.Path, value *tree.Value) bool {
		if value.IsTrue() && len(path) > 0 && slices.Contains(hostNamespaces, path[len(path)-1].Key) {
			f.Privileges = append(f.Privileges, path[len(path)-1].Key)
		}
		return true
	})
}

// securityOf returns a container's security context, with what it takes from the pod's.
func securityOf(pod *tree.Value, c kube.Container) *tree.Value {
	security := pod.Get("securityContext")
	for _, field := range c.Value.Get("securityContext").Fields() {
		if !field.Value.IsUnset() {
			security = security.With(field.Key, field.Value)
		}
	}
	return security
}

func privilegesOf(pod *tree.Value, c kube.Container, security *tree.Value) (all []string) {
	for _, port := range c.Value.Get("ports").Items() {
		if number, _ := port.Get("hostPort").Int(); number > 0 && !pod.Get("hostNetwork").IsTrue() {
			all = append(all, "hostPort "+port.Get("hostPort").Text())
		}
	}
	if security.Get(privileged).IsTrue() {
		return append(all, privileged) // which includes all that follows
	}
	for _, name := range security.Get("capabilities", "add").Texts() {
		all = append(all, capability+strings.TrimPrefix(strings.ToUpper(name), "CAP_"))
	}
	for _, setting := range [][2]string{
		{"windowsOptions.hostProcess", "true"}, {"procMount", "Unmasked"}, {"seccompProfile.type", "Unconfined"},
		{"appArmorProfile.type", "Unconfined"}, {"seLinuxOptions.type", "spc_t"}, {"runAsUser", "0"},
	} {
		if security != nil && at(security, setting[0]).Text() == setting[1] {
			all = append(all, setting[0]+"="+setting[1])
		}
	}
	return all
}

func hardeningOf(security *tree.Value) (all []string) {
	if user, _ := security.Get("runAsUser").Int(); user > 0 || security.Get("runAsNonRoot").IsTrue() {
		all = append(all, "non-root")
	}
	if security.Get("allowPrivilegeEscalation").Text() == "false" {
		all = append(all, "no-escalation")
	}
	if slices.ContainsFunc(security.Get("capabilities", "drop").Texts(), func(name string) bool { return strings.EqualFold(name, "ALL") }) {
		all = append(all, "drop-all")
	}
	return all
}

// holderOf splits an entry of Privileges into a container, or "" for the pod, and the privilege.
func holderOf(entry string) (container, privilege string) {
	if container, privilege, found := strings.Cut(entry, ": "); found && !strings.HasPrefix(entry, hostPath) {
		return container, privilege
	}
	return "", entry
}

// includes reports whether who holds one privilege has another too.
func includes(held, wanted string) bool {
	if folder, isFolder := strings.CutPrefix(held, hostPath); isFolder {
		folder, isReadOnly := strings.CutSuffix(folder, readOnly)
		other, wantsReadOnly := strings.CutSuffix(wanted, readOnly)
		return (wantsReadOnly || !isReadOnly) && strings.HasPrefix(other+"/", hostPath+strings.TrimSuffix(folder, "/")+"/")
	}
	return held == wanted ||
		held == privileged && !strings.HasPrefix(wanted, "host") ||
		held == capability+"ALL" && strings.HasPrefix(wanted, capability)
}

// holders returns the containers that have a privilege, with "" for the pod.
func holders(entries []string, wanted string) (names []string) {
	for _, entry := range entries {
		if container, held := holderOf(entry); includes(held, wanted) && !slices.Contains(names, container) {
			names = append(names, container)
		}
	}
	return names
}

// gainedPrivileges counts the containers that hold each privilege, so that a renamed container gains nothing.
func gainedPrivileges(old, now []string) (phrases []string) {
	var gained []string
	gainers := map[string][]string{}
	for _, entry := range now {
		container, privilege := holderOf(entry)
		if had := holders(old, privilege); !slices.Contains(had, container) && len(holders(now, privilege)) > len(had) {
			if gainers[privilege] == nil {
				gained = append(gained, privilege)
			}
			gainers[privilege] = append(gainers[privilege], container)
		}
	}
	// The host's folders are the longest part of most lists, and the least grave.
	slices.SortStableFunc(gained, func(a, b string) int { return strings.Count(a, hostPath) - strings.Count(b, hostPath) })
	for _, privilege := range gained {
		phrase := privilege
		if privilege == privileged {
			phrase += " mode"
		}
		if containers := gainers[privilege]; containers[0] != "" {
			phrase += " (in " + textfmt.Join(containers, "and", 3) + ")"
		}
		phrases = append(phrases, phrase)
	}
	return phrases
}

// weakened says which containers no longer give up what they did.
func weakened(old, now *Facts, containers []string) (clauses []string) {
	hardening := func(f *Facts, container string) []string {
		for _, entry := range f.Hardening {
			if words, isIts := strings.CutPrefix(entry, container+": "); isIts {
				return strings.Fields(words)
			}
		}
		return nil
	}
	for _, container := range containers {
		var lost []string
		for _, word := range hardening(old, container) {
			if !slices.Contains(hardening(now, container), word) {
				lost = append(lost, lostHardening[word])
			}
		}
		if lost != nil {
			clauses = append(clauses, container+" now "+textfmt.Join(lost, "and", 3))
		}
	}
	return clauses
}

// Privileges reports what a workload may newly do on its nodes. old is nil for a new workload, and containers names the current ones.
func Privileges(id kube.ID, old, now *Facts, containers []string) []finding.Finding {
	verb := "it gains "
	if old == nil {
		old, verb = &Facts{}, "it is new, and has "
	}
	gained, clauses := gainedPrivileges(old.Privileges, now.Privileges), weakened(old, now, containers)
	items := slices.Concat(gained, clauses)
	if len(gained) > 0 {
		clauses = slices.Insert(clauses, 0, verb+textfmt.Join(gained, "and", 8))
	}
	if len(clauses) == 0 {
		return nil
	}
	return []finding.Finding{listing(finding.PrivilegeAdded, id, clauses, items).WithHint("check that you accept this on your nodes")}
}
