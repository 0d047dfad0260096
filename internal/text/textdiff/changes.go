package textdiff

// change replaces a range of the old lines with a range of the new ones. Either may be empty.
type change struct {
	oldStart, oldEnd int
	newStart, newEnd int
}

// changesBetween returns the fewest added and removed lines that turn before into after.
func changesBetween(before, after []string) []change {
	var changes []change
	nextOld, nextNew := 0, 0
	keep := func(oldIndex, newIndex int) {
		if oldIndex > nextOld || newIndex > nextNew {
			changes = append(changes, change{nextOld, oldIndex, nextNew, newIndex})
		}
		nextOld, nextNew = oldIndex+1, newIndex+1
	}
	a, b := sharedLines(before, after)
	eachCommon(a.ids, b.ids, func(x, y int) { keep(a.indexes[x], b.indexes[y]) })
	keep(len(before), len(after))
	return tidy(changes, before, after)
}

// numbered is a selection of a text's lines, in which equal lines have equal ids.
type numbered struct {
	ids, indexes []int
}

func (n *numbered) add(id, index int) {
	n.ids, n.indexes = append(n.ids, id), append(n.indexes, index)
}

// sharedLines leaves out the lines that only one side has. They cannot match, and most
// edits consist of them, so the search is left with little to do.
func sharedLines(before, after []string) (a, b numbered) {
	a = numbered{make([]int, 0, len(before)), make([]int, 0, len(before))}
	b = numbered{make([]int, 0, len(after)), make([]int, 0, len(after))}
	// A line's id is the index at which it first occurs in before.
	idOf, oldIDs := map[string]int{}, make([]int, len(before))
	for i, line := range before {
		id, seen := idOf[line]
		if !seen {
			id, idOf[line] = i, i
		}
		oldIDs[i] = id
	}
	isShared := make([]bool, len(before))
	for i, line := range after {
		if id, shared := idOf[line]; shared {
			isShared[id] = true
			b.add(id, i)
		}
	}
	for i, id := range oldIDs {
		if isShared[id] {
			a.add(id, i)
		}
	}
	return a, b
}

// tidy picks, among equally short diffs, one that reads well: changes are joined
// where repeated lines let them slide together, and otherwise come as late as they can.
func tidy(changes []change, before, after []string) []change {
	var tidied []change
	for i, c := range changes {
		for len(tidied) > 0 {
			previous := tidied[len(tidied)-1]
			joined, ok := join(previous, c, before, after)
			if !ok {
				break
			}
			c, tidied = joined, tidied[:len(tidied)-1]
		}
		limit := len(before)
		if i+1 < len(changes) {
			limit = changes[i+1].oldStart
		}
		for c.oldEnd < limit && c.canSlideDown(before, after) {
			c = c.moved(1)
		}
		tidied = append(tidied, c)
	}
	return tidied
}

// join slides second up until it touches first, if it can.
func join(first, second change, before, after []string) (change, bool) {
	for second.oldStart > first.oldEnd {
		if second = second.moved(-1); !second.canSlideDown(before, after) {
			return change{}, false
		}
	}
	return change{first.oldStart, second.oldEnd, first.newStart, second.newEnd}, true
}

// canSlideDown reports whether, on both sides, the first line of c equals the line that follows c.
func (c change) canSlideDown(before, after []string) bool {
	return before[c.oldStart] == before[c.oldEnd] && after[c.newStart] == after[c.newEnd]
}

func (c change) moved(lines int) change {
	return change{c.oldStart + lines, c.oldEnd + lines, c.newStart + lines, c.newEnd + lines}
}
