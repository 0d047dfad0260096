package validate

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"refit/internal/yaml/tree"
)

func checkDeploymentStrategy(strategy *field) {
	if !checkStrategyType(strategy, "Recreate") {
		strategy.at("rollingUpdate").forbid("with type " + strategy.Get("type").String())
		return
	}
	surge, unavailable := strategy.at("rollingUpdate", "maxSurge"), strategy.at("rollingUpdate", "maxUnavailable")
	checkCountOrPercent(surge)
	checkAtMost100Percent(unavailable)
	if isZero(surge) && isZero(unavailable) {
		refuseZeroRollout(unavailable)
	}
}

func checkDaemonSetStrategy(strategy *field) {
	if !checkStrategyType(strategy, "OnDelete") {
		return
	}
	surge, unavailable := strategy.at("rollingUpdate", "maxSurge"), strategy.at("rollingUpdate", "maxUnavailable")
	checkAtMost100Percent(surge)
	checkAtMost100Percent(unavailable)
	switch surges := surge.isSet() && !isZero(surge); {
	case surges && !isZero(unavailable):
		surge.refuse("a DaemonSet with "+surge.described()+" needs maxUnavailable 0, and its default is 1", "set one of the two to 0")
	case !surges && isZero(unavailable):
		refuseZeroRollout(unavailable)
	}
}

func checkStatefulSetStrategy(strategy *field) {
	rolling := strategy.at("rollingUpdate")
	if kind := strategy.at("type"); kind.Text() == "Recreate" {
		kind.needs(statefulSetRecreate, "type Recreate on a StatefulSet")
		return
	}
	if !checkStrategyType(strategy, "OnDelete") {
		rolling.forbid("with type " + strategy.Get("type").String())
		return
	}
	rolling.notNegative("partition")
	unavailable := rolling.at("maxUnavailable")
	checkAtMost100Percent(unavailable)
	if isZero(unavailable) {
		unavailable.refuse("a StatefulSet cannot have "+unavailable.described(), "use 1 or more")
	}
}

// checkStrategyType reports whether the strategy is anything but the kind's alternative to a rolling update.
func checkStrategyType(strategy *field, alternative string) (rolls bool) {
	strategy.at("type").oneOf("", "RollingUpdate", alternative)
	return strategy.Get("type").Text() != alternative
}

func refuseZeroRollout(unavailable *field) {
	unavailable.refuse("maxSurge and maxUnavailable are both 0, so no pod could be replaced", "set one of them to 1")
}

func checkCountOrPercent(f *field) {
	f.atLeast(0)
	if f.Kind() == tree.String && len(validation.IsValidPercent(f.Text())) > 0 {
		f.refuse(f.described()+" is not a percentage", `write a number without quotes, or a percentage such as "25%"`)
	}
}

// checkAtMost100Percent checks a number of pods that cannot be more than all of them.
func checkAtMost100Percent(f *field) {
	checkCountOrPercent(f)
	if percent, ok := percentOf(f.Value); ok && percent > 100 {
		f.refuse(f.described()+" is above 100%", "use 100% or less")
	}
}

func percentOf(value *tree.Value) (int, bool) {
	digits, isPercent := strings.CutSuffix(value.Text(), "%")
	if !isPercent {
		return 0, false
	}
	percent, err := strconv.Atoi(digits)
	return percent, err == nil
}

func isZero(f *field) bool {
	percent, isPercent := percentOf(f.Value)
	return f.intOr(-1) == 0 || isPercent && percent == 0
}
