package setting

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// HashAnnotation is where configHash puts its hash on a pod.
const HashAnnotation = "refit/config-hash"

func applyConfigHash(e *Editor, mine *tree.Value) {
	e.configHash = finding.Origin{}
	if mine.IsTrue() {
		e.configHash = e.origin
	}
}

func (e *Editor) finishConfigHash(context Context) {
	used := ConfigsUsedBy(e.Workload)
	hash := sha256.New()
	var missing []string
	for _, name := range slices.Sorted(maps.Keys(used)) {
		config := context.Config(used[name])
		if config == nil {
			missing = append(missing, name)
			continue
		}
		content := func(key string) string { return config.Get(key).OrNil().Canonical() }
		fmt.Fprintln(hash, name, content("data"), content("stringData"), content("binaryData"))
	}
	switch {
	case len(used) == 0:
		e.report(finding.PassedOver, "", "it uses no ConfigMap or Secret, so there is nothing to hash", "")
	case len(missing) > 0:
		e.report(finding.PassedOver, "",
			fmt.Sprintf("a change to %s will not roll it, since the input does not hold that", textfmt.Join(missing, "or", 6)), "pass its file too")
	}
	if len(missing) < len(used) {
		e.set(Named("podAnnotations"), "", tree.NewStringMap(HashAnnotation, fmt.Sprintf("%x", hash.Sum(nil))))
	}
}

// ConfigsUsedBy finds references in volumes, projections, env and envFrom, by "Kind name".
func ConfigsUsedBy(w kube.Workload) map[string]kube.ID {
	used := map[string]kube.ID{}
	w.Pod().Walk(func(path tree.Path, value *tree.Value) bool {
		if len(path) == 0 {
			return true
		}
		id := kube.ID{Namespace: w.ID.Namespace, Name: value.Get("name").Text() + value.Get("secretName").Text()}
		switch path[len(path)-1].Key {
		case "configMap", "configMapRef", "configMapKeyRef":
			id.Kind = "ConfigMap"
		case "secret", "secretRef", "secretKeyRef":
			id.Kind = "Secret"
		}
		if id.Kind != "" && id.Name != "" {
			used[id.Kind+" "+id.Name] = id
		}
		return true
	})
	return used
}
