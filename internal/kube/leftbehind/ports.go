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
			moves = append(moves, portMove{from, ports.Item(i).Get("containerPort").Text(), "the port " + name, c.after.Path.Key("ports").Index(i)})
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
	isLocal := func(text string) bool {
		return slices.ContainsFunc(localAddress().FindAllStringSubmatch(text, -1), func(match []string) bool { return match[1] == port })
	}
	for _, c := range e.after.Containers() {
		for _, at := range kube.Handlers {
			handler := c.Value.At(at)
			target := cmp.Or(handler.Get("httpGet", "port"), handler.Get("tcpSocket", "port"), handler.Get("grpc", "port"))
			if numberOf(target, c) == port || slices.ContainsFunc(handler.Get("exec", "command").Texts(), func(word string) bool {
				return isLocal(word) || word == port || strings.HasSuffix(word, "=:"+port)
			}) {
				use("the " + at[len(at)-1].Key)
			}
		}
		for _, o := range optionsOf(c) {
			if listensOn(o) == port || isLocal(o.value) {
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
