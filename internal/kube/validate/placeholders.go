package validate

import (
	"fmt"
	"slices"
	"strings"
)

// foldPlaceholders marks the problems that are about a placeholder, and turns all errors about one ${NAME} into one problem.
// Warnings about it are dropped, since they do not apply to the value that will replace it.
func foldPlaceholders(problems []Problem) []Problem {
	var folded []Problem
	seen := map[string]bool{}
	for _, problem := range problems {
		problem.HasPlaceholder = slices.ContainsFunc([]string{"{{", "${", "$("}, func(sign string) bool { return strings.Contains(problem.culprit, sign) })
		_, rest, opens := strings.Cut(problem.culprit, "${")
		name, _, closes := strings.Cut(rest, "}")
		switch {
		case !opens || !closes:
			folded = append(folded, problem)
		case problem.Invalid && !seen[name]:
			seen[name] = true
			problem.Problem = fmt.Sprintf("placeholder ${%s} is not filled in", name)
			problem.Hint = "substitute it before you apply the manifest, as envsubst does"
			folded = append(folded, problem)
		}
	}
	return folded
}
