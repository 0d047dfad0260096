package leftbehind

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/text/lazy"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// ownHost fits the ways in which a pod names itself.
const ownHost = `(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]|\[?\$[({]\w*(?:POD_IP|HOST_IP)\w*[)}]\]?)`

var (
	listenAddress = lazy.Regexp(`^(?:` + ownHost + `?:)?([1-9][0-9]{1,4})$`)
	localAddress  = lazy.Regexp(ownHost + `:([0-9]+)`)
)

// listensOn returns the port that an option tells the program to listen on, or "".
func listensOn(o option) string {
	match := listenAddress().FindStringSubmatch(o.value)
	if match == nil || !strings.Contains(o.value, ":") && !hasWord(o.name, "port", "listen", "bind") {
		return ""
	}
	return match[1]
}

// portMove is a port of the pod that has a new number.
type portMove struct {
	from, to string
	// subject words what has changed, and path leads to it.
	subject string
	path    tree.Path
}

// portMoves returns the ports that a container's options, or its named ports, have moved.
func portMoves(c containerEdit) (moves []portMove) {
	if !c.changesTexts() && !c.changes("ports") {
		return nil
	}
	oldOptions, options := optionsOf(c.before), optionsOf(c.after)
	for _, old := range oldOptions {
		now, _ := lastNamed(options, old.name)
		from, to := listensOn(old), listensOn(now)
		if from != "" && to != "" && !slices.ContainsFunc(options, func(o option) bool { return listensOn(o) == from }) {
			moves = append(moves, portMove{from, to, now.name, now.path})
		}
	}
	ports := c.after.Value.Get("ports")
	for _, old := range c.before.Value.Get("ports").Items() {
		name, from := old.Get("name").Text(), old.Get("containerPort").Text()
		if i := ports.Find("name", name); name != "" && i >= 0 && ports.Find("containerPort", from) < 0 {
			moves = append(moves, portMove{from, ports.Item(i).Get("containerPort").Text(), "the port " + name, c.after.Path("ports").Index(i)})
		}
	}
	return moves
}

// checkPorts finds what still uses the old number of a port.
func checkPorts(e edit) (problems []Problem) {
	seen := map[string]bool{}
	for _, c := range e.changedContainers() {
		for _, move := range portMoves(c) {
			if seen[move.from] {
				continue
			}
			seen[move.from] = true
			users := e.usersOfPort(move.from)
			if all := append(e.declarationsOfPort(move.from), users...); len(all) > 0 {
				problems = append(problems, Problem{
					Harmful: len(users) > 0, Path: move.path, Hint: "change that too, with an objects patch",
					Problem: fmt.Sprintf("%s moves from %s to %s, but %s stays in %s", move.subject, move.from, move.to, move.from, textfmt.Join(all, "and", 6)),
				})
			}
		}
	}
	return problems
}

// checkNewHealthPorts finds a health port that moves away from the program's default, which only the probes show.
func checkNewHealthPorts(e edit) (problems []Problem) {
	for _, c := range e.changedContainers() {
		if !c.changesTexts() {
			continue
		}
		var probes, probed []string
		for _, key := range probeKeys {
			if port := portOf(c.after.Value.Get(key), c.after); port != "" {
				probes, probed = append(probes, fmt.Sprintf("the %s on %s", key, port)), append(probed, port)
			}
		}
		oldOptions, options := optionsOf(c.before), optionsOf(c.after)
		for _, o := range options {
			old, _ := lastNamed(oldOptions, o.name)
			port := listensOn(o)
			if len(probes) == 0 || port == "" || listensOn(old) != "" || !hasWord(o.name, healthWords...) || e.isProbed(port) {
				continue
			}
			// The probes may well be meant for a port that another option still opens.
			isStillOpen := slices.ContainsFunc(options, func(other option) bool { return slices.Contains(probed, listensOn(other)) })
			// A further word, as in backend-health-port, may make it another program's port.
			isOwn := !slices.ContainsFunc(wordsOf(o.name), func(word string) bool {
				return !slices.Contains(healthWords, word) && !slices.Contains(portWords, word)
			})
			problems = append(problems, Problem{
				Harmful: isOwn && !isStillOpen, Path: o.path, Hint: "change that too, with an objects patch",
				Problem: fmt.Sprintf("%s gives the port %s, but leaves %s", o.name, port, textfmt.Join(probes, "and", 3)),
			})
			break
		}
	}
	return problems
}

