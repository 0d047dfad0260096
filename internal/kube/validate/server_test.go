package validate

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/test/testenv"
	"refit/internal/test/testenv/apiserver"
	"refit/internal/yaml/tree"
)

const mixtures = 800

// oracle compares verdicts with those of a server that holds the objects of release.
type oracle struct {
	*apiserver.Server
	release           *Context
	accepted, refused int
}

func TestAgainstAPIServer(t *testing.T) {
	cluster := testenv.Objects(t, testenv.Read(t, "testdata/cluster.yaml"))
	o := &oracle{Server: apiserver.Start(t), release: NewContext(cluster)}
	for _, object := range cluster {
		o.Create(t, object)
	}
	t.Run("each sample alone", o.testSamples)
	t.Run("mixtures", o.testMixtures)
	t.Run("admission", o.testAdmission)
	t.Run("objects", o.testObjects)
	t.Run("newer fields", o.testNewerFields)
	t.Logf("the server accepted %d objects and refused %d", o.accepted, o.refused)
}

func (o *oracle) compare(t *testing.T, object *tree.Value, problems []Problem) (accepted bool) {
	t.Helper()
	verdict := o.DryRun(t, object)
	if verdict.Accepted == isInvalid(problems) {
		t.Errorf("%s\nserver: accepted %v: %s\nrefit:  %+v", object, verdict.Accepted, verdict.Message, problems)
	}
	if verdict.Accepted {
		o.accepted++
	} else {
		o.refused++
	}
	return verdict.Accepted
}

func (o *oracle) compareWorkload(t *testing.T, w kube.Workload) (accepted bool) {
	t.Helper()
	return o.compare(t, w.Value, Workload(w, o.release))
}

func (o *oracle) testSamples(t *testing.T) {
	for _, f := range formats(t) {
		for _, w := range apiserver.Workloads(t) {
			for _, sample := range slices.Concat(f.Sound, f.Faulty) {
				o.compareWorkload(t, f.apply(w, sample))
			}
		}
	}
}

func (o *oracle) testMixtures(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 34))
	workloads, formats, accepted := apiserver.Workloads(t), formats(t), 0
	for range mixtures {
		w := workloads[random.IntN(len(workloads))]
		for _, f := range formats {
			for _, sample := range f.Draw(random) {
				w = f.apply(w, sample)
			}
		}
		if o.compareWorkload(t, w) {
			accepted++
		}
	}
	if accepted < mixtures/5 || accepted > mixtures*4/5 {
		t.Errorf("%d of %d mixtures were accepted, which tests one side only", accepted, mixtures)
	}
}

// testAdmission also holds a Deployment to a warning wherever its Pod is refused.
func (o *oracle) testAdmission(t *testing.T) {
	const hardened = `securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}`
	deployment := withPatch(apiserver.Workloads(t)[0], testenv.Value(t, `{
		securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}},
		containers: [{name: main, `+hardened+`}], initContainers: [{name: setup, `+hardened+`}]}`))
	for _, namespace := range []string{"baseline", "restricted", "pinned", "limited"} {
		for _, f := range formats(t) {
			for _, sample := range f.Sound {
				w, _ := kube.AsWorkload(f.apply(deployment, sample).Value.Set(tree.Keys("metadata", "namespace"), tree.NewString(namespace)))
				pod, _ := kube.AsWorkload(apiserver.PodOf(w))
				if !o.compareWorkload(t, pod) && len(Workload(w, o.release)) == 0 {
					t.Errorf("%s in namespace %s gets no Pod, and no warning", sample, namespace)
				}
			}
		}
	}
}

func (o *oracle) testObjects(t *testing.T) {
	samples := objectSamples(t)
	for _, object := range slices.Concat(samples.Sound, samples.Faulty) {
		o.compare(t, object, Object(object, nil))
	}
}

// testNewerFields holds the table of features to the server's own schema, which matters when k8s.io/api moves on.
func (o *oracle) testNewerFields(t *testing.T) {
	schemas := tree.NewMap()
	for _, group := range []string{"api/v1", "apis/apps/v1", "apis/batch/v1", "apis/autoscaling/v2", "apis/networking.k8s.io/v1", "apis/policy/v1", "apis/storage.k8s.io/v1"} {
		schemas = tree.NewMap(append(slices.Clip(schemas.Fields()), o.Get(t, "/openapi/v3/"+group).Get("components", "schemas").Fields()...)...)
	}
	var lacking, listed []string
	seen := map[reflect.Type]bool{}
	var visit func(reflect.Type)
	visit = func(goType reflect.Type) {
		if goType.Kind() == reflect.Slice {
			goType = apitypes.Child(goType, "")
		}
		if seen[goType] {
			return
		}
		seen[goType] = true
		name := strings.ReplaceAll(strings.Replace(goType.PkgPath(), "k8s.io", "io.k8s", 1), "/", ".") + "." + goType.Name()
		for _, field := range apitypes.Fields(goType) {
			if schemas.Get(name, "properties", field.Name) == nil {
				lacking = append(lacking, goType.Name()+"."+field.Name)
			} else if field.Name != "status" {
				visit(field.Type)
			}
		}
	}
	for _, kind := range strings.Fields("CronJob CSIDriver DaemonSet Deployment HorizontalPodAutoscaler Ingress NetworkPolicy PersistentVolume PodDisruptionBudget Service StatefulSet StorageClass") {
		visit(apitypes.TypeOfKind(kind))
	}
	for _, h := range features {
		if h.added > serverVersion {
			listed = append(listed, h.fields...)
		}
	}
	slices.Sort(lacking)
	slices.Sort(listed)
	if !slices.Equal(lacking, listed) {
		t.Errorf("the server lacks\n%v\nand the table has\n%v", lacking, listed)
	}
}
