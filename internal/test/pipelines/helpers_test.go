package pipelines

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"refit/internal/kube"
	"refit/internal/test/testenv"
	"refit/internal/test/testenv/controlplane"
	"refit/internal/yaml/tree"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const header = "apiVersion: refit/v1\nkind: Overlay\n"

// desk is an empty folder to work in, with refit on PATH and none of the user's own settings.
type desk struct {
	*testing.T
	dir string
	env []string
}

func newDesk(t *testing.T) *desk {
	home := t.TempDir()
	return &desk{T: t, dir: t.TempDir(), env: []string{
		"PATH=" + filepath.Dir(testenv.Binary(t)) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + home,
		"KUBECONFIG=" + testenv.Write(t, filepath.Join(home, "kubeconfig"), "apiVersion: v1\nkind: Config\n"),
		"HELM_CACHE_HOME=" + filepath.Join(home, "cache"),
		"HELM_CONFIG_HOME=" + filepath.Join(home, "config"),
		"HELM_DATA_HOME=" + filepath.Join(home, "data"),
	}}
}

func (d *desk) write(name, text string) { testenv.Write(d, filepath.Join(d.dir, name), text) }
func (d *desk) read(name string) string { return contentOf(d.T, filepath.Join(d.dir, name)) }

// copy puts a folder of the repository on the desk.
func (d *desk) copy(folder, name string) {
	if err := os.CopyFS(filepath.Join(d.dir, name), os.DirFS(testenv.Root(folder))); err != nil {
		d.Fatal(err)
	}
}

// getenv returns the value of a variable that the desk's programs get.
func (d *desk) getenv(name string) (value string) {
	for _, variable := range d.env {
		if rest, ok := strings.CutPrefix(variable, name+"="); ok {
			value = rest
		}
	}
	return value
}

// prependPath puts a folder first on the desk's PATH.
func (d *desk) prependPath(folder string) {
	d.env = append(d.env, "PATH="+folder+string(os.PathListSeparator)+d.getenv("PATH"))
}

// startCluster starts a control plane, and points kubectl, Helm and Terraform at it.
func (d *desk) startCluster(controllers ...string) {
	kubeconfig := controlplane.Start(d, controlplane.Options{Controllers: controllers}).Kubeconfig
	d.env = append(d.env, "KUBECONFIG="+kubeconfig, "KUBE_CONFIG_PATH="+kubeconfig)
}

func (d *desk) wantReplicas(namespace, deployment, want string) {
	d.Helper()
	if got := d.run("kubectl", "get", "deployment", deployment, "--namespace", namespace, "-o", "jsonpath={.spec.replicas}"); got != want {
		d.Errorf("%s has %s replicas in the cluster, want %s", deployment, got, want)
	}
}

func contentOf(t *testing.T, path string) string { return string(testenv.Read(t, path)) }

func (d *desk) command(program string, args ...string) *exec.Cmd {
	path := testenv.Binary(d)
	if program != "refit" {
		path = testenv.Tool(d, program)
	}
	cmd := exec.Command(path, args...)
	cmd.Dir, cmd.Env = d.dir, d.env
	return cmd
}

func (d *desk) try(program string, args ...string) (stdout, stderr string, err error) {
	var out, errOut strings.Builder
	cmd := d.command(program, args...)
	cmd.Stdout, cmd.Stderr = &out, &errOut
	err = cmd.Run()
	return out.String(), errOut.String(), err
}

// run returns the stdout of a program that must succeed.
func (d *desk) run(program string, args ...string) string {
	d.Helper()
	stdout, stderr, err := d.try(program, args...)
	if err != nil {
		d.Fatalf("%s %q: %v\n%s", program, args, err, stderr)
	}
	return stdout
}

// fail returns the stderr of a program that must fail, and print no manifest.
func (d *desk) fail(program string, args ...string) string {
	d.Helper()
	stdout, stderr, err := d.try(program, args...)
	if err == nil || stdout != "" {
		d.Fatalf("%s %q should fail with no output, but gave %v and:\n%.500s", program, args, err, stdout)
	}
	return stderr
}

func (d *desk) wantText(got string, parts ...string) {
	d.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			d.Errorf("%q is missing from:\n%s", part, got)
		}
	}
}

// wantObjects compares two manifests. The order of lists counts, and that of objects and keys does not.
func (d *desk) wantObjects(how, got, want string) {
	d.Helper()
	gotObjects, wantObjects := d.objects(got), d.objects(want)
	if len(gotObjects) != len(wantObjects) || len(wantObjects) == 0 {
		d.Fatalf("%s gives %d objects, and render %d", how, len(gotObjects), len(wantObjects))
	}
	for i, object := range wantObjects {
		if !tree.Equal(gotObjects[i], object) {
			d.Errorf("%s differs from render\n got %s\nwant %s", how, gotObjects[i].Canonical(), object.Canonical())
		}
	}
}

// objects sorts a manifest's objects, and takes out empty annotations as kustomize does.
func (d *desk) objects(manifest string) []*tree.Value {
	objects, annotations := testenv.Objects(d, []byte(manifest)), tree.Keys("metadata", "annotations")
	for i, object := range objects {
		objects[i] = object.Set(annotations, object.At(annotations).OrNil())
	}
	slices.SortStableFunc(objects, func(a, b *tree.Value) int { return strings.Compare(kube.IDOf(a).String(), kube.IDOf(b).String()) })
	return objects
}

// forScenarios runs a test on a desk with release.yaml and refit.yaml, for each job that refit exists for.
func forScenarios(t *testing.T, test func(d *desk, rendered string)) {
	for scenario, release := range map[string]string{
		"falcon": "falcon-operator/v1.0.0.yaml", "vsphere": "vsphere-csi/v3.1.1.yaml", "listener": "listener-operator/before.yaml",
	} {
		t.Run(scenario, func(t *testing.T) {
			d := deskWith(t, testenv.Shared(t, "releases", release), testenv.Shared(t, "scenarios", scenario+".yaml"))
			test(d, d.run("refit", "render", "release.yaml"))
		})
	}
	for _, scenario := range []string{"operator", "chart"} {
		t.Run(scenario, func(t *testing.T) {
			d := deskWith(t, testenv.Root("testdata", "scenarios", scenario, "v1.yaml"), testenv.Root("testdata", "scenarios", scenario, "refit.yaml"))
			test(d, d.run("refit", "render", "release.yaml"))
		})
	}
	t.Run("awkward", func(t *testing.T) {
		d := awkwardDesk(t)
		test(d, d.run("refit", "render", "release.yaml"))
	})
}

func deskWith(t *testing.T, release, overlay string) *desk {
	d := newDesk(t)
	d.write("release.yaml", contentOf(t, release))
	d.write("refit.yaml", contentOf(t, overlay))
	return d
}

func awkwardDesk(t *testing.T) *desk {
	return deskWith(t, "testdata/awkward.yaml", "testdata/awkward-overlay.yaml")
}
