// Package export writes a result in the forms that other deployment tools take.
package export

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"refit/internal/engine"
	"refit/internal/external/safefile"
	"refit/internal/finding"
	"refit/internal/text/textfmt"
)

// Format is one of the forms of an export.
type Format string

// The formats.
const (
	Split     Format = "split"
	Kustomize Format = "kustomize"
	Flux      Format = "flux"
	Terraform Format = "terraform"
)

// Formats lists every format.
var Formats = []Format{Split, Kustomize, Flux, Terraform}

// IsFolder reports whether the format is a folder of files rather than one file.
func (f Format) IsFolder() bool { return f == Split || f == Kustomize }

// Options says what to write, and where.
type Options struct {
	Format Format
	// Path is a folder or a file, as the format needs. For a file, "" and "-" mean Stdout.
	Path   string
	Stdout io.Writer
	// SourceURL is the base of a kustomize export. Without it, the release is copied.
	SourceURL string
	// MayWrite is asked before any file is written or removed.
	MayWrite func(path string) error
}

// product is a finished export that is not yet on disk.
type product struct {
	// files has paths inside the folder, or is one file with no path.
	files []safefile.File
	// content says what the files hold, and notes what the user should know about them.
	content string
	notes   []string
}

// Write exports a result, and returns one line that says what it did. On failure
// it writes nothing.
func Write(result *engine.Result, options Options) (summary string, err error) {
	if finding.Fails(result.Findings, false) {
		return "", errors.New("the result has errors; fix them before you export it")
	}
	made, err := build(result, options)
	if err != nil {
		return "", err
	}
	place, toStdout := options.Path, options.Path == "" || options.Path == "-"
	switch {
	case toStdout && options.Format.IsFolder():
		return "", fmt.Errorf("a %s export is a folder; name one with -o", options.Format)
	case toStdout && options.Stdout == nil:
		return "", fmt.Errorf("a %s export is a file; name one", options.Format)
	case toStdout:
		place = "stdout"
		_, err = options.Stdout.Write(made.files[0].Data)
	case options.Format.IsFolder():
		var notes []string
		notes, err = folder{options.Path, options.MayWrite}.replace(made.files)
		made.notes = append(notes, made.notes...)
	default:
		if err = options.MayWrite(options.Path); err == nil {
			err = safefile.Write(options.Path, made.files[0].Data)
		}
	}
	if err != nil {
		return "", err
	}
	return textfmt.Printable(strings.Join(append([]string{"wrote " + made.content + " to " + place}, made.notes...), "; ")), nil
}

func build(result *engine.Result, options Options) (product, error) {
	switch options.Format {
	case Split:
		return split(result), nil
	case Kustomize:
		return kustomize(result, options.SourceURL)
	case Flux:
		return flux(result)
	case Terraform:
		return terraform(result), nil
	}
	return product{}, fmt.Errorf("unknown export format %q", options.Format)
}

func file(name, text string) safefile.File { return safefile.File{Path: name, Data: []byte(text)} }

// note words a remark about some objects or files, and is empty if there are none.
func note(format string, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	return []string{fmt.Sprintf(format, textfmt.Join(names, "and", 3))}
}
