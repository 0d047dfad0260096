package yamledit

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"refit/internal/yaml/tree"
)

// scalar is a value that has not been given memory yet.
type scalar struct {
	kind tree.Kind
	text string
}

// resolve returns what an unquoted scalar means to kubectl, which reads YAML 1.1.
// It returns nil for infinity and not-a-number, since JSON has neither.
func resolve(text string) *tree.Value {
	if isNotFinite(text) {
		return nil
	}
	meaning := resolveFinite(text)
	return tree.NewScalar(meaning.kind, meaning.text)
}

func resolveFinite(text string) scalar {
	switch wordKind(text) {
	case tree.Null:
		return scalar{kind: tree.Null}
	case tree.Bool:
		return scalar{tree.Bool, strconv.FormatBool(strings.ContainsAny(text[:1], "yYtT") || strings.EqualFold(text, "on"))}
	}
	if number, _ := parseNumber(text); number != "" {
		return scalar{tree.Number, number}
	}
	return scalar{tree.String, text}
}

// wordKind returns the kind of a word that YAML 1.1 reserves, and String for any other text.
func wordKind(text string) tree.Kind {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return tree.Null
	case "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON",
		"n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF":
		return tree.Bool
	}
	return tree.String
}

func isNotFinite(text string) bool {
	switch text {
	case ".nan", ".NaN", ".NAN", ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF", "-.inf", "-.Inf", "-.INF":
		return true
	}
	return false
}

// parseNumber returns text as JSON writes that number, or "" if it is none.
func parseNumber(text string) (number string, isFloat bool) {
	if text[0] > '9' || strings.Trim(text, "0123456789+-._abcdefoxABCDEFOX") != "" {
		return "", false
	}
	if text[0] != '.' {
		text = strings.ReplaceAll(text, "_", "")
	}
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return strconv.FormatInt(n, 10), false
	}
	if n, err := strconv.ParseUint(text, 0, 64); err == nil {
		return strconv.FormatUint(n, 10), false
	}
	if binary, ok := strings.CutPrefix(text, "0b"); ok {
		if n, err := strconv.ParseInt(binary, 2, 64); err == nil {
			return strconv.FormatInt(n, 10), false
		}
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(f, 0) || strings.ContainsAny(text, "xX") {
		return "", false
	}
	spelled, _ := json.Marshal(f)
	return string(spelled), true
}

// resolveKey returns the map key that an unquoted scalar becomes. Null is no key.
func resolveKey(text string, d dialect) (string, bool) {
	if d == authored || wordKind(text) == tree.String && text[0] > '9' {
		return text, true
	}
	value := resolve(text)
	if value.Kind() == tree.Number {
		if _, isFloat := parseNumber(text); isFloat {
			f, _ := strconv.ParseFloat(value.Text(), 64)
			return strconv.FormatFloat(f, 'g', -1, 32), math.Abs(f) <= math.MaxFloat32
		}
		_, fits := value.Int()
		return value.Text(), fits
	}
	return value.Text(), value.IsScalar()
}
