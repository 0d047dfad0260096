package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"refit/internal/config/rules"
	"refit/internal/engine/assess"
	"refit/internal/external/cluster"
	"refit/internal/external/source"
	"refit/internal/kube/snapshot"
	"refit/internal/text/textfmt"
)

// ClusterConfig returns the cluster that the options choose.
func (o Options) ClusterConfig() cluster.Config {
	return cluster.Config{Kubeconfig: o.Kubeconfig, Context: o.Context, Timeout: o.RequestTimeout}
}

func (w *Workspace) readCluster(ctx context.Context, options Options) error {
	config := options.ClusterConfig()
	switch {
	case options.Cluster && options.Nodes != "" && !options.NeedsCluster:
		return errors.New("--nodes and --cluster both give a node list; use one")
	case !options.Cluster && options.Kubeconfig+options.Context != "":
		return errors.New("--kubeconfig and --context only choose the cluster for --cluster; add that")
	case options.Nodes != "":
		return w.readNodeList(ctx, options.Reader, options.Nodes)
	case options.Cluster && !options.NeedsCluster:
		config.Alternative = "give a node list with --nodes"
		return w.readLiveCluster(ctx, config)
	case options.Cluster && slices.Contains(w.Overlay.SplitProfiles(options.Profile), AutoProfile):
		return w.readLiveCluster(ctx, config)
	}
	return nil
}

func (w *Workspace) readNodeList(ctx context.Context, reader source.Reader, location string) error {
	files, err := reader.Read(ctx, []string{location})
	if err != nil {
		return err
	}
	if len(files) != 1 {
		return fmt.Errorf("%s is a folder; --nodes takes one file, from kubectl get nodes -o yaml", location)
	}
	if files[0].Path != "" {
		w.inputs = append(w.inputs, files[0].Path)
	}
	if w.given, err = parseNodes(files[0]); err != nil {
		return err
	}
	return w.checkHasNodes(w.given)
}

func (w *Workspace) readLiveCluster(ctx context.Context, config cluster.Config) error {
	client, err := cluster.Connect(config)
	if err != nil {
		return err
	}
	known, err := client.Snapshot(ctx)
	if err != nil {
		return err
	}
	w.given = assess.NewCluster(client.Context, known)
	if len(known.Forbidden) > 0 {
		w.narrowed = &narrowedCluster{client, known}
	}
	return w.checkHasNodes(w.given)
}

// narrowedCluster is a live cluster of which the user may not list everything.
type narrowedCluster struct {
	client *cluster.Client
	known  *snapshot.Snapshot
}

// readOwnNamespaces asks a narrowed cluster again, about each namespace that the release's pods go to.
func (w *Workspace) readOwnNamespaces(ctx context.Context) error {
	if w.narrowed == nil {
		return nil
	}
	sections, err := w.Overlay.Active(w.Profile)
	if err != nil {
		return err
	}
	moves, namespaces := map[string]string{}, map[string]bool{}
	for _, section := range sections {
		for _, move := range section.Namespaces.Fields() {
			moves[move.Key] = move.Value.Text()
		}
		moves[""] = cmp.Or(section.Namespace, moves[""])
	}
	for _, slot := range w.Release.Slots() {
		namespaces[cmp.Or(moves[slot.ID.Namespace], slot.ID.Namespace)] = true
	}
	for _, namespace := range slices.Sorted(maps.Keys(namespaces)) {
		if len(validation.IsDNS1123Label(namespace)) > 0 {
			continue
		}
		if err := w.narrowed.client.ReadNamespace(ctx, w.narrowed.known, namespace); err != nil {
			return err
		}
	}
	w.given = assess.NewCluster(w.given.Name, w.narrowed.known)
	return nil
}

func parseNodes(file source.File) (*assess.Cluster, error) {
	known, err := snapshot.Parse(file.Name, file.Text)
	if err != nil {
		return nil, err
	}
	return assess.NewCluster(file.Name, known), nil
}

// checkHasNodes refuses a cluster on which nothing could ever run, which is more likely the wrong one.
func (w *Workspace) checkHasNodes(c *assess.Cluster) error {
	if c.IsEmpty() && !slices.ContainsFunc(w.Overlay.Sections(), func(s *rules.Section) bool { return len(s.Pools) > 0 }) {
		return fmt.Errorf("%s: the cluster has no nodes; check that this is the one you meant, or list what its autoscaler starts under pools", textfmt.Printable(c.Name))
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
	named, err := w.library.clusters.get(path, func() (*assess.Cluster, error) {
		file, err := source.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("%s names a node list that cannot be read: %w", w.namerOf(path), err)
		}
		return parseNodes(file)
	})
	if err != nil {
		return nil, err
	}
	return named, w.checkHasNodes(named)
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
