package validate

import (
	"fmt"
	"strings"
)

const maxAppArmorProfileLength = 4095

// checkProfile checks a seccompProfile or an appArmorProfile.
func checkProfile(profile *field) {
	if profile.IsUnset() {
		return
	}
	kind, file := profile.at("type"), profile.at("localhostProfile")
	kind.requireOneOf("RuntimeDefault", "Localhost", "Unconfined")
	switch {
	case kind.Text() != "Localhost":
		if file.forbid("with " + kind.described()); file.isSet() {
			file.becauseOf(kind.Text())
		}
	case profile.name() == "seccompProfile" && file.isSet():
		file.isLocalPath()
	case !file.require():
	case strings.TrimSpace(file.Text()) != file.Text():
		file.refuse(file.described()+" has space around it", "remove the space")
	default:
		checkLength(file, maxAppArmorProfileLength)
	}
}

// asAnnotation spells a profile as the annotations do that came before the fields.
func asAnnotation(profile *field) string {
	switch profile.Get("type").Text() {
	case "RuntimeDefault":
		return "runtime/default"
	case "Unconfined":
		return "unconfined"
	}
	return "localhost/" + profile.Get("localhostProfile").Text()
}

// checkSeccompAnnotation checks an annotation against the security context that it stands for, if there is one.
func checkSeccompAnnotation(annotation, context *field) {
	value := annotation.Text()
	if value == "docker/default" {
		value = "runtime/default"
	}
	if !isProfileAnnotation(value) || !staysInFolder(strings.TrimPrefix(value, "localhost/")) {
		refuseProfileAnnotation(annotation)
	} else if context != nil {
		checkProfilesAgree(annotation, value, context.at("seccompProfile"))
	}
}

func (p *pod) checkAppArmorAnnotation(annotation, context *field) {
	value := annotation.Text()
	switch {
	case context == nil && p.isPartial():
	case context == nil:
		annotation.refuse(fmt.Sprintf("annotation %q names no container of the pod", annotation.name()), "end it with a container's name")
		annotation.becauseOf(annotation.name())
	case value != "" && !isProfileAnnotation(value):
		refuseProfileAnnotation(annotation)
	case p.isWindows():
	case p.workload.Builtin == "Pod" && value != "":
		// The server copies a Pod's annotation to the container's field, which then hides the pod's.
		checkProfilesAgree(annotation, value, context.at("appArmorProfile"))
	default:
		checkProfilesAgree(annotation, value, p.effective(context, "appArmorProfile"))
	}
}

func isProfileAnnotation(value string) bool {
	return value == "runtime/default" || value == "unconfined" || strings.HasPrefix(value, "localhost/")
}

func refuseProfileAnnotation(annotation *field) {
	annotation.refuse("annotation "+annotation.described()+" names no profile", "use runtime/default, unconfined or localhost/NAME")
}

func checkProfilesAgree(annotation *field, value string, profile *field) {
	if profile.isSet() && asAnnotation(profile) != value {
		profile.refuse(fmt.Sprintf("%s contradicts the annotation %s", profile.described(), annotation.described()), "remove the annotation, which the field replaces")
		profile.becauseOf(profile.String() + value)
	}
}
