// Package krm speaks the protocol of a KRM function: a ResourceList comes in with the overlay
// as its functionConfig, and goes out with its items edited and with results.
package krm

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// ConfigName stands for the overlay's file in messages.
const ConfigName = "functionConfig"

const itemsName = "items"

// Request is the ResourceList that a function was given.
type Request struct {
	document *yamledit.Document
}

// Parse reads a ResourceList.
func Parse(text string) (*Request, error) {
	const hint = "refit fn is for kustomize or kpt to run, so for a manifest use refit render"
	chunks, err := yamledit.Split(text)
	chunks = slices.DeleteFunc(chunks, func(c yamledit.Chunk) bool { return strings.TrimSpace(c.Body) == "" })
	if err != nil || len(chunks) != 1 {
		return nil, errors.New("stdin is not one ResourceList; " + hint)
	}
	document, err := yamledit.Parse(chunks[0].Body)
	if err != nil {
		return nil, fmt.Errorf("stdin: %w", err)
	}
	if document.Value().Get("kind").Text() != "ResourceList" {
		return nil, errors.New("stdin is not a ResourceList; " + hint)
	}
	return &Request{document}, nil
}

// Overlay reads the function's config.
func (r *Request) Overlay() (*rules.Overlay, error) {
	if r.document.Value().Get(ConfigName).Kind() != tree.Map {
		return nil, errors.New("the ResourceList has no functionConfig; give the overlay as the function's config")
	}
	return rules.Parse(ConfigName, r.document.Excerpt(tree.Keys(ConfigName)))
}

// Response is the edited items, and what refit has to say about them.
type Response struct {
	Findings []finding.Finding

	request *Request
	edited  *tree.Value
	// objects holds each item as it came in, by the identity that the findings use.
	objects objectIndex
}

// Apply lays in.Overlay over the items. Rules use the vendor's names, so a name that kustomize
// has changed is put back for the while, unless the rules fit only the new names.
func (r *Request) Apply(in engine.Input) (*Response, error) {
	list := r.document.Value()
	if items := list.Get("items"); items.IsUnset() || items.Kind() == tree.List && items.Len() == 0 {
		note := finding.New(finding.PassedOver, kube.ID{}, "there are no items, so no rule was tried")
		return &Response{Findings: []finding.Finding{note}, request: r, edited: list}, nil
	}
	restored := list.With("items", list.Get("items").MapItems(withVendorName))
	response, err := r.applyTo(restored, in)
	if err != nil || restored == list || !slices.ContainsFunc(response.Findings, isMiss) {
		return response, err
	}
	if asNamed, err := r.applyTo(list, in); err == nil && !slices.ContainsFunc(asNamed.Findings, isMiss) {
		return asNamed, nil
	}
	return response, nil
}

func isMiss(f finding.Finding) bool { return f.Code == finding.NoMatch || f.Code == finding.Ambiguous }

// applyTo edits list, which is the request's but for the names of its items.
func (r *Request) applyTo(list *tree.Value, in engine.Input) (*Response, error) {
	var err error
	if in.Release, err = release.Parse(release.File{Name: itemsName, Text: r.textOf(list)}); err != nil {
		return nil, err
	}
	result, err := engine.Apply(in)
	if err != nil {
		return nil, err
	}
	response := &Response{Findings: withoutLines(result.Findings), request: r, edited: r.document.Value(), objects: objectIndex{}}
	for _, object := range slices.Backward(result.Release.Vendor().Objects()) { // so that a drop shifts no later path
		given := r.document.Value().At(object.Path)
		response.objects[object.ID] = given
		if result.Outcome(object).Changed {
			response.edited = response.edited.Set(object.Path, withBookkeeping(result.Parse(object), list.At(object.Path), given))
		}
	}
	response.edited = withAdded(response.edited, result)
	return response, nil
}

// withAdded puts the overlay's own objects before or after the items.
func withAdded(list *tree.Value, result *engine.Result) *tree.Value {
	if result.Release == result.Release.Vendor() {
		return list
	}
	var items []*tree.Value
	rest := list.Get("items").Items()
	for _, object := range result.Release.Objects() {
		if !object.IsOwn() {
			items, rest = append(items, rest...), nil
		} else if value := result.Parse(object); value != nil {
			items = append(items, value)
		}
	}
	return list.With("items", tree.NewList(items...))
}

// withoutLines swaps lines that count in text which the user never sees for paths in the overlay.
func withoutLines(findings []finding.Finding) []finding.Finding {
	for i, f := range findings {
		if f.Origin.Shared {
			continue
		}
		if f.Location.File == itemsName || f.Location.File == ConfigName {
			findings[i].Location = finding.Location{}
		}
		if !f.Origin.IsZero() {
			findings[i].Location.File = ConfigName + "." + f.Origin.Path.String()
		}
	}
	return findings
}

// textOf writes a changed ResourceList, with the request's comments where it can.
func (r *Request) textOf(list *tree.Value) string {
	if spliced, err := r.document.Splice(list); err == nil {
		return spliced.Text
	}
	return yamledit.Format(list)
}

// Text returns the ResourceList with the edited items.
func (r *Response) Text() string { return r.request.textOf(r.edited.With("results", r.results())) }

// Refusal returns the ResourceList with the items as they came, for a run that has failed.
func (r *Response) Refusal() string {
	return r.request.textOf(r.request.document.Value().With("results", r.results()))
}

// Refusal returns the ResourceList with the items as they came, and err as its result.
func (r *Request) Refusal(err error) string {
	return r.textOf(r.document.Value().With("results", tree.NewList(tree.NewStringMap("message", err.Error(), "severity", "error"))))
}
