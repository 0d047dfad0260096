package validate

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"refit/internal/kube/apitypes"
)

const (
	// fewBytes is less than any container could use, in memory or on disk.
	fewBytes = 100_000
	// fewGibibytes is the largest bare number that reads as Gi rather than Mi.
	fewGibibytes = 8
)

// checkAmount checks the sign of a quantity, and finds a unit that cannot be the one meant.
func checkAmount(f *field, subject string) {
	amount, ok := apitypes.ParseQuantity(f.Value)
	if !ok {
		return
	}
	text := strings.TrimSpace(f.Text())
	unit := strings.TrimLeft(text, "+-.0123456789")
	number := strings.TrimSuffix(text, unit)
	var meaning, hint string
	switch name := f.name(); {
	case amount.Sign() < 0:
		f.refuse(fmt.Sprintf("%s %s is negative", subject, text), "use 0 or more")
	case number == "":
		meaning, hint = "has no number, and counts as 0", fmt.Sprintf("write the number before the unit, as in 100%s", unit)
	case amount.IsZero():
	case name == "cpu":
		meaning, hint = cpuUnitMistake(amount, number, unit)
	case name == "memory" || name == "ephemeral-storage" || name == "sizeLimit":
		meaning, hint = bytesUnitMistake(amount, number, unit)
	}
	if meaning != "" {
		f.suspect(fmt.Sprintf("%s %s %s", subject, text, meaning), hint)
	}
}

func cpuUnitMistake(amount resource.Quantity, number, unit string) (meaning, hint string) {
	cores := amount.AsApproximateFloat64()
	switch {
	// Machines with 128 or 192 cores exist, but nobody asks for a round 100 or 250 of them.
	case cores >= 1000 && unit != "m", unit == "" && cores >= 100 && amount.Value()%50 == 0:
		return fmt.Sprintf("is %.0f cores", cores), fmt.Sprintf("did you mean %sm?", number)
	case unit == "m" && cores < 0.001:
		return "is less than the smallest share, 1m", fmt.Sprintf("did you mean %s?", number)
	}
	return "", ""
}

func bytesUnitMistake(amount resource.Quantity, number, unit string) (meaning, hint string) {
	bytes := amount.AsApproximateFloat64()
	meant := "Mi"
	switch {
	case bytes >= fewBytes || unit != "m" && unit != "":
		return "", ""
	case unit == "m":
		meaning = fmt.Sprintf("is %.4g bytes, since m means thousandths", bytes)
	default:
		meaning = "is in bytes, since it has no unit"
		if bytes <= fewGibibytes {
			meant = "Gi"
		}
	}
	return meaning, fmt.Sprintf("did you mean %s%s?", number, meant)
}
