package rules

import (
	"fmt"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube/apitypes"
	"refit/internal/text/suggest"
	"refit/internal/yaml/tree"
)

// MaxPools bounds the pools of one section.
const MaxPools = 256

// Pool is a group of nodes that an autoscaler can start.
type Pool struct {
	Name        string              `json:"name"`
	Labels      map[string]string   `json:"labels"`
	Taints      []corev1.Taint      `json:"taints"`
	Allocatable corev1.ResourceList `json:"allocatable"`
	Max         *int32              `json:"max"`
}

var taintEffects = []string{string(corev1.TaintEffectNoSchedule), string(corev1.TaintEffectPreferNoSchedule), string(corev1.TaintEffectNoExecute)}

func (p *parser) pools(path tree.Path) (pools []Pool) {
	count := p.collection(path, tree.List).Len()
	if count > MaxPools {
		p.fail(path, fmt.Sprintf("more than %d pools", MaxPools), "list those that this release may use")
		return nil
	}
	for i := range count {
		at := path.Index(i)
		var pool Pool
		apitypes.Decode(p.value(at, reflect.TypeFor[Pool]()), &pool)
		switch {
		case pool.Name == "":
			p.fail(at, "a pool has no name", "add it")
		case slices.ContainsFunc(pools, func(other Pool) bool { return other.Name == pool.Name }):
			p.fail(at.Key("name"), fmt.Sprintf("there are two pools called %q", pool.Name), "rename one")
		case pool.Max != nil && *pool.Max < 0:
			p.fail(at.Key("max"), "max is negative", "write the most nodes that the pool can have, or delete the line")
		}
		for j, taint := range pool.Taints {
			if taint.Key == "" {
				p.fail(at.Key("taints").Index(j), "a taint has no key", "add it")
			} else if !slices.Contains(taintEffects, string(taint.Effect)) {
				p.fail(at.Key("taints").Index(j).Key("effect"), fmt.Sprintf("a taint's effect cannot be %q", taint.Effect),
					suggest.Hint(string(taint.Effect), taintEffects))
			}
		}
		pools = append(pools, pool)
	}
	return pools
}

func poolsSchema() *Schema {
	taint := object(map[string]*Schema{"key": anyScalar(), "value": anyScalar(), "effect": {Enum: taintEffects}}, "key", "effect")
	return described(listOf(object(map[string]*Schema{
		"name":        described(anyScalar(), "What reports call the pool. A profile's pool replaces one of the same name."),
		"labels":      described(mapOf(anyScalar()), "The labels of its nodes."),
		"taints":      described(listOf(taint), "The taints of its nodes."),
		"allocatable": described(mapOf(typeSchema(apitypes.Quantity)), "What one node has for pods. Left out, any pod fits."),
		"max":         described(ofType("integer"), "The most nodes that it can have."),
	}, "name")), "Node groups that an autoscaler can start.")
}
