package validate

import (
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // so that a verdict does not depend on the machine's list of zones

	"github.com/robfig/cron/v3"
	"k8s.io/apimachinery/pkg/util/validation"
)

const (
	longestCronJobName = 52
	mostIndexedPods    = 100_000
	mostPolicyRules    = 20
)

func isIndexed(spec *field) bool { return spec.Get("completionMode").Text() == "Indexed" }

func checkJob(spec *field) {
	spec.notNegative("parallelism", "completions", "activeDeadlineSeconds", "backoffLimit", "ttlSecondsAfterFinished")
	spec.at("completionMode").oneOf("NonIndexed", "Indexed")
	checkIndexes(spec)
	checkFailurePolicy(spec)
	checkLabelSelector(spec.at("selector"))
	if spec.Get("manualSelector").IsTrue() {
		checkSelectsOwnPods(spec.at("selector"), spec.at("template", "metadata", "labels"))
	}
	if manager := spec.at("managedBy"); manager.isSet() && len(validation.IsDomainPrefixedPath(nil, manager.Text())) > 0 {
		manager.refuse(manager.described()+" is not a controller's name", "write one such as example.com/controller")
	}
	checkLength(spec.at("managedBy"), shortName)
	switch policy := spec.at("template", "spec", "restartPolicy"); policy.Text() {
	case "", "Always":
		policy.refuse("a Job cannot have restartPolicy Always, which is the default", "use Never or OnFailure")
	case "OnFailure":
		spec.at("podFailurePolicy").forbid("with restartPolicy OnFailure")
	}
}

// checkIndexes checks the settings of an Indexed Job, which no other may have.
func checkIndexes(spec *field) {
	if !isIndexed(spec) {
		for _, key := range []string{"backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"} {
			spec.at(key).forbid("without completionMode Indexed")
		}
		return
	}
	completions, parallelism := spec.at("completions"), spec.at("parallelism")
	// The server fills in 1 for both, but only in a Job that has neither, and never in a CronJob's template.
	if completions.IsUnset() && (parallelism.isSet() || spec.parent.name() == "jobTemplate") {
		completions.refuse("an Indexed Job needs a value for completions", "set completions to the number of indexes")
	}
	parallelism.atMost(mostIndexedPods)
	spec.notNegative("backoffLimitPerIndex")
	spec.at("maxFailedIndexes").between(0, min(completions.intOr(1), mostIndexedPods))
	if spec.Get("backoffLimitPerIndex").IsUnset() {
		spec.at("maxFailedIndexes").forbid("without backoffLimitPerIndex")
	}
	rules := spec.at("successPolicy", "rules")
	if rules.parent.isSet() && rules.Len() == 0 {
		rules.refuse("the successPolicy has no rule", "add one, or remove successPolicy")
	}
	rules.atMostEntries(mostPolicyRules)
	for rule := range rules.each() {
		if rule.Get("succeededIndexes").IsUnset() {
			rule.at("succeededCount").require()
		}
		rule.at("succeededCount").between(0, completions.intOr(1))
	}
}

func checkFailurePolicy(spec *field) {
	rules, replacement := spec.at("podFailurePolicy", "rules"), spec.at("podReplacementPolicy")
	replacement.oneOf("Failed", "TerminatingOrFailed")
	if rules.parent.isSet() && replacement.Text() == "TerminatingOrFailed" {
		replacement.refuse("a Job with a podFailurePolicy cannot have "+replacement.described(), "use Failed")
	}
	rules.atMostEntries(mostPolicyRules)
	for rule := range rules.each() {
		action := rule.at("action")
		action.requireOneOf("FailJob", "FailIndex", "Ignore", "Count")
		if action.Text() == "FailIndex" && spec.Get("backoffLimitPerIndex").IsUnset() {
			action.refuse("action FailIndex needs backoffLimitPerIndex", "set that, or use FailJob")
		}
		if conditions := rule.at("onPodConditions"); conditions.Len() > 0 {
			rule.at("onExitCodes").forbid("beside onPodConditions")
			for condition := range conditions.each() {
				condition.at("type").mustBe(labelKey)
				condition.at("status").oneOf("", "True", "False", "Unknown")
			}
		} else if codes := rule.at("onExitCodes"); codes.require() {
			checkExitCodes(codes, spec.at("template", "spec"))
		}
	}
}

