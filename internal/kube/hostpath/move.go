package hostpath

import (
	"fmt"
	"path"
	"slices"

	"refit/internal/kube"
	"refit/internal/text/lazy"
	"refit/internal/yaml/tree"
)

// Change is one string of a workload that has to follow a folder.
type Change struct {
	// Path leads from the object to the string.
	Path tree.Path
	Text string
	// Holder words what the string is a part of, such as "volume pods-dir".
	Holder string
}

// Exception is a path in an old folder that stays as it is.
type Exception struct {
	// Container is "" for a volume.
	Container    string
	Reason, Hint string
}

// Move is what it takes to move some folders in one workload.
type Move struct {
	Changes    []Change
	Exceptions []Exception

	folders Folders
}

// Plan works out the move of some folders in w.
func Plan(w kube.Workload, folders Folders) *Move {
	m, hostPaths := &Move{folders: folders}, map[string]string{}
	for i, volume := range w.Pod().Get("volumes").Items() {
		name, old := volume.Get("name").Text(), volume.Get("hostPath", "path").Text()
		hostPaths[name] = old
		m.change(w.PodPath("volumes").Index(i).Key("hostPath", "path"), old, folders.moved(old), "volume "+name)
		if folders.isFixed(old) {
			m.except("", devicePlugins+" stays, since the kubelet keeps it there whatever its --root-dir",
				"if yours has moved it, give it an entry of its own")
		}
	}
	for _, c := range w.Containers() {
		m.planContainer(c, hostPaths)
	}
	return m
}

// Apply returns w with the changes made.
func (m *Move) Apply(w kube.Workload) kube.Workload {
	for _, change := range m.Changes {
		w = w.Set(change.Path, tree.NewString(change.Text))
	}
	return w
}

func (m *Move) change(at tree.Path, old, text, holder string) {
	if text != old {
		m.Changes = append(m.Changes, Change{at, text, holder})
	}
}

func (m *Move) except(container, reason, hint string) {
	if e := (Exception{container, reason, hint}); !slices.Contains(m.Exceptions, e) {
		m.Exceptions = append(m.Exceptions, e)
	}
}

// mount is a volume as one container sees it.
type mount struct {
	// host is "" unless the volume is a hostPath.
	at, host string
	moves    bool
}

// kubeletsOwn fits the folders whose paths the kubelet hands to a storage driver, which must see them as the host does.
var kubeletsOwn = lazy.Regexp(`/kubelet(/plugins|/(pods|plugins/kubernetes\.io)(/.*)?)?$`)

func (m *Move) planContainer(c kube.Container, hostPaths map[string]string) {
	texts := append(c.Texts(), c.HandlerTexts()...)
	var mounts []mount
	for i, entry := range c.Value.Get("volumeMounts").Items() {
		name, at := entry.Get("name").Text(), entry.Get("mountPath").Text()
		mounted := mount{at: path.Clean(at)}
		if host := hostPaths[name]; host != "" {
			mounted.host = path.Join(host, entry.Get("subPath").Text())
		}
		if to := m.folders.moved(at); to != at && mounted.host != "" && samePath(to, m.folders.moved(mounted.host)) {
			// A program that is not told the path has it built in, and must go on finding the folder there.
			namesIt := func(t kube.ContainerText) bool { return Folders{mounted.at: "/"}.Mentions(t.Text) }
			isNamed := samePath(at, mounted.host) && slices.ContainsFunc(texts, namesIt)
			mounted.moves = isNamed || kubeletsOwn().MatchString(mounted.at) || entry.Get("mountPropagation").Text() == "Bidirectional"
			if mounted.moves {
				m.change(c.Path("volumeMounts").Index(i).Key("mountPath"), at, to, "the mount of "+name)
			} else {
				m.except(c.Name, "the new folder is still mounted at "+mounted.at+", since no flag or variable could tell the program another path",
					"if it needs the host's own path, patch the mount under objects")
			}
		}
		mounts = append(mounts, mounted)
	}
	for _, t := range texts {
		m.change(t.Path, t.Text, replacePaths(t.Text, func(file string) string { return m.seenFrom(c.Name, mounts, file) }), holderOf(c, t))
	}
}

// seenFrom returns what a path that a container is given becomes.
func (m *Move) seenFrom(container string, mounts []mount, file string) string {
	var inner mount
	for _, candidate := range mounts {
		if IsBelow(file, candidate.at) && len(candidate.at) > len(inner.at) {
			inner = candidate
		}
	}
	switch {
	case inner.at == "" || inner.moves:
		return m.folders.moved(file)
	case inner.host == "" || m.folders.moved(inner.host) != inner.host:
		return file
	}
	// The path leads through a mount of the host that stays, such as / at /host.
	rest, _ := Below(file, inner.at)
	onHost := path.Join(inner.host, rest)
	to := m.folders.moved(onHost)
	rest, isMounted := Below(to, inner.host)
	switch {
	case to == onHost:
		return file
	case isMounted:
		return path.Join(inner.at, rest)
	}
	m.except(container, fmt.Sprintf("%s stays, since its mount of %s does not hold %s", file, inner.host, to),
		"mount the new folder with an objects patch")
	return file
}

var flagName = lazy.Regexp(`^-[\w.-]+`)

func holderOf(c kube.Container, t kube.ContainerText) string {
	list := t.Path[len(c.Path())].Key
	switch flag := flagName().FindString(t.Text); {
	case t.Variable != "":
		return t.Variable
	case flag != "" && (list == "args" || list == "command"):
		return flag
	}
	return "the " + list + " of " + c.Name
}
