package cases

import (
	"cmp"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/test/testenv"
	"refit/internal/test/testenv/apiserver"
	"refit/internal/yaml/tree"
)

const poolRule = `workloads:
  - name: "*"
    kind: "*"
    nodeSelector: {pool: refit-pool}
    tolerations: [{key: refit-taint, operator: Exists}]
    containers: [{name: "*", resources: {limits: {memory: 17Gi}}}]
`

// everyRule adds all else that some row has a place for.
const everyRule = poolRule + `  - name: "*"
    kind: "*"
    priorityClassName: high
    runtimeClassName: safe
    schedulerName: fast
    replicas: 3
    imagePullSecrets: [{name: pull}]
    podLabels: {team: a}
    podAnnotations: {team: a}
    podSecurityContext: {fsGroup: 7}
    affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack, labelSelector: {matchLabels: {team: a}}}]}}
    topologySpreadConstraints: [{maxSkew: 1, topologyKey: rack, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {team: a}}}]
    containers: [{name: "*", imagePullPolicy: Always, env: [{name: A, value: b}], securityContext: {runAsGroup: 7}, resources: {limits: {cpu: 8}}}]
`

func pathOf(text string) (path tree.Path) {
	for _, part := range regexp.MustCompile(`[^.\[\]]+`).FindAllString(text, -1) {
		if i, err := strconv.Atoi(part); err == nil {
			path = path.Index(i)
		} else {
			path = path.Key(part)
		}
	}
	return path
}

func TestOneRuleReachesEverySample(t *testing.T) {
	marks := map[string]string{"nodeSelector": "refit-pool", "tolerations": "refit-taint", "resources": "17Gi"}
	rendered := map[string]Result{}
	rows := testenv.Table(t, testenv.Shared(t, "operators", "truth.tsv"))
	for i, row := range rows {
		project, kind, component, setting, path := row[0], row[1], row[2], row[3], row[4]
		if marks[setting] == "" {
			continue
		}
		if _, done := rendered[project]; !done {
			rendered[project] = With(t, string(testenv.Read(t, testenv.Shared(t, "operators", project, "sample.yaml"))), poolRule).Run("render").WantStatus(0)
		}
		if setting == "nodeSelector" && path == "-" {
			path = rows[i+2][4] // the affinity
		}
		objects := rendered[project].Objects()
		object := objects[slices.IndexFunc(objects, func(o *tree.Value) bool { return kube.IDOf(o).Kind == kind })]
		isSet := path != "-" && strings.Contains(object.At(pathOf(path)).String(), marks[setting])
		// KEDA's sample has no container to give a limit.
		isExcused := (path == "-" || project == "keda") && strings.Contains(rendered[project].Stderr, "no place for this component's "+setting)
		if !isSet && !isExcused {
			t.Errorf("%s/%s has no %s at %s, and no note says why:\n%s", kind, component, setting, path, rendered[project].Stderr)
		}
	}
}

func TestTheServerAcceptsEveryEditedSample(t *testing.T) {
	samples, server, judged := testenv.SharedGlob(t, "operators/*/sample.yaml"), apiserver.Start(t), 0
	// All CRDs go in first, since the server holds back a request for a kind that is only seconds old.
	crds := make([]*tree.Value, len(samples))
	for i, sample := range samples {
		crds[i] = crdOf(t, sample)
		if status, answer := server.Request(t, http.MethodPost, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", crds[i]); status != http.StatusCreated {
			t.Fatalf("%s: the server refuses the CRD: %s", sample, answer.Get("message").Text())
		}
	}
	for i, sample := range samples {
		text, crd := testenv.Read(t, sample), crds[i]
		refusal := func(objects []*tree.Value) string {
			object := objects[slices.IndexFunc(objects, func(o *tree.Value) bool { return o.Get("kind").Text() == crd.Get("spec", "names", "kind").Text() })]
			return createCustom(t, server, crd, object)
		}
		if reason := refusal(testenv.Objects(t, text)); reason != "" {
			t.Logf("%s: the server refuses the sample itself: %s", sample, reason)
			continue
		}
		judged++
		for _, rules := range []string{poolRule, everyRule} {
			if reason := refusal(With(t, string(text), rules).Run("render").WantStatus(0).Objects()); reason != "" {
				t.Errorf("%s: %s", sample, reason)
			}
		}
	}
	if judged < len(samples)-2 {
		t.Errorf("the server judged only %d of %d samples", judged, len(samples))
	}
}

