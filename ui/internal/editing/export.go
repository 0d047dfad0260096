package editing

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"refit/internal/app"
	"refit/internal/app/export"
	"refit/internal/external/safefile"
	"refit/internal/finding"
	"refit/internal/text/textfmt"
)

// manifest is the format that refit render writes.
const manifest export.Format = "manifest"

// exports says of each format what it is, and where it goes unless the user says otherwise.
var exports = map[export.Format]struct{ about, path string }{
	manifest:         {"the patched release, for kubectl apply", "patched.yaml"},
	export.Split:     {"a folder with one file for each object", "manifests"},
	export.Kustomize: {"a folder with the vendor's base and patches", "kustomize"},
	export.Flux:      {"patches for a Kustomization or HelmRelease", "flux-patches.yaml"},
	export.Terraform: {"a JSON map of objects, for for_each", "manifests.json"},
}

// CheckExportable returns why the result must not leave refit.
func (v *View) CheckExportable() error {
	if n := finding.Count(v.Findings, finding.Error); n > 0 {
		return fmt.Errorf("the result has %s", textfmt.Count(n, "error"))
	}
	return nil
}

// ExportForm asks for a format and a path, which [Session.Export] takes. Its edit changes nothing.
func (s *Session) ExportForm(offered string) *Form {
	format := Field{Name: "format", Asked: true, Closed: true, Help: "Every format holds the same objects. refit render and refit export make them again from the saved overlay."}
	for _, f := range append([]export.Format{manifest}, export.Formats...) {
		format.Options = append(format.Options, Option{Text: string(f), Note: exports[f].about})
	}
	form := &Form{Title: "Export", Verb: "export", Answers: Answers{"format": string(manifest), "path": offered}}
	form.Fields = func(a Answers) []Field {
		path := PathField("path", ".", "The file or folder to write. An input is never overwritten.")
		path.Placeholder = exports[formatOf(a)].path
		return []Field{format, path}
	}
	form.Edit = func(a Answers) (Edit, string, error) {
		path, verb := exportPath(a), "write "
		if path == "-" {
			return Edit{}, "", errors.New("stdout takes the manifest on leaving, if you start refit with -o -")
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			verb = "write into the existing "
		} else if err == nil {
			verb = "replace the existing "
		}
		return Edit{State: s.now.State}, verb + path, s.now.files.CheckOutput(path)
	}
	return form
}

func formatOf(a Answers) export.Format { return cmp.Or(export.Format(a["format"]), manifest) }

func exportPath(a Answers) string { return cmp.Or(ExpandHome(a["path"]), exports[formatOf(a)].path) }

// Export writes the current result as the answers to [Session.ExportForm] say, and returns what it did.
func (s *Session) Export(a Answers) (string, error) {
	path := exportPath(a)
	if err := cmp.Or(s.now.CheckExportable(), s.now.files.CheckOutput(path)); err != nil {
		return "", err
	}
	if formatOf(a) == manifest {
		return "wrote the patched manifest to " + path, safefile.Write(path, []byte(s.now.Manifest()))
	}
	return app.Export(s.now.files, s.now.Result, app.ExportOptions{Format: formatOf(a), Path: path})
}
