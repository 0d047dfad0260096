package cases

import (
	"strings"
	"testing"
)

func withFlags(t *testing.T, vendor, mine string) *Case {
	return With(t, Workload{Name: "till", Container: vendor}.YAML(), "workloads: [{name: till, containers: [{name: main, "+mine+"}]}]")
}

func TestSharedFlagCases(t *testing.T) {
	Shared(t, "gate-list-replaced").Findings("check").Want(Finding{Code: "list-replaced", Severity: "note"}, "Zones and SafeDelete", "+=")
	Shared(t, "flag-and-value-in-one-word").Findings("check").Want(Finding{Code: "suspect", Severity: "warning"}, "one word")
	c := Shared(t, "flag-means-something-else")
	c.Run("diff").WantStdout("--leader-elect=false", "-port=80, /etc/app.conf", "-Xmx1g, -jar")
	found := c.Findings("check")
	found.Want(Finding{Target: "Deployment/acme/api#dashes", Severity: "warning"})
	found.Want(Finding{Target: "Deployment/acme/api#script", Severity: "warning"})
}

func TestFlagsTakeEffectOrAreReported(t *testing.T) {
	for name, c := range map[string]struct{ vendor, mine, line, finding string }{
		"add entries":              {`args: ["--gates=A=true,B=true"]`, `args: ["--gates+=B=false,C=true"]`, "--gates=A=true,B=false,C=true", ""},
		"add to two words":         {`command: [app, --skip, "a,b", -v]`, `args: ["--skip+=b,c"]`, "app --skip a,b,c -v", ""},
		"add to no list":           {`args: [run]`, `args: ["--skip+=a,b"]`, "run --skip=a,b", ""},
		"add to a repeated flag":   {`args: [--set=a=1, --set=b=1]`, `args: ["--set+=a=2,c=3"]`, "--set=a=2 --set=b=1,c=3", ""},
		"add inside quotes":        {`args: ['--skip="a,b"']`, `args: [--skip+=c]`, `--skip="a,b,c"`, ""},
		"add beside brackets":      {`args: ["--allow=pods=[a,b],nodes=[c]"]`, `args: ["--allow+=pods=[d,e]"]`, "--allow=pods=[d,e],nodes=[c]", ""},
		"add beside groups":        {`args: ['--set=a={x,y},b="p,a=)",up(k=1,l=2)']`, `args: ['--set+=a=(1,[2,3]),up(k=2)']`, `--set=a=(1,[2,3]),b="p,a=)",up(k=1,l=2),up(k=2)`, ""},
		"add after a lone bracket": {`args: ["--set=a=(,b=it's,c=it's"]`, `args: ["--set+=c=1"]`, "--set=a=(,b=it's,c=1", ""},
		"set, then add":            {`args: [--skip=a]`, `args: [--skip+=c, --skip=b]`, "--skip=b,c", ""},
		"add nothing":              {`args: [--skip=a]`, `args: [--skip+=]`, "--skip=a", "warning adds nothing"},
		"replace a list":           {`args: ["--skip=a,b,c"]`, `args: [--skip=b]`, "--skip=b", "note loses a and c"},
		"replace a lone gate":      {`args: [--gates=A=true]`, `args: [--gates=B=true]`, "--gates=B=true", "note loses A"},
		"replace on purpose":       {`args: ["--skip=a,b"]`, `remove: [args.--skip], args: [--skip=c]`, "--skip=c", ""},
		"replace what is no list":  {`args: ["--motd=hello, dear user"]`, `args: [--motd=hi]`, "--motd=hi", ""},
		"turn a switch off":        {`args: [--tls, --v=1]`, `args: [--tls, "false"]`, "--tls=false --v=1", ""},
		"a new switch":             {`args: [--v=1]`, `args: [--tls, "false"]`, "--v=1 --tls false", "note --tls=false"},
		"a switch in their manner": {`args: [--debug, "true"]`, `args: [--tls, "false"]`, "--debug true --tls false", ""},
		"before a file":            {`command: [app, -v=1, app.conf]`, `args: [-port=80]`, "app -v=1 -port=80 app.conf", ""},
		"after a plain word":       {`args: [--v=1, serve]`, `args: [--port=80]`, "--v=1 serve --port=80", "note stop reading flags"},
		"after a subcommand":       {`args: [serve, --v=1]`, `args: [--port=80]`, "serve --v=1 --port=80", ""},
		"before the dashes":        {`args: [--v=1, --, file]`, `args: [--port=80]`, "--v=1 --port=80 -- file", ""},
		"behind a wrapper":         {"command: [/sbin/tini]\nargs: [-g, --, app]", `args: [--port=80]`, "/sbin/tini -g -- app --port=80", ""},
		"behind unknown dashes":    {`command: [app, --v=1, --, file]`, `args: [--port=80]`, "app --v=1 -- file --port=80", "warning plain argument"},
		"JVM options":              {`command: [java, -XX:+UseG1GC, -cp, lib, Main]`, `args: [-XX:-UseG1GC, -Xms1g, --port=80]`, "java -XX:-UseG1GC -cp lib -Xms1g Main --port=80", ""},
		"a late property":          {`command: [java, -jar, a.jar]`, `args: [-Dx=1]`, "java -jar a.jar -Dx=1", "note JAVA_TOOL_OPTIONS"},
		"a script":                 {`args: [-ec, "exec app"]`, `args: [--v=1]`, "-ec exec app --v=1", "warning script"},
		"a setting is no script":   {`args: [-c, "work_mem = 4MB"]`, `args: [--port=1]`, "-c work_mem = 4MB --port=1", ""},
		"one word":                 {`args: [run]`, `args: ["--to ops"]`, "run --to ops", "warning one word"},
		"a space in the value":     {`args: [run]`, `args: ["--to=the ops"]`, "run --to=the ops", ""},
	} {
		t.Run(name, func(t *testing.T) {
			folder := withFlags(t, c.vendor, c.mine)
			rendered := folder.Run("render").WantStatus(0)
			container := rendered.Object("Deployment", "till").Get("spec", "template", "spec", "containers").Item(0)
			if got := strings.Join(append(container.Get("command").Texts(), container.Get("args").Texts()...), " "); got != c.line {
				t.Errorf("got  %s\nwant %s", got, c.line)
			}
			if severity, part, isReported := strings.Cut(c.finding, " "); isReported {
				folder.Findings("check").Want(Finding{Severity: severity}, part)
			} else {
				folder.Findings("check").WantCount(0, Finding{})
			}
			folder.Write("release.yaml", rendered.Stdout)
			folder.Run("diff").WantChanges()
		})
	}
}

func TestAddedEntriesFollowTheVendor(t *testing.T) {
	c := withFlags(t, "args: [--gates=A=true]", "args: [--gates+=M=true]").Lock()
	next := func(args string) { c.Write("next.yaml", Workload{Name: "till", Container: "args: " + args}.YAML()) }
	next(`["--gates=A=true,B=true"]`)
	c.Run("render", "next.yaml", "--strict").WantStatus(0).WantStdout("A=true,B=true,M=true")
	for _, args := range []string{`["--gates=A=true,M=false"]`, "[--other]"} {
		next(args)
		c.Findings("check", "next.yaml").Want(Finding{Code: "vendor-changed", Setting: "args.--gates"})
	}
}

func TestCaptureAddsToACommaList(t *testing.T) {
	release := func(gates string) string {
		return Workload{Name: "till", Container: `args: ["--gates=` + gates + `"]`}.YAML()
	}
	c := New(t, Files{"release.yaml": release("A=true,B=true"), "fork.yaml": release("A=true,B=true,C=true")})
	c.Run("capture", "release.yaml", "fork.yaml", "--strict").WantStatus(0).WantStdout("--gates+=C=true")
}