func checkExitCodes(codes, pod *field) {
	operator, name, values := codes.at("operator"), codes.at("containerName"), codes.at("values")
	operator.requireOneOf("In", "NotIn")
	if name.isSet() && pod.Get("containers").Find("name", name.Text()) < 0 && pod.Get("initContainers").Find("name", name.Text()) < 0 {
		name.refuse("the pod has no container "+name.String(), "name one of its containers")
	}
	var numbers []int64
	for value := range values.each() {
		numbers = append(numbers, value.intOr(0))
	}
	values.atMostEntries(mostExitCodes)
	switch {
	case len(numbers) == 0:
		values.refuse("onExitCodes has no values", "list an exit code")
	case operator.Text() == "In" && slices.Contains(numbers, 0):
		values.refuse("exit code 0 is no failure", "remove it")
	case !slices.IsSorted(numbers) || len(slices.Compact(numbers)) < values.Len():
		values.refuse("the exit codes "+values.String()+" are not in rising order", "sort them, and list each once")
	}
}

// checkJobName checks the host names and labels into which the server copies a Job's name.
func checkJobName(name, spec *field) {
	if last := spec.at("completions").intOr(1) - 1; isIndexed(spec) && last >= 0 && name.Text() != "" && !dnsLabel.accepts(fmt.Sprintf("%s-%d", name.Text(), last)) {
		name.refuse(fmt.Sprintf("an Indexed Job's pods would have the host name %s-%d, which is no DNS label", name.Text(), last), dnsLabel.hint)
	}
	if spec.Get("manualSelector").IsTrue() || name.Text() == "" {
		return
	}
	checkLength(name, shortName)
	for _, key := range []string{"job-name", "batch.kubernetes.io/job-name"} {
		if label := spec.at("template", "metadata", "labels", key); label.isSet() && label.Text() != name.Text() {
			label.refuse(fmt.Sprintf("pod label %s is not the Job's name", label.described()), "remove it; Kubernetes sets this label")
		}
	}
}

func checkCronJob(root *field) {
	spec, job := root.at("spec"), root.at("spec", "jobTemplate", "spec")
	checkLength(root.at("metadata", "name"), longestCronJobName)
	checkSchedule(spec.at("schedule"))
	if zone := spec.at("timeZone"); zone.isSet() && !isTimeZone(zone.Text()) {
		zone.refuse(zone.described()+" is not a time zone", "write a name such as Europe/Berlin or Etc/UTC")
	}
	spec.at("concurrencyPolicy").oneOf("", "Allow", "Forbid", "Replace")
	spec.notNegative("startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit")
	job.at("selector").forbid("in a CronJob")
	if manual := job.at("manualSelector"); manual.IsTrue() {
		manual.forbid("in a CronJob")
	}
	checkJob(job)
}

// checkSchedule uses the API server's own parser.
func checkSchedule(schedule *field) {
	if !schedule.require() {
		return
	}
	// The zone is looked for first, since the parser panics on one with no schedule after it.
	if strings.Contains(schedule.Text(), "TZ") {
		schedule.refuse(schedule.described()+" names a time zone", "move the zone to timeZone")
	} else if _, err := cron.ParseStandard(schedule.Text()); err != nil {
		schedule.refuse(fmt.Sprintf("%s is not a cron schedule: %v", schedule.described(), err), `write minute, hour, day, month and weekday, as in "0 3 * * *"`)
	}
}

func isTimeZone(name string) bool {
	_, err := time.LoadLocation(name)
	return err == nil && name != "" && !strings.EqualFold(name, "Local")
}
