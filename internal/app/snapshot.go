package app

import (
	"context"

	"refit/internal/engine/assess"
	"refit/internal/external/cluster"
	"refit/internal/finding"
)

// Snapshot reads a live cluster, and returns the text of a file for --nodes, with what it had to leave out.
func Snapshot(ctx context.Context, config cluster.Config) (string, []finding.Finding, error) {
	client, err := cluster.Connect(config)
	if err != nil {
		return "", nil, err
	}
	known, err := client.Snapshot(ctx)
	if err != nil {
		return "", nil, err
	}
	return known.Text(), assess.NewCluster(client.Context, known).MissingPermissions(), nil
}
