package slot

import (
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/kube/crdschema"
	"refit/internal/yaml/tree"
)

// SignsOfPods are words, one of which the text of an object or its CRD has if [Suggest] finds anything.
var SignsOfPods = []string{"tolerations", "nodeSelector", "ffinity", "requests", "limits", "containers"}

// maxSuggestedDepth bounds how far below the root a component's block is looked for.
const maxSuggestedDepth = 8

// Suggest returns a row for each block of an object that seems to hold a pod's settings, and that
// no slot covers. The schema, which may be empty, shows the fields that the object leaves out.
func Suggest(object *tree.Value, schema crdschema.Schema, known []*Slot) (rows []*Row) {
	var visit func(b, parent block)
	visit = func(b, parent block) {
		isCovered := func(s *Slot) bool { return b.found.HasPrefix(s.extent().resolve(object)) || s.inheritsFrom(b.at) }
		if len(b.at) > maxSuggestedDepth || slices.ContainsFunc(known, isCovered) {
			return
		}
		row := b.row(parent)
		if row != nil && !slices.ContainsFunc(rows, func(r *Row) bool { return r.At == row.At }) {
			row.Kind, rows = kube.IDOf(object).GroupKind(), append(rows, row)
			if row.Template != "" {
				return
			}
		}
		for _, part := range b.parts() {
			if row == nil || row.Pod == "" || part.at[len(b.at)].key != row.Pod {
				visit(part, b)
			}
		}
	}
	visit(block{parsePath("spec"), tree.Keys("spec"), object.Get("spec"), schema.Property("spec")}, block{})
	return rows
}

// inheritsFrom reports whether a block holds values that the slot falls back on.
func (s *Slot) inheritsFrom(block path) bool {
	isInBlock := func(p path) bool { return len(p) == len(block)+1 && p.hasPrefix(block) && len(block) > 1 }
	return slices.ContainsFunc(s.fields, func(f field) bool {
		return f.fallback != nil && (isInBlock(f.fallback.inherits) || isInBlock(f.fallback.adds))
	})
}

// extent returns the part of the object that a slot accounts for.
func (s *Slot) extent() path {
	if !s.IsComponent() {
		return templatePath
	}
	if i := slices.IndexFunc(s.fields, func(f field) bool { return f.setting == templateField }); i >= 0 && s.Row == noRow {
		return s.fields[i].inObject
	}
	return s.at
}

// block is a map in an object, with its schema.
type block struct {
	// at is found as a row would have it, with a wildcard for each list.
	at     path
	found  tree.Path
	value  *tree.Value
	schema crdschema.Schema
}

// parts returns just the blocks that the object has, since writing to another could switch it on.
func (b block) parts() (parts []block) {
	for _, f := range b.value.Fields() {
		at, schema := append(slices.Clip(b.at), step{key: f.Key}), b.schema.Property(f.Key)
		if slices.Contains(FieldNames(), f.Key) || f.Key == "containers" && f.Value.Kind() != tree.Map || at[len(at)-1].isInPolicy() {
			continue
		}
		if f.Value.Kind() == tree.Map {
			parts = append(parts, block{at, b.found.Key(f.Key), f.Value, schema})
		}
		for i, item := range f.Value.Items() {
			if item.Kind() == tree.Map {
				parts = append(parts, block{at.item(nameField(item), wildcard), b.found.Key(f.Key).Index(i), item, schema.Item()})
			}
		}
	}
	return parts
}

func (b block) has(key string, kind tree.Kind) bool {
	return b.value.Get(key).Kind() == kind || b.schema.Declares(key, kind)
}

// hasResources tells a container's resources from a claim's, and from other meanings of the word.
func (b block) hasResources() bool {
	for _, side := range []string{"requests", "limits"} {
		for _, name := range []string{"cpu", "memory"} {
			if _, isQuantity := apitypes.ParseQuantity(b.value.Get("resources", side, name)); isQuantity {
				return true
			}
		}
	}
	return b.value.Get("resources").IsEmpty() && b.has("tolerations", tree.List) && b.schema.Property("resources").Declares("limits", tree.Map)
}

// replicasKey returns the key that seems to count the block's pods, or "".
func (b block) replicasKey() string {
	for _, key := range []string{"replicas", "replicaCount", "instances", "size", "count", "servers"} {
		if b.has(key, tree.Number) {
			return key
		}
	}
	return ""
}

