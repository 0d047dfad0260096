package views

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube/placement"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
)

// Pools sets what the release asks of each pool against what is free there, with the fullest first. One that is asked for nothing is left out.
func Pools(v *editing.View, width int) (lines []look.Line) {
	type pool struct {
		name        look.Line
		cpu, memory placement.ResourceTotal
	}
	var pools []pool
	nameWidth := 0
	for _, total := range v.Totals {
		p := pool{name: look.Plain.Of(v.NameOfNodes(total.Nodes))}
		for _, r := range total.Resources {
			switch r.Name {
			case corev1.ResourceCPU:
				p.cpu = r
			case corev1.ResourceMemory:
				p.memory = r
			}
		}
		if p.cpu.Allocatable.Value > 0 && p.cpu.Asked.Value+p.memory.Asked.Value > 0 {
			pools, nameWidth = append(pools, p), min(max(nameWidth, p.name.Width()), width*3/10)
		}
	}
	slices.SortStableFunc(pools, func(a, b pool) int {
		return cmp.Compare(max(share(b.cpu), share(b.memory)), max(share(a.cpu), share(a.memory)))
	})
	cpuWidth, memoryWidth := 0, 0
	for _, p := range pools {
		cpuWidth, memoryWidth = max(cpuWidth, gauge(p.cpu, 0).Width()), max(memoryWidth, gauge(p.memory, 0).Width())
	}
	meter := max(min((width-3-nameWidth-cpuWidth-memoryWidth)/2-1, 24), 0)
	for _, p := range pools {
		lines = append(lines, look.Join(look.Spaces(3), p.name.Column(nameWidth), gauge(p.cpu, meter).Fit(cpuWidth+meter+1), gauge(p.memory, meter)))
	}
	return lines
}

func share(r placement.ResourceTotal) float64 {
	return float64(r.Asked.Value) / float64(max(r.Free.Value, 1))
}

func gauge(r placement.ResourceTotal, width int) look.Line {
	tone := look.Good
	if share(r) > 1 {
		tone = look.Bad
	} else if share(r) > 0.85 {
		tone = look.Warning
	}
	var meter look.Line
	if width > 2 {
		meter = look.Join(look.Meter(tone, share(r), width), look.Spaces(1))
	}
	return look.Join(look.Faint.F("   %s ", r.Name), meter, tone.Of(r.Asked.AsWritten()), look.Faint.Of(" of "+r.Free.AsWritten()))
}
