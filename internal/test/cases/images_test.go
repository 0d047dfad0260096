package cases_test

import (
	"fmt"
	"strings"
	"testing"

	"refit/internal/test/cases"
	"refit/internal/yaml/tree"
)

func TestSharedImageCases(t *testing.T) {
	list := cases.Shared(t, "mirror-misses-image-list")
	list.Run("diff").WantStdout("+                7.1=mirror.example.com/acme/engine:7.1", "+                7.2=mirror.example.com/acme/engine:7.2")
	list.Run("list", "--images").WantStdout("acme/engine:7.1\n", "acme/engine:7.2\n")

	cases.Shared(t, "mirror-misses-untagged-image").Findings("check").Want(cases.Finding{Code: "passed-over"}, "toolbox", "--scrub-image")
	cases.Shared(t, "mirror-rewrites-address").Run("render").WantStdout("mirror.example.com/library/app:1", `"imageservice:8080"`, "=localhost:5000")
	cases.Shared(t, "mirror-stops-reaching").Lock().Findings("check", "next.yaml").
		Want(cases.Finding{Code: "unmirrored", Severity: "warning"}, "no longer mirrored")
}

// podWith returns a Pod with a container for each image.
func podWith(references ...string) string {
	text := "apiVersion: v1\nkind: Pod\nmetadata: {name: tools}\nspec:\n  containers:\n"
	for i, reference := range references {
		text += "    - {name: c" + strings.Repeat("x", i) + ", image: '" + reference + "'}\n"
	}
	return text
}

func TestWhereMirrorsSendAnImage(t *testing.T) {
	const hub, all = "{docker.io: m.example.com/hub}", `{"*": m.example.com}`
	for _, c := range []struct {
		image, want string
		mirrors     []string
	}{
		{"registry-1.docker.io/library/redis:7", "m.example.com/hub/library/redis:7", []string{hub}},
		{"redis:7", "m.example.com/library/redis:7", []string{"{registry-1.docker.io: m.example.com}"}},
		{"Registry/app:1", "Registry/app:1", []string{hub}},
		{"Registry/app:1", "m.example.com/registry/app:1", []string{all}},
		{"redis", "m.example.com/docker.io/library/redis", []string{all}},
		{"example.com:5000/app:1", "m.example.com/example.com-5000/app:1", []string{all}},
		{"quay.io/a/b:1", "m.example.com/quay.io/a/b:1", []string{all, all}},
		{"quay.io/a/b:1", "m.example.com/quay.io/a/b:1", []string{all, `{"*": other.example.com}`}},
		{"redis:7", "hub.example.com/library/redis:7", []string{all, "{docker.io: hub.example.com}"}},
		{"redis:7", "hub.example.com/library/redis:7", []string{"{docker.io: hub.example.com}", all}},
		{"quay.io/PROJECT/$(NAME):1", "m.example.com/quay.io/PROJECT/$(NAME):1", []string{all}},
		{"IMAGE_PLACEHOLDER", "IMAGE_PLACEHOLDER", []string{all}},
		{"quay.io/*", "quay.io/*", []string{all}},
		{"auto", "auto", []string{all}},
		{"${IMAGE}", "${IMAGE}", []string{all}},
	} {
		rules := "workloads:\n"
		for _, mirrors := range c.mirrors {
			rules += "  - {name: '*', kind: '*', imageMirrors: " + mirrors + "}\n"
		}
		folder := cases.With(t, podWith(c.image), rules)
		first := folder.Run("render").WantStatus(0)
		if got := first.Object("Pod", "tools").Get("spec", "containers").Item(0).Get("image").Text(); got != c.want {
			t.Errorf("%s under %s is %s, want %s", c.image, c.mirrors, got, c.want)
		}
		if folder.Write("release.yaml", first.Stdout); folder.Run("render").Stdout != first.Stdout {
			t.Errorf("%s under %s is mirrored twice", c.image, c.mirrors)
		}
	}
}