var (
	probeKeys   = []string{"livenessProbe", "readinessProbe", "startupProbe"}
	healthWords = []string{"health", "healthz", "healthcheck", "probe", "probes", "liveness", "livez", "readiness", "readyz"}
	portWords   = []string{"port", "addr", "address", "bind", "listen", "check", "http", "server"}
)

// isProbed reports whether a probe of any container uses a port.
func (e edit) isProbed(port string) bool {
	return slices.ContainsFunc(e.after.Containers(), func(c kube.Container) bool {
		return slices.ContainsFunc(probeKeys, func(key string) bool { return usesPort(c.Value.Get(key), c, port) })
	})
}

// portOf returns the number of the port that a probe or hook connects to, or "".
func portOf(handler *tree.Value, c kube.Container) string {
	return numberOf(cmp.Or(handler.Get("httpGet", "port"), handler.Get("tcpSocket", "port"), handler.Get("grpc", "port")), c)
}

// usesPort reports whether a probe or hook connects to a port, or names it in a command.
func usesPort(handler *tree.Value, c kube.Container, port string) bool {
	return portOf(handler, c) == port || slices.ContainsFunc(handler.Get("exec", "command").Texts(), func(word string) bool {
		return namesLocalPort(word, port) || word == port || strings.HasSuffix(word, "=:"+port)
	})
}

func namesLocalPort(text, port string) bool {
	return slices.ContainsFunc(localAddress().FindAllStringSubmatch(text, -1), func(match []string) bool { return match[1] == port })
}

// declarationsOfPort words the places that only announce a port.
func (e edit) declarationsOfPort(port string) (places []string) {
	if slices.ContainsFunc(e.after.Containers(), func(c kube.Container) bool { return c.Value.Get("ports").Find("containerPort", port) >= 0 }) {
		places = append(places, "the containerPort")
	}
	for _, annotation := range e.after.Value.At(e.after.Template).Get("metadata", "annotations").Fields() {
		if annotation.Value.Text() == port && hasWord(annotation.Key, "port") {
			places = append(places, "the annotation "+annotation.Key)
		}
	}
	return places
}

// usersOfPort words the probes, options and Services that depend on a port.
func (e edit) usersOfPort(port string) (users []string) {
	use := func(user string) {
		if !slices.Contains(users, user) {
			users = append(users, user)
		}
	}
	for _, c := range e.after.Containers() {
		for _, at := range kube.Handlers {
			if usesPort(c.Value.At(at), c, port) {
				use("the " + at[len(at)-1].Key)
			}
		}
		for _, o := range optionsOf(c) {
			if listensOn(o) == port || namesLocalPort(o.value, port) {
				use(o.name)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.release.services())) {
		for _, service := range e.release.services.find(e.after.ID.Namespace, name) {
			if Selects(service, e.after.PodLabels()) && slices.ContainsFunc(service.Get("spec", "ports").Items(), func(entry *tree.Value) bool {
				return numberOf(cmp.Or(entry.Get("targetPort"), entry.Get("port")), e.after.Containers()...) == port
			}) {
				use("Service " + name)
			}
		}
	}
	return users
}

// numberOf returns a port's number, which some containers may give under a name.
func numberOf(port *tree.Value, containers ...kube.Container) string {
	for _, c := range containers {
		if ports := c.Value.Get("ports"); port.Kind() == tree.String && ports.Find("name", port.Text()) >= 0 {
			return ports.Item(ports.Find("name", port.Text())).Get("containerPort").Text()
		}
	}
	return port.Text()
}
