package crdschema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"refit/internal/text/suggest"
	"refit/internal/yaml/tree"
)

// Problem is a reason for which the API server refuses an object under strict validation.
type Problem struct {
	Path          tree.Path
	Problem, Hint string
}

// Check holds an object to the schema. It does not evaluate CEL rules or formats; see [Schema.RulesAbout].
// It gives up after [MaxSteps].
func (s Schema) Check(object *tree.Value) (problems []Problem, isFinished bool) {
	c := checker{patterns: map[string]pattern{}}
	c.check(s, object.With("status", nil), nil)
	return c.problems, c.steps <= MaxSteps
}

type checker struct {
	problems []Problem
	patterns map[string]pattern
	steps    int
}

func (c *checker) refuse(path tree.Path, hint, format string, args ...any) {
	if c.spend(stepsPerProblem + len(hint)) {
		c.problems = append(c.problems, Problem{path, fmt.Sprintf(format, args...), hint})
	}
}

func (c *checker) check(s Schema, value *tree.Value, path tree.Path) {
	// The server drops a null that the schema does not allow.
	if s.value == nil || value.IsUnset() || !c.checkType(s, value, path) {
		return
	}
	listKeys := s.value.Get("x-kubernetes-list-map-keys").Len()
	if !c.spend(stepsPerEntry * (len(path) + s.value.Get("enum").Len() + s.value.Get("required").Len() + listKeys*listKeys*value.Len())) {
		return
	}
	switch value.Kind() {
	case tree.Map:
		c.checkMap(s, value, path)
	case tree.List:
		c.checkList(s, value, path)
	default:
		c.checkScalar(s, value, path)
	}
}

func (c *checker) checkType(s Schema, value *tree.Value, path tree.Path) bool {
	_, isWhole := value.Int()
	wanted := s.value.Get("type").Text()
	switch {
	case s.value.Get("x-kubernetes-int-or-string").IsTrue():
		if !isWhole && value.Kind() != tree.String {
			c.refuse(path, "put it in quotes", "%s is neither a whole number nor a string", value)
			return false
		}
	case wanted == "" || kindsByType[wanted] == value.Kind() && (wanted != "integer" || isWhole):
	case wanted == "string" && value.IsScalar():
		c.refuse(path, "put it in quotes", "%s is %s, but the CRD wants a string", value, value.Kind())
		return false
	default:
		shown := "this"
		if value.IsScalar() {
			shown = value.String()
		}
		c.refuse(path, "write a value of type "+wanted, "%s is %s, which the CRD refuses", shown, value.Kind())
		return false
	}
	return true
}

func (c *checker) checkMap(s Schema, value *tree.Value, path tree.Path) {
	isObject := len(path) == 0 || s.value.Get("x-kubernetes-embedded-resource").IsTrue()
	for _, f := range value.Fields() {
		switch property := s.Property(f.Key); {
		case isObject && slices.Contains([]string{"apiVersion", "kind", "metadata"}, f.Key):
		case property.value == nil && s.IsClosed():
			keys := s.value.Get("properties").Keys()
			if !c.spendOnHint(f.Key, keys) {
				return
			}
			c.refuse(path.Key(f.Key), nearest(f.Key, keys), "the CRD has no field %q", f.Key)
		default:
			c.check(property, f.Value, path.Key(f.Key))
		}
	}
	for _, key := range s.value.Get("required").Texts() {
		property, given := s.Property(key).value, value.Get(key)
		isMissing := given == nil || given.IsUnset() && !property.Get("nullable").IsTrue()
		if isMissing && property.Get("default") == nil {
			c.refuse(path.Key(key), "add it with an objects patch", "the CRD requires %s", key)
		}
	}
	c.checkBounds(s, "minProperties", "maxProperties", float64(value.Len()), "the number of keys", path)
}

func nearest(key string, keys []string) string {
	if near := suggest.Nearest(key, keys); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "kubectl explain lists its fields"
}

func (c *checker) checkList(s Schema, value *tree.Value, path tree.Path) {
	seen := map[string]bool{}
	for i, item := range value.Items() {
		c.check(s.Item(), item, path.Index(i))
		identity := ""
		if s.value.Get("x-kubernetes-list-type").Text() == "set" {
			identity = item.Canonical()
		}
		for _, key := range s.value.Get("x-kubernetes-list-map-keys").Texts() {
			identity += " " + key + "=" + s.Item().WithDefaults(item, tree.Keys(key)).Get(key).Text()
		}
		if identity != "" && seen[identity] {
			c.refuse(path.Index(i), "keep one", "the list has %s twice", strings.TrimSpace(identity))
		}
		seen[identity] = true
	}
	c.checkBounds(s, "minItems", "maxItems", float64(value.Len()), "the number of items", path)
}

