package leftbehind

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/text/lazy"
	"refit/internal/yaml/tree"
)

// memoryOption is a way to tell a runtime or a server how much memory to take.
type memoryOption struct {
	// pattern fits NAME=VALUE. Its groups are the number and its unit.
	pattern func() *regexp.Regexp
	// unit is that of a number which states none.
	unit string
	// isTotal is set if the size covers the whole process, and so may equal the limit.
	isTotal bool
}

func sized(name string) func() *regexp.Regexp {
	return lazy.Regexp(`^(?:` + name + `)(0x[0-9a-fA-F]+|[0-9]+(?:\.[0-9]+)?)((?i:[kmgt]i?b?|b)?)(?:=.*)?$`)
}

var memoryOptions = []memoryOption{
	{pattern: sized(`-Xmx|-XX:MaxHeapSize=`)},
	{pattern: sized(`-Xms|-XX:InitialHeapSize=`)},
	{pattern: sized(`--max[-_]old[-_]space[-_]size=`), unit: "m"},
	{pattern: sized(`GOMEMLIMIT=`), isTotal: true},
	{pattern: lazy.Regexp(`^DOTNET_GCHeapHardLimit=(0x[0-9a-fA-F]+)()$`)},
	{pattern: sized(`\w*(?:HEAP_SIZE|MAX_HEAP|HEAP_MAX)=`), unit: "m"},
	{pattern: sized(`--maxmemory=`)},
	{pattern: sized(`--innodb[-_]buffer[-_]pool[-_]size=`)},
	{pattern: sized(`--wiredTigerCacheSizeGB=`), unit: "g"},
}

// size is the memory that one option asks for.
type size struct {
	option
	bytes float64
}

// in returns the last use of the option, which is the one that counts.
func (m memoryOption) in(options []option) (last size) {
	for _, o := range options {
		match := m.pattern().FindStringSubmatch(o.name + "=" + o.value)
		if match == nil {
			continue
		}
		number, err := strconv.ParseFloat(match[1], 64)
		if err != nil {
			whole, _ := strconv.ParseInt(match[1], 0, 64)
			number = float64(whole)
		}
		unit := strings.ToLower(cmp.Or(match[2], m.unit, "b"))
		last = size{o, number * math.Pow(1024, float64(strings.IndexByte("bkmgt", unit[0])))}
	}
	return last
}

func (s size) String() string {
	if strings.HasPrefix(s.name, "-Xm") {
		return s.name
	}
	return s.name + "=" + s.value
}

var memoryLimit = tree.Keys("resources", "limits", "memory")

// limitOf returns the container's memory limit, or else the pod's. It is infinite without one.
func limitOf(w kube.Workload, c kube.Container) (text string, bytes float64) {
	limit := cmp.Or(c.Value.At(memoryLimit), w.Pod().At(memoryLimit))
	if amount, ok := apitypes.ParseQuantity(limit); ok && !limit.IsUnset() && amount.Sign() > 0 {
		return limit.Text(), amount.AsApproximateFloat64()
	}
	return "", math.Inf(1)
}

// checkMemorySizes finds a heap or cache that no longer fits in the memory limit.
func checkMemorySizes(e edit) (problems []Problem) {
	if !e.touches("containers", "initContainers", "resources") {
		return nil
	}
	for _, after := range e.after.Containers() {
		before, _ := e.before.Container(after.Name)
		if c := (containerEdit{before, after}); c.changesTexts() || e.changesLimit(c) {
			problems = append(problems, e.oversized(c, optionsOf(before), optionsOf(after))...)
		}
	}
	return problems
}

func (e edit) changesLimit(c containerEdit) bool {
	_, oldLimit := limitOf(e.before, c.before)
	_, limit := limitOf(e.after, c.after)
	return limit != oldLimit
}

// oversized reports the first of a container's options that the edit leaves too big for its limit.
func (e edit) oversized(c containerEdit, oldOptions, options []option) []Problem {
	_, oldLimit := limitOf(e.before, c.before)
	text, limit := limitOf(e.after, c.after)
	for _, m := range memoryOptions {
		old, now := m.in(oldOptions), m.in(options)
		if now.bytes < limit || now.bytes == limit && m.isTotal || now.bytes/limit <= old.bytes/oldLimit || text == "" {
			continue
		}
		p := Problem{Harmful: true, Path: now.path, Hint: "lower it to about three quarters of the limit, or raise the limit"}
		if limit < oldLimit || now.path == nil {
			p.Path = c.after.Path().Join(memoryLimit)
		}
		relation := "is above"
		if now.bytes == limit {
			relation = "takes all of"
		}
		p.Problem = fmt.Sprintf("%s %s the memory limit of %s, so the container is killed when it uses that much", now, relation, text)
		return []Problem{p}
	}
	return nil
}
