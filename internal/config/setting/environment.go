package setting

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

func applyProxy(e *Editor, mine *tree.Value) {
	for _, c := range e.Workload.Containers() {
		var variables *tree.Value
		both := func(name, value string) {
			variables = variables.Append(tree.NewStringMap("name", name, "value", value), tree.NewStringMap("name", strings.ToLower(name), "value", value))
		}
		for _, scheme := range []string{"http", "https"} {
			if address := mine.Get(scheme); address != nil {
				both(strings.ToUpper(scheme)+"_PROXY", address.Text())
			}
		}
		if exceptions := mine.Get("noProxy"); exceptions != nil {
			both("NO_PROXY", e.joinNoProxy(c, exceptions))
		}
		e.set(Named("env"), ContainerName(c.Name), variables)
	}
}

func (e *Editor) joinNoProxy(c kube.Container, mine *tree.Value) string {
	var lists, entries []string
	for _, variable := range c.Value.Get("env").Items() {
		if name := variable.Get("name").Text(); name == "NO_PROXY" || name == "no_proxy" {
			lists = append(lists, variable.Get("value").Text())
			if variable.Get("valueFrom") != nil {
				e.report(finding.Refused, ContainerName(c.Name), "the vendor reads "+name+" from elsewhere, so its entries would be lost",
					"add yours there, or remove env."+name+" in an earlier rule")
			}
		}
	}
	for entry := range strings.SplitSeq(strings.Join(append(lists, mine.Texts()...), ","), ",") {
		if entry = strings.TrimSpace(entry); entry != "" && !slices.Contains(entries, entry) {
			entries = append(entries, entry)
		}
	}
	return strings.Join(entries, ",")
}

const (
	bundleVolume      = "refit-ca-bundle"
	defaultBundleKey  = "ca.crt"
	defaultBundlePath = "/etc/ssl/certs/refit-ca-bundle.crt"
)

func applyCABundle(e *Editor, mine *tree.Value) {
	key, mountPath := cmp.Or(mine.Get("key").Text(), defaultBundleKey), cmp.Or(mine.Get("mountPath").Text(), defaultBundlePath)
	mount := tree.NewStringMap("name", bundleVolume, "mountPath", mountPath)
	if extension := path.Ext(mountPath); extension != "" && extension != ".d" {
		mount = mount.With("subPath", tree.NewString(key))
	}
	mount = mount.With("readOnly", tree.NewBool(true))
	source := tree.NewMap().With("name", mine.Get("configMap")).With("items", tree.NewList(tree.NewStringMap("key", key, "path", key)))
	e.addByName(e.Workload.PodPath("volumes"), tree.NewStringMap("name", bundleVolume).With("configMap", source))
	for _, c := range e.Workload.Containers() {
		for _, other := range c.Value.Get("volumeMounts").Items() {
			if name := other.Get("name").Text(); name != bundleVolume && path.Clean(other.Get("mountPath").Text()) == path.Clean(mountPath) {
				e.report(finding.Refused, ContainerName(c.Name), "the vendor already mounts "+name+" at "+mountPath, "choose another mountPath")
				return
			}
		}
		e.addByName(c.Path.Key("volumeMounts"), mount)
	}
}

func (e *Editor) addByName(list tree.Path, entry *tree.Value) {
	e.Workload = e.Workload.Set(list, mergeKeyed(e.Workload.Value.At(list), tree.NewList(entry), nameOrWhole, replaceEntry))
}
