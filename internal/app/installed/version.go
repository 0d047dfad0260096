package installed

import (
	"path"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/live"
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
	wanted, running = strings.Trim(c.Old, `"'`), strings.Trim(c.New, `"'`)
	if c.Field == "metadata.labels."+versionLabel {
		return "the version label", wanted, running
	}
	old, now := kube.ParseImage(wanted), kube.ParseImage(running)
	if name := path.Base(old.Repository); !hasLabel && strings.HasSuffix(c.Field, "].image") && name == path.Base(now.Repository) {
		return "the image " + name + " at", old.Tag, now.Tag
	}
	return "", "", ""
}
