package yamledit

import (
	"slices"

	"refit/internal/yaml/tree"
)

// maxTableCells bounds the cells that align spends on finding the best pairing.
const maxTableCells = 250_000

// align pairs old items with wanted ones, in order. For each old item it returns the
// index of the wanted item that it becomes, or -1.
func align(old, want []*tree.Value) []int {
	pairs := make([]int, len(old))
	head, tail := 0, 0
	for head < min(len(old), len(want)) && tree.Equal(old[head], want[head]) {
		pairs[head] = head
		head++
	}
	for ; head+tail < min(len(old), len(want)) && tree.Equal(old[len(old)-1-tail], want[len(want)-1-tail]); tail++ {
		pairs[len(old)-1-tail] = len(want) - 1 - tail
	}
	old, want = old[head:len(old)-tail], want[head:len(want)-tail]
	pairUp := pairBest
	if len(old)*len(want) > maxTableCells || slices.EqualFunc(old, want, isSameObject) {
		pairUp = pairByName
	}
	for i := range old {
		pairs[head+i] = -1
	}
	pairUp(old, want, func(i, j int) { pairs[head+i] = head + j })
	return pairs
}

// itemName is what people identify a list item by, if it has such a thing.
func itemName(item *tree.Value) string {
	if meta := item.Get("metadata"); meta != nil {
		return item.Get("kind").Text() + "/" + meta.Get("name").Text()
	}
	return item.Get("name").Text()
}

// isSameObject spares a List whose objects all stay in place the search for the best pairing.
func isSameObject(a, b *tree.Value) bool {
	return a.Get("metadata", "name") != nil && itemName(a) == itemName(b)
}

// similarity estimates the lines saved by editing a into b. Zero means "replace it instead".
func similarity(a, b *tree.Value) int {
	switch {
	case tree.Equal(a, b):
		return 4 + 4*a.Len()
	case a.Len() == 0 || a.Kind() != b.Kind():
		if a.IsScalar() && b.IsScalar() {
			return 1
		}
		return 0
	}
	score := 1
	if name := itemName(a); name != "" && name == itemName(b) {
		score += 2
	}
	for _, field := range a.Fields() {
		if tree.Equal(field.Value, b.Get(field.Key)) {
			score += 2
		}
	}
	return score
}

func pairBest(old, want []*tree.Value, pair func(i, j int)) {
	width := len(want) + 1
	best := make([]int, (len(old)+1)*width)
	for i := len(old) - 1; i >= 0; i-- {
		for j := len(want) - 1; j >= 0; j-- {
			best[i*width+j] = max(best[(i+1)*width+j], best[i*width+j+1], best[(i+1)*width+j+1]+similarity(old[i], want[j]))
		}
	}
	for i, j := 0, 0; i < len(old) && j < len(want); {
		switch here, score := best[i*width+j], similarity(old[i], want[j]); {
		case score > 0 && here == best[(i+1)*width+j+1]+score:
			pair(i, j)
			i, j = i+1, j+1
		case here == best[(i+1)*width+j]:
			i++
		default:
			j++
		}
	}
}

// pairByName is linear. Items between two pairs are paired in order, as if renamed.
func pairByName(old, want []*tree.Value, pair func(i, j int)) {
	name := func(item *tree.Value) string { return itemName(item) + item.Text() }
	waiting := map[string][]int{}
	for i, item := range old {
		waiting[name(item)] = append(waiting[name(item)], i)
	}
	nextOld, nextWant := 0, 0
	pairUpTo := func(i, j int) {
		for ; nextOld < i && nextWant < j; nextOld, nextWant = nextOld+1, nextWant+1 {
			pair(nextOld, nextWant)
		}
		nextOld, nextWant = i+1, j+1
	}
	for j, item := range want {
		queue := waiting[name(item)]
		for len(queue) > 0 && queue[0] < nextOld {
			queue = queue[1:]
		}
		if waiting[name(item)] = queue; len(queue) > 0 {
			pairUpTo(queue[0], j)
			pair(queue[0], j)
		}
	}
	pairUpTo(len(old), len(want))
}
