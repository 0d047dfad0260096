package plan

import (
	"context"
	"slices"

	"refit/internal/app/installed"
	"refit/internal/engine/assess"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/live"
	"refit/internal/kube/release"
	"refit/internal/kube/review"
	"refit/internal/text/textfmt"
)

const forOrphans = "orphans of that kind"

// orphans returns what the cluster has of the locked release, or of the vendor's, and the result lacks.
func (p planner) orphans(ctx context.Context, objects []Object) ([]Object, error) {
	isApplied, created := map[kube.ID]bool{}, map[*release.Object]kube.ID{}
	for _, o := range objects {
		isApplied[o.ID] = true
		if o.Action == Create {
			created[o.source] = o.ID
		}
	}
	var gone []assess.Gone
	if p.result.Review != nil {
		gone = p.result.Review.Gone
	}
	ofLock, err := installed.Each(ctx, gone, p.orphanOfLock)
	if err != nil {
		return nil, err
	}
	ofOverlay, err := installed.Each(ctx, p.result.Release.Objects(), func(ctx context.Context, source *release.Object) (Object, error) {
		if outcome := p.result.Outcome(source); outcome.Dropped {
			return p.orphanOfOverlay(ctx, source, "the overlay drops it", "unless you manage it elsewhere, delete it")
		} else if id, isCreated := created[source]; isCreated && outcome.Changed && id != source.ID {
			return p.orphanOfOverlay(ctx, source, "the overlay makes it "+id.String(), "unless it belongs to another install, delete it")
		}
		return Object{}, nil
	})
	return slices.DeleteFunc(slices.Concat(ofLock, ofOverlay), func(o Object) bool { return o.Action == "" || isApplied[o.ID] }), err
}

func (p planner) orphanOfLock(ctx context.Context, gone assess.Gone) (Object, error) {
	found, err := p.cluster.Look(ctx, gone.Applied, forOrphans)
	if err != nil || found.Value == nil {
		return Object{}, err
	}
	f := gone.Advice
	if f.Command != "" && gone.Applied.Namespace == "" && found.ID.Namespace != "" {
		f.Command += " -n " + textfmt.ShellWord(found.ID.Namespace)
	}
	return Object{ID: found.ID, Action: Orphan, current: found.Value, findings: []finding.Finding{f}}, nil
}

// orphanOfOverlay looks for an object under the vendor's identity. An overlay often drops one because something else makes
// it, so this passes over those that others share or own, and those that were not installed from the vendor's file.
func (p planner) orphanOfOverlay(ctx context.Context, source *release.Object, cause, hint string) (Object, error) {
	if source.IsOwn() || source.ID.HasKind("Namespace.") || source.ID.HasKind("CustomResourceDefinition.apiextensions.k8s.io") {
		return Object{}, nil
	}
	found, err := p.cluster.Look(ctx, source.ID, forOrphans)
	if err != nil || found.Value == nil || !found.Value.Get("metadata", "ownerReferences").IsEmpty() {
		return Object{}, err
	}
	vendor := source.Parse()
	found.Schema = source.Schema()
	if _, edits := found.Edits(vendor); len(source.Workloads) == 0 && slices.ContainsFunc(edits, func(c live.Change) bool { return !c.IsHandEdit }) {
		return Object{}, nil
	}
	f := finding.New(finding.Removed, source.ID, "%s, but it stays in the cluster", cause)
	f = assess.AdviseDelete(f, hint, found.ID, review.Read(source, vendor))
	return Object{ID: found.ID, Action: Orphan, current: found.Value, findings: []finding.Finding{f}}, nil
}