// wantVariables renders a pod for each row, which is a variable's name, its value, and what that must become.
func wantVariables(t *testing.T, mirrors string, rows [][3]string) {
	t.Helper()
	var pods []string
	for i, row := range rows {
		pods = append(pods, fmt.Sprintf("apiVersion: v1\nkind: Pod\nmetadata: {name: p%d}\n"+
			"spec: {containers: [{name: c, image: app, env: [{name: %s, value: %q}]}]}\n", i, row[0], row[1]))
	}
	rendered := cases.With(t, cases.Release(pods...), `workloads: [{name: "*", imageMirrors: `+mirrors+`}]`).Run("render").WantStatus(0)
	for i, row := range rows {
		container := rendered.Object("Pod", fmt.Sprint("p", i)).Get("spec", "containers").Item(0)
		if got := container.Get("env").Item(0).Get("value").Text(); got != row[2] {
			t.Errorf("%s=%s became %s, want %s", row[0], row[1], got, row[2])
		}
	}
}

// A released refit rewrote each of these so.
func TestMirrorsTakeUnusualVariables(t *testing.T) {
	wantVariables(t, "{quay.io: m.test/q, docker.io: m.test/h, example.com: m.test/e, gitlab.com: m.test/g}", [][3]string{
		{"IMAGE_REPOSITORY", "quay.io/acme/", "m.test/q/acme/"},
		{"IMAGE_PREFIX", "quay.io/acme/app-", "m.test/q/acme/app-"},
		{"A", "quay.io/", "m.test/q/"},
		{"A", "docker.io/acme/", "m.test/h/acme/"},
		{"A", "example.com/acme/", "m.test/e/acme/"},
		{"A", "docker.io/alpine", "m.test/h/library/alpine"},
		{"IMAGE_REPOSITORY", "docker.io/nginx", "m.test/h/library/nginx"},
		{"REGISTRY_URL", "example.com/acme", "m.test/e/acme"},
		{"IMAGE_PATH", "example.com/acme/app", "m.test/e/acme/app"},
		{"SERVER", "example.com/acme/server", "m.test/e/acme/server"},
		{"AUTH", "example.com/acme/auth:1.2", "m.test/e/acme/auth:1.2"},
		{"A", "quay.io/acme/app:web", "m.test/q/acme/app:web"},
		{"A", "quay.io/acme/app@$(DIGEST)", "m.test/q/acme/app@$(DIGEST)"},
		{"A", "gitlab.com/acme/dependency_proxy/containers/alpine:3", "m.test/g/acme/dependency_proxy/containers/alpine:3"},
		{"IMAGE", "acme/app:metrics", "m.test/h/acme/app:metrics"},
		{"IMAGE", "1acme/app", "m.test/h/1acme/app"},
		{"IMAGE", "acme/app.sh:3", "m.test/h/acme/app.sh:3"},
		{"IMAGE_DB", "acme/db:2019", "m.test/h/acme/db:2019"},
		{"SIDECAR", "acme/app:custom", "m.test/h/acme/app:custom"},
		{"AGENT_VERSION", "acme/agent:1.2", "m.test/h/acme/agent:1.2"},
		{"REPO", "acme/app:latest", "m.test/h/acme/app:latest"},
	})
}

func TestTheAnyPrefixTellsOrganisationsImagesAndAddresses(t *testing.T) {
	wantVariables(t, `{"*": m.test}`, [][3]string{
		{"HUB", "docker.io/acme", "m.test/docker.io/acme"},
		{"DEFAULT_REGISTRY", "docker.io/nginx", "m.test/docker.io/nginx"},
		{"REPO", "docker.io/acme", "m.test/docker.io/acme"},
		{"REGISTRY_URL", "docker.io/acme", "m.test/docker.io/acme"},
		{"IMAGE_PREFIX", "ghcr.io/acme/", "m.test/ghcr.io/acme/"},
		{"IMAGE", "docker.io/acme", "m.test/docker.io/library/acme"},
		{"A", "docker.io/acme", "docker.io/acme"},
		{"SCHEMA_REGISTRY_URL", "schema-registry.kafka:8081/apis", "schema-registry.kafka:8081/apis"},
		{"SIDECAR", "ns/svc:8080", "ns/svc:8080"},
		{"MODEL_NAME", "acme/talker:3.1", "acme/talker:3.1"},
		{"GIT_REPO", "acme/site:v1.2.0", "acme/site:v1.2.0"},
		{"DB_PASSWORD", "ab/cd:1.2x", "ab/cd:1.2x"},
		{"MODEL_SERVER_IMAGE", "acme/talker:3.1", "m.test/docker.io/acme/talker:3.1"},
		{"BASE", "docker.io/swift", "m.test/docker.io/library/swift"},
		{"SCHEMA_REGISTRY", "schema-registry:8081/", "schema-registry:8081/"},
	})
}

