package capture

import (
	"flag"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"refit/internal/config/rules"
	"refit/internal/kube"
	"refit/internal/test/testenv"
)

var update = flag.Bool("update", false, "rewrite the expected overlays in testdata")

func sample(tb testing.TB) string {
	return string(testenv.Read(tb, testenv.Root("testdata", "driver-v1.yaml")))
}

// replaced returns text with each old part, which must be there, replaced by the one that follows it.
func replaced(t *testing.T, text string, oldAndNew ...string) string {
	t.Helper()
	for pair := range slices.Chunk(oldAndNew, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("the release has no %q", pair[0])
		}
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return text
}

func capture(t *testing.T, vendor, fork string) *Result {
	t.Helper()
	result, err := Capture("refit.yaml", parse(t, vendor), parse(t, fork))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// assertOverlay holds the result to the file in testdata that is named after the subtest.
func assertOverlay(t *testing.T, result *Result) {
	t.Helper()
	path := filepath.Join("testdata", strings.ReplaceAll(filepath.Base(t.Name()), "_", "-")+".yaml")
	if *update {
		testenv.Write(t, path, result.Overlay.Text())
	}
	if got, want := result.Overlay.Text(), string(testenv.Read(t, path)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func rendering(t *testing.T, vendor, overlayText string) string {
	t.Helper()
	overlay, err := rules.Parse("given.yaml", overlayText)
	if err != nil {
		t.Fatal(err)
	}
	return render(t, parse(t, vendor), overlay).Manifest()
}

func TestScenarios(t *testing.T) {
	for name, path := range map[string]string{
		"falcon": "falcon-operator/v1.0.0.yaml", "vsphere": "vsphere-csi/v3.1.1.yaml", "listener": "listener-operator/before.yaml",
	} {
		t.Run(name, func(t *testing.T) {
			vendor := string(testenv.Read(t, testenv.Shared(t, "releases", path)))
			fork := rendering(t, vendor, string(testenv.Read(t, testenv.Shared(t, "scenarios", name+".yaml"))))
			result := capture(t, vendor, fork)
			assertOverlay(t, result)
			if rendering(t, vendor, result.Overlay.Text()) != fork {
				t.Error("the capture renders to other bytes")
			}
		})
	}
}

const (
	account   = "      serviceAccountName: pebble\n"
	linux     = "        kubernetes.io/os: linux\n"
	configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: extra, namespace: pebble-system}\n"
)

func TestForks(t *testing.T) {
	for name, edits := range map[string][]string{
		"leaves": {
			"replicas: 2", "replicas: 3", "cpu: 50m", "cpu: 75m", "            limits:\n              memory: 128Mi\n", "", "value: info", "value: debug",
			`"--leader-election", "--v=2"`, `"--v=5"`, "provisioner:v5.1.0", "provisioner:v5.2.0", "registry.example.com/csi/registrar", "example.com/registrar",
		},
		"shared": {
			linux, linux + "        pool: infra\n", "          image: ", "          imagePullPolicy: Always\n          image: ",
			"registry.example.com/", "mirror.example.com/vendor/",
		},
		"replaced": {
			"topologyKey: kubernetes.io/hostname", "topologyKey: topology.kubernetes.io/zone", "effect: NoSchedule", "effect: NoExecute",
			"            - --mode=node\n", "            - --first\n            - --mode=node\n",
		},
		"widened":           {linux + "      tolerations:", "        {}\n      tolerations:"},
		"namespace":         {"pebble-system", "storage"},
		"namespace by half": {"  namespace: pebble-system\n---\napiVersion: rbac", "  namespace: storage\n---\napiVersion: rbac"},
		"patches": {
			"pool: default", "pool: fast", "emptyDir: {}", "emptyDir: {medium: Memory}",
			"apiVersion: v1\nkind: Namespace\nmetadata:\n  name: pebble-system\n", "",
		},
		"renamed":      {"  name: pebble-node\n", "  name: agent\n", "  name: pebble-controller\n", "  name: pebble-controller-eu\n"},
		"added":        {"# A made-up", configMap + "---\n# A made-up"},
		"changed kind": {"kind: DaemonSet", "kind: Deployment"},
		"invalid":      {"memory: 128Mi", "memory: 1Mi"},
		"wrong type":   {"value: info", "value: 3"},
		"hostile name": {"# A made-up", "{apiVersion: v1, kind: Pod, metadata: {name: \"a\\nworkloads: \\e[2J\\u2028b\"}}\n---\n# A made-up"},
	} {
		t.Run(name, func(t *testing.T) { assertOverlay(t, capture(t, sample(t), replaced(t, sample(t), edits...))) })
	}
}

func TestPortable(t *testing.T) {
	const portable = "apiVersion: refit/v1\nkind: Overlay\nworkloads:\n  - name: pebble-controller\n    controlPlane: portable\n"
	fork := rendering(t, sample(t), portable)
	if got := capture(t, sample(t), fork).Overlay.Text(); got != portable {
		t.Errorf("got\n%s", got)
	}
	if got := capture(t, sample(t), replaced(t, fork, "CriticalAddonsOnly", "other")).Overlay.Text(); strings.Contains(got, "controlPlane") {
		t.Errorf("the fork lacks one of the intent's tolerations, but got\n%s", got)
	}
}

func TestMovedHostFolders(t *testing.T) {
	const vendor = `{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {
  containers: [{name: c, image: i, volumeMounts: [{name: pods, mountPath: /var/lib/kubelet/pods, mountPropagation: Bidirectional}]}],
  volumes: [{name: pods, hostPath: {path: /var/lib/kubelet/pods}}, {name: plugins, hostPath: {path: /var/lib/kubelet/plugins}}, {name: cni, hostPath: {path: /var/lib/cni}}]}}`
	got := capture(t, vendor, replaced(t, vendor, "/var/lib/kubelet", "/data/kubelet")).Overlay.Text()
	if !strings.HasSuffix(got, "  - name: a\n    hostPaths:\n      /var/lib/kubelet: /data/kubelet\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestKustomizeBuild(t *testing.T) {
	for name, kustomization := range map[string]string{
		"kustomize nothing": "buildMetadata: [originAnnotations, transformerAnnotations]",
		"kustomize settings": `
namespace: storage
images: [{name: registry.example.com/pebble/driver, newTag: v1.0.1}]
replicas: [{name: pebble-controller, count: 3}]
patches:
  - target: {kind: Deployment}
    patch: '[{"op": "add", "path": "/spec/template/spec/tolerations/0", "value": {"key": "dedicated", "operator": "Exists"}}]'
  - patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: pebble-controller, namespace: pebble-system}, spec: {template: {spec: {containers: [{name: driver, env: [{name: ZONE, value: a}]}]}}}}'`,
		"kustomize labels": "labels: [{pairs: {team: storage}}]",
		"kustomize prefix": "namePrefix: eu-",
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			testenv.Write(t, filepath.Join(folder, "vendor.yaml"), sample(t))
			testenv.Write(t, filepath.Join(folder, "kustomization.yaml"), "resources: [vendor.yaml]\n"+kustomization+"\n")
			built, err := exec.Command(testenv.Tool(t, "kustomize"), "build", folder).Output()
			if err != nil {
				t.Fatal(err)
			}
			assertOverlay(t, capture(t, sample(t), string(built)))
		})
	}
}

func TestWhatIsADifference(t *testing.T) {
	pod := func(spec string) string {
		return "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: " + spec + "}"
	}
	container := func(fields string) string { return pod("{containers: [{name: c, image: i, " + fields + "}]}") }
	custom := func(rest string) string {
		return "{apiVersion: example.com/v1, kind: Issuer, metadata: {name: a" + rest + "}"
	}
	for _, c := range []struct {
		a, b   string
		differ bool
	}{
		{container("resources: {limits: {cpu: 0.5, memory: 1Gi}}"), container("resources: {limits: {memory: '1073741824', cpu: 500m}}"), false},
		{container("resources: {limits: {}}, args: [], securityContext: {}, env: null"), container("stdin: false"), false},
		{container("env: [{name: A, value: ''}, {name: B}]"), container("env: [{name: B}, {name: A}]"), false},
		{container("securityContext: {capabilities: {add: [A, B]}}"), container("securityContext: {capabilities: {add: [B, A]}}"), false},
		{pod("{tolerations: [{key: a}, {key: b}]}"), pod("{tolerations: [{key: b, operator: Equal}, {key: a}]}"), false},
		{custom(", creationTimestamp: null, labels: {}}, status: {}"), custom(", uid: x, annotations: {config.kubernetes.io/origin: y}}"), false},
		{"{apiVersion: extensions/v1beta1, kind: Deployment, metadata: {name: a}, spec: {minReadySeconds: 0}}", "{apiVersion: extensions/v1beta1, kind: Deployment, metadata: {name: a}}", false},
		{container("args: [a, b]"), container("args: [b, a]"), true},
		{container("env: [{name: A}, {name: B, value: $(A)}]"), container("env: [{name: B, value: $(A)}, {name: A}]"), true},
		{container("securityContext: {allowPrivilegeEscalation: false}"), container("securityContext: {}"), true},
		{pod("{nodeSelector: {a: ''}}"), pod("{nodeSelector: {}}"), true},
		{pod("{tolerations: [{}]}"), pod("{tolerations: []}"), true},
		{pod("{topologySpreadConstraints: [{topologyKey: a, labelSelector: {}}]}"), pod("{topologySpreadConstraints: [{topologyKey: a}]}"), true},
		{custom("}, spec: {selfSigned: {}}"), custom("}, spec: {}"), true},
	} {
		for _, sides := range [][2]string{{c.a, c.b}, {c.b, c.a}} {
			text := capture(t, sides[0], sides[1]).Overlay.Text()
			if differ := text != rules.New("").Text(); differ != c.differ {
				t.Errorf("from %s\nto %s\ngives\n%s", sides[0], sides[1], text)
			}
		}
	}
}

func TestWhatCannotBeEditedIsLeftOver(t *testing.T) {
	const (
		twin     = "---\n" + configMap + "data: {a: b}\n"
		repeated = "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: extra}\ndata:\n  a: b\ndata:\n  a: b\n"
	)
	for problem, extra := range map[string]string{"no rule can pick it alone": twin + twin, "duplicate key": repeated} {
		vendor := sample(t) + extra
		result := capture(t, vendor, replaced(t, vendor, "a: b", "a: c", "replicas: 2", "replicas: 3"))
		if len(result.Left) == 0 || result.Left[0].ID.Name != "extra" || !strings.Contains(result.Left[0].Message, problem) {
			t.Errorf("want %q, got %v", problem, result.Left)
		}
		if !strings.Contains(rendering(t, vendor, result.Overlay.Text()), "replicas: 3") {
			t.Errorf("the other edit is lost:\n%s", result.Overlay.Text())
		}
	}
}

func TestFlagsInCommandAreRemovedByName(t *testing.T) {
	const vendor = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: c, image: i, command: [run, --a=1, --b=2]}]}}"
	if got := capture(t, vendor, replaced(t, vendor, ", --a=1, --b=2", "")).Overlay.Text(); !strings.HasSuffix(got, "- args.--a\n          - args.--b\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestHalfOfAReplacementIsNotShared(t *testing.T) {
	pod := func(name, toleration string) string {
		return "---\n{apiVersion: v1, kind: Pod, metadata: {name: " + name + "}, spec: {tolerations: [" + toleration + "], containers: [{name: c, image: i}]}}\n"
	}
	got := capture(t, pod("a", "{key: k}")+pod("b", "{key: k}"), pod("a", "{key: k, value: a}")+pod("b", "{key: k, value: b}")).Overlay.Text()
	if strings.Count(got, "remove: [tolerations.k]") != 2 {
		t.Errorf("got\n%s", got)
	}
}

func TestSecretData(t *testing.T) {
	const vendor = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: b, c: d}}"
	if got := capture(t, vendor, replaced(t, vendor, "a: b", "a: e")).Secrets; !slices.Equal(got, []kube.ID{{Kind: "Secret", Name: "s"}}) {
		t.Errorf("changed data gives %v", got)
	}
	if got := capture(t, vendor, replaced(t, vendor, "a: b, ", "")).Secrets; got != nil {
		t.Errorf("deleted data gives %v", got)
	}
}

func TestUnrelatedReleases(t *testing.T) {
	_, err := Capture("refit.yaml", parse(t, sample(t)), parse(t, configMap))
	if err == nil || !strings.Contains(err.Error(), "no object in common") {
		t.Errorf("got %v", err)
	}
}
