package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"refit/internal/config/rules"
	"refit/internal/engine/assess"
	"refit/internal/external/cluster"
	"refit/internal/external/source"
	"refit/internal/kube/placement"
)

// ClusterConfig returns the cluster that the options choose.
func (o Options) ClusterConfig() cluster.Config {
	return cluster.Config{Kubeconfig: o.Kubeconfig, Context: o.Context, Timeout: o.RequestTimeout}
}

func (w *Workspace) readCluster(ctx context.Context, options Options) error {
	switch {
	case options.Cluster && options.Nodes != "":
		return errors.New("--nodes and --cluster both give a node list; use one")
	case !options.Cluster && options.Kubeconfig+options.Context != "":
		return errors.New("--kubeconfig and --context only choose the cluster for --cluster; add that")
	case options.Cluster:
		live, err := cluster.Read(ctx, options.ClusterConfig())
		if err != nil {
			return err
		}
		classes := map[string]cluster.Classes{"PriorityClass": live.PriorityClasses, "RuntimeClass": live.RuntimeClasses}
		w.given = &assess.Cluster{Name: live.Context, Nodes: live.Nodes, ServerVersion: live.Version, HasClass: func(kind, name string) (bool, string) {
			return !classes[kind].Lacks(name), classes[kind].Unknown
		}}
	case options.Nodes != "":
		files, err := options.Reader.Read(ctx, []string{options.Nodes})
		if err != nil {
			return err
		}
		if len(files) != 1 {
			return fmt.Errorf("%s is a folder; --nodes takes one file, from kubectl get nodes -o yaml", options.Nodes)
		}
		w.given, err = w.parseNodes(files[0])
		return err
	}
	return nil
}

func (w *Workspace) parseNodes(file source.File) (*assess.Cluster, error) {
	nodes, err := placement.ParseNodes(file.Name, []byte(file.Text))
	if err != nil {
		return nil, err
	}
	if file.Path != "" {
		w.inputs = append(w.inputs, file.Path)
	}
	return &assess.Cluster{Name: file.Name, Nodes: nodes}, nil
}

func (w *Workspace) chooseProfile(choice string) error {
	names := w.Overlay.SplitProfiles(choice)
	auto := slices.Index(names, "auto")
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
	}
	names[auto] = known.Nodes.Topology()
	w.Profile = rules.JoinProfiles(names...)
	if _, err := w.Overlay.Active(w.Profile); err != nil {
		return fmt.Errorf("%s: --profile auto picks %q for %s, and there is no such profile; add it, even if it is empty: %[2]s: {}",
			w.OverlayPath, names[auto], known.Name)
	}
	return nil
}

// GivenCluster returns the cluster of --nodes or --cluster, or nil.
func (w *Workspace) GivenCluster() *assess.Cluster { return w.given }

// ClusterFor returns a profile's cluster, or nil if it has none. --nodes and --cluster
// count for the chosen profile; the others have what the overlay names.
func (w *Workspace) ClusterFor(profile string) (*assess.Cluster, error) {
	if w.given != nil && profile == w.Profile {
		return w.given, nil
	}
	return w.NamedCluster(w.Overlay.NodesFile(profile))
}

// NamedCluster returns the cluster of a node list that an overlay names, as [rules.Overlay.NodesFile] gives it, or for "" nil.
func (w *Workspace) NamedCluster(path string) (*assess.Cluster, error) {
	if path == "" {
		return nil, nil
	}
	return w.library.clusters.get(path, func() (*assess.Cluster, error) {
		file, err := source.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("%s names a node list that cannot be read: %w", w.namerOf(path), err)
		}
		return w.parseNodes(file)
	})
}

// namerOf returns the overlay whose nodes key leads to path.
func (w *Workspace) namerOf(path string) string {
	for _, section := range w.Overlay.Sections() {
		if rules.Beside(section.Origin.File, section.Nodes) == path {
			return section.Origin.File
		}
	}
	return w.OverlayPath
}
