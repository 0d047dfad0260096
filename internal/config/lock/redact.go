package lock

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"refit/internal/config/setting"
	"refit/internal/kube/apitypes"
	"refit/internal/kube/images"
	"refit/internal/yaml/tree"
)

// Redact returns a value as a lock or a message may hold it. Numbers, switches, quantities and images stay. Any other
// text could be a password, whatever it is called, so a value with such text becomes a check: a short hash of it.
func Redact(name string, value *tree.Value) *tree.Value {
	if isPlain(name, value) {
		return value
	}
	return check(value)
}

// RedactPart is [Redact] for a part of a setting. Only variables, flags and annotations hold free text.
func RedactPart(p setting.Path, value *tree.Value) *tree.Value {
	switch {
	case p.Group != setting.Runtime && !strings.HasSuffix(strings.ToLower(p.Key), "annotations"), value.IsUnset():
		return value
	case p.Key == "env" && !slices.ContainsFunc(value.Items(), hasFreeText), p.Shape == setting.Flags && arePlainFlags(value):
		return value
	}
	return Redact(p.Name, value)
}

// Holds reports whether a locked value stands for the given one. It may be the value or its check, whichever the lock has.
func Holds(locked, value *tree.Value) bool {
	return tree.Equal(locked, value) || !value.IsUnset() && tree.Equal(locked, check(value))
}

// IsCheck reports whether a locked value is a check, which tells nothing to a reader.
func IsCheck(locked *tree.Value) bool {
	return len(locked.Text()) == len(checkPrefix+"0000)") && strings.HasPrefix(locked.Text(), checkPrefix)
}

const checkPrefix = "(hidden "

// check has 16 bits: it misses one change in 65,536, and one wrong guess in as many fits it too.
func check(value *tree.Value) *tree.Value {
	return tree.NewString(fmt.Sprintf("%s%x)", checkPrefix, checksum(value)[:2]))
}

func isPlain(name string, value *tree.Value) bool {
	if value.Kind() == tree.String {
		return isPlainText(name, value.Text())
	}
	return !slices.ContainsFunc(value.Items(), func(item *tree.Value) bool { return !isPlain(name, item) }) &&
		!slices.ContainsFunc(value.Fields(), func(field tree.Field) bool { return !isPlain(field.Key, field.Value) })
}

// hasFreeText passes over valueFrom, which only names a source.
func hasFreeText(variable *tree.Value) bool {
	return !isPlainText(variable.Get("name").Text(), variable.Get("value").Text())
}

func arePlainFlags(words *tree.Value) bool {
	flag := ""
	for _, word := range words.Texts() {
		// After one dash, a name cannot be told from a value, as in -pSECRET, unless "=" ends it.
		name, value, hasValue := strings.Cut(word, "=")
		if strings.HasPrefix(name, "-") && !strings.ContainsFunc(name, unicode.IsSpace) && (hasValue || len(name) == 2 || strings.HasPrefix(name, "--")) {
			flag, word = name, value
		}
		if !isPlainText(flag, word) {
			return false
		}
	}
	return true
}

var switches = []string{"", "true", "false", "yes", "no", "on", "off", "enabled", "disabled"}

func isPlainText(name, text string) bool {
	return slices.Contains(switches, strings.ToLower(text)) || isAmount(text) || images.IsImage(name, text)
}

// isAmount takes a number, quantity, percentage or duration. With more digits than a port has, it could as well be a key.
func isAmount(text string) bool {
	const mostDigits = 5
	digits := 0
	for _, r := range text {
		if unicode.IsDigit(r) {
			digits++
		}
	}
	if digits == 0 || digits > mostDigits {
		return false
	}
	_, isQuantity := apitypes.ParseQuantity(tree.NewString(strings.TrimSuffix(text, "%")))
	_, err := time.ParseDuration(text)
	return isQuantity || err == nil
}
