package app

import (
	"context"
	"slices"

	"refit/internal/app/installed"
	"refit/internal/app/plan"
	"refit/internal/engine"
	"refit/internal/engine/assess"
	"refit/internal/finding"
	"refit/internal/kube"
)

// Plan says what applying the result would do to a live cluster, which it only reads.
func Plan(ctx context.Context, in engine.Input, target installed.Target) (*plan.Plan, error) {
	cluster, err := installed.Connect(target)
	if err != nil {
		return nil, err
	}
	if _, err := cluster.APIs(ctx); err != nil {
		return nil, err
	}
	version, _ := cluster.Version(ctx) // some proxies hide it
	in.AssumedVersion = kube.ParseVersion(version)
	result, err := Render(in)
	if err != nil {
		return nil, err
	}
	// Nodes and pods are dear to list, so they are read only for an overlay that counts nodes.
	if in.Cluster == nil && slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Code == finding.NeedsNodes }) {
		known, err := cluster.Snapshot(ctx)
		if err != nil {
			return nil, err
		}
		in.Cluster = assess.NewCluster(cluster.Context, known)
		if result, err = Render(in); err != nil {
			return nil, err
		}
	}
	return plan.Make(ctx, cluster, in, result)
}
