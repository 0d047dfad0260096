package app

import (
	"context"
	"fmt"

	"refit/internal/engine/assess"
	"refit/internal/external/cluster"
	"refit/internal/external/source"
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
	text := known.Text()
	if len(text) > source.MaxSize {
		return "", nil, fmt.Errorf("the snapshot would be larger than the %d MiB that --nodes reads; use check --cluster", source.MaxSize>>20)
	}
	return text, assess.NewCluster(client.Context, known).MissingPermissions(), nil
}
