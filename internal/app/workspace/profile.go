package workspace

import (
	"errors"
	"fmt"
	"slices"

	"refit/internal/config/rules"
)

// AutoProfile stands for the profile that is named after the nodes' topology.
const AutoProfile = "auto"

// chooseProfile checks a choice of profiles, and resolves [AutoProfile] in it.
func (w *Workspace) chooseProfile(choice string) error {
	names := w.Overlay.SplitProfiles(choice)
	auto := slices.Index(names, AutoProfile)
	if auto >= 0 {
		names[auto] = ""
	}
	w.Profile = rules.JoinProfiles(names...)
	if _, err := w.Overlay.Active(w.Profile); err != nil || auto < 0 {
		return err
	}
	known, err := w.ClusterFor(w.Profile)
	if err != nil {
		return err
	}
	if known == nil {
		return errors.New("--profile auto needs a node list; add --nodes FILE or --cluster")
	} else if known.Nodes == nil {
		return errors.New("--profile auto needs a node list; " + known.HiddenNodesHint())
	}
	names[auto] = known.Nodes.Topology()
	w.Profile = rules.JoinProfiles(names...)
	if _, err := w.Overlay.Active(w.Profile); err != nil {
		return fmt.Errorf("%s: --profile auto picks %q for %s, and there is no such profile; add it, even if it is empty: %[2]s: {}",
			w.OverlayPath, names[auto], known.Name)
	}
	return nil
}
