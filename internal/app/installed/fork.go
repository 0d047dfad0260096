package installed

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/live"
	"refit/internal/kube/release"
	"refit/internal/kube/relocate"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// Fork is a vendor's release with the edits that its installed objects have, and without what the cluster filled in.
type Fork struct {
	Release *release.Release
	// Edits has an entry for each object that differs.
	Edits []Edits
	Gaps  []finding.Finding
	// OtherVersion has a warning if what was installed seems to be another version of the release.
	OtherVersion []finding.Finding
	// ReadNothing is set if no object was there to compare.
	ReadNothing bool
}

// Edits is how one object differs from the vendor's.
type Edits struct {
	ID       kube.ID
	IsAbsent bool
	Changes  []live.Change
}

type forked struct {
	Edits
	state State
	text  string
	// hasVersion is set if the vendor labels the object with its version.
	hasVersion bool
}

// ForkOf reads a release from where it is installed.
func ForkOf(ctx context.Context, vendor *release.Release, source Source) (*Fork, error) {
	mover := relocate.NewSurvey(vendor).Mover(source.Moves(vendor), "")
	all, err := Each(ctx, vendor.Objects(), func(ctx context.Context, o *release.Object) (forked, error) {
		wanted := mover.Move(o.Parse())
		// Of several with one identity, only the last stays in a cluster.
		if vendor.Find(o.ID) != o || !IsNamed(wanted) {
			return forked{state: Unknown, text: wanted.String()}, nil
		}
		found, err := source.Find(ctx, o, wanted)
		return fork(found, wanted), err
	})
	if err != nil {
		return nil, err
	}
	result := &Fork{Gaps: source.Gaps()}
	var texts []string
	var notServed []kube.ID
	var present, absent int
	for _, f := range all {
		switch {
		case f.IsAbsent:
			absent++
		case f.state == Present:
			present++
		case f.state == NotServed:
			notServed = append(notServed, f.ID)
		}
		if !f.IsAbsent {
			texts = append(texts, f.text)
		}
		if f.IsAbsent || len(f.Changes) > 0 {
			result.Edits = append(result.Edits, f.Edits)
		}
	}
	if _, isSaved := source.(*Saved); isSaved && present == 0 {
		return nil, fmt.Errorf("%s and %s have no object in common; name the release that is installed", vendor.Name(), source.Name())
	} else if absent > present {
		return nil, fmt.Errorf("%s lacks most objects of %s, such as %s; check the context and the release, or give the namespace that it is in with --namespace",
			source.Name(), vendor.Name(), all[slices.IndexFunc(all, func(f forked) bool { return f.IsAbsent })].ID)
	}
	if items := namesOf(notServed); len(items) > 0 {
		f := finding.New(finding.PassedOver, kube.ID{}, "%s does not serve the apiVersion of %s, so that is not compared", source.Name(), textfmt.Join(items, "and", mostNamed))
		f.Items = items
		result.Gaps = append(result.Gaps, f.WithHint("drop from the overlay what you do not install"))
	}
	result.OtherVersion, result.ReadNothing = otherVersion(all, source.Name(), vendor.Name()), present == 0
	result.Release, err = release.Parse(release.File{Name: source.Name(), Text: strings.Join(texts, "\n---\n")})
	return result, err
}

func fork(found Found, wanted *tree.Value) forked {
	f := forked{Edits: Edits{ID: found.ID}, state: found.State, hasVersion: wanted.Get("metadata", "labels", versionLabel) != nil}
	switch found.State {
	case Present:
		wanted, f.Changes = found.Edits(wanted)
	case Absent:
		// One that has run is often deleted, which is no edit.
		f.IsAbsent = !found.ID.HasKind("Job.batch") && !found.ID.HasKind("Pod.")
	}
	f.text = wanted.String()
	return f
}
