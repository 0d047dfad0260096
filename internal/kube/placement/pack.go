package placement

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/text/textfmt"
)

// mostPods is the size of the largest cluster that Kubernetes supports. Placing pods one by one ends there.
const mostPods = 150_000

// packing is the outcome of placing replicas on the eligible nodes.
type packing struct {
	fits int
	// limit says what stopped the next pod, if fewer fit than were asked for.
	limit string
	// doubt says why the scheduler may place fewer.
	doubt string
}

// packer places a workload's replicas under the rules that they set for each other.
type packer struct {
	*survey
	quotas  []*quota
	perNode int
	budget  int
}

// pack places up to wanted pods, under the rules whose selectors have at least the given reach.
func (s *survey) pack(wanted int, least reach) packing {
	p := &packer{survey: s, quotas: s.quotas(least), perNode: unlimited, budget: mostPods}
	if s.port != 0 || s.workload.IsDaemonSet() {
		p.perNode = 1
	}
	keys := s.affinityKeys()
	if len(keys) == 0 || s.affinityReach() < least {
		result, limits := p.fill(s.eligible, wanted)
		result.limit = limits()
		return result
	}
	return p.fillBestDomain(keys, wanted)
}

// fillBestDomain packs replicas that follow each other: the first lands freely, and decides for the rest.
func (p *packer) fillBestDomain(keys []string, wanted int) packing {
	var best packing
	bestLimits, fewest := func() string { return "" }, wanted
	var byKeys []classifier
	for _, key := range keys {
		byKeys = append(byKeys, p.nodes.column(key).domainOf)
	}
	for _, domain := range splitByAll(p.eligible, byKeys) {
		result, limits := p.fill(domain, wanted)
		fewest = min(fewest, result.fits)
		if result.fits > best.fits {
			best, bestLimits = result, limits
		}
	}
	together := "pod affinity keeps the pods in one " + strings.Join(keys, " and ")
	if best.fits < wanted {
		best.limit = together + ", and " + bestLimits()
	}
	if fewest < best.fits {
		best.doubt = fmt.Sprintf("%s: if the scheduler starts in the smallest, it places only %d", together, fewest)
	}
	return best
}

// fill places pods on nodes until none is admitted. Wording the limit is left to the returned function.
func (p *packer) fill(nodes []*node, wanted int) (packing, func() string) {
	room := p.roomOn(nodes)
	result := packing{fits: min(wanted, room)}
	tallies := make([]*tally, len(p.quotas))
	for i, q := range p.quotas {
		tallies[i] = &tally{quota: q, pods: map[int]int{}, above: map[int]int{}}
	}
	if len(tallies) > 0 {
		root := &cell{nodes: nodes}
		for placed := range result.fits {
			if p.budget--; p.budget < 0 {
				result.doubt = fmt.Sprintf("anti-affinity and spread are checked for the first %d pods only", mostPods)
				break
			}
			if !p.placeNext(root, tallies) {
				result.fits = placed
				break
			}
		}
	}
	return result, func() string {
		switch result.fits {
		case wanted:
			return ""
		case room:
			return p.explainRoom(nodes)
		}
		return explainRefusals(tallies)
	}
}

func (p *packer) roomOn(nodes []*node) int {
	var pods int64
	for _, n := range nodes {
		pods += int64(min(p.rooms[n.size].pods, p.perNode))
	}
	return int(min(pods, unlimited))
}

// cell is the nodes that share their domain under the first few quotas. Its parts
// differ under the next one, so that a full domain is passed over in one step.
type cell struct {
	nodes []*node
	parts []cell
	// next is the part whose turn it is: taking turns spreads pods as the scheduler's scoring does.
	next int
	pods int
	// room is known once the cell is first visited.
	room    int
	visited bool
}

func (p *packer) placeNext(root *cell, tallies []*tally) bool {
	for _, t := range tallies {
		t.refused = false
	}
	return p.placeIn(root, tallies)
}

func (p *packer) placeIn(c *cell, tallies []*tally) bool {
	if !c.visited {
		c.visited, c.room = true, p.roomOn(c.nodes)
		if len(tallies) > 0 {
			groups := split(c.nodes, tallies[0].domainOf)
			c.parts = make([]cell, len(groups))
			for i, nodes := range groups {
				c.parts[i].nodes = nodes
			}
		}
	}
	if c.pods == c.room || len(tallies) > 0 && !p.placeInPart(c, tallies) {
		return false
	}
	c.pods++
	return true
}

func (p *packer) placeInPart(c *cell, tallies []*tally) bool {
	for range c.parts {
		part := &c.parts[c.next]
		c.next = (c.next + 1) % len(c.parts)
		if domain := tallies[0].domainOf(part.nodes[0]); tallies[0].admits(domain) && p.placeIn(part, tallies[1:]) {
			tallies[0].add(domain)
			return true
		}
	}
	return false
}

func (p *packer) explainRoom(nodes []*node) string {
	if p.port != 0 {
		return fmt.Sprintf("host port %d allows one pod per node", p.port)
	}
	if p.workload.IsDaemonSet() {
		return "a DaemonSet has one pod per node"
	}
	var scarce []string
	for _, n := range nodes {
		if name := string(p.rooms[n.size].scarcest); !slices.Contains(scarce, name) {
			scarce = append(scarce, name)
		}
	}
	slices.Sort(scarce)
	return "allocatable " + textfmt.Join(scarce, "and", namedValues) + " leaves room for " + textfmt.Count(p.roomOn(nodes), "pod")
}

func explainRefusals(tallies []*tally) string {
	var limits []string
	for _, t := range tallies {
		if t.refused {
			limits = append(limits, t.explain())
		}
	}
	return strings.Join(slices.Compact(limits), ", and ")
}
