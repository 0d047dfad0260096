package kube

import (
	"slices"
	"strings"
	"testing"
)

func TestReferencesReadAsTheKubeletReadsThem(t *testing.T) {
	variables := map[string]Variable{"HOST": {Value: "db"}, "PORT": {Value: "$(HOST)"}, "TOKEN": {"s3cret", true}}
	for _, c := range []struct {
		text string
		want Variable
		uses []string
	}{
		{"$(HOST):$(PORT)", Variable{Value: "db:$(HOST)"}, []string{"HOST", "PORT"}},
		{"$(OTHER)/$(TOKEN)", Variable{"$(OTHER)/s3cret", true}, []string{"OTHER", "TOKEN"}},
		{"$$(TOKEN)", Variable{Value: "$(TOKEN)"}, nil},
		{"$$$(HOST)", Variable{Value: "$db"}, []string{"HOST"}},
		{"$$(cat $(HOST))", Variable{Value: "$(cat db)"}, []string{"HOST"}},
		{"$(cat $(HOST))", Variable{Value: "$(cat $(HOST))"}, []string{"cat $(HOST"}},
		{"$HOST ${HOST} $(HOST $", Variable{Value: "$HOST ${HOST} $(HOST $"}, nil},
	} {
		if got, uses := Expand(c.text, variables), VariablesUsed(c.text); got != c.want || !slices.Equal(uses, c.uses) {
			t.Errorf("%s: got %v, using %q; want %v, using %q", c.text, got, uses, c.want, c.uses)
		}
	}
}

func TestExpandGivesUpOnWhatNoProgramCouldBeGiven(t *testing.T) {
	half := map[string]Variable{"A": {Value: strings.Repeat("a", longestVariable/2)}}
	if fits, tooLong := Expand("$(A)$(A)", half), Expand("$(A)$(A)$(A)", half); len(fits.Value) != longestVariable || tooLong.Value != "" {
		t.Errorf("got %d and %d bytes", len(fits.Value), len(tooLong.Value))
	}
}
