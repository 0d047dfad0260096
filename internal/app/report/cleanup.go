package report

import (
	"slices"
	"strings"

	"refit/internal/engine/assess"
	"refit/internal/text/textfmt"
)

// leftovers returns what the clean-up command deletes.
func (r Report) leftovers() []assess.Leftover {
	if r.Review == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Review.Cleanup), func(l assess.Leftover) bool { return l.HoldsData && !r.CleansAll })
}

func (r Report) deletesData() bool {
	return slices.ContainsFunc(r.leftovers(), func(l assess.Leftover) bool { return l.HoldsData })
}

func (r Report) cleanupTitle() string {
	title := "To clean up after the apply"
	if others := r.Review.OtherCleanups; len(others) > 0 {
		title += " (not for " + textfmt.Join(others, "or", 4) + "; -p gives a profile's command)"
	}
	if r.deletesData() {
		title += ", which deletes data too"
	}
	return title
}

// cleanupToShow leaves out a command for one object, if that object's finding has it.
func (r Report) cleanupToShow() string {
	if len(r.leftovers()) < 2 && !r.deletesData() {
		return ""
	}
	return r.cleanup()
}

// cleanupRemark says how to get what the command leaves out, in the reports whose command has that flag.
func (r Report) cleanupRemark() string {
	if r.Review == nil || r.Upgrade == nil || len(r.leftovers()) == len(r.Review.Cleanup) {
		return ""
	}
	return "With --cleanup-all, the clean-up command also deletes " + textfmt.Count(len(r.Review.Cleanup)-len(r.leftovers()), "object") + " that may hold data."
}

// cleanup returns the shell command that deletes the leftovers, or "". kubectl waits until
// all that it was given is gone, so each step has calls of its own.
func (r Report) cleanup() string {
	const width = 110
	type call struct {
		step      int
		namespace string
	}
	var calls []call
	words := map[call][]string{}
	for _, leftover := range r.leftovers() {
		id, c := leftover.Applied, call{leftover.Step(), leftover.Applied.Namespace}
		if words[c] == nil {
			calls = append(calls, c)
		}
		words[c] = append(words[c], textfmt.ShellWord(strings.ToLower(id.FullKind())+"/"+id.Name))
	}
	return strings.Join(each(calls, func(c call) string {
		lines, flags := []string{"kubectl delete"}, "--ignore-not-found"
		if c.namespace != "" {
			flags = "-n " + textfmt.ShellWord(c.namespace) + " " + flags
		}
		for _, word := range append(words[c], flags) {
			if last := &lines[len(lines)-1]; len(*last)+len(word) < width {
				*last += " " + word
			} else {
				lines = append(lines, "  "+word)
			}
		}
		return strings.Join(lines, " \\\n")
	}), " &&\n")
}
