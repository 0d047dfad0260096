package setting

import (
	"cmp"
	"path"

	"refit/internal/finding"
	"refit/internal/yaml/tree"
)

// BundleVolume is the name of the volume that caBundle adds.
const BundleVolume = "refit-ca-bundle"

const (
	defaultBundleKey  = "ca.crt"
	defaultBundlePath = "/etc/ssl/certs/refit-ca-bundle.crt"
)

// trustVariables holds the variables through which each sort of program can be pointed at a file of certificates.
var trustVariables = map[string][]string{
	"curl":   {"CURL_CA_BUNDLE"},
	"go":     {"SSL_CERT_FILE"},
	"node":   {"NODE_EXTRA_CA_CERTS"},
	"python": {"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"},
}

func applyCABundle(e *Editor, mine *tree.Value) {
	key, mountPath := cmp.Or(mine.Get("key").Text(), defaultBundleKey), cmp.Or(mine.Get("mountPath").Text(), defaultBundlePath)
	mount, file := tree.NewStringMap("name", BundleVolume, "mountPath", mountPath), path.Join(mountPath, key)
	if extension := path.Ext(mountPath); extension != "" && extension != ".d" {
		mount, file = mount.With("subPath", tree.NewString(key)), mountPath
	}
	mount = mount.With("readOnly", tree.NewBool(true))
	source := tree.NewMap().With("name", mine.Get("configMap")).With("items", tree.NewList(tree.NewStringMap("key", key, "path", key)))
	e.addByName(e.Workload.PodPath("volumes"), tree.NewStringMap("name", BundleVolume).With("configMap", source))
	for _, c := range e.Workload.Containers() {
		for _, other := range c.Value.Get("volumeMounts").Items() {
			if name := other.Get("name").Text(); name != BundleVolume && path.Clean(other.Get("mountPath").Text()) == path.Clean(mountPath) {
				e.report(finding.Refused, ContainerName(c.Name), "the vendor already mounts "+name+" at "+mountPath, "choose another mountPath")
				return
			}
		}
		e.addByName(c.Path("volumeMounts"), mount)
		e.pointAtBundle(ContainerName(c.Name), mine.Get("trust").Texts(), file)
	}
}

// pointAtBundle leaves a variable that the vendor sets, since the certificates that it names would be lost.
func (e *Editor) pointAtBundle(at ContainerName, programs []string, file string) {
	var names []string
	for _, program := range programs {
		names = append(names, trustVariables[program]...)
	}
	for _, name := range commaEntries(names...) {
		variable := tree.NewStringMap("name", name, "value", file)
		vendors := Path{Setting: Named("env")}.Entry(name).Read(e.vendor, at).Item(0)
		if now := (Path{Setting: Named("env")}).Entry(name).Read(e.Workload, at).Item(0); now != nil && now == vendors && !tree.Equal(now, variable) {
			e.report(finding.PassedOver, at, "the vendor sets "+name+", so what reads it does not trust your bundle",
				"add your certificates to the vendor's file, or add remove: [env."+name+"] for this container")
			continue
		}
		e.set(Named("env"), at, tree.NewList(variable))
	}
}

func (e *Editor) addByName(list tree.Path, entry *tree.Value) {
	e.Workload = e.Workload.Set(list, mergeKeyed(e.Workload.Value.At(list), tree.NewList(entry), nameOrWhole, replaceEntry))
}
