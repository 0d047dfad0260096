package validate

import (
	"cmp"
	"fmt"
	"math"

	"refit/internal/yaml/tree"
)

const defaultGracePeriod = 30

func (p *pod) checkContainer(c container) {
	if !p.isPartial() {
		c.at("name").require()
		c.at("image").require()
	}
	c.at("name").isEmptyOr(dnsLabel)
	p.checkImage(c.at("image"))
	c.at("imagePullPolicy").oneOf("", "Always", "IfNotPresent", "Never")
	c.at("terminationMessagePolicy").oneOf("", "File", "FallbackToLogsOnError")
	checkRestartPolicy(c)
	p.checkResizePolicy(c)
	checkPorts(c.at("ports"))
	p.checkEnv(c)
	p.checkResources(c.at("resources"))
	p.checkMounts(c)
	p.checkContainerSecurity(c.at("securityContext"))
	p.checkHooks(c)
}

func checkPorts(ports *field) {
	for port := range ports.each() {
		port.at("name").isEmptyOr(portName)
		if number := port.at("containerPort"); number.require() {
			number.between(1, math.MaxUint16)
		}
		port.at("hostPort").between(0, math.MaxUint16)
		checkProtocol(port)
	}
	ports.unique("name")
}

func checkProtocol(port *field) { port.at("protocol").oneOf("", "TCP", "UDP", "SCTP") }

func protocolOf(port *field) string { return cmp.Or(port.Get("protocol").Text(), "TCP") }

// checkHostPorts finds ports that the pod claims on its node twice. Init containers run one at a time.
func (p *pod) checkHostPorts() {
	shared := map[hostPort]bool{}
	for _, c := range p.containers {
		taken := shared
		if c.isInit {
			taken = map[hostPort]bool{}
		}
		for port := range c.at("ports").each() {
			p.claimHostPort(c, port, taken)
		}
	}
}

// hostPort keys a map whose values say whether the manifest spells the port out.
type hostPort struct {
	ip, protocol string
	number       int64
}

func (p *pod) claimHostPort(c container, port *field, taken map[hostPort]bool) {
	inner, outer := port.at("containerPort"), port.at("hostPort")
	claim := hostPort{port.Get("hostIP").Text(), protocolOf(port), outer.intOr(0)}
	isExplicit := claim.number != 0
	if p.spec.Get("hostNetwork").IsTrue() {
		if isExplicit && !c.isInit && claim.number != inner.intOr(claim.number) {
			outer.refuse(fmt.Sprintf("%s differs from %s under hostNetwork", outer.described(), inner.described()), "remove hostPort")
		}
		claim.number = cmp.Or(claim.number, inner.intOr(0))
	}
	if claim.number == 0 {
		return
	}
	wasExplicit, isTaken := taken[claim]
	taken[claim] = wasExplicit || isExplicit
	if !isTaken {
		return
	}
	problem, hint := fmt.Sprintf("port %d/%s of the node is claimed twice", claim.number, claim.protocol), "change one of the two"
	if wasExplicit && isExplicit {
		outer.refuse(problem, hint)
	} else {
		p.refuseAsPod(inner, problem, hint)
	}
}

func (p *pod) checkHooks(c container) {
	for _, key := range []string{"livenessProbe", "readinessProbe", "startupProbe", "lifecycle"} {
		switch hook := c.at(key); {
		case hook.IsUnset():
		case c.isInit && !c.isSidecar():
			hook.forbid("on an init container without restartPolicy Always")
		case key == "lifecycle":
			p.checkLifecycle(hook)
		default:
			p.checkProbe(hook)
		}
	}
}

func (p *pod) checkProbe(probe *field) {
	p.checkHandler(probe, "grpc")
	probe.notNegative("initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold")
	grace := probe.at("terminationGracePeriodSeconds")
	if probe.name() == "readinessProbe" {
		grace.forbid("on a readinessProbe")
		return
	}
	grace.atLeast(1)
	if threshold := probe.at("successThreshold"); threshold.intOr(1) > 1 {
		threshold.refuse(fmt.Sprintf("a %s cannot have %s", probe.name(), threshold.described()), "use 1")
	}
}

func (p *pod) checkLifecycle(lifecycle *field) {
	for _, key := range []string{"postStart", "preStop"} {
		if hook := lifecycle.at(key); hook.isSet() {
			p.checkHandler(hook, "sleep")
			seconds := hook.at("sleep", "seconds")
			seconds.between(0, p.spec.at("terminationGracePeriodSeconds").intOr(defaultGracePeriod))
			if seconds.parent.isSet() && seconds.intOr(0) == 0 {
				seconds.needs(zeroSleep, "a sleep of 0 seconds")
			}
		}
	}
}

// checkHandler checks the action of a probe or hook, which share all kinds of action but one.
func (p *pod) checkHandler(handler *field, ownAction string) {
	if !p.isPartial() {
		handler.exactlyOne("exec", "httpGet", "tcpSocket", ownAction)
	}
	for action := range handler.each() {
		if action.Kind() != tree.Map {
			continue
		}
		switch action.name() {
		case "exec":
			if command := action.at("command"); command.Len() == 0 {
				command.refuse("exec has no command", "set command")
			}
		case "httpGet":
			p.checkActionPort(action)
			action.at("scheme").oneOf("", "HTTP", "HTTPS")
			for header := range action.at("httpHeaders").each() {
				header.at("name").mustBe(headerName)
			}
		case "grpc", "tcpSocket":
			p.checkActionPort(action)
		}
	}
}

func (p *pod) checkActionPort(action *field) {
	if port := action.at("port"); p.isPartial() || port.require() {
		checkPortOrName(port)
	}
}

func checkPortOrName(port *field) {
	port.between(1, math.MaxUint16)
	if port.Kind() == tree.String {
		port.is(portName)
	}
}
