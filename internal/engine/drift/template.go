package drift

import (
	"iter"
	"slices"
	"strings"

	"refit/internal/config/lock"
	"refit/internal/config/setting"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/rename"
	"refit/internal/kube/review"
	"refit/internal/yaml/tree"
)

// SetupChanges lists each command, port, flag, variable and mount that a container of a workload has gained or lost since the lock.
func (h *History) SetupChanges(w *release.Workload) (changes []Change) {
	compare := func(what string, namesOf func(rename.Container) []string) {
		for old, now := range h.containersOf(w) {
			gone, added := Difference(namesOf(old), namesOf(now))
			for _, name := range added {
				changes = append(changes, Change{w.ID.In(now.Name), what, "", name})
			}
			for _, name := range gone {
				changes = append(changes, Change{w.ID.In(now.Name), what, name, ""})
			}
		}
	}
	// What others depend on comes first, since a report names only a few.
	compare("port", func(c rename.Container) []string { return c.Ports })
	compare("command", func(c rename.Container) []string {
		if c.Command == "" {
			return nil
		}
		return []string{c.Command}
	})
	compare("flag", func(c rename.Container) []string { return c.Flags })
	compare("variable", func(c rename.Container) []string { return c.Env })
	compare("mount", func(c rename.Container) []string { return c.Mounts })
	return changes
}

// HasOtherChanges reports whether a workload's pod template is known to differ from the locked one in more than its images,
// its version, and its scheduling and resources. The lock has only a check of the template, so this puts those back and compares.
func (h *History) HasOtherChanges(source *release.Workload, vendor kube.Workload, facts *review.Facts) bool {
	old, locked := h.LockedFacts()[source.ID], h.locked[source.ID]
	if old == nil || old.Template == facts.Template || locked == nil || !h.current[source].HasContainersOf(&locked.Fingerprint) {
		return false
	}
	var images, versions []string
	for _, change := range review.ImageChanges(old, facts) {
		images = append(images, change.New, change.Old)
	}
	for _, change := range h.ImageChanges(source) {
		images = append(images, change.New, change.Old)
		if now, was := versionIn(change.New), versionIn(change.Old); strings.Contains(now, ".") && now != was { // a bare 2 turns up by chance
			versions = append(versions, now, was)
		}
	}
	// Text that looks like the new version may have been there before, so it is tried both ways.
	for _, pairs := range [][]string{images, slices.Concat(images, versions)} {
		if review.TemplateCheck(withLockedSettings(replacedIn(vendor, pairs), locked)) == old.Template {
			return false
		}
	}
	// A chart's version or a checksum cannot be put back, and may be all that differs.
	return !slices.ContainsFunc(review.BuildStamps(vendor), func(stamp string) bool {
		isOfImage := func(c rename.Container) bool { return versionIn(c.Image) == strings.TrimPrefix(stamp, "v") }
		return strings.NewReplacer(versions...).Replace(stamp) == stamp && !slices.ContainsFunc(h.current[source].Containers, isOfImage)
	})
}

// versionIn returns 1.2.0 for the tag v1.2.0-alpine.
func versionIn(image string) string {
	version, _, _ := strings.Cut(strings.TrimPrefix(kube.ParseImage(image).Tag, "v"), "-")
	return version
}

// replacedIn replaces text in all strings of a workload, by pairs as for [strings.NewReplacer].
func replacedIn(w kube.Workload, pairs []string) kube.Workload {
	replacer := strings.NewReplacer(pairs...)
	w.Value.Walk(func(path tree.Path, value *tree.Value) bool {
		if value.Kind() == tree.String {
			if text := replacer.Replace(value.Text()); text != value.Text() {
				w = w.Set(path, tree.NewString(text))
			}
		}
		return true
	})
	return w
}

// withLockedSettings gives w the images, scheduling and resources that the lock has.
func withLockedSettings(w kube.Workload, locked *lock.Workload) kube.Workload {
	for _, at := range locked.ContainerNames() {
		for _, s := range listedSettings(at != "") {
			old, _ := locked.Value(at, setting.Path{Setting: s})
			if path := s.Locate(w, at); path != nil && !tree.Equal(old, s.Read(w, at)) {
				w = w.Set(path, old)
			}
		}
	}
	return w
}

// containersOf yields each container that a workload has in both releases, as it was and as it is.
func (h *History) containersOf(w *release.Workload) iter.Seq2[rename.Container, rename.Container] {
	return func(yield func(old, now rename.Container) bool) {
		current, locked := h.current[w], h.locked[w.ID]
		if current == nil || locked == nil {
			return
		}
		for _, now := range current.Containers {
			for _, old := range locked.Containers {
				if old.Name == h.LockedAs(w.ID.In(now.Name)).Container && !yield(old, now) {
					return
				}
			}
		}
	}
}
