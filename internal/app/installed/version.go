package installed

import (
	"path"
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/live"
	"refit/internal/yaml/tree"
)

const versionLabel = "app.kubernetes.io/version"

// otherVersion warns, once, if the last apply itself had another version than the vendor's file.
func otherVersion(objects []forked, cluster, vendor string) []finding.Finding {
	for _, o := range objects {
		for _, c := range o.Changes {
			if what, wanted, running := versionsIn(c, o.hasVersion); !c.IsHandEdit && wanted != "" && running != "" && wanted != running {
				f := finding.New(finding.Suspect, kube.ID{}, "%s seems to run another version than %s, so the overlay would pin that version and undo the vendor's changes", cluster, vendor)
				f = f.WithDetail("%s was installed with %s %s, not %s", o.ID, what, running, wanted)
				return []finding.Finding{f.WithHint("capture against the release that is installed, and then run refit upgrade")}
			}
		}
	}
	return nil
}

// versionsIn reads a change of the version label or, in an object without one, of an image's tag.
// Under the vendor's own label, another tag is someone's choice.
func versionsIn(c live.Change, hasLabel bool) (what, wanted, running string) {
	wanted, running = c.Texts()
	if slices.Equal(c.Path, tree.Keys("metadata", "labels", versionLabel)) {
		return "the version label", wanted, running
	}
	last := len(c.Path) - 1
	isItemsImage := last > 0 && c.Path[last-1].IsIndex && c.Path[last].Key == "image"
	old, now := kube.ParseImage(wanted), kube.ParseImage(running)
	if name := path.Base(old.Repository); !hasLabel && isItemsImage && name == path.Base(now.Repository) {
		return "the image " + name + " at", old.Tag, now.Tag
	}
	return "", "", ""
}
