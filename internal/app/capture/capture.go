// Package capture finds the overlay that turns a vendor's release into an edited copy of it.
//
// It pairs the objects of the two, says in settings all that settings reproduce exactly,
// patches the rest, and adds what only the copy has. Whatever rendering that overlay does not get right is a leftover.
package capture

import (
	"fmt"
	"maps"
	"slices"

	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/meaning"
	"refit/internal/kube/release"
	"refit/internal/kube/relocate"
	"refit/internal/parallel"
	"refit/internal/yaml/tree"
)

// Result is a captured overlay.
type Result struct {
	// Overlay lists the leftovers in a comment at its top.
	Overlay *rules.Overlay
	// Left is empty if the overlay renders without an error, and gives the fork's objects.
	Left []Leftover
	// Secrets lists the Secrets whose data the overlay holds.
	Secrets []kube.ID
}

// Capture returns the overlay, called name, that turns vendor into edited.
func Capture(name string, vendor, edited *release.Release) (*Result, error) {
	c := capturer{name: name, vendor: vendor, pairing: pairUp(vendor, edited), refused: map[kube.ID]string{}}
	if len(c.dropped()) == len(c.pairs) {
		return nil, fmt.Errorf("%s and %s have no object in common; name the release that the fork was made from", vendor.Name(), edited.Name())
	}
	c.selectors = selectorsFor(c.allObjects())
	survey := relocate.NewSurvey(vendor)
	given, kept := c.givenNamespace(survey)
	c.moves, c.namespace = c.namespaces(survey), given
	maps.Copy(c.moves, kept)
	c.mover = survey.Mover(c.moves, c.namespace)
	for {
		d, rendered, err := c.attempt()
		if err != nil {
			return nil, err
		}
		if !c.noteRefusals(rendered.Findings) {
			left := c.leftovers(rendered)
			overlay, err := d.overlay(name, left)
			return &Result{Overlay: overlay, Left: left, Secrets: d.secrets}, err
		}
	}
}

// capturer holds what stays the same from one attempt to the next.
type capturer struct {
	name   string
	vendor *release.Release
	pairing
	moves map[string]string
	// namespace is for the objects that state none.
	namespace string
	mover     *relocate.Mover
	// selectors picks each object that a name can pick alone.
	selectors map[kube.ID]rules.Selector
	// refused holds the objects that refit cannot edit, each with the reason.
	refused map[kube.ID]string
}

// allObjects returns all that the overlay's rules can reach.
func (c *capturer) allObjects() []*release.Object {
	return slices.Concat(c.vendor.Objects(), c.additions())
}

// attempt drafts the overlay in steps, each of which corrects what rendering the last one shows.
func (c *capturer) attempt() (*draft, *engine.Result, error) {
	d := &draft{moves: c.moves, namespace: c.namespace, selectors: c.selectors}
	d.addWorkloads(c.plans(), selectorsFor(slices.DeleteFunc(c.allObjects(), func(o *release.Object) bool { return o.AsWorkload() == nil })))
	d.named = append(d.named, c.componentRules()...)
	d.add(c.additions(), c.vendor)
	rendered, err := c.render(d)
	if err != nil {
		return nil, nil, err
	}
	patches := parallel.Map(c.pairs, func(p *pair) *tree.Value {
		if c.refused[p.vendor.ID] != "" {
			return nil
		}
		return p.gap(rendered)
	})
	d.addObjects(c.pairs, patches)
	if rendered, err = c.render(d); err == nil && d.restore(c.addedPairs(rendered), rendered) {
		rendered, err = c.render(d)
	}
	if err == nil && d.allow(rendered.Findings) {
		rendered, err = c.render(d)
	}
	return d, rendered, err
}

func (c *capturer) render(d *draft) (*engine.Result, error) {
	overlay, err := d.overlay(c.name, nil)
	if err != nil {
		return nil, err
	}
	return engine.Apply(engine.Input{Release: c.vendor, Overlay: overlay})
}

// plans returns a plan for each workload that the fork keeps.
func (c *capturer) plans() []*plan {
	kept := slices.DeleteFunc(slices.Clone(c.pairs), func(p *pair) bool { return p.vendor.AsWorkload() == nil || p.edited == nil })
	plans := parallel.Map(kept, func(p *pair) *plan {
		have := p.vendor.AsWorkload().In(c.mover.Move(p.vendor.Parse()))
		if c.refused[p.vendor.ID] != "" {
			return &plan{pair: p, have: have, want: have}
		}
		return &plan{pair: p, have: have, want: p.vendor.AsWorkload().In(p.want())}
	})
	intents := mirrors(plans)
	return parallel.Map(plans, func(p *plan) *plan {
		p.derive(intents...)
		return p
	})
}

// noteRefusals reports whether the findings rule out an edit to one more object.
func (c *capturer) noteRefusals(findings []finding.Finding) bool {
	known := len(c.refused)
	for _, f := range findings {
		if f.Code == finding.Refused {
			c.refused[f.Target.In("")] = f.Message()
		}
	}
	return len(c.refused) > known
}

// gap returns the patch that the rendered object lacks to be the fork's, or nil.
func (p *pair) gap(rendered *engine.Result) *tree.Value {
	if p.edited == nil || p.isVerbatim() && !rendered.Outcome(p.vendor).Changed {
		return nil
	}
	return meaning.Difference(rendered.Parse(p.vendor), p.want())
}
