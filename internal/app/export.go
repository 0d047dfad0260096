package app

import (
	"io"

	"refit/internal/app/export"
	"refit/internal/app/workspace"
	"refit/internal/engine"
)

// ExportOptions says what to export, and where.
type ExportOptions struct {
	Format export.Format
	// Path is a folder or a file, as the format needs. For a file, "" and "-" mean Stdout.
	Path   string
	Stdout io.Writer
	// CopyBase copies the release into a kustomize export even if it has a URL.
	CopyBase bool
}

// Export writes a result in another tool's form, and returns one line that says what it did.
func Export(w *workspace.Workspace, result *engine.Result, options ExportOptions) (summary string, err error) {
	target := export.Options{Format: options.Format, Path: options.Path, Stdout: options.Stdout, MayWrite: w.CheckOutput}
	if !options.CopyBase {
		target.SourceURL = w.PublicURL()
	}
	return export.Write(result, target)
}
