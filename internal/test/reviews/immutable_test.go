package reviews

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"refit/internal/app"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/test/testenv"
	"refit/internal/test/testenv/apiserver"
	"refit/internal/test/testenv/controlplane"
	"refit/internal/yaml/tree"
)

// compare returns the findings of one code in a review from one manifest to another.
func compare(t *testing.T, old, now string, code finding.Code) []finding.Finding {
	t.Helper()
	var releases []*release.Release
	for _, text := range []string{old, now} {
		parsed, err := release.Parse(release.File{Name: "release.yaml", Text: text})
		if err != nil {
			t.Fatal(err)
		}
		releases = append(releases, parsed)
	}
	r, err := app.Compare(releases[0], releases[1])
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(r.Findings, func(f finding.Finding) bool { return f.Code != code })
}

// notInReleases are the kinds that only programs make.
var notInReleases = []string{"CertificateSigningRequest", "Event"}

// TestImmutableIsReportedExactlyWhenTheServerRefuses tries a seeded share of the changes to each kind, or under REFIT_EVERY_CHANGE=1 all.
func TestImmutableIsReportedExactlyWhenTheServerRefuses(t *testing.T) {
	server := apiserver.StartWith(t, controlplane.Options{APIServerFlags: []string{
		"--disable-admission-plugins=ServiceAccount,LimitRanger,ResourceQuota",
	}})
	server.Create(t, testenv.Value(t, "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: growing}, provisioner: example.com/a, allowVolumeExpansion: true}"))
	untried := updatableKinds(t, server)
	for _, entry := range testenv.Value(t, string(testenv.Read(t, "testdata/kinds.yaml"))).Items() {
		sample := entry.Get("object")
		if sample.Get("metadata") == nil {
			sample = sample.With("metadata", tree.NewStringMap("name", "NAME"))
		}
		kind := sample.Get("kind").Text()
		k := &trial{server: server, collection: untried[kind]}
		delete(untried, kind)
		t.Run(kind, func(t *testing.T) { k.run(t, sample, entry.Get("variants").Items()) })
	}
	for kind := range untried {
		if !slices.Contains(notInReleases, kind) {
			t.Errorf("the server has the kind %s, and testdata/kinds.yaml has no sample of it", kind)
		}
	}
}

// updatableKinds maps each kind of the server to the path of its collection.
func updatableKinds(t *testing.T, server *apiserver.Server) map[string]string {
	roots, kinds := []string{"/api/v1"}, map[string]string{}
	for _, group := range server.Get(t, "/apis").Get("groups").Items() {
		roots = append(roots, "/apis/"+group.Get("preferredVersion", "groupVersion").Text())
	}
	for _, root := range roots {
		for _, resource := range server.Get(t, root).Get("resources").Items() {
			name := resource.Get("name").Text()
			if strings.Contains(name, "/") || !slices.Contains(resource.Get("verbs").Texts(), "patch") {
				continue
			}
			if resource.Get("namespaced").IsTrue() {
				name = "namespaces/default/" + name
			}
			kinds[resource.Get("kind").Text()] = root + "/" + name
		}
	}
	return kinds
}

// trial asks the server about updates of one kind.
type trial struct {
	server            *apiserver.Server
	collection        string
	stored            int
	refused, accepted int
}

func (k *trial) run(t *testing.T, sample *tree.Value, patches []*tree.Value) {
	if status, answer := k.create(t, k.named(sample), "&dryRun=All"); status != http.StatusCreated {
		t.Fatalf("the sample is refused: %s", answer.Get("message"))
	}
	listed := []*tree.Value{sample}
	for _, patch := range patches {
		listed = append(listed, merged(sample, patch))
	}
	for _, old := range listed {
		k.update(t, old, listed...)
	}
	var previous variant
	for _, v := range k.variantsOf(t, sample) {
		// The server drops a field whose feature is turned off, and with it the change.
		status, stored := k.create(t, k.named(v.object), "&dryRun=All")
		if status != http.StatusCreated || v.object.At(v.path).Kind() == tree.String && stored.At(v.path) == nil {
			continue
		}
		k.update(t, sample, v.object)
		if slices.Equal(previous.path, v.path) {
			k.update(t, v.object, sample, previous.object)
		} else {
			k.update(t, v.object, sample)
		}
		previous = v
	}
	if t.Logf("the server refused %d updates, and took %d", k.refused, k.accepted); k.refused+k.accepted == 0 {
		t.Error("no update was tried")
	}
}

