package cases_test

import (
	"regexp"
	"strings"
	"testing"

	"refit/internal/test/cases"
)

func TestSharedLockHoldsNoPassword(t *testing.T) {
	if lock := cases.Shared(t, "lock-holds-password").Lock().Read("refit.lock"); strings.Contains(lock, "changeme1") {
		t.Errorf("the lock has the password:\n%s", lock)
	}
}

// textEverywhere has a word in each place where a release could hold a password, and a number beside it.
func textEverywhere(word, number string) string {
	return strings.NewReplacer("WORD", word, "NUMBER", number).Replace(`apiVersion: apps/v1
kind: Deployment
metadata: {name: api, annotations: {note: WORD}}
spec:
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      containers:
        - name: main
          image: example.com/api:1
          args: [--dial=WORD, --workers=NUMBER]
          env:
            - {name: CONN, value: "Server=db;Pwd=WORD"}
            - {name: IMAGE_LOGIN_PAIR, value: "admin:WORD"}
            - {name: CACHE, value: NUMBERMi}
            - {name: HELPER_IMAGE, value: "helper:NUMBER"}
        - name: script
          image: example.com/api:1
          command: [sh, -c, "login WORD"]
          args: [-pWORD, WORD]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data:
  plain: WORD
  timeout: NUMBERs
`)
}

const touchAllText = `workloads:
  - name: api
    annotations: {note: mine}
    containers:
      - {name: main, args: [--dial=mine, --workers=1], remove: [env.CONN, env.IMAGE_LOGIN_PAIR, env.CACHE, env.HELPER_IMAGE]}
      - {name: script, remove: [args]}
objects:
  - {kind: ConfigMap, name: settings, patch: {data: {plain: mine, timeout: 1s}}}
`

func TestFreeTextReachesNeitherLockNorReport(t *testing.T) {
	for _, words := range [][2]string{{"opensesame", "letmein"}, {"hunter2", "hunter3"}, {"x739104628", "x550918273"}} {
		c := cases.With(t, textEverywhere(words[0], "4"), touchAllText).Lock()
		if lock := c.Read("refit.lock"); strings.Contains(lock, words[0]) {
			t.Errorf("the lock has %s:\n%s", words[0], lock)
		}
		c.Write("next.yaml", textEverywhere(words[1], "8"))
		report := c.Run("upgrade", "next.yaml", "--dry-run", "--format", "json").WantNowhere(words[0], words[1]).Findings()
		report.WantCount(10, cases.Finding{Code: "vendor-changed"})
		report.Want(cases.Finding{Setting: "env.CONN"}, "changed its text", "next.yaml:14")
		report.Want(cases.Finding{Setting: "data.plain"}, "changed its text", "next.yaml:27")
		report.Want(cases.Finding{Setting: "args.--workers"}, "from --workers=4 to --workers=8")
		report.Want(cases.Finding{Setting: "env.CACHE"}, "4Mi", "8Mi")
		report.Want(cases.Finding{Setting: "env.HELPER_IMAGE"}, "helper:4", "helper:8")
		report.Want(cases.Finding{Setting: "data.timeout"}, "from 4s to 8s")
	}
}

func TestALockThatHasTextStillWorks(t *testing.T) {
	release := func(level, pool string) string {
		return cases.Release(cases.Workload{Name: "api", Container: "env: [{name: LEVEL, value: " + level + "}, {name: KEY_BITS, value: '256'}]"}.YAML(),
			"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {pool: "+pool+", pin: '73910462'}\n")
	}
	c := cases.With(t, release("info", "fast"), `workloads: [{name: api, containers: [{name: main, remove: [env.LEVEL, env.KEY_BITS]}]}]
objects: [{kind: ConfigMap, name: settings, patch: {data: {pool: mine, pin: "1"}}}]`).Lock()
	written := c.Read("refit.lock")
	if strings.Contains(written, "73910462") {
		t.Errorf("the lock has a long number:\n%s", written)
	}
	// The released refit kept text, and hid a number whose name had "key" in it.
	older := replaceLines(t, written, `env.LEVEL: .*`, "env.LEVEL: [{name: LEVEL, value: info}]")
	older = replaceLines(t, older, `data.pool: .*`, "data.pool: fast")
	c.Write("refit.lock", replaceLines(t, older, `env.KEY_BITS:\n.*\n.*`, "env.KEY_BITS: (hidden 5f7a)"))

	c.Write("next.yaml", "# reissued\n"+release("info", "fast"))
	c.Findings("check", "next.yaml").WantNone(cases.Finding{Code: "vendor-changed"})
	c.Write("next.yaml", release("debug", "slow"))
	c.Findings("check", "next.yaml").WantCount(2, cases.Finding{Code: "vendor-changed"})
	if c.Run("upgrade").WantStatus(0); c.Read("refit.lock") != written {
		t.Errorf("upgrade leaves\n%s", c.Read("refit.lock"))
	}
}

func replaceLines(t *testing.T, text, pattern, with string) string {
	t.Helper()
	replaced := regexp.MustCompile(pattern).ReplaceAllString(text, with)
	if replaced == text {
		t.Fatalf("no %s in\n%s", pattern, text)
	}
	return replaced
}