func TestWhatAMirrorCannotRewriteIsNamed(t *testing.T) {
	for flag, named := range map[string]string{
		"--container-registry=docker.example.com": "docker.example.com",
		"--default-cache=memcached:1.6-alpine":    "memcached:1.6-alpine",
		"--disk=docker://quay.io/acme/disk:40":    "quay.io/acme/disk:40",
		"--from=docker.io/acme":                   "docker.io/acme",
	} {
		c := cases.With(t, cases.Workload{Name: "till", Container: `args: ["` + flag + `"]`}.YAML(), `workloads: [{name: "*", imageMirrors: {"*": m.test}}]`)
		c.Run("render", "--strict").WantStatus(0).WantStdout(flag)
		c.Findings("check").Want(cases.Finding{Code: "passed-over", Severity: "note"}, named)
	}
}

func TestAKnownKindVouchesForAShortImage(t *testing.T) {
	const cluster = "apiVersion: postgresql.cnpg.io/v1\nkind: Cluster\nmetadata: {name: db}\nspec: {instances: 3, imageName: acme/db}\n"
	c := cases.With(t, cluster, `workloads: [{name: "*", kind: "*", imageMirrors: {"*": m.test}}]`)
	c.Run("render").WantStdout("imageName: m.test/docker.io/acme/db")
	c.Findings("check").WantCount(0, cases.Finding{Setting: "imageMirrors"})
}

const operatorImages = `apiVersion: v1
kind: ConfigMap
metadata: {name: defaults}
data:
  peer: db.example.com:5432
  helper.yaml: |
    # the helper
    containers:
      - {name: helper,  image: "quay.io/acme/helper:2"}
---
apiVersion: gpu.example.com/v1
kind: Policy
metadata: {name: gpus}
spec:
  driver:
    repository: quay.io/acme
    image: driver
    version: "5.1"
`

func TestMirrorsReachConfigMapsAndCustomResourcesOnlyUnderAnyKind(t *testing.T) {
	release := cases.Release(podWith("quay.io/acme/operator:1"), operatorImages)
	named := cases.With(t, release, `workloads: [{name: "*", imageMirrors: {quay.io: m.example.com}}]`)
	named.Run("render").WantStdout(operatorImages).WantStderr("quay.io/acme/helper:2", "quay.io/acme/driver:5.1", `kind: "*"`)

	all := cases.With(t, release, `workloads: [{name: "*", kind: "*", imageMirrors: {quay.io: m.example.com}}]`)
	if got := all.Run("render").Stdout; got != strings.ReplaceAll(release, "quay.io", "m.example.com") {
		t.Errorf("got\n%s", got)
	}
	all.Findings("check").WantCount(0, cases.Finding{})
	all.Run("list", "--images", "-f", "refit.yaml").WantStdout(
		"quay.io/acme/driver:5.1 m.example.com/acme/driver:5.1\n", "quay.io/acme/helper:2 m.example.com/acme/helper:2\n")

	one := cases.With(t, release, `workloads: [{name: gpus, kind: "*", imageMirrors: {quay.io: m.example.com}}]`)
	one.Run("diff").WantChanges("-repository: quay.io/acme", "+repository: m.example.com/acme")
}