func (c *checker) checkScalar(s Schema, value *tree.Value, path tree.Path) {
	isSame := func(choice *tree.Value) bool { return tree.Equal(choice, value) }
	if choices := s.value.Get("enum"); choices.Len() > 0 && !slices.ContainsFunc(choices.Items(), isSame) && c.spendOnHint(value.Text(), choices.Texts()) {
		c.refuse(path, suggest.Hint(value.Text(), spelt(choices)), "the CRD does not allow %s", value)
	}
	if value.Kind() == tree.Number {
		number, _ := strconv.ParseFloat(value.Text(), 64)
		c.checkBounds(s, "minimum", "maximum", number, "it", path)
	}
	if value.Kind() != tree.String {
		return
	}
	c.checkBounds(s, "minLength", "maxLength", float64(utf8.RuneCountInString(value.Text())), "its length", path)
	pattern := s.value.Get("pattern").Text()
	if breaks := c.breaks(pattern, value.Text()); breaks && strings.Contains(pattern, "[KMGTPE]i") {
		c.refuse(path, "write it as 200Mi, 200M or 500m", "%s is not a quantity", value)
	} else if breaks {
		c.refuse(path, "it must match "+pattern, "the CRD does not allow %s", value)
	}
}

// spelt returns an enum's choices as they are typed, so that the empty one shows.
func spelt(choices *tree.Value) (texts []string) {
	for _, choice := range choices.Items() {
		texts = append(texts, cmp.Or(choice.Text(), choice.String()))
	}
	return texts
}

func (c *checker) checkBounds(s Schema, minKey, maxKey string, actual float64, what string, path tree.Path) {
	least, err := strconv.ParseFloat(s.value.Get(minKey).Text(), 64)
	if err == nil && (actual < least || actual == least && s.value.Get("exclusiveMinimum").IsTrue()) {
		c.refuse(path, "raise it", "%s is %v, and the CRD's minimum is %v", what, actual, least)
	}
	most, err := strconv.ParseFloat(s.value.Get(maxKey).Text(), 64)
	if err == nil && (actual > most || actual == most && s.value.Get("exclusiveMaximum").IsTrue()) {
		c.refuse(path, "lower it", "%s is %v, and the CRD's maximum is %v", what, actual, most)
	}
}

// RulesAbout returns the messages of the CEL rules that bear on what differs between two values.
func (s Schema) RulesAbout(old, edited *tree.Value) (messages []string) {
	if s.value == nil || edited == nil || tree.Equal(old, edited) {
		return nil
	}
	var changed []string
	for _, key := range slices.Concat(edited.Keys(), old.Keys()) {
		if !slices.Contains(changed, key) && !tree.Equal(old.Get(key), edited.Get(key)) {
			changed, messages = append(changed, key), append(messages, s.Property(key).RulesAbout(old.Get(key), edited.Get(key))...)
		}
	}
	for i, item := range edited.Items() {
		messages = append(messages, s.Item().RulesAbout(old.Item(i), item)...)
	}
	for _, rule := range s.value.Get("x-kubernetes-validations").Items() {
		text := rule.Get("rule").Text()
		// A rule about a block that was there already counts only if it reads a field that is itself changed.
		reads := func(key string) bool {
			isBlock := old.Get(key).Kind() == tree.Map && edited.Get(key).Kind() == tree.Map
			return !isBlock && readsField(text, key)
		}
		if edited.Kind() != tree.Map || slices.ContainsFunc(changed, reads) {
			messages = append(messages, cmp.Or(rule.Get("message").Text(), text))
		}
	}
	return slices.Compact(messages)
}

// readsField reports whether a CEL rule has self.KEY or self.?KEY.
func readsField(rule, key string) bool {
	for _, after := range strings.Split(rule, "self.")[1:] {
		rest, isKey := strings.CutPrefix(strings.TrimPrefix(after, "?"), key)
		if next, _ := utf8.DecodeRuneInString(rest); isKey && next != '_' && !unicode.IsLetter(next) && !unicode.IsDigit(next) {
			return true
		}
	}
	return false
}
