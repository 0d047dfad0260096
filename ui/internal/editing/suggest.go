package editing

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/config/setting"
	"refit/internal/kube/images"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// suggest returns likely answers for a field of a setting: what the cluster and the release
// really have. A field that it does not know is simply typed.
func (s Subject) suggest(row *setting.Setting, field string, a Answers) []Option {
	switch row.Key + " " + field {
	case "nodeSelector key":
		return s.nodeLabels().keys()
	case "nodeSelector value":
		return options(s.nodeLabels()[a["key"]]...)
	case "imageMirrors key":
		return s.registries()
	case "tolerations key":
		return s.taints()
	case "topologySpreadConstraints topologyKey":
		return s.topologyKeys()
	case "priorityClassName priorityClassName":
		return append(s.namesOf("PriorityClass"), options("system-cluster-critical", "system-node-critical")...)
	case "runtimeClassName runtimeClassName":
		return s.namesOf("RuntimeClass")
	case "imagePullSecrets name", "env valueFrom.secretKeyRef.name":
		return s.namesOf("Secret")
	case "caBundle configMap", "env valueFrom.configMapKeyRef.name":
		return s.namesOf("ConfigMap")
	}
	var vendors []Option
	if field == cmp.Or(row.NameKey, "key") {
		for _, p := range partsOf(row, s.vendorValue(row)) {
			vendors = append(vendors, Option{Text: p.path.Name, Note: "the vendor's"})
		}
	}
	return vendors
}

// registries offers those of the subject's images, with the commonest first, and then the prefix for any.
func (s Subject) registries() (offered []Option) {
	if s.lastRegistries != nil && slices.Equal(s.lastChosen, s.Chosen) {
		return s.lastRegistries
	}
	references := map[string][]string{}
	for _, w := range s.Workloads() {
		for _, found := range images.All(s.vendor(w).Value) {
			if host := images.Registry(found.Reference); found.Certainty > images.Doubtful && !slices.Contains(references[host], found.Reference) {
				references[host] = append(references[host], found.Reference)
			}
		}
	}
	hosts := slices.Sorted(maps.Keys(references))
	slices.SortStableFunc(hosts, func(a, b string) int { return len(references[b]) - len(references[a]) })
	for _, host := range hosts {
		offered = append(offered, Option{Text: host, Note: textfmt.Count(len(references[host]), "image")})
	}
	offered = append(offered, Option{Text: images.AnyPrefix, Note: "every other registry"})
	s.lastRegistries, s.lastChosen = offered, s.Chosen
	return offered
}

func (v *View) namesOf(kind string) (names []Option) {
	for _, object := range v.Release.Objects() {
		if object.ID.Kind == kind {
			names = append(names, Option{Text: object.ID.Name, Note: "in the release"})
		}
	}
	return names
}

// labels holds the values that each key is known to have.
type labels map[string][]string

// keys puts those with a choice of values first, since they tell things apart, and deprecated ones last.
func (l labels) keys() []Option {
	var choosing, others []Option
	for _, key := range slices.Sorted(maps.Keys(l)) {
		if option := (Option{Text: key, Note: textfmt.Join(l[key], "or", 3)}); len(l[key]) > 1 && !strings.Contains(key, "beta.kubernetes.io/") {
			choosing = append(choosing, option)
		} else {
			others = append(others, option)
		}
	}
	return append(choosing, others...)
}

func (v *View) nodeLabels() labels {
	if v.Nodes() != nil {
		return v.Cluster.Nodes.Labels()
	}
	return labels{
		corev1.LabelOSStable: {"linux", "windows"}, corev1.LabelArchStable: {"amd64", "arm64"}, corev1.LabelHostname: nil,
		corev1.LabelTopologyZone: nil, corev1.LabelInstanceTypeStable: nil, "node-role.kubernetes.io/control-plane": nil,
	}
}

func (v *View) podLabels() labels {
	all := labels{}
	for _, object := range v.Release.Slots() {
		for _, label := range v.result(object).PodLabels().Fields() {
			if !slices.Contains(all[label.Key], label.Value.Text()) {
				all[label.Key] = append(all[label.Key], label.Value.Text())
			}
		}
	}
	return all
}

func (v *View) topologyKeys() []Option {
	usual := []Option{{Text: corev1.LabelHostname, Note: "each node"}, {Text: corev1.LabelTopologyZone, Note: "each zone"}}
	return append(usual, slices.DeleteFunc(v.nodeLabels().keys(), func(o Option) bool { return o.Text == usual[0].Text || o.Text == usual[1].Text })...)
}

func (v *View) taints() (all []Option) {
	taints := []corev1.Taint{{Key: "node-role.kubernetes.io/control-plane", Effect: corev1.TaintEffectNoSchedule}}
	if v.Nodes() != nil {
		taints = v.Cluster.Nodes.Taints()
	}
	for _, taint := range taints {
		toleration := tolerationOf(taint)
		all = append(all, Option{Text: taint.Key, Note: taint.ToString()[len(taint.Key):], Also: Answers{
			"operator": toleration.Get("operator").Text(), "value": taint.Value, "effect": string(taint.Effect),
		}})
	}
	return all
}

func tolerationOf(taint corev1.Taint) *tree.Value {
	if taint.Value == "" {
		return tree.NewStringMap("key", taint.Key, "operator", "Exists", "effect", string(taint.Effect))
	}
	return tree.NewStringMap("key", taint.Key, "operator", "Equal", "value", taint.Value, "effect", string(taint.Effect))
}
