package validate

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/kube/apitypes"
	"refit/internal/text/textfmt"
)

// What the downward API can put in a variable, and in a file.
var (
	envFieldPaths = []string{
		"metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName",
		"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs",
	}
	fileFieldPaths = []string{"metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations"}

	downwardResources = []string{
		"limits.cpu", "limits.memory", "limits.ephemeral-storage", "requests.cpu", "requests.memory", "requests.ephemeral-storage",
	}
)

func (p *pod) checkEnv(c container) {
	env := c.at("env")
	for variable := range env.each() {
		if name := variable.at("name"); name.require() {
			checkEnvName(name)
		}
		if source := variable.at("valueFrom"); source.isSet() {
			if variable.Get("value").Text() != "" {
				source.refuse(variable.owner()+" has both value and valueFrom", "keep one of them")
			}
			p.checkValueFrom(source)
		}
	}
	for name := range env.repeats("name") {
		name.suspect(fmt.Sprintf("variable %s is set twice, which server-side apply refuses", name), "remove the first; the last one wins")
	}
	for source := range c.at("envFrom").each() {
		if prefix := source.at("prefix"); prefix.Text() != "" {
			checkEnvName(prefix)
		}
		source.exactlyOne("configMapRef", "secretRef")
		for _, key := range []string{"configMapRef", "secretRef"} {
			// The server checks this name as a prefix, which may end in a dash.
			if name := source.at(key, "name"); name.parent.isSet() && !strings.HasSuffix(name.Text(), "-") {
				name.mustBe(dnsName)
			}
		}
	}
}

func checkEnvName(name *field) { name.isRelaxed(strictEnvName, relaxedEnvNames, envName) }

func (p *pod) checkValueFrom(source *field) {
	source.exactlyOne("fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef")
	for ref := range source.each() {
		if ref.IsUnset() {
			continue
		}
		switch ref.name() {
		case "fieldRef":
			checkFieldRef(ref, envFieldPaths)
		case "resourceFieldRef":
			checkResourceFieldRef(ref)
		case "configMapKeyRef", "secretKeyRef":
			ref.at("name").mustBe(dnsName)
			ref.at("key").mustBe(dataKey)
		case "fileKeyRef":
			// Without the feature the server drops this, and then refuses the empty valueFrom.
			if ref.needs(envFiles, "fileKeyRef") {
				p.checkFileKeyRef(ref)
			}
		}
	}
}

func (p *pod) checkFileKeyRef(ref *field) {
	ref.at("key").mustBe(envName)
	if path := ref.at("path"); path.require() && hasDotDot(path.Text()) {
		path.refuse(path.described()+` has ".." in it`, "write the path from the volume's root")
	}
	name := ref.at("volumeName")
	p.checkVolumeExists(name, p.volumeNames())
	// A volume with nothing but a name is an emptyDir too.
	if volume := p.volume(name.Text()); volume.Len() > 1 && volume.Get("emptyDir").IsUnset() {
		name.refuse(fmt.Sprintf("fileKeyRef reads volume %s, which is no emptyDir", name), "name an emptyDir that an init container fills")
	}
}

func checkFieldRef(ref *field, valid []string) {
	ref.at("apiVersion").oneOf("", "v1")
	path := ref.at("fieldPath")
	if path.Text() == "spec.host" && slices.Contains(valid, "spec.nodeName") {
		return // an old name that the server still converts
	}
	base, rest, _ := strings.Cut(path.Text(), "['")
	key, hasKey := strings.CutSuffix(rest, "']")
	keySyntax := labelKey
	switch {
	case hasKey && base == "metadata.annotations":
		keySyntax = annotationKey
	case !hasKey || base != "metadata.labels":
		path.requireOneOf(valid...)
		return
	}
	if !keySyntax.accepts(key) {
		path.refuse(fmt.Sprintf("%s holds no valid %s", path.described(), keySyntax.noun), keySyntax.hint)
	}
}

func checkResourceFieldRef(ref *field) {
	resource, divisor := ref.at("resource"), ref.at("divisor")
	side, name, _ := strings.Cut(resource.Text(), ".")
	if !isHugePages(name) || side != "limits" && side != "requests" {
		resource.requireOneOf(downwardResources...)
	}
	valid := []string{"1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"}
	if name == "cpu" {
		valid = []string{"1m", "1"}
	}
	if amount, ok := apitypes.ParseQuantity(divisor.Value); ok && !amount.IsZero() && !slices.Contains(valid, amount.String()) {
		divisor.refuse(fmt.Sprintf("%s does not suit %s", divisor.described(), name), "use "+textfmt.Join(valid, "or", len(valid)))
	}
}
