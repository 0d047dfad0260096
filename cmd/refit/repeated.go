package main

import (
	"errors"

	"github.com/spf13/pflag"

	"refit/internal/config/rules"
)

// A plain flag that is given twice silently drops its first value. The flags here do not.

// onceFlag refuses a second value.
type onceFlag struct {
	value *string
	hint  string
	isSet bool
}

func (f *onceFlag) String() string { return *f.value }
func (f *onceFlag) Type() string   { return "string" }

func (f *onceFlag) Set(text string) error {
	if f.isSet && text != *f.value {
		return errors.New("it can be given only once; " + f.hint)
	}
	*f.value, f.isSet = text, true
	return nil
}

func nodesFlag(value *string) pflag.Value {
	return &onceFlag{value: value, hint: "put all the nodes in one file"}
}

const profileUsage = "also apply the profile `NAME`; several apply in order"

// profileFlag adds each value to the earlier ones.
type profileFlag string

func (f *profileFlag) String() string { return string(*f) }
func (f *profileFlag) Type() string   { return "stringArray" } // which lets a shell complete it again

func (f *profileFlag) Set(text string) error {
	*f = profileFlag(rules.JoinProfiles(string(*f), text))
	return nil
}
