package lock

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"refit/internal/config/setting"
	"refit/internal/yaml/tree"
)

// Redact returns a value as a lock or a message may hold it. One that could be a credential,
// by its name or by being a URL with a password, becomes a 16-bit check: enough to show a
// change, and far too little to confirm a guess.
func Redact(name string, value *tree.Value) *tree.Value {
	if value.IsUnset() {
		return value
	}
	isSensitive := looksSensitive(name)
	value.Walk(func(_ tree.Path, part *tree.Value) bool {
		_, address, isURL := strings.Cut(part.Text(), "://")
		host, _, _ := strings.Cut(address, "/")
		isFlag := strings.HasPrefix(part.Text(), "-") && looksSensitive(part.Text())
		isSensitive = isSensitive || isURL && strings.Contains(host, "@") || isFlag || part.Get("value") != nil && looksSensitive(part.Get("name").Text())
		return !isSensitive
	})
	if !isSensitive {
		return value
	}
	sum := sha256.Sum256([]byte(value.Canonical()))
	return tree.NewString(fmt.Sprintf("(hidden %x)", sum[:2]))
}

// RedactPart is [Redact] for a part of a setting. Only variables, flags and annotations can be credentials.
func RedactPart(p setting.Path, value *tree.Value) *tree.Value {
	if p.Group != setting.Runtime && !strings.HasSuffix(strings.ToLower(p.Key), "annotations") {
		return value
	}
	return Redact(p.Name, value)
}

func looksSensitive(name string) bool {
	name = strings.ToLower(name)
	words := []string{"pass", "secret", "token", "key", "credential", "dsn"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}
