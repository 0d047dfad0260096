package relocate

import (
	"encoding/base64"
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/text/lazy"
	"refit/internal/yaml/tree"
)

// Mentions returns the strings of object that may mean namespace old, and that [Move] leaves alone.
//
// A namespace is often called after its application, so the word does not count where it is
// something else: an object's name, a label, an image, a file path or part of a domain.
func Mentions(object *tree.Value, old string) []tree.Path {
	var paths []tree.Path
	eachString(object, func(at stringField) {
		if _, moves := at.reference(); !moves && old != "" && at.mentions(old) {
			paths = append(paths, slices.Clone(at.path))
		}
	})
	return paths
}

// Addresses returns the strings of object that can only mean a namespace, such as web.NAMESPACE.svc or a
// namespace selector. It suits a name such as "default", which is a common word too.
func Addresses(object *tree.Value, namespace string) []tree.Path {
	var paths []tree.Path
	eachString(object, func(at stringField) {
		ref, isReference := at.reference()
		isSelector := isReference && ref.namespace == namespace && at.key(0) != "namespace" && at.key(0) != "name"
		if isSelector || !isReference && (at.isServiceHost(namespace) || at.holds(namespace, true)) {
			paths = append(paths, slices.Clone(at.path))
		}
	})
	return paths
}

func (s stringField) mentions(namespace string) bool {
	return s.isServiceHost(namespace) || s.holds(namespace, false) && !s.isOptionForOtherName(namespace)
}

// VariableAt returns the name of the variable whose value is at path, or "".
func VariableAt(object *tree.Value, path tree.Path) string {
	if n := len(path); n >= 3 && path[n-1].Key == "value" && path[n-3].Key == "env" {
		return object.At(path[:n-1]).Get("name").Text()
	}
	return ""
}

var (
	optionForName      = lazy.Regexp(`(?i)(^|[-_.])(name|class)$`)
	optionForNamespace = lazy.Regexp(`(?i)namespace|project|(^|[-_.])ns[-_.]`)
)

// isOptionForOtherName spots a variable, flag or key such as INGRESS_CLASS_NAME, whose whole value is the word.
func (s stringField) isOptionForOtherName(word string) bool {
	option, value := VariableAt(s.object, s.path), s.text
	if strings.HasPrefix(value, "-") {
		option, value, _ = strings.Cut(value, "=")
	} else if s.key(1) == "data" {
		option = s.key(0)
	}
	return value == word && optionForName().MatchString(option) && !optionForNamespace().MatchString(option)
}

// isServiceHost spots SERVICE.NAMESPACE, or POD.SERVICE.NAMESPACE, in a field for a host's name.
func (s stringField) isServiceHost(namespace string) bool {
	return strings.HasSuffix(s.text, "."+namespace) && hasAnySuffix(s.key(0), "externalName", "erverName", "ostName", "dnsName", "commonName", "omainName")
}

// holds reports whether the string has namespace as a word that can mean it.
func (s stringField) holds(namespace string, onlyQualified bool) bool {
	text := s.text
	if s.key(1) == "data" && s.isIn("", "Secret") {
		decoded, _ := base64.StdEncoding.DecodeString(text) // what is not base64 mentions nothing
		text = string(decoded)
	}
	isKustomizeBookkeeping := s.key(1) == "annotations" && (strings.Contains(s.key(0), "config.k8s.io/") || strings.Contains(s.key(0), "config.kubernetes.io/"))
	if !strings.Contains(text, namespace) || isKustomizeBookkeeping {
		return false
	}
	onlyQualified = onlyQualified || s.namesSomethingElse()
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") && lineMentions(line, namespace, onlyQualified) {
			return true
		}
	}
	return false
}

// namesSomethingElse reports whether the field is for the name of a thing other than a namespace.
func (s stringField) namesSomethingElse() bool {
	if slices.ContainsFunc(s.keys, func(key string) bool { return strings.Contains(strings.ToLower(key), "namespace") }) {
		return false
	}
	switch s.key(1) {
	case "labels", "matchLabels", "matchExpressions", "selector", "nodeSelector", "tolerations", "names":
		return true
	case "data", "stringData", "parameters":
		return false
	case "annotations":
		return hasAnySuffix(s.key(0), "description", "default-container", "default-logs-container", "release-name")
	}
	switch s.key(0) {
	case "name", "key", "image", "description", "serviceAccount", "apiGroups", "resources", "resourceNames":
		return true
	case "command":
		return s.path[len(s.path)-1] == tree.Step{IsIndex: true} && !strings.Contains(s.text, " ")
	}
	return hasAnySuffix(s.key(0), "Name", "Path")
}

// lineMentions reports whether line holds namespace as a word that can mean it.
// With onlyQualified, the text around the word has to say so.
func lineMentions(line, namespace string, onlyQualified bool) bool {
	for from := 0; ; {
		i := strings.Index(line[from:], namespace)
		if i < 0 {
			return false
		}
		before, after := line[:from+i], line[from+i+len(namespace):]
		if !endsInWord(before) && !startsWithWord(after) && (isQualified(before, after) || !onlyQualified && !isPartOfOtherName(before, after)) {
			return true
		}
		from += i + 1
	}
}

// isQualified reports whether the text around a word makes it a namespace.
func isQualified(before, after string) bool {
	for _, zone := range []string{".svc", ".pod"} {
		if rest, found := strings.CutPrefix(after, zone); found && !startsWithWord(rest) {
			return true
		}
	}
	return hasAnySuffix(before, "namespaces/", "/ns/", "serviceaccount:", "serviceaccounts:")
}

// isPartOfOtherName spots a word inside a file path, an image, a domain or a file name.
// The first label of a URL's host is a Service, and counts as such too.
func isPartOfOtherName(before, after string) bool {
	rest, dotted := strings.CutPrefix(after, ".")
	return hasAnySuffix(before, "/", "/.") || dotted && startsWithWord(rest) || before == "" && isRestOfImage(after)
}

// isRestOfImage tells /proxy:v1.2 from the /name or /name:8080 that may follow a namespace.
func isRestOfImage(text string) bool {
	return strings.HasPrefix(text, "/") && !strings.Contains(text, " ") && strings.Trim(kube.ParseImage(text).Tag, "0123456789") != ""
}

func startsWithWord(text string) bool { return text != "" && isWordByte(text[0]) }

// endsInWord is false after the ":-" that starts a shell default, as in ${NAMESPACE:-name}.
func endsInWord(text string) bool {
	return text != "" && isWordByte(text[len(text)-1]) && !strings.HasSuffix(text, ":-")
}

func isWordByte(b byte) bool {
	return b == '-' || b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}
