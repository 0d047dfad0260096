package assess

import (
	"path"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/relocate"
	"refit/internal/kube/review"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// checkRefusals reports the updates that a cluster refuses, of all kinds but those that [checkVendorImmutable] covers.
func checkRefusals(c *comparison) (found []finding.Finding) {
	for _, p := range c.pairs {
		if p.old == nil || !p.id.IsBuiltin() {
			continue
		}
		found = append(found, c.about(review.DroppedStorage(p.applied, p.old, p.now))...)
		for _, refusal := range review.Refusals(p.id.Kind, p.old, p.now) {
			f := finding.New(finding.Immutable, p.id, "the vendor %s, which a cluster refuses", refusal.Change)
			if f = withRecreate(f, p.applied, refusal.Field); holdsData(p) {
				f.Command = ""
			}
			// Vendors count on a finished Job being deleted, and most releases with one change it.
			if p.id.Kind == "Job" {
				f.Severity, f.Problem = finding.Note, f.Problem+" while the old Job exists"
			} else {
				f = f.WithActions(finding.TakeNote)
			}
			found = append(found, f.In(refusal.Field, p.source.Locate(p.source.Document.Parse(), tree.Keys(strings.Split(refusal.Field, ".")...))))
		}
	}
	return found
}

// checkNodePorts reports a Service that asks for a node port which a leftover still holds, as after a rename.
func checkNodePorts(c *comparison) (found []finding.Finding) {
	if c.ByHelm {
		return nil // Helm deletes what leaves a chart
	}
	for _, holder := range c.gone {
		held := holder.old.NodePorts()
		if len(held) == 0 {
			continue
		}
		for _, p := range c.pairs {
			if taken := slices.DeleteFunc(p.now.NodePorts(), func(port string) bool { return !slices.Contains(held, port) }); len(taken) > 0 {
				f := finding.New(finding.Invalid, p.applied, "%s stays in the cluster, and holds nodePort %s", holder.applied, textfmt.Join(taken, "and", 4))
				found = append(found, withDelete(f.As(finding.Warning), "delete that first", holder.applied))
			}
		}
	}
	return c.about(found)
}

// checkGrowth reports what has become too big for a client-side apply. Under ValidateAll, [checkClientSideApply] reports all that is.
func checkGrowth(c *comparison) (found []finding.Finding) {
	for _, p := range c.pairs {
		if !c.ValidateAll && p.now.IsTooBig && (p.old == nil || !p.old.IsTooBig) {
			found = append(found, TooBig(p.id).In("", locate(p.source)))
		}
	}
	return found
}

// checkPermissions follows a new service account from the one that its pods used, if they all used the same.
func checkPermissions(c *comparison) []finding.Finding {
	formerAccounts := map[kube.ID]kube.ID{}
	for _, p := range c.pairs {
		if old := c.predecessor(p); old != nil && p.now.Account != "" {
			account, former := p.now.AccountID(c.Plan.Moves.Apply), old.AccountID(c.Plan.Moves.Apply)
			if other, isSet := formerAccounts[account]; isSet && other != former {
				former = kube.ID{}
			}
			formerAccounts[account] = former
		}
	}
	return c.about(review.Permissions(c.old, c.now, formerAccounts, c.Plan.Moves.Apply))
}

// checkForeignAccounts reports pods that newly run as an account which only the cluster knows, such as one of Kubernetes' own controllers.
func checkForeignAccounts(c *comparison) (found []finding.Finding) {
	// Names are enough, since a release may state an account's namespace in one place and not in another.
	isKnown := map[string]bool{}
	for o := range c.old {
		isKnown[path.Base(o.Account)] = true
	}
	for o := range c.now {
		for _, subject := range o.Subjects {
			isKnown[path.Base(subject)] = true
		}
		if o.ID.HasKind("ServiceAccount.") {
			isKnown[o.ID.Name] = true
		}
	}
	for _, p := range c.pairs {
		if p.now.Account == "" || isKnown[path.Base(p.now.Account)] {
			continue
		}
		account := p.now.AccountID(c.Plan.Moves.Apply)
		f := finding.New(finding.RBACWidened, account, "%s now runs as this account, which is not in the release", p.id)
		if f = f.WithHint("see what it may do in your cluster"); relocate.IsSystem(account.Namespace) {
			f = f.As(finding.Warning)
		}
		found, isKnown[account.Name] = append(found, f), true
	}
	return c.about(found)
}

// predecessor returns the facts that a workload had in the locked release, under whatever name, or nil.
func (c *comparison) predecessor(p *pair) *review.Facts {
	if p.old != nil {
		return p.old
	}
	return p.former
}

func checkPrivileges(c *comparison) (found []finding.Finding) {
	// Where workloads were merged or split, the likeliest forerunner stands in.
	likely := map[kube.ID]*review.Facts{}
	for _, gone := range slices.Backward(c.History.Unmatched) {
		if len(gone.Candidates) > 0 {
			likely[gone.Candidates[0].ID] = c.History.LockedFacts()[gone.From]
		}
	}
	for _, p := range c.pairs {
		if len(p.source.Workloads) == 0 || p.source.IsOwn() {
			continue
		}
		old := c.predecessor(p)
		if old == nil {
			old = likely[p.id]
		}
		if old == p.now {
			continue
		}
		var containers []string
		for _, w := range p.source.Workloads {
			for _, name := range c.History.ContainerNames(w) {
				containers = append(containers, strings.TrimPrefix(w.ID.Component+"/"+name, "/"))
			}
		}
		found = append(found, review.Privileges(p.applied, old, p.now, containers)...)
	}
	return c.about(found)
}

func checkWebhookChanges(c *comparison) (found []finding.Finding) {
	// A webhook may have come from a configuration that is gone.
	gone := map[string][]review.Webhook{}
	for _, p := range c.gone {
		gone[p.id.Kind] = append(gone[p.id.Kind], p.old.Webhooks...)
	}
	for _, p := range c.pairs {
		old := gone[p.id.Kind]
		if p.old != nil {
			old = slices.Concat(p.old.Webhooks, old)
		}
		found = append(found, review.Webhooks(p.applied, old, p.now)...)
	}
	return c.about(found)
}

// checkAdmissionPolicies points out a new policy, which acts as a webhook does.
func checkAdmissionPolicies(c *comparison) (found []finding.Finding) {
	for _, p := range c.pairs {
		if p.old == nil && p.id.IsBuiltin() && strings.HasSuffix(p.id.Kind, "AdmissionPolicy") {
			f := finding.New(finding.PassedOver, p.applied, "this policy is new, and refit does not judge what it refuses or changes")
			found = append(found, f.WithHint("read its expressions"))
		}
	}
	return c.about(found)
}

// checkDefinitions reports the changes to CRDs, and names those whose fields it cannot compare.
func checkDefinitions(c *comparison) (found []finding.Finding) {
	var uncompared []string
	for _, p := range c.pairs {
		if p.old == nil || len(p.old.Versions) == 0 || slices.Equal(p.old.Versions, p.now.Versions) {
			continue
		}
		d := review.Definition{ID: p.applied, Old: p.old, Now: p.now, Instances: c.instancesOf(p)}
		if versions := review.ChangedSchemas(p.old, p.now); len(versions) > 0 {
			if d.Changes = c.History.SchemaChanges(p.source, versions); d.Changes == nil {
				uncompared = append(uncompared, p.id.Name)
			}
			if len(d.Instances) > 0 {
				d.OldValue, d.Value = c.History.LockedValue(p.id), p.source.Parse()
			}
		}
		found = append(found, d.Findings()...)
	}
	if found = c.about(found); len(uncompared) > 0 {
		c.review.IsPartial = true
		f := finding.New(finding.PassedOver, kube.ID{},
			"the fields of %s have changed, and were not compared, since the locked release is not at hand",
			textfmt.Join(uncompared, "and", 3))
		f.Items = uncompared
		found = append(found, f.WithHint("refit compare OLD NEW does that"))
	}
	return found
}

// instancesOf returns the objects of the result whose kind a CRD defines.
func (c *comparison) instancesOf(definition *pair) (instances []review.Instance) {
	crd := review.Object{ID: definition.id, Facts: definition.now}
	for _, p := range c.pairs {
		if crd.Defines(p.id) {
			instances = append(instances, review.Instance{ID: p.id, Value: c.Plan.Object(p.source, p.source.Parse()).Result})
		}
	}
	return instances
}
