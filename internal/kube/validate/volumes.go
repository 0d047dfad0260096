package validate

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/kube/apitypes"
	"refit/internal/text/suggest"
	"refit/internal/yaml/tree"
)

const fileModeMask = 0o777

// requiredBySource holds the fields that a volume's source cannot do without.
var requiredBySource = map[string][]string{
	"configMap":             {"name"},
	"secret":                {"secretName"},
	"hostPath":              {"path"},
	"persistentVolumeClaim": {"claimName"},
	"nfs":                   {"server", "path"},
	"csi":                   {"driver"},
	"ephemeral":             {"volumeClaimTemplate"},
}

func (p *pod) checkVolumes() {
	volumes := p.spec.at("volumes")
	for volume := range volumes.each() {
		volume.at("name").mustBe(dnsLabel)
		var sources []string
		for source := range volume.each() {
			if source.name() != "name" && source.isSet() {
				sources = append(sources, source.name())
				p.checkVolumeSource(source)
			}
		}
		if len(sources) > 1 {
			volume.exactlyOne(sources...)
		}
	}
	volumes.unique("name")
}

func (p *pod) checkVolumeSource(source *field) {
	for _, key := range requiredBySource[source.name()] {
		source.at(key).require()
	}
	checkFiles(source)
	switch source.name() {
	case "image":
		source.at("pullPolicy").oneOf("", "Always", "IfNotPresent", "Never")
		if reference := source.at("reference"); source.has(strictImageVolumes) {
			reference.require()
		} else if reference.Text() == "" {
			p.refuseAsPod(reference, "an image volume has no reference", "set reference")
		}
	case "nfs":
		if path := source.at("path"); path.Text() != "" && !strings.HasPrefix(path.Text(), "/") {
			path.refuse(path.described()+" is not an absolute path", `start it with "/"`)
		}
	case "projected":
		checkProjected(source)
	case "emptyDir":
		checkAmount(source.at("sizeLimit"), "sizeLimit")
	case "hostPath":
		if path := source.at("path"); hasDotDot(path.Text()) {
			path.refuse(path.described()+` has ".." in it`, "write the path in full")
		}
		source.at("type").oneOf("", "Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket", "CharDevice", "BlockDevice")
	case "ephemeral":
		if template := source.at("volumeClaimTemplate"); template.isSet() {
			checkClaim(template.at("spec"))
		}
	}
}

// checkFiles checks a source that lists the files it makes.
func checkFiles(source *field) {
	checkMode(source.at("defaultMode"))
	for item := range source.at("items").each() {
		checkFilePath(item.at("path"))
		checkMode(item.at("mode"))
		if source.name() == "downwardAPI" {
			checkDownwardFile(item)
			continue
		}
		item.at("key").require()
	}
}

func checkMode(mode *field) {
	if n := mode.intOr(0); n < 0 || n > fileModeMask {
		mode.refuse(mode.described()+" is not a file mode", "write it in decimal, such as 420 for 0644; the highest is 511")
	}
}

func checkFilePath(path *field) {
	if !path.require() {
		return
	}
	if strings.HasPrefix(path.Text(), "..") {
		path.refuse(path.described()+` starts with ".."`, `use a relative path without ".."`)
		return
	}
	path.isLocalPath()
}

func checkDownwardFile(item *field) {
	item.exactlyOne("fieldRef", "resourceFieldRef")
	if ref := item.at("fieldRef"); ref.isSet() {
		checkFieldRef(ref, fileFieldPaths)
	}
	if ref := item.at("resourceFieldRef"); ref.isSet() {
		ref.at("containerName").require()
		checkResourceFieldRef(ref)
	}
}

func checkProjected(projected *field) {
	for entry := range projected.at("sources").each() {
		if entry.Len() > 1 {
			entry.exactlyOne(entry.Keys()...)
		}
		for source := range entry.each() {
			checkProjection(source)
		}
	}
}

func checkProjection(source *field) {
	if source.IsUnset() {
		return
	}
	checkFiles(source)
	switch source.name() {
	case "configMap", "secret":
		source.at("name").require()
	case "serviceAccountToken":
		checkFilePath(source.at("path"))
		source.at("expirationSeconds").between(600, 1<<32)
	case "clusterTrustBundle":
		source.exactlyOne("name", "signerName")
		checkFilePath(source.at("path"))
	case "podCertificate":
		source.at("signerName").require()
		source.at("keyType").require()
	}
}

