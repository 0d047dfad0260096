package placement

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"refit/internal/kube"
)

func TestAnEarlierOutlookChangesNoOutcome(t *testing.T) {
	fragments := []string{
		requesting("memory: 1Gi"), requesting("memory: 3Gi"), requesting("memory: 6Gi"), requesting("example.com/gpu: 1"), avoid(zone),
		container("ports: [{containerPort: 80, hostPort: 80}]"), follow(hostname, "labelSelector: {matchLabels: {name: b}}"),
	}
	describe := func(o Outlook) (text string) {
		for _, now := range o.Now {
			text += fmt.Sprintln(now.Fits, now.Limits, now.Deadlock, now.expectsPods)
		}
		return text + fmt.Sprint(o.Shortages, o.Totals)
	}
	random := rand.New(rand.NewPCG(1, 1))
	draw := func(isDaemonSet bool, name string) kube.Workload {
		fragment := fragments[random.IntN(len(fragments))]
		if isDaemonSet {
			return named(build(t, "DaemonSet", "", fragment), name)
		}
		return onInfra(t, name, 1+random.IntN(3), fragment)
	}
	r := releaseOn(t, zones(t), onEach(t, "ReplicaSet/a-5d", requesting("memory: 2Gi")), draw(false, "a"), draw(false, "b"), draw(false, "c"), draw(true, "d"))
	reused := 0
	for step := range 500 {
		earlier := r.Judge()
		i := random.IntN(len(r.Workloads))
		w := draw(i == 3, string(rune('a'+i)))
		r.Workloads = slices.Clone(r.Workloads)
		switch random.IntN(6) {
		case 0: // the others may be drawn to this label
			w = w.Set(w.Template.Key("metadata", "labels", "name"), nil)
		case 1: // its running pods become another's
			w = named(w, "renamed")
		}
		if random.IntN(5) == 0 {
			r.Workloads[i].Preempts = 1000 - r.Workloads[i].Preempts
		} else {
			r.Workloads[i].Verdict = Simulate(w, r.Nodes)
		}
		spared := r
		spared.Earlier = earlier
		outlook := spared.Judge()
		if got, want := describe(outlook), describe(r.Judge()); got != want {
			t.Fatalf("step %d: got\n%s\nwant\n%s", step, got, want)
		}
		if outlook.Now[2].among == earlier.Now[2].among {
			reused++
		}
	}
	if reused < 50 {
		t.Errorf("only %d judgements were used again", reused)
	}
}
