package validate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"refit/internal/kube"
	"refit/internal/test/testenv"
	"refit/internal/test/testenv/apiserver"
	"refit/internal/yaml/tree"
)

// expect compares problems, worded as "invalid FIELD: PROBLEM; HINT", with the start of each wanted line.
func expect(t *testing.T, problems []Problem, want ...string) {
	t.Helper()
	var got []string
	for _, p := range problems {
		severity := "suspect"
		if p.Invalid {
			severity = "invalid"
		}
		path := strings.TrimPrefix(strings.TrimPrefix(p.Path.String(), "spec.template.spec."), "containers[0].")
		path = strings.Replace(path, "affinity.nodeAffinity."+required+".nodeSelectorTerms", "terms", 1)
		got = append(got, fmt.Sprintf("%s %s: %s; %s", severity, path, p.Problem, p.Hint))
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func deploymentWith(t testing.TB, rule string) kube.Workload {
	return withRule(apiserver.Workloads(t)[0], testenv.Value(t, "{"+rule+"}"))
}

func releaseOf(t testing.TB, objects ...string) *Context {
	var values []*tree.Value
	for _, object := range objects {
		values = append(values, testenv.Value(t, object))
	}
	return NewContext(values)
}

func inMain(settings string) string { return "containers: [{name: main, " + settings + "}]" }

func nodeTerms(expressions ...string) string {
	return "affinity: {nodeAffinity: {" + required + ": {nodeSelectorTerms: [{matchExpressions: [" +
		strings.Join(expressions, "]}, {matchExpressions: [") + "]}]}}}"
}

func TestMessages(t *testing.T) {
	const inA, inB = "{key: pool, operator: In, values: [a]}", "{key: pool, operator: In, values: [b]}"
	for _, lines := range [][]string{
		{inMain("resources: {requests: {memory: 0.5Gi}, limits: {memory: 256Mi}}"), "invalid resources.requests.memory: memory limit 256Mi is below request 0.5Gi;"},
		{inMain("resources: {requests: {memory: 256mb}, limits: {memory: 1Mi}}"), `invalid resources.requests.memory: "256mb" is not a quantity; did you mean 256Mi?`},
		{inMain("resources: {limits: {memory: 256m}}"), "suspect resources.limits.memory: memory limit 256m is 0.256 bytes, since m means thousandths; did you mean 256Mi?"},
		{inMain("resources: {limits: {memory: 2}}"), "suspect resources.limits.memory: memory limit 2 is in bytes, since it has no unit; did you mean 2Gi?"},
		{inMain("resources: {limits: {memory: Mi}}"), "suspect resources.limits.memory: memory limit Mi has no number"},
		{inMain("resources: {requests: {cpu: 100Mi}}"), "suspect resources.requests.cpu: cpu request 100Mi is 104857600 cores; did you mean 100m?"},
		{inMain("resources: {requests: {cpu: 250}}"), "suspect resources.requests.cpu: cpu request 250 is 250 cores; did you mean 250m?"},
		{inMain("resources: {requests: {cpu: 0.5m}}"), "suspect resources.requests.cpu: cpu request 0.5m is less than the smallest share, 1m; did you mean 0.5?"},
		{inMain("resources: {requests: {cpu: 128, memory: 1288490188800m}, limits: {memory: 129e7}}")},
		{inMain("resources: {requests: {memroy: 1Gi}}"), `invalid resources.requests.memroy: unknown resource "memroy"; did you mean "memory"?`},
		{"nodeSelector: {gpu: true}", `invalid nodeSelector.gpu: found a boolean (true) where a string belongs; put it in quotes`},
		{"tolerations: [{key: a, operator: Exists, value: b}]", `invalid tolerations[0].value: the toleration of "a" has both`},
		{"podLabels: {app: web}", "invalid spec.template.metadata.labels.app: the selector asks for app=app, but the pods have app=web"},
		{"podAnnotations: {a: " + strings.Repeat("x", annotationsLimit) + "}", "invalid spec.template.metadata.annotations: annotations take 262145 bytes"},
		{"nodeSelector: {pool: b}, " + nodeTerms(inA), "suspect nodeSelector.pool: nodeSelector pool=b contradicts the required node affinity pool=a"},
		{"nodeSelector: {pool: b}, " + nodeTerms(inA, inB)},
		{nodeTerms(inA + ", " + inB), "suspect terms[0]: no node can have pool=a and pool=b"},
		{nodeTerms(inA, ""), "suspect terms[1]: an empty node term"},
		{nodeTerms(`{key: cpus, operator: Gt, values: ["4"]}, {key: cpus, operator: Lt, values: ["6"]}`)},
		{nodeTerms(`{key: cpus, operator: Gt, values: ["4"]}, {key: cpus, operator: Lt, values: ["5"]}`), "suspect terms[0]: no node can have"},
		{nodeTerms(`{key: cpus, operator: Gt, values: [four]}`), `suspect terms[0].matchExpressions[0].values[0]: Gt "four" matches no node`},
		{"podSecurityContext: {runAsNonRoot: true}, " + inMain("securityContext: {runAsUser: 0}"), `suspect securityContext.runAsUser: container "main" has runAsNonRoot with runAsUser 0`},
		{"podSecurityContext: {runAsNonRoot: true}, " + inMain("securityContext: {runAsUser: 0, runAsNonRoot: false}")},
		{inMain("securityContext: {capabilities: {add: [NET_ADMN]}}"), `suspect securityContext.capabilities.add[0]: Linux has no capability "NET_ADMN"; did you mean "NET_ADMIN"?`},
		{"priorityClassName: system-node-critcal", `suspect priorityClassName: there can be no PriorityClass "system-node-critcal", so no Pod can be created; did you mean "system-node-critical"?`},
		{"priorityClassName: system-node-critical, preemptionPolicy: Never", "suspect preemptionPolicy: preemptionPolicy Never differs from the PreemptLowerPriority of PriorityClass system-node-critical"},
		{"priorityClassName: in-the-cluster, preemptionPolicy: Never"},
		{
			`replicas: "${COUNT}", podLabels: {a: "${TIER}"}, nodeSelector: {a: "${TIER}"}, ` + inMain(`image: "${IMAGE}"`),
			"invalid spec.replicas: placeholder ${COUNT} is not filled in", "invalid spec.template.metadata.labels.a: placeholder ${TIER}",
		},
	} {
		expect(t, Workload(deploymentWith(t, lines[0]), nil), lines[1:]...)
	}
}

func TestImageReferences(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("0f", 32)
	for _, valid := range []string{"redis", "localhost:5000/a__b/c--d:_V1.0-rc", "[::1]:5000/a", "Registry.example.com/a:1" + digest} {
		if hint := imageHint(valid); hint != "" {
			t.Errorf("%s: %s", valid, hint)
		}
	}
	for _, malformed := range []string{"Redis", "a:", "a::1", "a//b", "a:1+2", "https://example.com/a", "a@sha256:0f", "example.com:x/a", ":1", "a" + digest + ":1"} {
		if imageHint(malformed) == "" {
			t.Errorf("%s passes", malformed)
		}
	}
}

func TestPlainNamesAreValid(t *testing.T) {
	words := []string{""}
	for i := 0; len(words[i]) < 4; i++ {
		for _, c := range "aZ0-_./" {
			words = append(words, words[i]+string(c))
		}
	}
	for _, s := range []*syntax{labelKey, labelValue, annotationKey, dnsLabel, dnsName, dataKey, envName, headerName, portName, serviceName} {
		for _, word := range words {
			if s.accepts(word) != (len(s.validate(word)) == 0) {
				t.Errorf("the fast path misjudges %q as a %s", word, s.noun)
			}
		}
	}
}

func TestAPlaceholderCountsOnlyWhereItIsAtFault(t *testing.T) {
	for rule, want := range map[string]bool{
		`nodeSelector: {a: "{{pool}}"}`:                                                         true,
		`nodeSelector: {"$(KEY)": a}`:                                                           true,
		inMain(`resources: {limits: {"{{gpu}}": 1}}`):                                           true,
		`podAnnotations: {"a b": "${VALUE}"}`:                                                   false,
		`tolerations: [{key: a, efect: "${EFFECT}"}]`:                                           false,
		inMain(`env: [{name: "$(A)", value: a, valueFrom: {secretKeyRef: {name: s, key: k}}}]`): false,
	} {
		if problems := Workload(deploymentWith(t, rule), nil); len(problems) != 1 || problems[0].HasPlaceholder != want {
			t.Errorf("%s gives %+v", rule, problems)
		}
	}
}

// A rule that blames one field for another's value has to say so, or a placeholder there gives a second, false problem.
func TestAPlaceholderInAnyValueIsTheOnlyProblem(t *testing.T) {
	pod := deploymentWith(t, `nodeSelector: {pool: a}, tolerations: [{key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 1}],
		affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: [a]}]}]}}}`)
	service := testenv.Value(t, `{apiVersion: v1, kind: Service, metadata: {name: a},
		spec: {type: LoadBalancer, externalTrafficPolicy: Local, loadBalancerSourceRanges: [10.0.0.0/8], ports: [{port: 80, nodePort: 30000}]}}`)
	sweep := func(object *tree.Value, within tree.Path, check func(*tree.Value) []Problem) {
		object.At(within).Walk(func(path tree.Path, value *tree.Value) bool {
			if value.IsScalar() {
				problems := check(object.Set(within.Join(path), tree.NewString("${X}")))
				if len(problems) > 1 || len(problems) == 1 && !problems[0].HasPlaceholder {
					t.Errorf("at %s: %+v", path, problems)
				}
			}
			return true
		})
	}
	sweep(pod.Value, pod.PodPath(), func(v *tree.Value) []Problem { return Workload(pod.With(v), nil) })
	sweep(service, tree.Keys("spec"), func(v *tree.Value) []Problem { return Object(v, nil) })
}

func TestNewerFieldIsUnknown(t *testing.T) {
	problems := Workload(deploymentWith(t, "schedulingGroup: {podGroupName: a}, notYetInvented: 1"), nil)
	if len(problems) != 2 || !problems[0].UnknownField || !problems[1].UnknownField {
		t.Errorf("got %+v", problems)
	}
}

func TestOtherKinds(t *testing.T) {
	const template = "template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}"
	for _, lines := range [][]string{
		{"{apiVersion: extensions/v1beta1, kind: DaemonSet, metadata: {name: a}, spec: {templateGeneration: 1, " + template + "}}"},
		{"{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a}, spec: {" + template + "}}", "invalid spec.selector: the selector is empty"},
		{"{apiVersion: example.com/v1, kind: App, spec: {own: 1, template: {spec: {containerConcurrency: 1, containers: [{volumeMounts: [{name: a, mountPath: /a}]}]}}}}"},
		{
			"{apiVersion: example.com/v1, kind: App, spec: {template: {spec: {nodeselector: {}, containers: [{imagePullPolicy: never}]}}}}",
			`invalid nodeselector: unknown field`, `invalid imagePullPolicy: imagePullPolicy "never" is not supported; did you mean "Never"?`,
		},
	} {
		expect(t, Workload(testenv.Workloads(t, []byte("---\n"+lines[0]))[0], nil), lines[1:]...)
	}
}

func TestEditKeepsCustomSelectorMatching(t *testing.T) {
	before, _ := kube.AsWorkload(deploymentWith(t, "").Value.With("apiVersion", tree.NewString("example.com/v1")))
	after := withRule(before, testenv.Value(t, "podLabels: {app: web}"))
	expect(t, Edit(before, after, nil), "invalid spec.template.metadata.labels.app: the selector asks for app=app")
	expect(t, Edit(after, after, nil))
}

func TestReplicasUnderAutoscaler(t *testing.T) {
	before, after := deploymentWith(t, ""), deploymentWith(t, "replicas: 3")
	const hpa = "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: auto%s}, spec: {scaleTargetRef: {kind: Deployment, name: app}}}"
	release := releaseOf(t, fmt.Sprintf(hpa, ""))
	expect(t, Edit(before, after, release), "suspect spec.replicas: replicas 3 is under HorizontalPodAutoscaler auto")
	expect(t, Edit(after, after, release))
	expect(t, Edit(after, before, release))
	expect(t, Edit(before, after, releaseOf(t, fmt.Sprintf(hpa, ", namespace: other"))))
	expect(t, Edit(before, after, releaseOf(t, "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: auto}, spec: {scaleTargetRef: {name: app}}}")),
		"suspect spec.replicas: replicas 3 is under ScaledObject auto")
}

func TestReleaseAdmitsPods(t *testing.T) {
	const (
		class  = "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: gentle}, value: 5, preemptionPolicy: Never, globalDefault: true}"
		limits = "{apiVersion: v1, kind: LimitRange, metadata: {name: small}, spec: {limits: [{type: Container, default: {cpu: 200m}}]}}"
		quota  = "{apiVersion: v1, kind: ResourceQuota, metadata: {name: share}, spec: {hard: {requests.cpu: 4, pods: 9}}}"
	)
	expect(t, Workload(deploymentWith(t, "preemptionPolicy: Never, priority: 5"), releaseOf(t, class)))
	expect(t, Workload(deploymentWith(t, "priorityClassName: gentle, preemptionPolicy: PreemptLowerPriority"), releaseOf(t, class)),
		"suspect preemptionPolicy: preemptionPolicy PreemptLowerPriority differs from the Never of PriorityClass gentle")

	hungry := deploymentWith(t, inMain("resources: {requests: {cpu: 500m}}"))
	expect(t, Workload(hungry, releaseOf(t, limits, quota)), "suspect resources.requests.cpu: cpu request 500m is above the default limit 200m of LimitRange small")
	expect(t, Workload(hungry, releaseOf(t, quota)), `suspect initContainers[0].resources.requests.cpu: container "setup" lacks the requests.cpu that ResourceQuota share counts`)
}

func TestSecretDataIsNeverQuoted(t *testing.T) {
	for _, body := range []string{"data: {a: 4711 hidden}", "data: {a: 4711}", "stringData: {a: 4711}", "stringData: {a: [4711]}", "data: 4711", `data: {a: "${4711}"}`} {
		problems := Object(testenv.Value(t, "{apiVersion: v1, kind: Secret, metadata: {name: a}, "+body+"}"), nil)
		if !isInvalid(problems) || strings.Contains(fmt.Sprint(problems), "4711") {
			t.Errorf("%s: got %+v", body, problems)
		}
	}
}

// BenchmarkWorkload takes the workloads of the corpus in turn.
func BenchmarkWorkload(b *testing.B) {
	var workloads []kube.Workload
	for _, file := range testenv.SharedGlob(b, "releases/*/*") {
		workloads = append(workloads, testenv.Workloads(b, testenv.Read(b, file))...)
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		Workload(workloads[i%len(workloads)], nil)
	}
}

// BenchmarkRelease indexes and checks 10,000 Deployments that each have a PodDisruptionBudget.
func BenchmarkRelease(b *testing.B) {
	const budget = "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {minAvailable: 1, selector: {matchLabels: {app: app}}}}"
	deployment, shared := deploymentWith(b, inMain("resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {memory: 1Gi}}")), testenv.Value(b, budget)
	var objects []*tree.Value
	for i := range 10_000 {
		name := tree.NewString(fmt.Sprint("app-", i))
		objects = append(objects,
			deployment.Value.Set(tree.Keys("metadata", "name"), name).Set(deployment.Template.Key("metadata", "labels", "name"), name),
			shared.Set(tree.Keys("spec", "selector", "matchLabels", "name"), name))
	}
	for b.Loop() {
		release := NewContext(objects)
		for _, object := range objects {
			if w, ok := kube.AsWorkload(object); ok {
				Workload(w, release)
			}
		}
	}
}
