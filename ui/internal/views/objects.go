package views

import (
	"strings"
	"unicode"

	"refit/internal/finding"
	"refit/internal/kube/release"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
)

// Objects is the table of all objects. It holds the widths of the columns.
type Objects struct {
	v                     *editing.View
	kind, name, namespace int
}

const stateWidth = 9

// NewObjects shows namespaces where they differ, or where there is room.
func NewObjects(v *editing.View, width int) Objects {
	t := Objects{v: v, name: 12}
	namespaces := map[string]bool{"": true}
	for _, o := range v.Release.Objects() {
		t.kind, t.name, t.namespace = max(t.kind, len(o.ID.Kind)+2), max(t.name, len(o.ID.Name)), max(t.namespace, len(o.ID.Namespace))
		namespaces[o.ID.Namespace] = true
	}
	room := width - rowMargin - stateWidth
	t.kind = min(t.kind, max(room-t.name, min(len("ClusterRoleBinding")+2, room*2/5)))
	if t.namespace = min(max(t.namespace, len("namespace"))+2, room/4); len(namespaces) == 1 || len(namespaces) == 2 && room-t.kind-t.name < t.namespace {
		t.namespace = 0
	}
	t.name = min(t.name+2, room-t.kind-t.namespace)
	return t
}

// kindWithin gives a long kind that does not fit by its initials, as people say CRD.
func kindWithin(kind string, width int) string {
	initials := strings.Map(func(r rune) rune {
		if unicode.IsUpper(r) {
			return r
		}
		return -1
	}, kind)
	if len(kind) <= width || len(initials) < 3 {
		return kind
	}
	return initials
}

// Head names the columns.
func (t Objects) Head() look.Line {
	return look.Join(look.Spaces(3), look.Faint.Of("name").Fit(t.name+4), look.Faint.Of("kind").Fit(t.kind), look.Faint.Of("namespace").Fit(t.namespace), look.Faint.Of("changed"))
}

// Row draws one object.
func (t Objects) Row(object *release.Object, cursor look.Cursor) look.Line {
	o := editing.Object{View: t.v, Object: object}
	name, state, news := look.Plain.Of(o.ID.Name), look.Line(nil), look.Line(nil)
	switch {
	case o.IsDropped():
		name, state = name.As(look.Faint), look.Bad.Of("dropped")
	case o.IsOwn():
		state = look.Good.Of("added")
	default:
		state = Stat(t.v.StatOf(object))
	}
	if found := t.v.FindingsOn(o.ID); len(found) > 0 && found[0].Severity != finding.Note {
		news = SeverityMark(found[0].Severity)
	}
	return cursor.Point(SourceMark(o.Source()), name.Column(t.name), look.Join(look.Spaces(1), news.Fit(2),
		look.Faint.Of(kindWithin(o.ID.Kind, t.kind-1)).Column(t.kind-1), look.Spaces(1), look.Faint.Of(o.ID.Namespace).Shortened(t.namespace-1).Fit(t.namespace), state))
}
