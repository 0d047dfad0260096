package live

import (
	"slices"
	"strings"

	"refit/internal/yaml/tree"
)

// countsAsEdit says whether a live value differs from the wanted one by someone's choice.
func countsAsEdit(p place, wanted, live side, c *Change) bool {
	if p.hasBase && p.slot.Same(p.base, live.full) && !p.isOwnedOnlyBy(installer) {
		c.By = nil // whoever wrote it first, the last apply had it too
	} else {
		c.IsHandEdit = !p.isOwnedOnlyBy(installer) || live.full == nil && (!p.hasBase || p.base != nil)
	}
	isAdded := wanted.isDefault() && live.full != nil
	switch {
	case p.isClusterOwned(), p.isOwnedOnlyBy(controller), p.isServerMade(wanted.full, live.full):
		return false
	case c.IsSecret:
		return !p.isProgramsData(wanted.full)
	case !isAdded || p.hasBase && p.applied != nil || p.isScaledToZero(live.full):
		return true
	case p.isTracked && len(p.claims) == 0:
		return false // admission and defaults leave no manager
	case clusterAssigned.has(p.shape):
		return p.isOwnedBy(person, unknown) || p.isOwnedBy(installer) && p.isServerSide
	case strings.HasPrefix(p.route, labels) || strings.HasPrefix(p.route, annotations):
		return !p.isTracked || p.isOwnedBy(person, installer)
	}
	return true
}

// countsAsChange says whether an apply really changes a live value, and whose work it undoes.
func countsAsChange(p place, live, after side, c *Change) bool {
	if p.isServerMade(after.full, live.full) {
		return false
	}
	isOthers := p.isOwnedBy(person, unknown) || p.isScaledToZero(live.full)
	switch {
	case p.isClusterOwned(), p.isOwnedOnlyBy(controller):
	case c.IsSecret && !p.isOwnedBy(person) && !p.isDeleted(live.full):
	case p.hasBase:
		c.IsHandEdit = !p.slot.Same(p.base, live.full) && (isOthers || live.full == nil || !p.isTracked)
	default:
		c.IsHandEdit = isOthers && !p.isOwnedBy(installer)
	}
	// The server looks for conflicts before it moves stringData into data.
	c.Conflicts = p.isServerSide && (!c.IsSecret || p.stringData.Get(p.key) == nil) &&
		p.isOwnedBy(person, unknown, controller) && (after.full != nil || p.claims[0].isInherited)
	if p.isOwnedOnlyBy(installer) {
		c.By = nil
	}
	return true
}

// isProgramsData reports whether a key of a Secret is known to be a program's work, such as a certificate.
// One that was deleted, or applied server-side as stringData, has no manager.
func (p place) isProgramsData(wanted *tree.Value) bool {
	// A program that fills an empty Secret may be its only manager, and so pass for the installer.
	isInstalled := p.isOwnedBy(installer) && wanted != nil
	return len(p.claims) > 0 && !isInstalled && !slices.ContainsFunc(p.claims, func(c claim) bool { return personNames().MatchString(c.manager) })
}

// isDeleted reports whether a value of the last apply is gone.
func (p place) isDeleted(live *tree.Value) bool { return p.hasBase && p.base != nil && live == nil }

// isScaledToZero reports the one edit of a value that leaves no manager: the scale subresource omits a zero.
func (p place) isScaledToZero(live *tree.Value) bool {
	return p.route == "spec.replicas" && live.Text() == "0" && p.isTracked && len(p.claims) == 0
}

// isServerMade reports whether the server made the live value of the wanted one, and would again. It drops a field that it
// does not know. What it adds or changes, by a default that the table lacks or by a webhook, goes by the name of a client-side apply.
func (p place) isServerMade(wanted, live *tree.Value) bool {
	if live == nil {
		return p.isUnknown
	}
	return p.hasBase && p.isOwnedOnlyBy(installer) && tree.Equal(p.base, wanted)
}