func (b block) row(parent block) *Row {
	last := b.at[len(b.at)-1]
	if first := b.value.Get("spec", "containers").Item(0); first.Get("name") != nil && len(b.at) > 1 && last.key != wildcard {
		row := &Row{At: parent.at.String(), Template: path{last}.String(), Fields: Fields{Replicas: parent.replicasKey()}}
		if first.Get("image") == nil {
			row.Container = first.Get("name").Text() // the operator's own
		}
		return row
	}
	row := &Row{At: b.at.String(), Fields: Fields{Replicas: b.replicasKey()}}
	if b.value.Get("containers").Item(0).Get("image").Text() != "" {
		row.Sidecars = "containers"
	}
	if b.hasResources() {
		row.Resources = "resources"
	}
	if b.has("image", tree.String) && (b.value.Get("image") == nil || strings.ContainsAny(b.value.Get("image").Text(), ":/")) {
		row.Image = "image"
	}
	pod := b
	for _, key := range []string{"placement", "nodePlacement"} {
		if part := (block{b.at.join(key), b.found.Key(key), b.value.Get(key), b.schema.Property(key)}); !b.placesPods() && part.placesPods() {
			pod, row.Pod = part, key
		}
	}
	// A selector alone may well pick nodes for something other than pods.
	hasSelector := b.value.Get("nodeSelector").Kind() == tree.Map && (row.Replicas+row.Image != "" || hasWord(last.key, "pod") || b.isPodTemplate())
	if !pod.placesPods() && !hasSelector && row.Resources+row.Sidecars == "" {
		return nil
	}
	if row.Pod != "" && b.has("priorityClassName", tree.String) {
		row.PriorityClassName = "priorityClassName"
	}
	if row.Pod != "" && b.has("nodeSelector", tree.Map) {
		row.NodeSelector = "nodeSelector"
	}
	pod.claimShownFields(row)
	return row
}

// placesPods reports whether the block has tolerations or an affinity. A nodeAffinity of its own may be a volume's.
func (b block) placesPods() bool {
	isAffinity := func(key string) bool { return strings.HasSuffix(key, "Affinity") }
	return b.has("tolerations", tree.List) || slices.ContainsFunc(b.value.Get("affinity").Keys(), isAffinity) ||
		b.has("podAffinity", tree.Map) || b.has("podAntiAffinity", tree.Map) ||
		b.has("nodeAffinity", tree.Map) && hasWord(b.at[len(b.at)-1].key, "placement")
}

// isPodTemplate reports whether the block's key says that it has the fields of a pod's spec.
func (b block) isPodTemplate() bool {
	at := b.at
	if len(at) > 1 && at[len(at)-1].key == "spec" {
		at = at[:len(at)-1]
	}
	return slices.Contains([]string{"podTemplate", "podTemplateSpec", "podSpec"}, at[len(at)-1].key)
}

// claimShownFields keeps a row to the placement fields that the block, its schema or its key shows.
func (b block) claimShownFields(row *Row) {
	for _, key := range []string{"nodeAffinity", "podAffinity", "podAntiAffinity"} {
		if b.has(key, tree.Map) {
			row.Has = append(row.Has, key)
		}
	}
	hasAll, elsewhere := b.isPodTemplate() && !b.schema.IsClosed(), tree.From(row.Fields)
	for i, kind := range []tree.Kind{tree.Map, tree.List, tree.Map, tree.String} {
		if key := usualFields[i]; !hasAll && !b.has(key, kind) && elsewhere.Get(key) == nil {
			row.Lacks = append(row.Lacks, key)
		}
	}
}

// Offer words suggested rows so that they can be pasted into an overlay.
func Offer(rows []*Row) string {
	texts := make([]string, len(rows))
	for i, row := range rows {
		var pairs []string
		for _, f := range tree.From(row).Fields() {
			text := f.Value.String()
			if plain := strings.Trim(text, `"`); strings.Trim(strings.ToLower(plain), "abcdefghijklmnopqrstuvwxyz0123456789.-") == "" {
				text = plain
			} else if f.Value.Kind() == tree.List {
				text = "[" + strings.Join(f.Value.Texts(), ", ") + "]"
			}
			pairs = append(pairs, f.Key+": "+text)
		}
		texts[i] = "{" + strings.Join(pairs, ", ") + "}"
	}
	return "check these paths against the operator's manual, and add to the overlay: kinds: [" + strings.Join(texts, ", ") + "]"
}
