package tree

import (
	"strconv"
	"testing"
)

func parse(t *testing.T, text string) *Value {
	t.Helper()
	value, err := FromJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestEditsLeaveTheOriginalAlone(t *testing.T) {
	const text = `{"z":{"b":{"c":1}},"list":[1,2]}`
	original := parse(t, text)
	for want, got := range map[string]*Value{
		`{"z":{"b":{"c":1,"d":{"e":true}}},"list":[1,2]}`: original.Set(Keys("z", "b", "d", "e"), NewBool(true)),
		`{"z":{"b":{}},"list":[1,2]}`:                     original.Set(Keys("z", "b", "c"), nil),
		`{"list":[1,2]}`:                                  original.Prune(Keys("z", "b", "c"), 0),
		`{"z":{},"list":[1,2]}`:                           original.Prune(Keys("z", "b", "c"), 1),
		`{"z":{"b":{"c":1}},"list":[2]}`:                  original.Set(Keys("list").Index(0), nil),
		text:                                              original,
	} {
		if got.String() != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if original.Set(Keys("z", "missing", "x"), nil) != original || original.Prune(Keys("missing"), 0) != original {
		t.Error("an edit that changes nothing should return the same value")
	}
}

func TestEqual(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{`{"a":1,"b":[2]}`, `{"b":[2],"a":1}`, true}, {`[1,2]`, `[2,1]`, false}, {`1`, `"1"`, false}, {`{"a":null}`, `{"b":null}`, false}, {`{}`, `[]`, false},
	} {
		a, b := parse(t, c.a), parse(t, c.b)
		if Equal(a, b) != c.want || (a.Canonical() == b.Canonical()) != c.want {
			t.Errorf("%s and %s: want equal to be %v", c.a, c.b, c.want)
		}
	}
}

func TestALargeMapFindsItsKeysBeforeAndAfterItIsIndexed(t *testing.T) {
	var large *Value
	for i := range 2 * leastIndexed {
		large = large.With(strconv.Itoa(i), NewInt(int64(i)))
	}
	for _, m := range []*Value{large, large.With("7", nil)} {
		for _, key := range m.Keys() {
			if m.Get(key).Text() != key || m.Get(key+"x") != nil {
				t.Fatalf("%s gives %s, and %[1]sx gives %[3]s", key, m.Get(key), m.Get(key+"x"))
			}
		}
	}
}
