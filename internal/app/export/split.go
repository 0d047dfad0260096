package export

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"refit/internal/engine"
	"refit/internal/parallel"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

func split(result *engine.Result) product {
	objects := objectsOf(result)
	made := product{content: textfmt.Count(len(objects), "object")}
	isRead := parallel.Map(objects, func(o object) bool { return kustomizeReads(o.text, o.value) })
	var names, misread []string
	var values []*tree.Value
	taken := uniqueNames{}
	for i, o := range objects {
		name := taken.claim(fileStem(o.value), "_") + ".yaml"
		made.files, names, values = append(made.files, file(name, o.text)), append(names, name), append(values, o.value)
		if !isRead[i] {
			misread = append(misread, name)
		}
	}
	slices.Sort(names)
	made.files = append(made.files, kustomization(names, nil, asListed))
	made.notes = note("kustomize refuses or misreads the vendor's YAML in %s, so use kubectl apply -f or the kustomize export", misread)
	if err := checkKustomizeTakes(values); err != nil {
		made.notes = append(made.notes, err.Error())
	}
	return made
}

// uniqueNames numbers the later of two objects with one identity.
type uniqueNames map[string]int

func (u uniqueNames) claim(name, separator string) string {
	if u[name]++; u[name] == 1 {
		return name
	}
	return u.claim(fmt.Sprint(name, separator, u[name]), separator)
}

// maxStem leaves room for a hash, a number and a temporary suffix within any disk's limit.
const maxStem = 160

// fileStem is STAGE_KIND_NAMESPACE_NAME in characters that are safe on any disk. Where that
// loses something of the identity, a hash of it follows.
func fileStem(value *tree.Value) string {
	id := identityOf(value)
	parts := slices.DeleteFunc([]string{strings.ToLower(id.Kind), id.Namespace, id.Name}, func(part string) bool { return part == "" })
	isExact := true
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(strings.Map(safeRune, strings.ToLower(part)), "..", "--")
		isExact = isExact && parts[i] == part
	}
	stem := fmt.Sprintf("%02d_%s", stageOf(value), strings.Join(parts, "_"))
	if isExact && len(stem) <= maxStem {
		return stem
	}
	hash := sha256.Sum256([]byte(id.String()))
	return fmt.Sprintf("%s_%x", stem[:min(len(stem), maxStem)], hash[:4])
}

func safeRune(r rune) rune {
	if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '.' {
		return r
	}
	return '-'
}