func checkClaim(spec *field) {
	modes := spec.at("accessModes")
	if modes.Len() == 0 {
		modes.refuse("a volume claim has no access mode", "list one, such as ReadWriteOnce")
	}
	for mode := range modes.each() {
		mode.oneOf("ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod")
		if mode.Text() == "ReadWriteOncePod" && slices.ContainsFunc(modes.Texts(), func(other string) bool { return other != mode.Text() }) {
			mode.refuse("ReadWriteOncePod cannot be listed with other access modes", "keep one of them")
		}
	}
	spec.at("storageClassName").isEmptyOr(dnsName)
	spec.at("volumeMode").oneOf("Filesystem", "Block")
	storage := spec.at("resources", "requests", "storage")
	if size, ok := apitypes.ParseQuantity(storage.Value); storage.require() && ok && size.Sign() <= 0 {
		storage.refuse(storage.described()+" is not above 0", "ask for a size such as 1Gi")
	}
}

// volumeNames includes the volumes that a StatefulSet makes from its claim templates.
func (p *pod) volumeNames() []string {
	var names []string
	for _, volume := range p.spec.Get("volumes").Items() {
		names = append(names, volume.Get("name").Text())
	}
	for _, claim := range p.workload.Value.Get("spec", "volumeClaimTemplates").Items() {
		names = append(names, claim.Get("metadata", "name").Text())
	}
	return names
}

func (p *pod) checkMounts(c container) {
	mounts, devices := c.at("volumeMounts"), c.at("volumeDevices")
	if mounts.Len()+devices.Len() == 0 {
		return
	}
	volumes := p.volumeNames()
	for mount := range mounts.each() {
		p.checkVolumeExists(mount.at("name"), volumes)
		checkMount(mount, c.Get("securityContext", "privileged").IsTrue())
	}
	mounts.unique("mountPath")
	for device := range devices.each() {
		p.checkVolumeExists(device.at("name"), volumes)
		p.checkDevice(device, mounts)
	}
	devices.unique("name")
	devices.unique("devicePath")
	if devices.Len() > 0 && p.hasUserNamespace() && devices.has(strictDevices) {
		devices.forbid("with hostUsers false")
	}
}

func (p *pod) checkDevice(device, mounts *field) {
	name, path := device.at("name"), device.at("devicePath")
	if volume := p.volume(name.Text()); volume != nil && volume.Get("persistentVolumeClaim").IsUnset() && volume.Get("ephemeral").IsUnset() {
		name.refuse(fmt.Sprintf("volume %s is no claim, so it cannot be a block device", name), "use a persistentVolumeClaim or an ephemeral volume")
	}
	if path.require() && hasDotDot(path.Text()) {
		path.refuse(path.described()+` has ".." in it`, "write the path in full")
	}
	if mounts.Find("name", name.Text()) >= 0 || mounts.Find("mountPath", path.Text()) >= 0 {
		name.refuse(fmt.Sprintf("device %s shares its volume or its path with a mount", name), "keep one of them")
	}
}

// volume returns nil if the pod's own list has no volume of that name.
func (p *pod) volume(name string) *tree.Value {
	volumes := p.spec.Get("volumes")
	return volumes.Item(volumes.Find("name", name))
}

func (p *pod) checkVolumeExists(name *field, volumes []string) {
	if !name.require() || p.isPartial() || slices.Contains(volumes, name.Text()) {
		return
	}
	hint := "add it to the pod's volumes"
	if nearest := suggest.Nearest(name.Text(), volumes); nearest != "" {
		hint = fmt.Sprintf("did you mean %q?", nearest)
	}
	name.refuse("the pod has no volume "+name.String(), hint)
}

func checkMount(mount *field, privileged bool) {
	mount.at("mountPath").require()
	mount.at("subPath").isLocalPath()
	mount.at("subPathExpr").isLocalPath()
	if mount.Get("subPath").Text() != "" && mount.Get("subPathExpr").Text() != "" {
		mount.exactlyOne("subPath", "subPathExpr")
	}
	propagation, recursive := mount.at("mountPropagation"), mount.at("recursiveReadOnly")
	propagation.oneOf("None", "HostToContainer", "Bidirectional")
	if propagation.Text() == "Bidirectional" && !privileged {
		propagation.refuse(fmt.Sprintf("the Bidirectional mount at %s needs a privileged container", mount.Get("mountPath")), "keep privileged: true, or use HostToContainer")
	}
	recursive.oneOf("Disabled", "IfPossible", "Enabled")
	isPlainReadOnly := mount.Get("readOnly").IsTrue() && (propagation.IsUnset() || propagation.Text() == "None")
	if (recursive.Text() == "IfPossible" || recursive.Text() == "Enabled") && !isPlainReadOnly {
		recursive.refuse(recursive.described()+" needs a read-only mount without propagation", "set readOnly: true, and remove mountPropagation")
	}
}
