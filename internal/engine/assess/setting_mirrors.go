package assess

import (
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/engine/edit"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/images"
	"refit/internal/text/suggest"
	"refit/internal/text/textfmt"
)

// mirroring is what the mirrors made of one object's images.
type mirroring struct {
	// used holds the prefixes that reached an image, and untaken the images that none fits.
	used    []finding.Origin
	untaken []untakenImage
}

// untakenImage is an image under no mirror, with the last rule that might have given it one.
type untakenImage struct {
	reference string
	object    kube.ID
	rule      *rules.Rule
}

// addMirroring looks at each image that the mirrors have not moved.
func (s *Summary) addMirroring(c *Context, o *Object) {
	s.mirroring.used = o.MirrorsUsed
	applied, isInScope := mirrorsFor(c, o)
	if len(applied) == 0 {
		return
	}
	vendors, isSame := images.WithRegistries(o.Vendor), o.Vendor == o.Unmoved
	results := vendors
	if !isSame {
		results = images.WithRegistries(o.Unmoved)
	}
	if whole := c.Matches.MirrorsOfWhole(o.Source); len(results) == 0 && len(whole) > 0 && len(o.Source.Components()) > 0 {
		f := finding.New(finding.PassedOver, o.ID, "it names no image, so its operator chooses them")
		f = f.WithHint("check that the operator's own defaults are mirrored, or name the images here")
		s.Findings = append(s.Findings, f.At("imageMirrors", whole[0].Origin.Key("imageMirrors")))
	}
	var missed []images.Found
	var missedBy *rules.Rule
	for _, f := range results {
		isVendors := slices.ContainsFunc(vendors, func(v images.Found) bool { return v.Reference == f.Reference })
		switch taker, isHeld := mirrorOf(f.Reference, applied); {
		case !isVendors && taker != nil && isInScope && f.Certainty == images.Sure:
			own := finding.New(finding.Unmirrored, o.ID, "a later rule or a patch sets %s, and mirrors do not reach that", f.Reference)
			s.Findings = append(s.Findings, own.WithHint("write the mirror's address there, or set only the tag").At("imageMirrors", taker.Origin.Key("imageMirrors")))
		case !isVendors:
		case taker != nil:
			missed, missedBy = append(missed, f), taker
		case !isHeld && isInScope:
			s.mirroring.untaken = append(s.mirroring.untaken, untakenImage{f.Reference, o.ID, applied[len(applied)-1]})
		}
	}
	if missedBy != nil {
		s.Findings = append(s.Findings, missedImages(c, o, missed, missedBy)...)
	}
}

// mirrorsFor returns the rules with mirrors that bear on an object, and whether the user means all its images to have one.
// Any workload may read a ConfigMap or custom resource, so every mirror bears on those.
func mirrorsFor(c *Context, o *Object) (applied []*rules.Rule, isInScope bool) {
	all := c.Matches.MirrorRules()
	if len(all) == 0 {
		return nil, false
	}
	if w := o.Source.AsWorkload(); w != nil {
		return slices.DeleteFunc(slices.Clone(c.Matches.RulesOf(w)), func(rule *rules.Rule) bool { return !rule.HasMirrors() }), true
	}
	if whole := c.Matches.MirrorsOfWhole(o.Source); len(whole) > 0 {
		return whole, true
	}
	applied = slices.DeleteFunc(slices.Clone(all), func(rule *rules.Rule) bool { return rule.Excepts(o.ID.Name) || !o.Source.MayNameImages() })
	return applied, slices.ContainsFunc(applied, func(rule *rules.Rule) bool { return rule.Name == "*" })
}

// mirrorOf returns the first rule that would move an image, and whether the image is under some rule's mirror.
func mirrorOf(reference string, applied []*rules.Rule) (taker *rules.Rule, isHeld bool) {
	all := edit.MirrorsOf(applied)
	for _, rule := range applied {
		mirrors := images.Mirrors{Own: rule.Mirrors(), Others: all}
		if _, prefix := mirrors.Move(reference); prefix != "" {
			return rule, false
		}
		isHeld = isHeld || mirrors.Holds(reference)
	}
	return nil, isHeld
}

// missedImages names the images that a prefix fits, and that were not rewritten.
func missedImages(c *Context, o *Object, missed []images.Found, rule *rules.Rule) (found []finding.Finding) {
	isReached := slices.Contains(c.Matches.MirrorsOfWhole(o.Source), rule)
	var outside, unsafe []string
	for _, f := range missed {
		if f.Certainty == images.Sure && !isReached && (!f.InPod || o.Source.AsWorkload() == nil) {
			outside = appendNew(outside, f.Reference)
		} else {
			unsafe = append(unsafe, f.Reference+" in "+f.Place)
		}
	}
	if len(outside) > 0 {
		f := finding.New(finding.PassedOver, o.ID, "this names %s, which the rule's mirrors do not reach", textfmt.Join(outside, "and", 3))
		found = append(found, f.WithHint(`put the mirrors in a rule with name: "*" and kind: "*", which reaches ConfigMaps and custom resources too`))
	}
	if len(unsafe) > 0 {
		f := finding.New(finding.PassedOver, o.ID, "mirrors leave %s, since refit cannot tell that it is pulled as written", textfmt.Join(unsafe, "and", 3))
		found = append(found, f.WithHint("if it is, set it with env, args or an objects patch"))
	}
	for i, f := range found {
		found[i] = f.At("imageMirrors", rule.Origin.Key("imageMirrors"))
	}
	return found
}

