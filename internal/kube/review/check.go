package review

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"sync"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

const checkPrefix = "sha256:"

// defaults has the values that the API server gives the fields of a pod, a volume or a device request which are left out.
var defaults = map[string]string{
	"dnsPolicy": "ClusterFirst", "schedulerName": "default-scheduler", "terminationGracePeriodSeconds": "30",
	"terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File", "protocol": "TCP", "defaultMode": "420",
	"scheme": "HTTP", "timeoutSeconds": "1", "periodSeconds": "10", "successThreshold": "1", "failureThreshold": "3", "initialDelaySeconds": "0",
	"hostNetwork": "false", "hostPID": "false", "hostIPC": "false", "readOnly": "false", "stdin": "false", "stdinOnce": "false", "tty": "false",
	"allocationMode": "ExactCount", "count": "1",
}

// optionalMaps are the same to the API server whether they are empty or absent.
var optionalMaps = []string{"annotations", "labels", "limits", "matchLabels", "metadata", "nodeSelector", "requests", "resources"}

// checkOf returns a short hash of a part of an object. It is the same for two spellings that the API server stores alike.
func checkOf(value *tree.Value) string {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = appendStored((*buffer)[:0], "", value)
	return checkOfBytes(*buffer)
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// AreStoredAlike reports whether two parts of an object differ at most in defaults and spelling.
func AreStoredAlike(a, b *tree.Value) bool { return checkOf(a) == checkOf(b) }

func checkOfText(text string) string { return checkOfBytes([]byte(text)) }

func checkOfBytes(data []byte) string {
	sum := sha256.Sum256(data)
	return checkPrefix + hex.EncodeToString(sum[:4])
}

// shortCheck is for text that could be a credential: enough to show a change, and far too little to confirm a guess.
func shortCheck(text string) string { return checkOfText(text)[:len(checkPrefix)+4] }

// hidden is a [shortCheck] of one value, as the rest of the lock spells it.
func hidden(text string) string { return "(hidden " + shortCheck(text)[len(checkPrefix):] + ")" }

// appendStored writes the value of the field key with its keys sorted, and without what is the default.
func appendStored(out []byte, key string, value *tree.Value) []byte {
	switch value.Kind() {
	case tree.List:
		for _, item := range value.Items() {
			out = append(appendStored(out, key, item), ',')
		}
	case tree.Map:
		fields := append(make([]tree.Field, 0, 16), value.Fields()...) // a small copy stays on the stack
		slices.SortFunc(fields, func(a, b tree.Field) int { return strings.Compare(a.Key, b.Key) })
		for _, field := range fields {
			out = appendField(out, key, value, field)
		}
	default:
		out = tree.AppendQuoted(out, value.Text())
	}
	return out
}

func appendField(out []byte, parentKey string, parent *tree.Value, field tree.Field) []byte {
	start := len(out)
	out = append(append(out, field.Key...), '{')
	opened := len(out)
	switch parentKey {
	case "limits", "requests":
		if quantity, ok := apitypes.ParseQuantity(field.Value); ok {
			return append(strconv.AppendInt(out, quantity.MilliValue(), 10), '}')
		}
	case "annotations", "labels", "matchLabels", "nodeSelector":
		return append(tree.AppendQuoted(out, field.Value.Text()), '}')
	}
	if isDefault(parentKey, parent, field) {
		return out[:start]
	}
	out = appendStored(out, field.Key, field.Value)
	isOfPod := field.Key == "securityContext" && parent.Get("containers") != nil
	if len(out) == opened && (field.Value.Kind() == tree.List || isOfPod || slices.Contains(optionalMaps, field.Key)) {
		return out[:start]
	}
	return append(out, '}')
}

func isDefault(parentKey string, parent *tree.Value, field tree.Field) bool {
	text := field.Value.Text()
	switch {
	case field.Value.IsUnset():
		return true
	case !field.Value.IsScalar():
		return false
	case field.Key == "imagePullPolicy":
		image := kube.ParseImage(parent.Get("image").Text())
		isLatest := image.Tag == "latest" || image.Tag == "" && image.Digest == ""
		return isLatest && text == "Always" || !isLatest && text == "IfNotPresent"
	case field.Key == "restartPolicy":
		return text == "Always" && parent.Get("containers") != nil
	case field.Key == "apiVersion":
		return text == "v1" && parentKey == "fieldRef"
	case field.Key == "serviceAccount":
		return text == parent.Get("serviceAccountName").Text()
	}
	return text == defaults[field.Key]
}
