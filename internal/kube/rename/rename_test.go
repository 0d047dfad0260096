package rename

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"refit/internal/kube"
)

func workload(identity string, containers ...Container) Fingerprint {
	id, _ := kube.ParseID(identity)
	return Fingerprint{ID: id, Containers: containers}
}

func container(name, image string, env ...string) Container {
	return Container{Name: name, Image: "registry.example.com/" + image, Env: env}
}

func list(workloads ...Fingerprint) []Fingerprint { return workloads }

// outline gives a line for each rename, and each that is unmatched.
func outline(result Result) []string {
	var lines []string
	for _, rename := range result.Renames {
		lines = append(lines, fmt.Sprintf("%s -> %s", rename.From, rename.To))
	}
	for _, gone := range result.Unmatched {
		line := fmt.Sprintf("%s: %s", gone.From, gone.Reason)
		for _, candidate := range gone.Candidates {
			line += " " + candidate.ID.String()
		}
		lines = append(lines, line)
	}
	return lines
}

func TestMatch(t *testing.T) {
	shop := container("main", "acme/shop:1", "DB", "QUEUE")
	mail := container("main", "acme/mail:1", "SMTP")
	proxy := Container{Name: "proxy", Image: "registry.example.com/auth/kube-rbac-proxy:1", Flags: []string{"--listen", "--upstream"}, Ports: []string{"8443"}}
	scaffold := func(image string) Container {
		return Container{Name: "manager", Image: "registry.example.com/" + image, Command: "manager", Flags: []string{"--leader-elect", "--metrics"}}
	}
	sidecars := []Container{container("attacher", "sig/csi-attacher", "ADDRESS"), container("resizer", "sig/csi-resizer", "ADDRESS"), container("probe", "sig/livenessprobe")}
	driver := func(image string) []Container {
		return append(slices.Clone(sidecars), container("driver", image, "ENDPOINT"))
	}
	script := func(name string) Container {
		return Container{Name: name, Image: "busybox", Init: true, Command: "sh", Flags: []string{"-c"}}
	}
	tests := []struct {
		name         string
		old, current []Fingerprint
		want         []string
	}{
		{"nothing changed", list(workload("Deployment/a/shop", shop)), list(workload("Deployment/a/shop", mail)), nil},
		{"nothing is left", list(workload("Deployment/a/shop", shop)), nil, []string{"Deployment/a/shop: nothing alike"}},
		{
			"name, namespace, kind and container at once",
			list(workload("StatefulSet/a/shop", shop)),
			list(workload("Deployment/b/shop-server", container("server", "acme/shop:2", "DB", "QUEUE"))),
			[]string{"StatefulSet/a/shop -> Deployment/b/shop-server", "StatefulSet/a/shop#main -> Deployment/b/shop-server#server"},
		},
		{
			"one went and one came",
			list(workload("Deployment/a/shop", shop)), list(workload("Deployment/a/mail", mail)),
			[]string{"Deployment/a/shop: nothing alike"},
		},
		{
			"an image alone is thin",
			list(workload("Deployment/a/billing", container("billing", "acme/all", "DB"))),
			list(workload("Deployment/a/search", container("search", "acme/all", "INDEX"))),
			[]string{"Deployment/a/billing: thin evidence Deployment/a/search"},
		},
		{
			"a twin that stays leaves nothing to go by",
			list(workload("Deployment/a/shop-1", shop), workload("Deployment/a/shop-2", shop)),
			list(workload("Deployment/a/shop-2", shop), workload("Deployment/a/shop-3", shop)),
			[]string{"Deployment/a/shop-1: thin evidence Deployment/a/shop-3"},
		},
		{
			"split",
			list(workload("Deployment/a/shop", shop)),
			list(workload("Deployment/a/shop-east", container("east", "acme/shop", "DB")), workload("Deployment/a/shop-west", shop)),
			[]string{"Deployment/a/shop: split Deployment/a/shop-west Deployment/a/shop-east"},
		},
		{
			"merge",
			list(workload("Deployment/a/shop-east", shop), workload("Deployment/a/shop-west", shop)), list(workload("Deployment/a/shop", shop)),
			[]string{"Deployment/a/shop-east: merge Deployment/a/shop", "Deployment/a/shop-west: merge Deployment/a/shop"},
		},
		{
			"tie",
			list(workload("Job/a/red", shop), workload("Job/a/blue", shop)), list(workload("Job/a/up", shop), workload("Job/a/down", shop)),
			[]string{"Job/a/red: tie Job/a/up Job/a/down", "Job/a/blue: tie Job/a/up Job/a/down"},
		},
		{
			"the same name beats a new sibling",
			list(workload("StatefulSet/a/shop", shop)), list(workload("Deployment/a/shop-audit", shop), workload("Deployment/a/shop", shop)),
			[]string{"StatefulSet/a/shop -> Deployment/a/shop"},
		},
		{
			"twins keep to their namespaces",
			list(workload("Pod/a/shop", shop), workload("Pod/b/shop", shop)), list(workload("Deployment/b/shop", shop), workload("Deployment/a/shop", shop)),
			[]string{"Pod/a/shop -> Deployment/a/shop", "Pod/b/shop -> Deployment/b/shop"},
		},
		{
			"a new migration job is not the server",
			list(workload("Deployment/a/shop", shop)), list(workload("Job/a/shop-migrate", shop)),
			[]string{"Deployment/a/shop: thin evidence Job/a/shop-migrate"},
		},
		{
			"unrelated programs from one scaffold",
			list(workload("Deployment/shop-system/controller-manager", proxy, scaffold("shop/operator"))),
			list(workload("Deployment/mail-system/controller-manager", proxy, scaffold("mail/operator"))),
			[]string{"Deployment/shop-system/controller-manager: thin evidence Deployment/mail-system/controller-manager"},
		},
		{
			"unrelated programs from one scaffold and publisher",
			list(workload("Deployment/a/shop-operator-controller-manager", proxy, scaffold("acme/shop-operator"))),
			list(workload("Deployment/a/mail-operator-controller-manager", proxy, scaffold("acme/mail-operator"))),
			[]string{"Deployment/a/shop-operator-controller-manager: thin evidence Deployment/a/mail-operator-controller-manager"},
		},
		{
			"unrelated programs with the same storage sidecars",
			list(workload("StatefulSet/kube-system/csi-controller", driver("tape/tape-csi-driver")...)),
			list(workload("Deployment/kube-system/csi-controller", driver("disk/disk-csi-driver")...)),
			[]string{"StatefulSet/kube-system/csi-controller: thin evidence Deployment/kube-system/csi-controller"},
		},
		{
			"a sidecar dropped along with the rename",
			list(workload("Deployment/a/shop-controller-manager", proxy, scaffold("acme/shop-operator"))),
			list(workload("Deployment/a/shop-operator", scaffold("acme/shop-operator"))),
			[]string{"Deployment/a/shop-controller-manager -> Deployment/a/shop-operator", "Deployment/a/shop-controller-manager#proxy: nothing alike"},
		},
		{
			"one sidecar for another",
			list(workload("Deployment/a/shop", shop, sidecars[0])), list(workload("Deployment/a/shop", shop, sidecars[1])),
			[]string{"Deployment/a/shop#attacher: thin evidence Deployment/a/shop#resizer"},
		},
		{
			"one shell script for another",
			list(workload("Deployment/a/shop", script("chown"), shop)), list(workload("Deployment/a/shop", script("wait"), shop)),
			[]string{"Deployment/a/shop#chown: thin evidence Deployment/a/shop#wait"},
		},
		{
			"no names and no images",
			list(workload("Pod//", Container{})), list(workload("Pod//-", Container{Name: "é"})),
			[]string{"Pod//: nothing alike"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := outline(Match(test.old, test.current)); !slices.Equal(got, test.want) {
				t.Errorf("got  %q\nwant %q", got, test.want)
			}
		})
	}
}