// checkLostMirror reports a container that a mirror took in the locked release, and that the vendor has moved from under it.
func checkLostMirror(c *Context, w *Workload) (found []finding.Finding) {
	locked := c.History.Locked(w.ID)
	if locked == nil || len(c.Matches.MirrorRules()) == 0 {
		return nil
	}
	applied, image := c.Matches.RulesOf(w.Source), setting.Path{Setting: setting.Named("image")}
	for _, container := range w.Unmoved.Containers() {
		target, now := w.ID.In(container.Name), container.Image()
		old, _ := locked.Value(setting.ContainerName(c.History.LockedAs(target).Container), image)
		vendors, _ := w.Vendor.Container(container.Name)
		if old == nil || old.Text() == now || vendors.Image() != now {
			continue
		}
		former, _ := mirrorOf(old.Text(), applied)
		if taker, isHeld := mirrorOf(now, applied); former != nil && taker == nil && !isHeld {
			f := finding.New(finding.Unmirrored, target, "the vendor changed the image from %s to %s, so it is no longer mirrored", old.Text(), now)
			f = f.WithHint("add a mirror for %s", images.Registry(now)).As(finding.Warning)
			found = append(found, f.At("imageMirrors", former.Origin.Key("imageMirrors")))
		}
	}
	return found
}

// checkMirrors reports, for each rule, the prefixes that reach no image and the images that no prefix takes.
func checkMirrors(c *Context, r *Release) (found []finding.Finding) {
	for _, rule := range c.Matches.MirrorRules() {
		var references, registries []string
		var objects []kube.ID
		for _, s := range r.Summaries {
			for _, image := range s.mirroring.untaken {
				if image.rule == rule {
					references, registries = append(references, image.reference), appendNew(registries, images.Registry(image.reference))
					objects = append(objects, image.object)
				}
			}
		}
		if len(c.Matches.Targets(rule)) > 0 || len(references) > 0 {
			found = append(found, idlePrefixes(rule, r.Summaries, registries)...)
		}
		if slices.Sort(references); len(references) > 0 {
			found = append(found, unmirrored(rule, slices.Compact(references), registries, slices.Compact(objects)))
		}
	}
	return found
}

func unmirrored(rule *rules.Rule, references, registries []string, objects []kube.ID) finding.Finding {
	var target kube.ID
	if len(objects) == 1 {
		target = objects[0]
	}
	f := finding.New(finding.Unmirrored, target, "no mirror takes %s", textfmt.Join(references, "or", 8))
	f = f.WithHint(`add a mirror for %s, or "*" for every registry`, textfmt.Join(registries, "and", 8))
	if rule.Mirrors().Get(images.AnyPrefix) != nil {
		f = f.WithHint("set a whole reference in place of each placeholder")
	}
	return f.At("imageMirrors", rule.Origin.Key("imageMirrors"))
}

// idlePrefixes warns of a rule whose mirrors reach nothing, and of a likely slip. One list of registries often
// serves many releases, so a spare prefix beside one that works is only a note.
func idlePrefixes(rule *rules.Rule, summaries []*Summary, unmirrored []string) (found []finding.Finding) {
	origin := rule.Origin.Key("imageMirrors")
	idle := slices.DeleteFunc(rule.Mirrors().Keys(), func(prefix string) bool { return isUsed(origin.Key(prefix), summaries) })
	isAllIdle := len(idle) == rule.Mirrors().Len()
	var spare []string
	for _, prefix := range idle {
		host, _, _ := strings.Cut(prefix, "/")
		f := finding.New(finding.NoEffect, kube.ID{}, "no image is under %s", prefix).At("imageMirrors", origin.Key(prefix))
		switch nearest := suggest.Nearest(host, unmirrored); {
		case prefix == images.AnyPrefix && !isAllIdle:
		case prefix != images.AnyPrefix && strings.ContainsAny(prefix, "*?"):
			found = append(found, f.WithHint(`a prefix is no glob: write each registry, or "*" alone for all`))
		case strings.Contains(prefix, "://"):
			found = append(found, f.WithHint("leave out the scheme"))
		case nearest != "" && nearest != host && !images.IsPublicRegistry(host) && suggest.Similarity(host, nearest) >= 0.8:
			found = append(found, f.WithHint("did you mean %s?", nearest))
		default:
			spare = append(spare, prefix)
		}
	}
	if len(spare) == 0 {
		return found
	}
	f := finding.New(finding.NoEffect, kube.ID{}, "the rule reaches no image under %s", textfmt.Join(spare, "or", 8))
	if slices.Contains(spare, images.AnyPrefix) {
		f.Problem = "the rule reaches no image that is left to mirror"
	}
	if !isAllIdle || rule.Optional {
		f = f.As(finding.Note)
	}
	return append(found, f.WithHint("compare with refit list --images, and correct the prefix or delete it").At("imageMirrors", origin.Key(spare[0])))
}

// isUsed reports whether a prefix at or under origin reached an image.
func isUsed(origin finding.Origin, summaries []*Summary) bool {
	return slices.ContainsFunc(summaries, func(s *Summary) bool { return slices.ContainsFunc(s.mirroring.used, origin.Contains) })
}

// withoutMirroredMisses drops the miss of a rule that finds no workload, and is there to mirror a ConfigMap or custom resource.
func withoutMirroredMisses(c *Context, misses []finding.Finding, summaries []*Summary) []finding.Finding {
	for _, rule := range c.Matches.MirrorRules() {
		if rule.Values.Len() == 1 && len(rule.Containers)+len(rule.Remove) == 0 && isUsed(rule.Origin, summaries) {
			misses = slices.DeleteFunc(misses, func(f finding.Finding) bool {
				return f.Code == finding.NoMatch && f.Origin.Equal(rule.Origin.Key("name"))
			})
		}
	}
	return misses
}

func appendNew(list []string, text string) []string {
	if slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}
