package review

import (
	"slices"
	"strings"
	"testing"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/test/testenv"
)

func factsOf(t *testing.T, text string) *Facts {
	t.Helper()
	r, err := release.Parse(release.File{Name: "release.yaml", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	object := r.Objects()[0]
	return Read(object, object.Parse())
}

func TestSpellingsThatTheServerStoresAlike(t *testing.T) {
	for _, c := range []struct {
		a, b    string
		isAlike bool
	}{
		{"{a: 1, b: 2}", "{b: 2, a: 1}", true},
		{"{limits: {memory: 1Gi, cpu: 0.5}}", "{limits: {memory: 1024Mi, cpu: 500m}}", true},
		{"{dnsPolicy: ClusterFirst, volumes: [], labels: {}}", "{}", true},
		{"{image: 'app:1', imagePullPolicy: IfNotPresent}", "{image: 'app:1'}", true},
		{"{image: app, imagePullPolicy: IfNotPresent}", "{image: app}", false},
		{"{labels: {protocol: TCP}}", "{}", false},
		{"{emptyDir: {}}", "{}", false},
		{"{args: [a, b]}", "{args: [b, a]}", false},
	} {
		if got := AreStoredAlike(testenv.Value(t, c.a), testenv.Value(t, c.b)); got != c.isAlike {
			t.Errorf("%s and %s: got %v", c.a, c.b, got)
		}
	}
}

func TestStepBetween(t *testing.T) {
	for pair, want := range map[[2]string]Step{
		{"v1.9.0", "v1.10.0"}: Up, {"v19.2.3", "v20.1.0"}: UpMajor, {"1.2.0", "1.1.9"}: Down,
		{"1.2.0", "1.2.0-rc.1"}: Down, {"1.2.0", "1.2.0-alpine"}: Unknown, {"v1.2.0", "1.2.0"}: Unknown,
		{"1.2.0", "latest"}: Unknown, {"1234567", "7654321"}: Unknown,
	} {
		if got := StepBetween(pair[0], pair[1]); got != want {
			t.Errorf("%s to %s: got %d, want %d", pair[0], pair[1], got, want)
		}
	}
}

func TestOnlyAGainOfPrivilegeIsReported(t *testing.T) {
	container := func(name, security string) string {
		return "containers: [{name: " + name + ", image: app, securityContext: {" + security + "}}]"
	}
	mounting := func(folder, readOnly string) string {
		return "volumes: [{name: v, hostPath: {path: " + folder + "}}], " +
			"containers: [{name: a, image: app, volumeMounts: [{name: v, mountPath: /v, readOnly: " + readOnly + "}]}]"
	}
	for _, c := range []struct {
		old, now string
		want     []string
	}{
		{container("a", ""), container("a", "privileged: true"), []string{"privileged mode (in a)"}},
		{container("b", "privileged: true"), container("a", "privileged: true"), nil},
		{container("a", "privileged: true"), container("a", "capabilities: {add: [NET_ADMIN]}"), nil},
		{container("a", "capabilities: {add: [CAP_NET_ADMIN]}"), container("a", "capabilities: {add: [NET_ADMIN, BPF]}"), []string{"capability BPF (in a)"}},
		{container("a", "runAsNonRoot: true"), container("a", ""), []string{"a now may run as root"}},
		{container("a", "runAsNonRoot: true"), "securityContext: {runAsUser: 1000}, " + container("a", ""), nil},
		{mounting("/var/lib", "false"), mounting("/var/lib/kubelet/", "true"), nil},
		{mounting("/var/lib", "false"), mounting("/var/library", "false"), []string{"hostPath /var/library"}},
		{mounting("/proc", "true"), mounting("/proc", "false"), []string{"hostPath /proc"}},
	} {
		pod := func(spec string) *Facts {
			return factsOf(t, "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec: {"+spec+"}\n")
		}
		var got []string
		for _, f := range Privileges(kube.ID{Kind: "Pod", Name: "p"}, pod(c.old), pod(c.now), []string{"a"}) {
			got = append(got, f.Items...)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("from %s\nto %s\ngot %q, want %q", c.old, c.now, got, c.want)
		}
	}
}

func TestOnlyAWebhookThatCoversMoreIsReported(t *testing.T) {
	const old = `{name: guard, failurePolicy: Ignore, namespaceSelector: {matchExpressions: [{key: tier, operator: NotIn, values: [system]}]},
  rules: [{operations: [CREATE], apiGroups: [""], resources: [pods, secrets]}]}`
	for _, c := range []struct {
		from, to, want string
		severity       finding.Severity
	}{
		{from: "name: guard", to: "name: sentry"},
		{from: "pods, secrets", to: "pods"},
		{from: "[system]", to: "[system, infra]"},
		{"pods, secrets", "pods, pods/exec", "guard now also covers create of pods/exec", finding.Note},
		{"[system]", "[infra]", "guard passes over fewer namespaces or objects", finding.Note},
		{"failurePolicy: Ignore, ", "", "guard now fails closed on create of pods and secrets", finding.Warning},
	} {
		configuration := func(webhook string) *Facts {
			return factsOf(t, "apiVersion: admissionregistration.k8s.io/v1\nkind: ValidatingWebhookConfiguration\nmetadata: {name: w}\nwebhooks:\n- "+webhook+"\n")
		}
		found := Webhooks(kube.ID{Name: "w"}, configuration(old).Webhooks, configuration(strings.Replace(old, c.from, c.to, 1)))
		if c.want == "" && len(found) > 0 || c.want != "" && (len(found) != 1 || !strings.HasPrefix(found[0].Items[0], c.want) || found[0].Severity != c.severity) {
			t.Errorf("%q to %q: got %+v, want %q", c.from, c.to, found, c.want)
		}
	}
}
