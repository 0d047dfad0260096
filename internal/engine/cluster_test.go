package engine_test

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/finding"
	"refit/internal/test/testenv"
	"refit/internal/test/testenv/apiserver"
	"refit/internal/test/testenv/scheduler"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

func TestTheAPIServerAgreesOnGeneratedOverlays(t *testing.T) {
	server, samples, workloads := apiserver.Start(t), apiserver.Rules(t), apiserver.Workloads(t)
	verdicts := map[bool]int{}
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 3))
		var list *tree.Value
		for _, settings := range samples.Draw(random) {
			list = list.Append(settings.With("name", tree.NewString("*")))
		}
		text := yamledit.Format(rules.New("").Value().With("workloads", list))
		overlay, err := rules.Parse("refit.yaml", text)
		if err != nil {
			continue // the parser has refused it before the server could
		}
		result := apply(t, engine.Input{Release: parseRelease(t, yamledit.Format(workloads[random.IntN(len(workloads))].Value)), Overlay: overlay})
		isInvalid := slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Code == finding.Invalid })
		verdict := server.DryRun(t, testenv.Objects(t, []byte(result.Manifest()))[0])
		if verdicts[verdict.Accepted]++; verdict.Accepted == isInvalid {
			t.Errorf("seed %d: the server says %+v, refit says:\n%sof:\n%s", seed, verdict, describe(result.Findings), text)
		}
	}
	if verdicts[true] < 300 || verdicts[false] < 80 {
		t.Errorf("only %d overlays were accepted and %d refused", verdicts[true], verdicts[false])
	}
}

func underAuto(t *testing.T, release, nodes string) *engine.Result {
	t.Helper()
	cluster := readCluster(t, nodes)
	return apply(t, engine.Input{Release: readRelease(t, release), Overlay: scenario(t, "topologies.yaml"), Profile: cluster.Nodes.Topology(), Cluster: cluster, ValidateAll: true})
}

func TestOneOverlayPassesOnEveryTopology(t *testing.T) {
	for _, nodes := range testenv.SharedGlob(t, "kubernetes/nodes/*.yaml") {
		for _, release := range testenv.SharedGlob(t, "releases/vsphere-csi/v3.*.yaml") {
			if result := underAuto(t, release, nodes); finding.Fails(result.Findings, true) {
				t.Errorf("%s on %s:\n%s", filepath.Base(release), filepath.Base(nodes), describe(result.Findings))
			}
		}
	}
}

func TestTheSchedulerBindsEveryControllerPod(t *testing.T) {
	cluster := scheduler.Start(t)
	for _, nodes := range testenv.SharedGlob(t, "kubernetes/nodes/*.yaml") {
		cluster.SetNodes(t, testenv.Read(t, nodes))
		for _, version := range []string{"v3.1.1", "v3.7.0"} {
			result := underAuto(t, testenv.Shared(t, "releases", "vsphere-csi", version+".yaml"), nodes)
			got, foreseen := cluster.Run(t, testenv.Workloads(t, []byte(result.Manifest()))[0]), result.Placements[0]
			if got.Bound == 0 || got.Bound != got.Wanted || got.Bound != foreseen.Fits {
				t.Errorf("%s on %s: %+v, where refit foresaw %s", version, filepath.Base(nodes), got, foreseen.Clauses())
			}
		}
	}
}
