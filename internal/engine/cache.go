package engine

import (
	"slices"
	"strings"

	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/kube/release"
)

// Cache lets one Apply reuse the documents of the one before whose rules are the same,
// which keeps an editor quick. The zero value is ready; it serves one Apply at a time.
type Cache struct {
	key     sharedKey
	edits   map[*release.Document]*documentEdit
	history *history
	// historyOnly saves the memory of edits that the next Apply could not use.
	historyOnly bool
}

// sharedKey covers all that bears on every document.
type sharedKey struct {
	release  *release.Release
	lock     *lock.Lock
	cluster  *Cluster
	thorough bool
	rules    string
}

func sharedKeyOf(in Input, sections []*rules.Section) sharedKey {
	var shared strings.Builder
	for _, section := range sections {
		shared.WriteString(section.Profile + section.Namespaces.String())
		for _, rule := range section.Objects {
			shared.WriteString(rule.Signature)
		}
		for _, rule := range section.Workloads {
			// These two also bear on objects that they do not reach.
			if hasMirrors(rule) || rule.MatchLabels != nil {
				shared.WriteString(rule.Signature)
			}
		}
	}
	return sharedKey{in.Release, in.Lock, in.Cluster, in.Thorough, shared.String()}
}

// past relates the release to the lock, at most once for each cache.
func (in Input) past() *history {
	c, current, locked := in.Cache, in.Release, in.Lock
	if c == nil {
		return newHistory(current, locked)
	}
	if c.history == nil || c.history.release != current || c.history.lock != locked {
		c.history = newHistory(current, locked)
	}
	return c.history
}

func (r *run) editCached(document *release.Document) *documentEdit {
	if r.Cache == nil || r.Cache.historyOnly {
		return r.editDocument(document)
	}
	var used []string
	for _, object := range document.Objects {
		used = append(appendSignatures(used, r.rulesOf[object]), "")
	}
	if last := r.Cache.edits[document]; last != nil && r.Cache.key == r.key && slices.Equal(last.signatures, used) {
		return last
	}
	edit := r.editDocument(document)
	if edit != nil {
		edit.signatures = used
	}
	return edit
}

func appendSignatures(signatures []string, applied []*rules.Rule) []string {
	for _, rule := range applied {
		signatures = append(signatures, rule.Signature)
	}
	return signatures
}

func (c *Cache) keep(r *run, edits []*documentEdit) {
	if c == nil || c.historyOnly {
		return
	}
	c.key, c.edits = r.key, make(map[*release.Document]*documentEdit, len(edits))
	for i, document := range r.Release.Documents() {
		c.edits[document] = edits[i]
	}
}
