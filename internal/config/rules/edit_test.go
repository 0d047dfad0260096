package rules

import (
	"testing"

	"refit/internal/config/setting"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

func TestEditsKeepCommentsAndOrder(t *testing.T) {
	const mine = `workloads:
  # the busy one
  - name: web
    nodeSelector: {gpu: true} # as typed
    containers:
      - name: main
        env: [{name: A, value: a}]
`
	web := Address{Workloads: Selector{Name: "web"}}
	main := Address{Workloads: web.Workloads, Container: "main"}
	for name, c := range map[string]struct {
		at Address
		// value is "remove" or "reset" for those two edits.
		path, value, want string
	}{
		"a key":      {web, "nodeSelector.a.b/c", "d", "workloads:\n  # the busy one\n  - name: web\n    nodeSelector: {gpu: true, a.b/c: d} # as typed\n    containers:\n      - name: main\n        env: [{name: A, value: a}]\n"},
		"a setting":  {web, "replicas", "2", "workloads:\n  # the busy one\n  - name: web\n    nodeSelector: {gpu: true} # as typed\n    replicas: 2\n    containers:\n      - name: main\n        env: [{name: A, value: a}]\n"},
		"a removal":  {main, "env.A", "remove", "workloads:\n  # the busy one\n  - name: web\n    nodeSelector: {gpu: true} # as typed\n    containers:\n      - name: main\n        remove:\n          - env.A\n"},
		"a reset":    {main, "env.A", "reset", "workloads:\n  # the busy one\n  - name: web\n    nodeSelector: {gpu: true} # as typed\n"},
		"a new rule": {Address{Workloads: Selector{Name: "db", Kinds: []string{"Job"}}}, "schedulerName", "s", mine + "  - name: db\n    kind: Job\n    schedulerName: s\n"},
		"a profile":  {Address{Profile: "p", Workloads: web.Workloads}, "replicas", "1", mine + "profiles:\n  p:\n    workloads:\n      - name: web\n        replicas: 1\n"},
		"a glob":     {Address{Workloads: Selector{Name: "*"}}, "replicas", "1", "workloads:\n  - name: \"*\"\n    replicas: 1\n" + mine[len("workloads:\n"):]},
	} {
		t.Run(name, func(t *testing.T) {
			overlay, _ := Parse("refit.yaml", header+mine)
			path, err := setting.ParsePath(c.path, c.at.Container != "")
			if err != nil {
				t.Fatal(err)
			}
			switch c.value {
			case "remove":
				overlay, err = overlay.Remove(c.at, path)
			case "reset":
				overlay, err = overlay.Reset(c.at, path)
			default:
				overlay, err = overlay.Set(c.at, path, testenv.Value(t, c.value))
			}
			if err != nil {
				t.Fatal(err)
			}
			if overlay.Text() != header+c.want {
				t.Errorf("got:\n%s", overlay.Text())
			}
		})
	}
}

func TestUsersTextStaysText(t *testing.T) {
	at, path := Address{Workloads: Selector{Name: "a"}}, setting.Path{Setting: setting.Named("annotations")}
	for _, text := range []string{"x\nkind: Secret", "*a", "{b: c}", "null", "\x1b[2J", " # ", ""} {
		overlay, err := New("").Set(at, path.Entry(text+"k"), tree.NewString(text))
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		if got := overlay.Base.Workloads[0].Values; !tree.Equal(got.Get("annotations"), tree.NewStringMap(text+"k", text)) {
			t.Errorf("%q came back as %s", text, got)
		}
	}
}