// crdOf returns the CRD beside a sample, without its descriptions, which only slow the server down.
func crdOf(t *testing.T, sample string) *tree.Value {
	t.Helper()
	crds, err := release.Parse(release.File{Text: string(testenv.Read(t, filepath.Join(filepath.Dir(sample), "crd.yaml")))})
	if err != nil {
		t.Fatal(err)
	}
	var short func(*tree.Value) *tree.Value
	short = func(value *tree.Value) *tree.Value {
		var fields []tree.Field
		for _, f := range value.Fields() {
			if f.Key != "conversion" && (f.Key != "description" || !f.Value.IsScalar()) {
				fields = append(fields, tree.Field{Key: f.Key, Value: short(f.Value)})
			}
		}
		if value.Kind() == tree.Map {
			return tree.NewMap(fields...)
		}
		return value.MapItems(short)
	}
	isOfSample := func(crd *release.Object) bool {
		return strings.Contains(string(testenv.Read(t, sample)), "\nkind: "+crd.Parse().Get("spec", "names", "kind").Text()+"\n")
	}
	return short(crds.Objects()[slices.IndexFunc(crds.Objects(), isOfSample)].Parse())
}

// createCustom returns why a strict dry run is refused, or "". It waits for a new CRD to be served.
func createCustom(t *testing.T, server *apiserver.Server, crd, object *tree.Value) string {
	t.Helper()
	path := "/apis/" + object.Get("apiVersion").Text() + "/namespaces/default/"
	if crd.Get("spec", "scope").Text() == "Cluster" {
		path = strings.TrimSuffix(path, "namespaces/default/")
	}
	path += crd.Get("spec", "names", "plural").Text() + "?dryRun=All&fieldValidation=Strict"
	for range 200 {
		status, answer := server.Request(t, http.MethodPost, path, object.Set(tree.Keys("metadata", "namespace"), nil))
		if status == http.StatusCreated {
			return ""
		} else if status != http.StatusNotFound {
			return cmp.Or(answer.Get("message").Text(), strconv.Itoa(status))
		}
		time.Sleep(50 * time.Millisecond)
	}
	return "the CRD is never served"
}

func TestKubePrometheus(t *testing.T) {
	read := func(version string) string {
		return string(testenv.Read(t, testenv.Shared(t, "operators", "kube-prometheus", version+".yaml")))
	}
	c := With(t, read("v0.17.0"), poolRule+"    imageMirrors: {quay.io: mirror.example.com}\n")
	rendered := c.Run("render").WantStatus(0)
	for kind, name := range map[string]string{"Prometheus": "k8s", "Alertmanager": "main"} {
		spec := rendered.Object(kind, name).Get("spec")
		if spec.Get("nodeSelector", "pool").Text() != "refit-pool" || !strings.HasPrefix(spec.Get("image").Text(), "mirror.example.com/prometheus/") {
			t.Errorf("%s is %s", kind, spec)
		}
	}
	c.Lock().Write("release.yaml", read("v0.18.0"))
	c.Run("upgrade").WantStdout("quay.io/prometheus/prometheus ", "quay.io/prometheus/alertmanager ")

	for patch, want := range map[string]string{"{nodeSelecter: {a: b}}": "nodeSelector", "{replicas: two}": "integer", "{resources: {limits: {memory: 200MB}}}": "quantity"} {
		c.Write("refit.yaml", Overlay("objects: [{kind: Prometheus, name: k8s, patch: {spec: "+patch+"}}]"))
		c.Run("render").WantStatus(1).WantStderr(want)
	}
}
