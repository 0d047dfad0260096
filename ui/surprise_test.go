package ui

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

const web = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      tolerations:
        - {key: k, operator: Exists, effect: NoSchedule}
        - {key: k, operator: Exists, effect: NoExecute}
      containers:
        - name: c
          image: example.com/web:1
          args: [--timeout=300s]
          securityContext: {capabilities: {add: [NET_ADMIN, CHOWN]}}
          env:
            - {name: PLAIN, value: text}
            - {name: TOKEN, valueFrom: {secretKeyRef: {name: s, key: k}}}
`

// inContainer opens the form of the container's row that fits a filter.
func inContainer(t *testing.T, filter string) *driver {
	return onManifest(t, web).keys("enter / requests enter enter / " + filter + " enter enter")
}

func TestAnEditThatOnlyAddsSaysWhatStays(t *testing.T) {
	inContainer(t, "300s").keys("600s").sees("--timeout=300s stays").keys("enter").sees("--timeout=300s stays")
	inContainer(t, "300s").keys("--timeout=600s").lacks("stays")
	inContainer(t, "CHOWN").keys("NET_ADMIN").sees("and CHOWN stays")
	inContainer(t, "CHOWN").keys("NET_ADMIN,CHOWN,KILL").lacks("stays")
}

func TestARemovalTakesOnlyItsRow(t *testing.T) {
	const removed = "workloads: [{name: web, remove: [tolerations.k]"
	d := onManifest(t, web).keys("enter / k:No enter j d").sees("restates the rest of tolerations.k")
	d.holds(removed + ", tolerations: [{key: k, operator: Exists, effect: NoSchedule}]}]")
	if got := d.shown().Manifest(); strings.Contains(got, "NoExecute") || !strings.Contains(got, "NoSchedule") {
		t.Errorf("the result is\n%s", got)
	}
	d.keys("r").holds("").keys("d k d").holds(removed + "}]")
	inContainer(t, "PLAIN").keys("esc d").sees("✓ remove env.PLAIN")
}

func TestEachMarkedWorkloadKeepsItsOwnOtherEntries(t *testing.T) {
	other := strings.NewReplacer("web", "api", "NoSchedule", "PreferNoSchedule").Replace(web)
	got := onManifest(t, web+"---"+other).keys("space j space enter / NoExecute enter d").shown().Manifest()
	if strings.Contains(got, "NoExecute") || strings.Count(got, " NoSchedule") != 1 || strings.Count(got, "PreferNoSchedule") != 1 {
		t.Errorf("the result is\n%s", got)
	}
}

func TestTabAndEnterVisitTheSameFields(t *testing.T) {
	for _, next := range []string{" tab ", " enter "} {
		onSample(t, "").keys("a tolerations enter team"+next+"infra"+next).sees("▸ effect", "team=infra:NoSchedule")
		onSample(t, "").keys("a affinity enter"+next+"disk"+next+"ssd"+next).sees("▸ operator In", "disk is ssd")
		onSample(t, "").keys("a affinity enter rather" + next + "disk").sees("▸ key disk")
		onSample(t, "").keys("a topologySpread enter rack"+next+"2"+next).sees("▸ whenUnsatisfiable", "at most 2 apart")
	}
}

func TestTheCursorStaysOnAnOperatorThatHidesTheValue(t *testing.T) {
	onSample(t, "").keys("a tolerations enter team tab infra tab tab ex").sees("▸ operator ex", "→ team:NoSchedule").lacks("value infra")
	onSample(t, "").keys("a affinity enter enter disk enter enter notin enter").sees("▸ values", "fill in the values")
}

func TestTheDiffShowsTheLatestChange(t *testing.T) {
	d := onManifest(t, web).keys("c 100m enter").sees("+ cpu: 100m")
	d.keys("a replicas enter 3").sees("+ replicas: 3").keys("enter").sees("+ replicas: 3")
	d.keys("c 200m enter").sees("+ cpu: 200m")
}

func TestAWholeWordIsTheFirstChoice(t *testing.T) {
	onManifest(t, web).keys(": image").sees("▸ Set image of c", "imagePullSecrets")
}

func TestTheSecurityFormStartsWithWhatIsUsual(t *testing.T) {
	onManifest(t, web).keys("a podSecurityContext enter").sees("▸ runAsUser", "runAsNonRoot", "fsGroup")
	inContainer(t, "CHOWN").sees("runAsUser", "readOnlyRootFilesystem", "allowPrivilegeEscalation", "capabilities.drop")
	inContainer(t, "CHOWN").keys("esc d enter").sees("capabilities.add NET_ADMIN capabilities.drop")
}

func TestAVariablesSourceIsInWords(t *testing.T) {
	inContainer(t, "TOKEN").sees("TOKEN from key k of Secret s")
}

func TestYourValuesStayInTheirColumn(t *testing.T) {
	for _, width := range []int{80, 160, 240} {
		screen := onSample(t, "").resize(width, 48).keys("f enter").screen()
		columnOf := func(text string) int {
			before, _, _ := strings.Cut(screen, text)
			return ansi.StringWidth(before[strings.LastIndex(before, "\n")+1:])
		}
		for _, text := range []string{"removed", "+ node-role", "+ CriticalAddonsOnly", "+ on nodes"} {
			if columnOf(text) != columnOf("   yours")+3 {
				t.Errorf("%q is out of its column:\n%s", text, screen)
			}
		}
	}
}

func TestAVariableChangesItsSource(t *testing.T) {
	env := func(entry string) string {
		return "workloads: [{name: web, containers: [{name: c, env: [" + entry + "]}]}]"
	}
	inContainer(t, "TOKEN").keys("x enter").holds(env("{name: TOKEN, value: x}"))
	inContainer(t, "PLAIN").keys("tab tab metadata.name enter").holds(env("{name: PLAIN, valueFrom: {fieldRef: {fieldPath: metadata.name}}}"))
}

func TestEnterReturnsToAWrongAnswer(t *testing.T) {
	d := onSample(t, "").keys("a tolerations enter team tab tab infra tab enter").sees("▸ effect infra", `effect cannot be "infra"`)
	d.keys("nos shift+tab infra enter enter").holds(controller("tolerations: [{key: team, operator: Equal, value: infra, effect: NoSchedule}]"))
}

func TestARemovedInheritedEntryKeepsItsName(t *testing.T) {
	onSample(t, `workloads: [{name: "*", labels: {team: a}}]`).keys("enter / team=a enter d esc / labels").sees("team removed")
}

func TestTheScreenNamesWhatAppliesNow(t *testing.T) {
	onSample(t, "").keys("a zzz").sees("nothing fits")
	onSample(t, "").keys("f space j space").sees("shown is pebble-node")
	onSample(t, "workloads: [{name: pebble-controller, replicas: -1}]").keys("3 / invalid enter").sees("invalid").lacks("a allow")
}

func TestTheRenamedWorkloadIsTheFirstTarget(t *testing.T) {
	reviewing(t, "name: shop", "name: shop-web", "apiVersion: apps/v1", web+"---\napiVersion: apps/v1").sees("▸ ! renamed").keys("t").sees("▸ shop-web")
}