func TestMatchContainersGivesEvidence(t *testing.T) {
	old := workload("Deployment/a/shop", container("main", "acme/shop:1", "DB", "QUEUE"))
	current := workload("Deployment/a/store", container("server", "acme/shop:2", "CACHE", "DB", "QUEUE"))
	want := Result{Renames: []Rename{{
		From: old.ID.In("main"), To: current.ID.In("server"),
		Evidence: []string{"same image registry.example.com/acme/shop", "the only container", "2 of 3 env vars in common"},
	}}}
	if got := defaultPolicy.matchContainers(&old, &current); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// fleet describes n near-identical Deployments, of which every tenth is renamed.
type fleet struct {
	name string
	// Each # stands for the Deployment's number.
	newName, image string
}

var fleets = []fleet{
	{"one image, suffix", "app-#-v2", "acme/app:1"},
	{"one image, new stem", "service#", "acme/app:1"},
	{"own images, prefix", "renamed-app-#", "acme/app-#:1"},
	{"own images, new number", "other-99999#", "acme/app-#:1"},
}

func (f fleet) build(n int) (old, current []Fingerprint) {
	for i := range n {
		number := func(pattern string) string { return strings.ReplaceAll(pattern, "#", fmt.Sprint(i)) }
		c := container("app", number(f.image), "LOG_LEVEL", "PORT")
		c.Ports = []string{"8080"}
		w := workload(number("Deployment/apps/app-#"), c)
		old = append(old, w)
		if i%10 == 2 {
			w.ID.Name = number(f.newName)
		}
		current = append(current, w)
	}
	return old, current
}

func TestFleetsAreFollowedInAnyOrder(t *testing.T) {
	for _, f := range fleets {
		for _, n := range []int{20, 2000} {
			old, current := f.build(n)
			var want []string
			for i := range old {
				if old[i].ID != current[i].ID {
					want = append(want, fmt.Sprintf("%s -> %s", old[i].ID, current[i].ID))
				}
			}
			rand.New(rand.NewPCG(1, 2)).Shuffle(n, reflect.Swapper(current))
			if result := Match(old, current); !slices.Equal(outline(result), want) {
				t.Errorf("%s: %d renames and %d unmatched, want %d renames: %.300s", f.name, len(result.Renames), len(result.Unmatched), len(want), fmt.Sprint(result))
			}
		}
	}
}

func TestManyIdenticalWorkloadsAreATie(t *testing.T) {
	result := Match(fleet{newName: "other-99999#", image: "acme/app:1"}.build(2000))
	if len(result.Renames) != 0 || len(result.Unmatched) != 200 {
		t.Fatalf("%d renames and %d unmatched, want 0 and 200", len(result.Renames), len(result.Unmatched))
	}
	if gone := result.Unmatched[199]; gone.Reason != Tie || len(gone.Candidates) == 0 {
		t.Errorf("got %v, want a tie with candidates", gone)
	}
}

func BenchmarkMatch(b *testing.B) {
	for _, f := range append(fleets, fleet{"all tied", "other-99999#", "acme/app:1"}) {
		for _, n := range []int{1000, 10000} {
			old, current := f.build(n)
			b.Run(fmt.Sprintf("%s/%d", f.name, n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					Match(old, current)
				}
			})
		}
	}
}
