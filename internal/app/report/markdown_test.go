package report

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"refit/internal/finding"
	"refit/internal/kube"
)

func TestReportsOfManyOverlaysFitAPullRequest(t *testing.T) {
	var status Status
	var outdated Outdated
	long := strings.Repeat("word ", 300)
	for i := range 80 {
		path := fmt.Sprintf("addons/%d/refit.yaml", i)
		status.Overlays = append(status.Overlays, OverlayStatus{Path: path, Findings: []finding.Finding{finding.New(finding.Unreadable, kube.ID{}, "%s", long)}})
		outdated = append(outdated, OverlayVersions{Path: path, Err: errors.New(long)})
	}
	for _, text := range []string{status.Write(Markdown), outdated.Write(Markdown)} {
		if len(text) > mostMarkdown {
			t.Errorf("%.20q has %d bytes", text, len(text))
		}
		wantParts(t, text, "80 overlays", "addons/0/refit.yaml", "`--format json` has them all")
	}
}