func TestAPatchedImageStaysAsItIsSet(t *testing.T) {
	c := cases.With(t, cases.Release(podWith("quay.io/a:1"), operatorImages), `workloads: [{name: "*", kind: "*", imageMirrors: {"*": m.example.com}}]
objects: [{kind: Policy, name: gpus, patch: {spec: {driver: {repository: own.example.com}}}}]`)
	cases.WantValue(t, c.Run("render").Object("Policy", "gpus").At(tree.Keys("spec", "driver", "repository")), "own.example.com")
}

func TestMirrorsThatReachNothingAndImagesUnderNone(t *testing.T) {
	check := func(mirrors string) cases.Findings {
		return cases.With(t, podWith("quay.io/a:1", "ghcr.io/b:1"), `workloads: [{name: "*", imageMirrors: `+mirrors+`}]`).Findings("check")
	}
	check("{docker.io: m.example.com}").Want(cases.Finding{Code: "no-effect", Severity: "warning"}, "docker.io")
	check("{ghcr.io: m.example.com, qauy.io: m.example.com}").Want(cases.Finding{Code: "no-effect", Severity: "warning"}, "did you mean quay.io?")
	check(`{quay.io: m.example.com, ghcr.io: m.example.com, "*": m.example.com}`).WantCount(0, cases.Finding{})

	spare := check("{quay.io: m.example.com, gcr.io: m.example.com}")
	spare.WantQuiet()
	spare.Want(cases.Finding{Code: "no-effect"}, "gcr.io")
	spare.Want(cases.Finding{Code: "unmirrored"}, "no mirror takes ghcr.io/b:1")
}

func TestAnImageThatLeavesItsMirrorIsAWarningOnce(t *testing.T) {
	c := cases.With(t, podWith("quay.io/a:1", "quay.io/b:1"), `workloads: [{name: "*", imageMirrors: {quay.io: m.example.com}}]`).Lock()
	c.Write("next.yaml", podWith("quay.io/a:2", "ghcr.io/b:2"))
	c.Findings("check", "next.yaml").Want(cases.Finding{Code: "unmirrored", Severity: "warning", Target: "Pod//tools#cx"}, "ghcr.io/b:2")
	c.Run("upgrade", "next.yaml").WantStatus(0)
	c.Findings("check", "next.yaml").WantQuiet()
}

func TestMirrorsReachEachComponentOnce(t *testing.T) {
	const cluster = `apiVersion: example.com/v1
kind: Fleet
metadata: {name: train}
spec:
  helperImage: quay.io/helper:1
  head: {template: {spec: {containers: [{name: main, image: "quay.io/head:1"}]}}}
  worker: {template: {spec: {containers: [{name: main, image: "quay.io/worker:1"}]}}}
`
	for rules, want := range map[string][]string{
		`{name: "*", kind: "*", imageMirrors: {"*": m.example.com}}`:                          {": m.example.com/quay.io/helper", `"m.example.com/quay.io/head`, `"m.example.com/quay.io/worker`},
		`{name: train, imageMirrors: {quay.io: m.example.com}}`:                               {": m.example.com/helper", `"m.example.com/head`, `"m.example.com/worker`},
		`{name: train, kind: Fleet, component: head, imageMirrors: {quay.io: m.example.com}}`: {": quay.io/helper", `"m.example.com/head`, `"quay.io/worker`},
	} {
		cases.With(t, cluster, "workloads: ["+rules+"]").Run("render").WantStatus(0).WantStdout(want...)
	}
}

func TestAResourceThatLeavesItsImagesToTheOperatorIsNamed(t *testing.T) {
	release := cases.Release(podWith("quay.io/operator:1"), "apiVersion: postgresql.cnpg.io/v1\nkind: Cluster\nmetadata: {name: db}\nspec: {instances: 3}\n")
	cases.With(t, release, `workloads: [{name: "*", kind: "*", imageMirrors: {"*": m.example.com}}]`).Findings("check").
		Want(cases.Finding{Code: "passed-over", Setting: "imageMirrors"}, "its operator chooses")
}
