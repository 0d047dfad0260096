package placement

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/text/textfmt"
)

// maxPods is the size of the largest cluster that Kubernetes supports. Placing pods one by one ends there.
const maxPods = 150_000

// packing is the outcome of placing replicas on the eligible nodes.
type packing struct {
	fits int
	// limit says what stopped the next pod, if fewer fit than were asked for.
	limit string
	// caveat says why the scheduler may place fewer.
	caveat string
}

// packer places a workload's replicas under the rules that they set for each other.
type packer struct {
	*simulation
	domainLimits []*domainLimit
	perNode      int
	budget       int
}

func (s *simulation) packer(limits []*domainLimit) *packer {
	p := &packer{simulation: s, domainLimits: limits, perNode: unlimited, budget: maxPods}
	if s.hostPort() != 0 || s.workload.IsDaemonSet() {
		p.perNode = 1
	}
	return p
}

// packAll places up to wanted pods of one revision.
func (s *simulation) packAll(wanted int) packing {
	if blocker := s.blocker(); blocker != "" || len(s.eligible) == 0 {
		return packing{limit: blocker}
	}
	return s.pack(wanted, selectsRevision)
}

// pack places up to wanted pods, under the rules whose selectors have at least the given scope.
func (s *simulation) pack(wanted int, minScope selectorScope) packing {
	p, keys := s.packer(s.domainLimits(minScope)), s.affinityKeys()
	if len(keys) == 0 || s.otherPods != nil && s.otherPods.isAnchored || s.affinityScope() < minScope {
		result, limits := p.fill(s.eligible, wanted)
		result.limit = limits()
		return result
	}
	return p.fillBestDomain(keys, wanted)
}

// fillBestDomain packs replicas with affinity to each other: the first can go anywhere, and fixes the domain.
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
		best.caveat = fmt.Sprintf("%s: if the scheduler starts in the smallest, it places only %d", together, fewest)
	}
	return best
}

// fill places pods on nodes until none is admitted. The returned function describes the limit.
func (p *packer) fill(nodes []*node, wanted int) (packing, func() string) {
	room := p.roomOn(nodes)
	result := packing{fits: min(wanted, room)}
	counters := make([]*domainCounter, len(p.domainLimits))
	for i, q := range p.domainLimits {
		counters[i] = q.counter()
	}
	if len(counters) > 0 {
		root := &cell{nodes: nodes}
		for placed := range result.fits {
			p.budget--
			if p.budget < 0 {
				result.caveat = fmt.Sprintf("anti-affinity and spread are checked for the first %d pods only", maxPods)
				break
			}
			if !p.placeNext(root, counters) {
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
		return explainRefusals(counters)
	}
}

func (p *packer) roomOn(nodes []*node) int {
	var pods int64
	for _, n := range nodes {
		pods += int64(min(p.roomIn(n).pods, p.perNode))
	}
	return int(min(pods, unlimited))
}

// cell is the nodes that share their domain under the first few domain limits. Its parts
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

func (p *packer) placeNext(root *cell, counters []*domainCounter) bool {
	for _, t := range counters {
		t.refused = false
	}
	return p.placeIn(root, counters)
}

func (p *packer) placeIn(c *cell, counters []*domainCounter) bool {
	if !c.visited {
		c.visited, c.room = true, p.roomOn(c.nodes)
		if len(counters) > 0 {
			groups := split(c.nodes, counters[0].domainOf)
			c.parts = make([]cell, len(groups))
			for i, nodes := range groups {
				c.parts[i].nodes = nodes
			}
		}
	}
	if c.pods == c.room || len(counters) > 0 && !p.placeInPart(c, counters) {
		return false
	}
	c.pods++
	return true
}

func (p *packer) placeInPart(c *cell, counters []*domainCounter) bool {
	for range c.parts {
		part := &c.parts[c.next]
		c.next = (c.next + 1) % len(c.parts)
		if domain := counters[0].domainOf(part.nodes[0]); counters[0].admits(domain) && p.placeIn(part, counters[1:]) {
			counters[0].add(domain)
			return true
		}
	}
	return false
}

func (p *packer) explainRoom(nodes []*node) string {
	if p.hostPort() != 0 {
		return fmt.Sprintf("host port %d allows one pod per node", p.hostPort())
	}
	if p.workload.IsDaemonSet() {
		return "a DaemonSet has one pod per node"
	}
	var scarce []string
	for _, n := range nodes {
		if name := string(p.roomIn(n).scarcest); !slices.Contains(scarce, name) {
			scarce = append(scarce, name)
		}
	}
	slices.Sort(scarce)
	which := "allocatable "
	if p.otherPods != nil {
		which = "free "
	}
	return which + textfmt.Join(scarce, "and", namedValues) + " leaves room for " + textfmt.Count(p.roomOn(nodes), "pod")
}

func explainRefusals(counters []*domainCounter) string {
	var limits []string
	for _, t := range counters {
		if t.refused {
			limits = append(limits, t.explain())
		}
	}
	return strings.Join(slices.Compact(limits), ", and ")
}
