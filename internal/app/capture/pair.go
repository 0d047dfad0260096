package capture

import (
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation"

	"refit/internal/kube"
	"refit/internal/kube/meaning"
	"refit/internal/kube/release"
	"refit/internal/kube/relocate"
	"refit/internal/kube/rename"
	"refit/internal/yaml/tree"
)

// pair is an object of the vendor's, and what the fork made of it.
type pair struct {
	vendor *release.Object
	// edited is nil if the fork dropped the object, and want is its tidied value.
	edited *release.Object
	want   func() *tree.Value
}

func (p *pair) join(edited *release.Object) {
	p.edited, p.want = edited, sync.OnceValue(func() *tree.Value {
		value := edited.Parse()
		return meaning.Of(value).Tidy(value)
	})
}

// isVerbatim reports whether the fork has the vendor's very text, which spares parsing either.
func (p *pair) isVerbatim() bool {
	return p.edited != nil && p.vendor.Position == p.edited.Position && p.vendor.Document.Body == p.edited.Document.Body
}

// pairing holds a pair for each of the vendor's objects, and the fork's objects that are in none.
type pairing struct {
	pairs []*pair
	added []*release.Object
}

// pairUp goes from the surest evidence to the weakest. A wrong guess makes the overlay
// longer but never wrong, since a patch carries whatever differs, the name included.
func pairUp(vendor, edited *release.Release) pairing {
	m := pairing{added: slices.Clone(edited.Objects())}
	for _, object := range vendor.Objects() {
		m.pairs = append(m.pairs, &pair{vendor: object})
	}
	m.pairBy(func(o *release.Object) string { return o.ID.Group + " " + o.ID.String() })
	m.pairBy(func(o *release.Object) string { return o.ID.String() })
	m.pairBy(kindAndName)
	m.pairNamespaces()
	for m.pairByAffix() {
	}
	m.pairWorkloads()
	m.pairBy(func(o *release.Object) string {
		value := o.Parse()
		return meaning.Of(value).Canonical(value.With("metadata", nil)).Canonical()
	})
	return m
}

func (m *pairing) dropped() []*pair {
	return slices.DeleteFunc(slices.Clone(m.pairs), func(p *pair) bool { return p.edited != nil })
}

// pairBy joins the objects that are still single and have equal keys, in order.
func (m *pairing) pairBy(key func(*release.Object) string) { m.pairByKeys(key, key) }

func (m *pairing) pairByKeys(ofVendor, ofFork func(*release.Object) string) {
	dropped := m.dropped()
	if len(dropped) == 0 || len(m.added) == 0 {
		return
	}
	waiting := map[string][]*pair{}
	for _, p := range dropped {
		key := ofVendor(p.vendor)
		waiting[key] = append(waiting[key], p)
	}
	m.added = slices.DeleteFunc(m.added, func(object *release.Object) bool {
		key := ofFork(object)
		queue := waiting[key]
		if len(queue) > 0 {
			queue[0].join(object)
			waiting[key] = queue[1:]
		}
		return len(queue) > 0
	})
}

func kindAndName(o *release.Object) string { return o.ID.Kind + " " + o.ID.Name }

// pairNamespaces joins a Namespace to the one that its objects went to.
func (m *pairing) pairNamespaces() {
	moves := m.commonestMoves()
	m.pairByKeys(func(o *release.Object) string {
		if o.ID.Kind != "Namespace" {
			return ""
		}
		return "Namespace " + moves[o.ID.Name]
	}, kindAndName)
}

