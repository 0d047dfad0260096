package status

import (
	"crypto/sha256"
	"slices"
	"strings"

	"refit/internal/app/report"
	"refit/internal/app/workspace"
	"refit/internal/engine"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
)

// heldObject is an object as it comes out.
type heldObject struct {
	id kube.ID
	// added is zero for the vendor's objects.
	added addition
}

// addition tells one of the user's own objects from another: by its file, and by what the rules make of it.
type addition struct {
	file   string
	result [sha256.Size]byte
}

func heldBy(result *engine.Result, library *workspace.Library) (held []heldObject) {
	for _, object := range result.Release.Objects() {
		id, isKept := result.IDOf(object)
		// No name ends in a dash, so that is a generateName.
		if !isKept || id.Name == "" || strings.HasSuffix(id.Name, "-") {
			continue
		}
		// A part of the release's text would keep all of it in memory.
		id.Name, id.Namespace, id.Kind, id.Group = strings.Clone(id.Name), strings.Clone(id.Namespace), strings.Clone(id.Kind), strings.Clone(id.Group)
		next := heldObject{id: id}
		if object.IsOwn() {
			next.added = addition{library.Identity(object.Document.File.Name), sha256.Sum256([]byte(result.Parse(object).Canonical()))}
		}
		held = append(held, next)
	}
	return held
}

// holder is one overlay's claim to an object.
type holder struct {
	*checked
	run   *profileRun
	added addition
}

// clashesWith reports whether both may apply the object to one cluster, each in its own way.
func (h holder) clashesWith(other holder) bool {
	isOneObject := h.added.file != "" && h.added == other.added
	isOneRelease := h.checked == other.checked || h.extends[other.identity] || other.extends[h.identity]
	isElsewhere := h.run.nodes != "" && other.run.nodes != "" && h.run.nodes != other.run.nodes
	return !isOneObject && !isOneRelease && !isElsewhere && !h.run.allowsDuplicates && !other.run.allowsDuplicates
}

// findDuplicates warns each overlay of the objects that an earlier one holds too. Under a profile that it lacks, an overlay is its base.
func findDuplicates(all []*checked, choice string) {
	type claim struct {
		overlay *checked
		id      kube.ID
	}
	inBase := map[claim]bool{}
	for _, profile := range profileNames(all, choice) {
		holders := map[kube.ID][]holder{}
		for _, c := range all {
			at := slices.IndexFunc(c.Profiles, func(p report.ProfileStatus) bool { return p.Name == profile })
			if len(c.runs) == 0 {
				continue
			}
			run := &c.runs[max(at, 0)]
			for _, object := range run.objects {
				h := holder{c, run, object.added}
				rivals := h.rivalsAmong(holders[object.id])
				holders[object.id] = append(holders[object.id], h)
				if len(rivals) == 0 {
					continue
				}
				if at >= 0 {
					c.Profiles[at].Warnings++
				}
				if !inBase[claim{c, object.id}] {
					inBase[claim{c, object.id}] = profile == ""
					c.Findings = append(c.Findings, duplicate(c.Path, profile, object.id, rivals))
				}
			}
		}
	}
}

func (h holder) rivalsAmong(earlier []holder) (paths []string) {
	for _, other := range earlier {
		if h.clashesWith(other) && !slices.Contains(paths, other.Path) {
			paths = append(paths, other.Path)
		}
	}
	return paths
}

func duplicate(path, profile string, id kube.ID, rivals []string) finding.Finding {
	f := finding.New(finding.DuplicateObject, id, "it is also in the result of %s, so one apply overwrites the other", textfmt.Join(rivals, "and", 3))
	f.Profile = profile
	return f.WithHint("drop it from one with an objects rule or, if they are for different clusters, add allow: [%s]", f.Code).In("", finding.Location{File: path})
}

func profileNames(all []*checked, choice string) []string {
	status := report.Status{Profile: choice}
	for _, c := range all {
		status.Overlays = append(status.Overlays, c.OverlayStatus)
	}
	return status.ProfileNames()
}
