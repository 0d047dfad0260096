package assess

import (
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/validate"
	"refit/internal/yaml/tree"
)

// The checks here are about objects that are valid, but that one way of applying them refuses.

// mayBeTooBig goes by the text. JSON spends at most six bytes on a byte of YAML, unless an alias repeats it.
func mayBeTooBig(object *release.Object) bool {
	text := object.Document.Body
	return 6*len(text) > validate.AnnotationsLimit || strings.Contains(text, "&") && strings.Contains(text, "*")
}

// fitsByText judges a large CRD without a parse, where it can.
func fitsByText(object *release.Object) (fits, isSure bool) {
	if object.ID.Kind != "CustomResourceDefinition" || len(object.Path) > 0 || !mayBeTooBig(object) {
		return false, false
	}
	return validate.CRDFitsByText(object.Document.Body)
}

// readCRDSizes says of each CRD that [fitsByText] can judge whether it fits.
func readCRDSizes(current *release.Release) map[*release.Object]bool {
	sizes := map[*release.Object]bool{}
	for _, object := range current.Objects() {
		if fits, isSure := fitsByText(object); isSure {
			sizes[object] = fits
		}
	}
	return sizes
}

// needsParseForSize reports whether refit check has to parse an object to know its size.
func (c *Context) needsParseForSize(object *release.Object) bool {
	_, isKnown := c.vendor.crdFits()[object]
	return !isKnown && mayBeTooBig(object)
}

// checkUnparsedCRDs is [checkClientSideApply] under refit check, for the CRDs that nothing else has parsed.
func checkUnparsedCRDs(c *Context, _ *Release) (found []finding.Finding) {
	if !c.ValidateAll {
		return nil
	}
	for _, object := range c.Release.Objects() {
		if fits, isKnown := c.vendor.crdFits()[object]; isKnown && !fits && !c.Needs(object) {
			found = append(found, TooBig(object.ID).In("", locate(object)))
		}
	}
	return found
}

// checkClientSideApply reports an object that kubectl apply cannot record. A render says so only if the overlay is the cause.
func checkClientSideApply(c *Context, o *Object) []finding.Finding {
	isPatched := len(c.Matches.PatchesOf(o.Source)) > 0
	if !c.ValidateAll && o.Result == o.Vendor || !isPatched && !mayBeTooBig(o.Source) || validate.FitsClientSideApply(o.Result) {
		return nil
	}
	f := TooBig(o.ID)
	switch {
	case o.Result != o.Vendor && validate.FitsClientSideApply(o.Vendor):
		return one(o.blamePatch(c, f, nil))
	case c.ValidateAll:
		return one(f.In("", o.Locate(nil)))
	}
	return nil
}

// TooBig says that an object needs a server-side apply.
func TooBig(id kube.ID) finding.Finding {
	return finding.New(finding.TooBig, id, "it is too big for the annotation in which a client-side apply keeps its copy").
		WithHint("use kubectl apply --server-side")
}

// checkRecreate reports a switch to Recreate. Unless the vendor states rollingUpdate, the server has filled
// it in, so no server-side apply owns it or takes it away, and the server refuses it beside Recreate.
func checkRecreate(c *Context, w *Workload) []finding.Finding {
	path := tree.Keys("spec", "strategy", "type")
	isOwned := !w.Vendor.Value.Get("spec", "strategy", "rollingUpdate").IsUnset()
	isSwitched := w.Result.Value.At(path).Text() == "Recreate" && w.Vendor.Value.At(path).Text() != "Recreate"
	if w.Result.Builtin != "Deployment" || !isSwitched || isOwned {
		return nil
	}
	f := finding.New(finding.Immutable, w.ID, "server-side apply refuses Recreate over a Deployment that is running with a rolling update").As(finding.Note)
	return one(w.blame(c, AdviseSwitch(f, w.Result.ID, "strategy", "Recreate"), path))
}
