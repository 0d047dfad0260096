package release

import (
	"cmp"
	"slices"
	"strings"

	"refit/internal/kube"
)

// Vendor returns the release without the objects that have joined it.
func (r *Release) Vendor() *Release { return cmp.Or(r.vendor, r) }

// ParseOwn reads the user's own objects, for [Release.With]. However a file was saved, it has the vendor's line ends there.
func (r *Release) ParseOwn(files ...File) (*Release, error) {
	files = slices.Clone(files)
	firstLine, _, _ := strings.Cut(r.files[0].Text, "\n")
	for i, file := range files {
		files[i].Own, files[i].Text = true, strings.ReplaceAll(strings.TrimPrefix(file.Text, byteOrderMark), "\r\n", "\n")
		if strings.HasSuffix(firstLine, "\r") {
			files[i].Text = strings.ReplaceAll(files[i].Text, "\n", "\r\n")
		}
	}
	return (&Release{kinds: r.kinds, vendor: r.Vendor()}).parse(files)
}

// With returns the vendor's release with the user's own objects among its documents, each where a first
// apply needs it. It parses nothing, and shares every document with the release that it came from.
func (r *Release) With(own ...*Release) *Release {
	vendor := r.Vendor()
	if len(own) == 0 {
		return vendor
	}
	joined := &Release{
		inputs: vendor.inputs, kinds: vendor.kinds, vendor: vendor,
		files: slices.Clip(vendor.files), notices: slices.Clip(vendor.notices),
	}
	var added []*Document
	for _, part := range own {
		joined.files, joined.notices = append(joined.files, part.files...), append(joined.notices, part.notices...)
		added = append(added, slices.DeleteFunc(slices.Clone(part.documents), isBlank)...)
	}
	slices.SortStableFunc(added, func(a, b *Document) int { return cmp.Compare(a.firstStage(), b.firstStage()) })
	places, taken := map[kube.ID]int{}, 0
	for _, document := range added {
		at := vendor.placeFor(document, places)
		if at > taken {
			joined.documents, taken = append(joined.documents, vendor.documents[taken:at]...), at
		}
		joined.documents = append(joined.documents, document)
	}
	joined.documents = append(joined.documents, vendor.documents[taken:]...)
	for _, document := range joined.documents {
		joined.addObjects(document.Objects)
	}
	joined.namesakes = namesakesAmong(joined.objects)
	return joined
}

func isBlank(d *Document) bool { return len(d.Objects) == 0 && d.Parse().Value().IsEmpty() }

func (d *Document) firstStage() kube.Stage {
	if len(d.Objects) == 0 {
		return kube.StageOf(kube.ID{}, false)
	}
	return slices.MinFunc(d.Objects, func(a, b *Object) int { return cmp.Compare(a.Stage(), b.Stage()) }).Stage()
}

// placeFor returns how many of the vendor's documents go before one of the user's: those up to the first of a
// later stage, and then any more that hold what it needs. known has the answers so far, by kind.
func (r *Release) placeFor(own *Document, known map[kube.ID]int) (at int) {
	if len(own.Objects) == 0 {
		return len(r.documents)
	}
	first := own.firstStage()
	for _, object := range own.Objects {
		kind := kube.ID{Group: object.ID.Group, Kind: object.ID.Kind}
		if object.Stage() != first {
			continue
		}
		if _, isKnown := known[kind]; !isKnown {
			known[kind] = r.placeOf(object)
		}
		at = max(at, known[kind])
	}
	return at
}

func (r *Release) placeOf(own *Object) int {
	stage := own.Stage()
	at := slices.IndexFunc(r.documents, func(d *Document) bool {
		return slices.ContainsFunc(d.Objects, func(o *Object) bool { return o.Stage() > stage })
	})
	if at < 0 {
		return len(r.documents)
	}
	for i := len(r.documents); i > at; i-- {
		if slices.ContainsFunc(r.documents[i-1].Objects, own.mayNeed) {
			return i
		}
	}
	return at
}

// mayNeed reports whether creating o could fail before other exists. It goes by kinds, since rules may change names.
func (o *Object) mayNeed(other *Object) bool {
	switch other.ID.FullKind() {
	case "Namespace":
		return !kube.IsClusterScoped(o.ID.FullKind())
	case "CustomResourceDefinition":
		return !o.ID.IsBuiltin()
	case "Role", "ClusterRole":
		if strings.HasSuffix(o.ID.Kind, "RoleBinding") {
			return true
		}
	}
	return o.Stage() == kube.WorkloadStage && other.Stage() < kube.WorkloadStage
}
