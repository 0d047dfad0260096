package assess

import (
	"fmt"
	"slices"

	"refit/internal/config/setting"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// describeClaimChange words how a StatefulSet's claim templates differ, given both as the lock holds them.
func describeClaimChange(old, now *tree.Value) string {
	if old.Kind() == tree.String {
		return "changed it (the lock has only a hash of the old value) to " + textfmt.Brief(setting.Show(now))
	}
	var changes []string
	for _, claim := range old.Items() {
		name := claim.Get("name").Text()
		if i := now.Find("name", name); i < 0 {
			changes = append(changes, "dropped "+name)
		} else {
			changes = append(changes, describeLeaves(name, nil, claim, now.Item(i))...)
		}
	}
	for _, claim := range now.Items() {
		if name := claim.Get("name").Text(); old.Find("name", name) < 0 {
			changes = append(changes, "added "+name)
		}
	}
	if len(changes) == 0 {
		return "changed their order"
	}
	return textfmt.Join(changes, "and", 4)
}

func describeLeaves(claim string, path tree.Path, old, now *tree.Value) (changes []string) {
	if !slices.Contains([]tree.Kind{old.Kind(), now.Kind()}, tree.Map) {
		return []string{fmt.Sprintf("changed %s of %s from %s to %s", path, claim, setting.Show(old), setting.Show(now))}
	}
	for _, key := range differingKeys(old, now) {
		changes = append(changes, describeLeaves(claim, path.Key(key), old.Get(key), now.Get(key))...)
	}
	return changes
}
