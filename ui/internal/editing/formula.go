package editing

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// whereUnset starts a cell whose amount is a default.
const whereUnset = "?"

// FormulaHelp lists what a cell takes besides an amount.
const FormulaHelp = "50% scales · <=1Gi caps · ?64Mi only where unset"

// maxPercent keeps a slip of the finger from overflowing an amount.
const maxPercent = 10000

// formula gives a container's new amount from its present one.
type formula func(resource.Quantity) resource.Quantity

// parseFormula reads a percentage or a cap. It returns nil for any other text.
func parseFormula(text string, c Column) (formula, error) {
	if number, isPercent := strings.CutSuffix(text, "%"); isPercent {
		percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if err != nil || math.IsNaN(percent) || percent <= 0 || percent > maxPercent {
			return nil, fmt.Errorf("%q is not a percentage above 0 and up to %d%%; write it as 50%%", text, maxPercent)
		}
		return func(q resource.Quantity) resource.Quantity { return c.scaled(q, percent/100) }, nil
	}
	amount := strings.TrimLeft(text, "<=≤")
	if amount == text {
		return nil, nil
	}
	if amount = strings.TrimSpace(amount); amount == "" {
		return nil, Blank("cap")
	}
	most, isQuantity := apitypes.ParseQuantity(tree.NewString(amount))
	if !isQuantity || most.Sign() <= 0 {
		return nil, fmt.Errorf("%q is not a quantity above 0; write a cap as <=500m or <=1Gi", amount)
	}
	return func(q resource.Quantity) resource.Quantity {
		if q.Cmp(most) > 0 {
			return most
		}
		return q
	}, nil
}

func (c Column) amountOf(q resource.Quantity) int64 {
	if c.name == corev1.ResourceCPU {
		return q.MilliValue()
	}
	return q.Value()
}

// scaled rounds to a whole millicore, or to a whole Mi or M, whichever the amount was written in.
func (c Column) scaled(q resource.Quantity, factor float64) resource.Quantity {
	rounded := func(unit float64) int64 { return int64(max(math.Round(float64(c.amountOf(q))*factor/unit), 1) * unit) }
	switch {
	case factor == 1 || q.IsZero():
		return q
	case c.name == corev1.ResourceCPU:
		return *resource.NewMilliQuantity(rounded(1), resource.DecimalSI)
	case q.Format == resource.BinarySI:
		return *resource.NewQuantity(rounded(1<<20), resource.BinarySI)
	}
	return *resource.NewQuantity(rounded(1e6), resource.DecimalSI)
}
