package apitypes

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"refit/internal/yaml/tree"
)

// ParseQuantity reads a string or number as the API server does.
func ParseQuantity(value *tree.Value) (resource.Quantity, bool) {
	text := strings.TrimSpace(value.Text())
	if value.Kind() != tree.String && value.Kind() != tree.Number || hasHugeExponent(text) {
		return resource.Quantity{}, false
	}
	quantity, err := resource.ParseQuantity(text)
	return quantity, err == nil
}

// hasHugeExponent spots exponents such as 1e999999999, which apimachinery takes minutes to expand.
func hasHugeExponent(text string) bool {
	i := strings.IndexAny(text, "eE")
	return len(text) > 100 || i >= 0 && len(strings.TrimLeft(text[i+1:], "+-0")) > 3
}

// SameQuantity reports whether a and b are quantities of equal size, such as 0.5 and 500m.
func SameQuantity(a, b *tree.Value) bool {
	x, isQuantity := ParseQuantity(a)
	y, alsoQuantity := ParseQuantity(b)
	return isQuantity && alsoQuantity && x.Cmp(y) == 0
}

func quantityHint(text string) string {
	unit := strings.TrimLeft(text, "0123456789.")
	number := strings.TrimSuffix(text, unit)
	unit = strings.ToUpper(strings.TrimSpace(unit))
	if prefix := strings.TrimSuffix(strings.TrimSuffix(unit, "B"), "I"); number != "" && len(prefix) == 1 && strings.Contains("KMGTPE", prefix) {
		return fmt.Sprintf("did you mean %s%si?", number, prefix)
	}
	return "write a number with an optional unit, such as 500m or 2 for cpu, 256Mi or 1Gi for memory"
}

// IsLess reports whether a and b are both quantities, and a is the smaller.
func IsLess(a, b *tree.Value) bool {
	x, isQuantity := ParseQuantity(a)
	y, alsoQuantity := ParseQuantity(b)
	return isQuantity && alsoQuantity && x.Cmp(y) < 0
}
