package lock

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/kube/rename"
	"refit/internal/parallel"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

const mendHint = "restore the lock from git, or delete it and run refit upgrade on the release that you last reviewed"

var topKeys = []string{"apiVersion", "kind", "version", "source", "workloads", "objects", "facts", "reviewed", "sourceLeftBehind", "digest"}

// Parse reads a lock. The error is a [*finding.InputError].
func Parse(name, text string) (*Lock, error) {
	// The text is cut by lines, whichever line ends git or an editor has given it.
	outline, entries := cutWorkloads(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"))
	outline, facts := cutFacts(outline.text)
	l, err := read(name, outline, nil, (*reader).lock)
	if l == nil {
		return nil, err
	}
	l.facts = lazyFacts(name, facts)
	for _, entry := range parallel.MapInRuns(entries, func(previous **tree.Value, p piece) readEntry { return readWorkload(name, p, previous) }) {
		l.Workloads = append(l.Workloads, entry.workload)
		err = cmp.Or(err, entry.err)
	}
	if err != nil {
		return nil, err
	}
	return l, nil
}

type readEntry struct {
	workload *Workload
	err      *finding.InputError
}

// readWorkload reads a piece that is a list of one workload. It shares what it can with the previous piece, and then takes its place.
func readWorkload(name string, p piece, previous **tree.Value) readEntry {
	workload, err := read(name, p, *previous, func(r *reader) *Workload {
		*previous = r.document.Value()
		return r.workload(tree.Path{}.Index(0))
	})
	return readEntry{workload, err}
}

// piece is a part of the file, with the number of lines above it.
type piece struct {
	text       string
	linesAbove int
}

// cutWorkloads takes out each workload as refit writes it, and leaves blank lines. Parsed
// one by one, a large lock needs a fraction of the memory.
func cutWorkloads(text string) (outline piece, entries []piece) {
	var rest strings.Builder
	inWorkloads, start, offset, number := false, 0, 0, 0
	for line := range strings.Lines(text) {
		offset += len(line)
		number++
		switch {
		case inWorkloads && strings.HasPrefix(line, "- "):
			start, entries = offset-len(line), append(entries, piece{linesAbove: number - 1})
		case !inWorkloads || len(entries) == 0 || !strings.ContainsAny(line[:1], " #\n"):
			inWorkloads = strings.TrimSuffix(line, "\n") == "workloads:"
			rest.WriteString(line)
			continue
		}
		entries[len(entries)-1].text = text[start:offset]
		rest.WriteByte('\n')
	}
	return piece{text: rest.String()}, entries
}

type reader struct {
	name     string
	piece    piece
	document *yamledit.Document
	err      *finding.InputError
}

// read returns what take makes of a piece. It does not call take unless the piece is sound YAML.
func read[T any](name string, p piece, like *tree.Value, take func(*reader) T) (taken T, _ *finding.InputError) {
	r := &reader{name: name, piece: p}
	yamledit.ReadAuthored(p.text, like, func(document *yamledit.Document, err error) {
		r.document = document
		if r.checkSyntax(err); r.err == nil {
			taken = take(r)
		}
	})
	return taken, r.err
}

func (r *reader) checkSyntax(err error) {
	if fault := (*yamledit.Error)(nil); errors.As(err, &fault) {
		hint := mendHint
		if strings.Contains("\n"+r.piece.text, "\n<<<<<<<") {
			hint = "take one side whole (git checkout --ours or --theirs), then run refit upgrade"
		}
		r.failAt(fault.Position, "the lock is damaged: "+fault.Problem, hint)
	} else if duplicate := r.document.FirstDuplicate(); duplicate != nil {
		r.failAt(duplicate.Last, fmt.Sprintf("the lock is damaged: duplicate key %q", duplicate.Key), mendHint)
	}
}

func (r *reader) failAt(at yamledit.Position, problem, hint string) {
	location := finding.Location{File: r.name, Line: r.piece.linesAbove + at.Line}
	r.err = cmp.Or(r.err, &finding.InputError{Location: location, Problem: problem, Hint: hint})
}

func (r *reader) fail(path tree.Path, problem, hint string) {
	r.failAt(r.document.Locate(path), problem, hint)
}

func (r *reader) require(holds bool, path tree.Path, otherwise string) {
	if !holds {
		r.fail(path, "the lock is damaged: "+otherwise, mendHint)
	}
}

func (r *reader) lock() *Lock {
	root := r.document.Value()
	version := root.Get("apiVersion").Text()
	if version != apiVersion && strings.HasPrefix(version, "refit/") {
		r.fail(tree.Keys("apiVersion"), fmt.Sprintf("the lock is %s, from a newer refit; this one reads %s", version, apiVersion), "install a newer refit")
	}
	r.require(version == apiVersion && root.Get("kind").Text() == kind, nil, "it does not start with refit's header")
	for _, key := range without(root, topKeys...).Keys() {
		r.require(false, tree.Keys(key), fmt.Sprintf("unknown key %q", key))
	}
	l := &Lock{Digest: root.Get("digest").Text(), Objects: map[kube.ID]Values{}}
	l.Version, l.Source, l.reviewed = root.Get("version").Text(), root.Get("source").Texts(), root.Get("reviewed").Texts()
	l.LeftBehind = root.Get("sourceLeftBehind").Text()
	r.require(len(l.Digest) == len("sha256:")+64, tree.Keys("digest"), "it is cut off before the end of its digest")
	for i := range r.list(tree.Keys("workloads")) {
		l.Workloads = append(l.Workloads, r.workload(tree.Keys("workloads").Index(i)))
	}
	for i := range r.list(tree.Keys("objects")) {
		path := tree.Keys("objects").Index(i)
		l.Objects[r.id(path)] = r.values(path)
	}
	return l
}

func without(m *tree.Value, keys ...string) *tree.Value {
	if m.Kind() != tree.Map {
		return m
	}
	return tree.NewMap(slices.DeleteFunc(slices.Clone(m.Fields()), func(f tree.Field) bool { return slices.Contains(keys, f.Key) })...)
}

func (r *reader) list(path tree.Path) []*tree.Value {
	value := r.document.Value().At(path)
	r.require(value.IsUnset() || value.Kind() == tree.List, path, "a list is missing")
	return value.Items()
}

func (r *reader) id(entry tree.Path) kube.ID {
	text := r.document.Value().At(entry).Get("id").Text()
	id, ok := kube.ParseID(text)
	r.require(ok, entry, "an entry has no id")
	// An entry is never a container, so a "#" is a part of its name, as RBAC allows.
	if id.Container != "" {
		id.Name, id.Container = id.Name+"#"+id.Container, ""
	}
	return id
}

func (r *reader) values(entry tree.Path) Values {
	values := Values{r.document.Value().At(entry).Get("values")}
	r.require(values.Value == nil || values.Kind() == tree.Map, entry.Key("values"), "values is not a map")
	for _, name := range r.list(entry.Key("unset")) {
		values = values.Record(name.Text(), nil)
	}
	return values
}

func (r *reader) workload(path tree.Path) *Workload {
	entry := r.document.Value().At(path)
	w := &Workload{Immutable: entry.Get("immutable")}
	w.setValues("", r.values(path))
	r.requireFit(path, apitypes.Decode(without(entry, "id", "immutable", "values", "unset", "containers"), &w.Fingerprint))
	w.ID = r.id(path)
	for i, item := range r.list(path.Key("containers")) {
		var container rename.Container
		at := path.Key("containers").Index(i)
		r.requireFit(at, apitypes.Decode(without(item, "values", "unset"), &container))
		w.Containers = append(w.Containers, container)
		if container.Name != "" {
			w.setValues(setting.ContainerName(container.Name), r.values(at))
		}
	}
	return w
}

func (r *reader) requireFit(path tree.Path, mismatches []apitypes.Mismatch) {
	for _, mismatch := range mismatches {
		r.require(false, path.Join(mismatch.Path), mismatch.Problem)
	}
}
