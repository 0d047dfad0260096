package images_test

import (
	"slices"
	"strings"
	"testing"

	"refit/internal/kube/images"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

func parse(t testing.TB, text string) *tree.Value {
	t.Helper()
	document, err := yamledit.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return document.Value()
}

func withContainer(container *tree.Value) *tree.Value {
	pod := tree.NewMap().With("containers", tree.NewList(container.With("name", tree.NewString("main"))))
	return tree.NewStringMap("apiVersion", "apps/v1", "kind", "Deployment").Set(tree.Keys("spec", "template", "spec"), pod)
}

func withVariable(name, value string) *tree.Value {
	return withContainer(tree.NewMap().With("env", tree.NewList(tree.NewStringMap("name", name, "value", value))))
}

// describe marks what is doubtful with ??, what is only possible with ?, and what is only mentioned with ~.
func describe(found []images.Found) string {
	var words []string
	for _, f := range found {
		words = append(words, map[images.Certainty]string{images.Doubtful: "??", images.Possible: "?", images.Mentioned: "~"}[f.Certainty]+f.Reference)
	}
	return strings.Join(words, " ")
}

func TestImagesInVariables(t *testing.T) {
	for _, c := range [][3]string{
		{"A", "quay.io/org/a:v1", "quay.io/org/a:v1"},
		{"A", "org/a:1.2", "org/a:1.2"},
		{"A", "org/a:bookworm", "org/a:bookworm"},
		{"A", "a@sha256:0123abcd", "a@sha256:0123abcd"},
		{"A", "quay.io/org/a:$(TAG)", "quay.io/org/a:$(TAG)"},
		{"A", "example.com/tools", "?example.com/tools"},
		{"A", "example.com/gpu:1", "?example.com/gpu:1"},
		{"CACHE_IMAGE", "redis:7", "redis:7"},
		{"RELATED_IMAGE_SERVER", "web:2024", "web:2024"},
		{"IMAGE_URL", "example.com/a:1", "example.com/a:1"},
		{"HELPER_IMAGE", "org/helper", "org/helper"},
		{"HELPER_IMAGE", "Registry/helper:1", "Registry/helper:1"},
		{"HELPER_IMAGE", "toolbox", "~toolbox"},
		{"IMAGE_SIDECAR", "org/sidecar", "~org/sidecar"},
		{"RUNNERS", "python:quay.io/a:1,java:quay.io/b:2", "quay.io/a:1 quay.io/b:2"},
		{"IMAGES", "a:1,b:2", "a:1 b:2"},
		{"ENGINES", "7.1=quay.io/e:7.1\n7.2=quay.io/e:7.2\n", "quay.io/e:7.1 quay.io/e:7.2"},
		{"ENGINES", "quay.io/a:1; quay.io/b:2", "quay.io/a:1 quay.io/b:2"},
		{"CONFIG", `{"helper":{"image":"busybox:1"},"addr":"db:5432"}`, "busybox:1"},
		{"CONFIG", "[agent]\n# image = \"old:1\"\nimage = \"agent:2\"\n", "agent:2"},
		{"CONFIG", "{{ if .x }}\nimage: quay.io/a:1\n{{ end }}", "quay.io/a:1"},
		{"OPTS", "-Dpool=4 -Dworker.image=org/worker:3", "org/worker:3"},
		{"CACHE", "memcached:1.6.21-alpine", "~memcached:1.6.21-alpine"},
		{"A", "redis:7", "~redis:7"},
		{"DISK", "docker://quay.io/disks/fedora:40", "~quay.io/disks/fedora:40"},
		{"IMAGE_REGISTRY", "quay.io", "~quay.io/"},
		{"CONTAINER_REGISTRY", "images.example.com:5000", "~images.example.com:5000/"},
		{"VM_IMAGE", "projects/p/global/images/ubuntu", "~projects/p/global/images/ubuntu"},
		{"SERVER", "example.com/team/server", "??example.com/team/server"},
		{"OPTS", "--hub=docker.io/acme --x=docker.io/acme", "?docker.io/acme/ ~docker.io/acme"},
		{"SETUP", "crane copy quay.io/a:1 $DEST", "~quay.io/a:1"},
	} {
		if got := describe(images.All(withVariable(c[0], c[1]))); got != c[2] {
			t.Errorf("%s=%q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestAddressesAreNoImages(t *testing.T) {
	for _, c := range [][2]string{
		{"IMAGE_SERVICE_ADDR", "imageservice:8080"}, {"IMAGE_CACHE", "localhost:5000"}, {"IMAGE_STORE", "store.example.com:21"},
		{"IMAGE_PROXY", "proxy:3128"}, {"IMAGE_API_ENDPOINT", "api:rpc"}, {"IMAGE_URL", "https://example.com/a:1"},
		{"A", "https://example.com/pull?image=org/a:1"}, {"A", "oci://ghcr.io/org/chart:1.0"}, {"A", "redis:6379"},
		{"A", "default/web:8080"}, {"A", "default/web:http"}, {"A", "10.0.0.0/8"}, {"A", "apps/v1"}, {"A", "apps/v1:Deployment"},
		{"A", "networking.k8s.io/v1"}, {"A", "k8s.io/ingress-nginx"}, {"A", "kubernetes.io/os:linux"}, {"A", "example.com/pool:NoSchedule"},
		{"A", "example.com/pool=infra"}, {"NODE_SELECTOR", "example.com/pool:v2"}, {"A", "github.com/org/tool"},
		{"A", "example.com/mod@v1.2.3"}, {"A", "git@example.com:org/repo.git"}, {"A", "/var/run/a.sock:ro"}, {"A", "cmd/main.go:12"},
		{"DB_URL", "db.example.com:5432/shop"}, {"IMAGE_DIGEST", "sha256:0123abcd"}, {"IMAGE_TAG", "v1"}, {"IMAGE_RATIO", "16:9"},
		{"IMAGE_PULL_POLICY", "always"}, {"DEFAULT_IMAGE", "logo.png"}, {"ACCEPT_IMAGE", "image/png"}, {"SCAN_IMAGE", "true"},
		{"IMAGE", "$(REGISTRY)/a:1"}, {"TZ", "Europe/london"}, {"A", "kube-system/kube-dns:dns"}, {"A", "monitoring/prom:web2"},
		{"A", "projects/p/secrets/s:1"}, {"A", "batch/v1:jobs"}, {"A", "example.com/v1alpha1:widgets"}, {"A", "linux/amd64:v2"},
		{"A", "postgres:5432"}, {"A", "postgres:hunter2"}, {"A", "mysql:123456"}, {"A", "quantile:0.99"}, {"DB_HOST", "redis:22"},
		{"SCHEMA_REGISTRY", "schema-registry.kafka:8081"}, {"A", "quay.io"}, {"LABEL_PREFIX", "example.com"}, {"API_URL", "quay.io/api/"},
		{"GIT_REPO", "org/site:main"}, {"MODEL", "org/chat:8b"}, {"IMAGE_BUCKET", "assets/photos"}, {"IMAGE_REGISTRY_AUTH", "admin:hunter2"},
	} {
		if got := describe(images.All(withVariable(c[0], c[1]))); got != "" {
			t.Errorf("%s=%q: found %s", c[0], c[1], got)
		}
	}
}

func TestPlacesAndPaths(t *testing.T) {
	object := withContainer(parse(t, `{image: "app:1", args: [--helper-image, "h:1", --image=a:1, --image=b:1, "quay.io/org/src:1"],
  env: [{name: E, value: "x=quay.io/e:1"}, {name: J, value: '{"jobs": [{"name": "gc", "image": "org/gc:1"}]}'}]}`))
	var got []string
	for _, f := range images.In(object) {
		got = append(got, f.Place+" "+strings.TrimPrefix(f.Path.String(), "spec.template.spec.containers[0]."))
		if f.Container != "main" || !f.InPod {
			t.Errorf("%+v is not in main", f)
		}
	}
	want := []string{
		"containers[main].image image", "containers[main].args[--helper-image] args[1]", "containers[main].args[--image] args[2]",
		"containers[main].args[--image]#2 args[3]", "containers[main].args[src] args[4]", "containers[main].env[E][x] env[0].value",
		"containers[main].env[J].jobs[gc].image env[1].value",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestRewriteInCustomResources(t *testing.T) {
	move := func(f images.Found) string {
		if f.Certainty != images.Sure {
			return f.Reference
		}
		return "m.example.com/x/" + strings.TrimPrefix(f.Reference, "quay.io/")
	}
	for _, c := range []struct{ spec, found, want string }{
		{`{driver: {repository: quay.io/gpu, image: driver, version: "5.1"}}`, "quay.io/gpu/driver:5.1", `{driver: {repository: m.example.com/x/gpu, image: driver, version: "5.1"}}`},
		{`{driver: {repository: quay.io/gpu, image: driver, version: "sha256:ab"}}`, "quay.io/gpu/driver@sha256:ab", `{driver: {repository: m.example.com/x/gpu, image: driver, version: "sha256:ab"}}`},
		{`{image: {registry: quay.io, repository: org/db, tag: v2}}`, "quay.io/org/db:v2", `{image: {registry: m.example.com/x, repository: org/db, tag: v2}}`},
		{`{image: {repository: org/db, tag: v2}}`, "org/db:v2", `{image: {repository: m.example.com/x/org/db, tag: v2}}`},
		{`{image: {repository: quay.io/org/db}}`, "quay.io/org/db", `{image: {repository: m.example.com/x/org/db}}`},
		{`{image: "quay.io/db:v2", version: "2"}`, "quay.io/db:v2", `{image: "m.example.com/x/db:v2", version: "2"}`},
		{`{images: {web: "nginx:1"}}`, "nginx:1", `{images: {web: "m.example.com/x/nginx:1"}}`},
		{`{steps: [{name: a, image: alpine, script: ls}]}`, "alpine", `{steps: [{name: a, image: m.example.com/x/alpine, script: ls}]}`},
		{`{images: [{name: quay.io/a, newName: quay.io/b, newTag: v1}]}`, "quay.io/b:v1", `{images: [{name: quay.io/a, newName: m.example.com/x/b, newTag: v1}]}`},
		{`{volumes: [{name: a, image: {reference: "quay.io/m:1"}}, {name: b, rbd: {image: disk}}]}`, "quay.io/m:1", `{volumes: [{name: a, image: {reference: "m.example.com/x/m:1"}}, {name: b, rbd: {image: disk}}]}`},
		{`{values: "# ours\nimage:\n  repository: quay.io/db  # pinned\n  tag: v2\n"}`, "quay.io/db:v2", `{values: "# ours\nimage:\n  repository: m.example.com/x/db  # pinned\n  tag: v2\n"}`},
		{`{disk: {image: debian-cloud/debian-11}}`, "~debian-cloud/debian-11", ""},
		{`{image: org/db, tag: v2}`, "org/db:v2", `{image: m.example.com/x/org/db, tag: v2}`},
		{`{imageName: org/db, imagePullPolicy: Always}`, "org/db", `{imageName: m.example.com/x/org/db, imagePullPolicy: Always}`},
		{`{images: {repository: docker.io/acme, tag: v2}}`, "~docker.io/acme:v2", ""},
		{`{containers: [{image: "*:*"}, {image: "!*:latest"}, {image: "a.io/* | b.io/*"}, {image: "?*"}], allowedImages: [quay.io/acme/]}`, "", ""},
		{`{containers: [{image: "quay.io/{{ path }}"}]}`, "~quay.io/{{ path }}", ""},
		{`{machine: {image: ubuntu-22}}`, "~ubuntu-22", ""},
		{`{git: {repository: org/site, tag: v1}, chart: {repo: "https://example.com", name: db, version: 1.0.0}}`, "", ""},
		{`{match: {image: "quay.io/*"}, description: "quay.io/a:1", containers: [{name: proxy, image: auto}]}`, "", ""},
	} {
		object := parse(t, "{apiVersion: example.com/v1, kind: Thing, spec: "+c.spec+"}")
		if got := describe(images.All(object)); got != c.found {
			t.Errorf("%s: found %q, want %q", c.spec, got, c.found)
		}
		got := images.Rewrite(object, move)
		if c.want == "" && got != object || c.want != "" && !tree.Equal(got.Get("spec"), parse(t, c.want)) {
			t.Errorf("%s became %s", c.spec, got.Get("spec"))
		}
	}
}

func TestOtherBuiltinKindsHoldNoImages(t *testing.T) {
	if found := images.All(parse(t, `{apiVersion: v1, kind: Secret, stringData: {image: "quay.io/a:1"}}`)); found != nil {
		t.Errorf("found %v", found)
	}
}