// pairByAffix joins the objects that the commonest prefix and suffix explain, and reports whether there were any.
func (m *pairing) pairByAffix() bool {
	type affix struct{ prefix, suffix string }
	votes, best := map[affix]int{}, affix{}
	for _, p := range m.dropped() {
		for _, object := range m.added {
			if object.ID.Kind != p.vendor.ID.Kind || p.vendor.ID.Name == "" {
				continue
			}
			if prefix, suffix, found := strings.Cut(object.ID.Name, p.vendor.ID.Name); found {
				if a := (affix{prefix, suffix}); a != (affix{}) {
					if votes[a]++; votes[a] > votes[best] {
						best = a
					}
				}
			}
		}
	}
	m.pairByKeys(func(o *release.Object) string { return o.ID.Kind + " " + best.prefix + o.ID.Name + best.suffix }, kindAndName)
	return len(votes) > 0
}

// pairWorkloads joins workloads of one kind that are recognised under another name.
func (m *pairing) pairWorkloads() {
	var old, current []rename.Fingerprint
	for _, p := range m.dropped() {
		if p.vendor.AsWorkload() != nil {
			old = append(old, rename.Of(p.vendor.AsWorkload().Parse()))
		}
	}
	for _, object := range m.added {
		if object.AsWorkload() != nil {
			current = append(current, rename.Of(object.AsWorkload().Parse()))
		}
	}
	successors := map[kube.ID]kube.ID{}
	for _, r := range rename.Match(old, current).Renames {
		if r.From.Kind == r.To.Kind {
			successors[r.From] = r.To
		}
	}
	m.pairByKeys(func(o *release.Object) string { return successors[o.ID].String() }, func(o *release.Object) string { return o.ID.String() })
}

// commonestMoves maps each of the vendor's namespaces to the one that most of its objects went to.
func (m *pairing) commonestMoves() map[string]string {
	moves, votes := map[string]string{}, map[[2]string]int{}
	for _, p := range m.pairs {
		if p.edited == nil || p.vendor.ID.Namespace == "" || p.edited.ID.Namespace == "" {
			continue
		}
		from, to := p.vendor.ID.Namespace, p.edited.ID.Namespace
		if votes[[2]string{from, to}]++; votes[[2]string{from, to}] > votes[[2]string{from, moves[from]}] {
			moves[from] = to
		}
	}
	return moves
}

// namespaces returns the moves that the fork made in full. The overlay moves last of all,
// so no patch could keep a reference to the old namespace.
func (m *pairing) namespaces(survey *relocate.Survey) map[string]string {
	moves := m.commonestMoves()
	for from, to := range moves {
		mover := survey.Mover(map[string]string{from: to}, "")
		keepsOld := func(p *pair) bool {
			return p.edited != nil && strings.Contains(p.edited.Document.Body, from) && mover.Move(p.want()) != p.want()
		}
		if from == to || !isNamespaceName(to) || slices.ContainsFunc(m.withAdditions(), keepsOld) {
			delete(moves, from)
		}
	}
	return moves
}

// givenNamespace returns the namespace that the fork gave to the objects which stated none, if it did so in full.
// kept maps to itself each namespace in which the fork's references still look for them, as kustomize may leave them.
func (m *pairing) givenNamespace(survey *relocate.Survey) (given string, kept map[string]string) {
	votes := map[string]int{}
	for _, p := range m.pairs {
		if p.edited != nil && survey.IsUnstated(p.vendor.ID) {
			to := p.edited.ID.Namespace
			if votes[to]++; votes[to] > votes[given] {
				given = to
			}
		}
	}
	kept = map[string]string{}
	changesFork := func() bool {
		mover := survey.Mover(kept, given)
		return slices.ContainsFunc(m.withAdditions(), func(p *pair) bool {
			return p.edited != nil && meaning.Difference(p.want(), mover.Move(p.want())) != nil
		})
	}
	for _, assumed := range survey.Assumed() {
		kept[assumed] = assumed
	}
	if !isNamespaceName(given) || changesFork() {
		return "", nil
	}
	for _, assumed := range survey.Assumed() {
		if delete(kept, assumed); changesFork() {
			kept[assumed] = assumed
		}
	}
	return given, kept
}

func isNamespaceName(name string) bool { return len(validation.IsDNS1123Label(name)) == 0 }
