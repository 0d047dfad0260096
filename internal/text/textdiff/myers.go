package textdiff

// The search is the linear-space one of Myers, "An O(ND) Difference Algorithm and Its
// Variations". go-udiff would not do: it gives up on the shortest diff after 100 edits.

const (
	// workBudget bounds lines times search depth, so that unrelated texts still take only seconds.
	// Past that depth the diff is right, but may not be the shortest.
	workBudget = 1 << 28
	minDepth   = 256
)

// eachCommon calls keep, in order, with the positions of a longest common subsequence of a and b.
func eachCommon(a, b []int, keep func(x, y int)) {
	total := len(a) + len(b)
	depth := min(max(minDepth, workBudget/(total+1)), total/2+1)
	s := search{a: a, b: b, keep: keep, depth: depth, forward: make(frontier, 2*depth+3), backward: make(frontier, 2*depth+3)}
	s.solve(box{0, len(a), 0, len(b)})
}

type search struct {
	a, b              []int
	keep              func(x, y int)
	depth             int
	forward, backward frontier
}

// box is the part of the edit graph that compares a[left:right] with b[top:bottom].
type box struct {
	left, right, top, bottom int
}

// frontier holds, for each diagonal x-y, the furthest x that a search has reached from its corner.
type frontier []int

const unreached = -1

func (f frontier) at(diagonal int) *int { return &f[len(f)/2+diagonal] }

func (s *search) solve(whole box) {
	in := whole
	for in.left < in.right && in.top < in.bottom && s.a[in.left] == s.b[in.top] {
		s.keep(in.left, in.top)
		in.left, in.top = in.left+1, in.top+1
	}
	for in.left < in.right && in.top < in.bottom && s.a[in.right-1] == s.b[in.bottom-1] {
		in.right, in.bottom = in.right-1, in.bottom-1
	}
	if in.left < in.right && in.top < in.bottom {
		x, y := s.split(s.a[in.left:in.right], s.b[in.top:in.bottom])
		s.solve(box{in.left, in.left + x, in.top, in.top + y})
		s.solve(box{in.left + x, in.right, in.top + y, in.bottom})
	}
	for i := range whole.right - in.right {
		s.keep(in.right+i, in.bottom+i)
	}
}

// split searches from both corners, and returns a point halfway along a shortest path.
// The ends of a and b must differ.
func (s *search) split(a, b []int) (x, y int) {
	delta := len(a) - len(b)
	*s.forward.at(0), *s.backward.at(0) = 0, 0
	for edits := 1; edits <= s.depth; edits++ {
		s.forward.advance(a, b, edits, false)
		s.backward.advance(a, b, edits, true)
		// The searches share diagonals only when their edits add up to the parity of delta.
		backEdits := edits - delta&1
		for k := max(-edits, delta-backEdits); k <= min(edits, delta+backEdits); k += 2 {
			ahead, behind := *s.forward.at(k), *s.backward.at(delta - k)
			if ahead != unreached && behind != unreached && ahead+behind >= len(a) {
				return ahead, ahead - k
			}
		}
	}
	return s.forward.furthest(s.depth)
}

// advance spends one more edit on each diagonal, and then follows equal lines.
func (f frontier) advance(a, b []int, edits int, fromEnd bool) {
	*f.at(-edits - 1), *f.at(edits + 1) = unreached, unreached
	for k := -edits; k <= edits; k += 2 {
		x := unreached
		if removing := *f.at(k - 1); removing != unreached && removing < len(a) {
			x = removing + 1
		}
		if adding := *f.at(k + 1); adding > x && adding-k <= len(b) {
			x = adding
		}
		for x != unreached && x < len(a) && x-k < len(b) && equalAt(a, b, x, x-k, fromEnd) {
			x++
		}
		*f.at(k) = x
	}
}

func equalAt(a, b []int, x, y int, fromEnd bool) bool {
	if fromEnd {
		return a[len(a)-1-x] == b[len(b)-1-y]
	}
	return a[x] == b[y]
}

// furthest returns the point that has passed the most lines.
func (f frontier) furthest(edits int) (x, y int) {
	for k := -edits; k <= edits; k += 2 {
		if reached := *f.at(k); reached != unreached && 2*reached-k > x+y {
			x, y = reached, reached-k
		}
	}
	return x, y
}
