package ui

import (
	"strings"
	"testing"
)

func TestAnEmptyPasteChangesNothing(t *testing.T) {
	for _, keys := range []string{"", "/", "a", "c", "M"} {
		d := onSample(t, "").keys(keys)
		if before := d.screen(); d.paste("").screen() != before {
			t.Errorf("after %q, the screen changes to\n%s", keys, d.screen())
		}
	}
}

func TestTheEvidenceFollowsAFilterThatIsReplaced(t *testing.T) {
	after := strings.ReplaceAll(manyWorkloads(3), "      containers:", "      priorityClassName: critical\n      containers:")
	d := upgrading(t, manyWorkloads(3), after, `workloads: [{name: "*", priorityClassName: infra-high}]`)
	d.keys("space / service-0 enter").sees("of Deployment service-0").keys("/").paste("service-1").sees("of Deployment service-1")
}
