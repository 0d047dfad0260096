package lock

import (
	"crypto/sha256"
	"fmt"

	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// ClaimTemplates is the immutable field of a StatefulSet that holds its claim templates.
const ClaimTemplates = "volumeClaimTemplates"

// claimValues returns claim templates as a cluster compares them: without what it fills in, and with one
// spelling for each quantity. Annotations are free text, so they are held only as a check.
func claimValues(templates *tree.Value) *tree.Value {
	return templates.MapItems(func(template *tree.Value) *tree.Value {
		metadata := template.Get("metadata")
		claim := tree.NewStringMap("name", metadata.Get("name").Text()).With("labels", metadata.Get("labels").OrNil())
		if annotations := metadata.Get("annotations"); !annotations.IsEmpty() {
			claim = claim.With("annotations", check(annotations))
		}
		for _, field := range template.Get("spec").Fields() {
			if field.Key != "volumeMode" || field.Value.Text() != "Filesystem" {
				claim = claim.With(field.Key, field.Value.OrNil())
			}
		}
		for _, bound := range []string{"requests", "limits"} {
			if size, ok := apitypes.ParseQuantity(claim.Get("resources", bound, "storage")); ok {
				claim = claim.Set(tree.Keys("resources", bound, "storage"), tree.NewString(size.String()))
			}
		}
		return claim
	}).OrNil()
}

// IsHashOf reports whether a locked value is the hash that an older lock has in place of these claim templates.
func IsHashOf(locked, templates *tree.Value) bool {
	return locked.Kind() == tree.String && locked.Text() == fmt.Sprintf("sha256:%x", checksum(templates)[:8])
}

func checksum(value *tree.Value) []byte {
	sum := sha256.Sum256([]byte(value.Canonical()))
	return sum[:]
}
