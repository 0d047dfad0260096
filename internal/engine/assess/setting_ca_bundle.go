package assess

import (
	"path"
	"slices"
	"strings"

	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// checkCABundle reports a bundle that cannot be mounted, which keeps its pods from starting.
func checkCABundle(c *Context, w *Workload) (found []finding.Finding) {
	origin := w.lastSetting("caBundle")
	if origin.IsZero() {
		return nil
	}
	volumes := w.Unmoved.Pod().Get("volumes")
	volumeOf := func(mount *tree.Value) *tree.Value {
		return volumes.Item(volumes.Find("name", mount.Get("name").Text()))
	}
	for _, container := range w.Unmoved.Containers() {
		mounts := container.Value.Get("volumeMounts")
		for _, inner := range mounts.Items() {
			outer := enclosingMount(mounts, inner)
			isOurs := slices.Contains([]string{inner.Get("name").Text(), outer.Get("name").Text()}, setting.BundleVolume)
			if outer != nil && isOurs && !canMountInside(outer, volumeOf(outer), inner) {
				f := finding.New(finding.Suspect, w.ID.In(container.Name),
					"%s cannot be mounted inside the read-only volume %s at %s, so the container would not start",
					inner.Get("mountPath").Text(), outer.Get("name").Text(), outer.Get("mountPath").Text())
				found = append(found, f.WithHint("give a mountPath apart from the other mounts, with trust to point programs at it").At("caBundle", origin))
			}
		}
	}
	source := volumes.Item(volumes.Find("name", setting.BundleVolume)).Get("configMap")
	id, key := kube.ID{Kind: "ConfigMap", Namespace: w.ID.Namespace, Name: source.Get("name").Text()}, source.Get("items").Item(0).Get("key").Text()
	// An empty ConfigMap is as a rule filled in on the cluster.
	if config := c.config(id); config.Get("data").Len() > 0 && config.Get("data", key) == nil && config.Get("binaryData", key) == nil {
		f := finding.New(finding.Suspect, w.ID, "ConfigMap %s has no key %s, so the pods would not start", id.Name, key)
		found = append(found, f.WithHint("set key to one of %s", strings.Join(config.Get("data").Keys(), ", ")).At("caBundle", origin))
	}
	return found
}

// enclosingMount returns the nearest of the mounts that inner lies in, or nil.
func enclosingMount(mounts, inner *tree.Value) (outer *tree.Value) {
	at := func(mount *tree.Value) string {
		return strings.TrimSuffix(path.Clean(mount.Get("mountPath").Text()), "/") + "/"
	}
	for _, mount := range mounts.Items() {
		if at(mount) != at(inner) && strings.HasPrefix(at(inner), at(mount)) && (outer == nil || len(at(mount)) > len(at(outer))) {
			outer = mount
		}
	}
	return outer
}

// canMountInside reports whether there can be a mount point for inner. The runtime cannot make one in a read-only
// volume. In a volume that the kubelet fills, the kubelet makes one, but only as a folder.
func canMountInside(outer, volume, inner *tree.Value) bool {
	if slices.ContainsFunc([]string{"configMap", "secret", "projected", "downwardAPI"}, func(source string) bool { return volume.Get(source) != nil }) {
		return inner.Get("subPath") == nil && outer.Get("subPath") == nil
	}
	isReadOnly := outer.Get("readOnly").IsTrue() || volume.Get("image") != nil ||
		volume.Get("persistentVolumeClaim", "readOnly").IsTrue() || volume.Get("csi", "readOnly").IsTrue()
	return !isReadOnly
}
