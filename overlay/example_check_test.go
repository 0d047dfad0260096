package overlay_test

import (
	"fmt"
	"strings"

	"refit/overlay"
)

func ExampleLoad() {
	logs := must(overlay.Load("../testdata/examples/addons/logs/refit.yaml"))
	result := must(logs.Apply(sample("examples/addons/logs/release.yaml"), overlay.Options{Profile: "airgap"}))
	for line := range strings.Lines(string(result.Manifest)) {
		if strings.HasPrefix(line, "kind:") || strings.Contains(line, "image:") {
			fmt.Println(strings.TrimSpace(line))
		}
	}
	// Output:
	// kind: Namespace
	// kind: PriorityClass
	// kind: ServiceAccount
	// kind: DaemonSet
	// image: mirror.example.com/images.example.org/logs/shipper:0.9.1
}

// With no profile chosen, each is checked, on the node list that the overlay names for it.
func ExampleOverlay_Check() {
	gateway := must(overlay.Load("../testdata/examples/addons/gateway/refit.yaml"))
	gateway = must(gateway.Set(overlay.Target{Profile: "airgap", Name: "gateway"}, "replicas", "4"))
	findings, err := gateway.Check(sample("examples/addons/gateway/release.yaml"), overlay.Options{})
	fmt.Println(findings[0].Severity, findings[0].Code, findings[0].Target, "in", findings[0].Profile)
	fmt.Println(err)
	// Output:
	// error unschedulable Deployment/gateway/gateway in airgap
	// the overlay does not apply; see the findings
}

func ExampleOverlay_Upgrade() {
	mine := must(overlay.New().Set(overlay.Target{Name: "pebble-node"}, "priorityClassName", "storage"))
	lock, next := mine.Lock(sample("driver-v1.yaml")), sample("driver-v2.yaml")

	mine, _, err := mine.Upgrade(next, overlay.Options{Lock: lock}, nil)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%s", mine.Bytes())
	fmt.Println(len(must(mine.Check(next, overlay.Options{Lock: mine.Lock(next)}))), "findings")
	// Output:
	// apiVersion: refit/v1
	// kind: Overlay
	// workloads:
	//   - name: pebble-node-plugin
	//     priorityClassName: storage
	// 0 findings
}

func ExampleCompare() {
	for _, f := range must(overlay.Compare(sample("driver-v1.yaml"), sample("driver-v2.yaml"))) {
		if f.Code == "renamed" && f.Severity == overlay.Warning {
			fmt.Println(f.Severity, f.Code, f.Target)
		}
	}
	// Output:
	// warning renamed DaemonSet/pebble-system/pebble-node-plugin
}
