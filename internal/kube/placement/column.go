package placement

// column numbers the values of one label, so that nodes can be grouped without hashing text.
type column struct {
	values []string
	// domains holds each node's position in values, or noDomain.
	domains []int
	// isShared is set if two nodes have the same value.
	isShared bool
}

const noDomain = -1

func (n *Nodes) column(key string) *column {
	if known, ok := n.columns.Load(key); ok {
		return known.(*column)
	}
	c, positions := &column{domains: make([]int, n.Len())}, map[string]int{}
	for i, node := range n.all {
		c.domains[i] = noDomain
		if value, ok := node.labels[key]; ok {
			known := len(c.values)
			c.domains[i] = intern(&c.values, positions, value, value)
			c.isShared = c.isShared || c.domains[i] < known
		}
	}
	n.columns.Store(key, c)
	return c
}

func (c *column) domainOf(n *node) int { return c.domains[n.index] }

// classifier gives the nodes that are alike in some respect the same number.
type classifier func(*node) int

// split groups the nodes of each class, in order of first appearance.
func split(nodes []*node, classOf classifier) [][]*node {
	var groups [][]*node
	positions := map[int]int{}
	for i, n := range nodes {
		class := classOf(n)
		if position, known := positions[class]; known {
			groups[position] = append(groups[position], n)
		} else {
			positions[class] = len(groups)
			groups = append(groups, nodes[i:i+1:i+1])
		}
	}
	return groups
}

// splitByAll groups the nodes that no classifier tells apart.
func splitByAll(nodes []*node, classifiers []classifier) [][]*node {
	if len(nodes) == 0 {
		return nil
	}
	groups := [][]*node{nodes}
	for _, classOf := range classifiers {
		var finer [][]*node
		for _, group := range groups {
			finer = append(finer, split(group, classOf)...)
		}
		groups = finer
	}
	return groups
}

// byTest classifies the nodes by whether they pass a test.
func byTest(passes func(*node) bool) classifier {
	return func(n *node) int {
		if passes(n) {
			return 1
		}
		return 0
	}
}