func (k *trial) variantsOf(t *testing.T, sample *tree.Value) []variant {
	apiVersion, kind := sample.Get("apiVersion").Text(), sample.Get("kind").Text()
	root := "/apis/" + apiVersion
	if apiVersion == "v1" {
		root = "/api/v1"
	}
	v := &varier{schemas: k.server.Get(t, "/openapi/v3"+root).Get("components", "schemas"), sample: sample}
	for _, schema := range v.schemas.Fields() {
		if schema.Value.Get("x-kubernetes-group-version-kind").Find("kind", kind) >= 0 {
			v.vary(nil, schema.Value, true)
		}
	}
	if os.Getenv("REFIT_EVERY_CHANGE") != "" {
		return v.variants
	}
	// Every field near the top, and a share of the many below.
	random := rand.New(rand.NewPCG(1, uint64(len(v.variants))))
	share := 25 / float64(len(v.variants))
	return slices.DeleteFunc(v.variants, func(v variant) bool { return (len(v.path) > 2 || kind == "Pod") && random.Float64() > share })
}

// named gives an object the name of the next one to be stored.
func (k *trial) named(object *tree.Value) *tree.Value {
	number := strconv.Itoa(k.stored + 1)
	named, _ := tree.FromJSON([]byte(strings.NewReplacer("NAME", "sample-"+number, "NUMBER", number).Replace(object.String())))
	return named
}

func (k *trial) create(t *testing.T, object *tree.Value, options string) (int, *tree.Value) {
	return k.server.Request(t, http.MethodPost, k.collection+"?fieldValidation=Strict"+options, object)
}

// update stores an object, and holds the review of each update from it to the server's verdict.
func (k *trial) update(t *testing.T, old *tree.Value, updates ...*tree.Value) {
	old = k.named(old)
	status, live := k.create(t, old, "")
	if status != http.StatusCreated {
		t.Fatalf("%s is refused: %s", old, live.Get("message"))
	}
	address := k.collection + "/" + kube.IDOf(old).Name
	k.settle(t, address, old)
	for _, now := range updates {
		if now = k.named(now); tree.Equal(old, now) {
			continue
		}
		patch, contentType := applying(t, old, now, live)
		refusal := k.refusal(t, address, patch, contentType)
		isRefused, found := refusal != "", compare(t, old.String(), now.String(), finding.Immutable)
		if isRefused {
			k.refused++
		} else {
			k.accepted++
		}
		if isRefused != (len(found) > 0) {
			t.Errorf("from %s\nby %s\nthe server says %.300q, and refit has %d findings", old, patch, refusal, len(found))
		}
	}
	k.stored++
	k.server.Request(t, http.MethodDelete, address, nil) // which frees a Service's address
}

// refusal returns why the server would not take a patch, or "".
func (k *trial) refusal(t *testing.T, address string, patch []byte, contentType string) string {
	request, err := http.NewRequest(http.MethodPatch, k.server.URL+address+"?dryRun=All", bytes.NewReader(patch))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", contentType)
	response, err := k.server.Client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if answer, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK {
		return string(answer)
	}
	return ""
}

// settle brings an object to the state that it has in a cluster at work.
func (k *trial) settle(t *testing.T, address string, object *tree.Value) {
	switch object.Get("kind").Text() {
	case "PersistentVolumeClaim":
		status := tree.NewStringMap("phase", "Bound").With("capacity", object.Get("spec", "resources", "requests"))
		k.server.Request(t, http.MethodPatch, address+"/status", tree.NewMap().With("status", status))
	case "CustomResourceDefinition":
		await(t, func() bool {
			conditions := k.server.Get(t, address).Get("status", "conditions")
			return conditions.Item(conditions.Find("type", "Established")).Get("status").Text() == "True"
		})
	}
}

func await(t *testing.T, isDone func() bool) {
	t.Helper()
	for start := time.Now(); !isDone(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("the server did not get there in a minute")
		}
	}
}
