package validate

const mostRestartRules, mostExitCodes = 20, 255

// checkRestartPolicy checks a container's own restartPolicy, and its rules.
func checkRestartPolicy(c container) {
	policy, rules := c.at("restartPolicy"), c.at("restartPolicyRules")
	switch {
	case policy.IsUnset():
		if rules.Len() > 0 {
			policy.require()
		}
	case c.isSidecar():
		if rules.Len() > 0 {
			rules.needs(restartAllContainers, "restartPolicyRules on a sidecar")
		}
	case policy.has(containerRestartRules):
		policy.oneOf("Always", "OnFailure", "Never")
	case policy.run.version < features[containerRestartRules].added:
		policy.needs(containerRestartRules, "a container's own "+policy.described())
	default:
		policy.suspect(dropped(containerRestartRules, "a container's own "+policy.described(), policy.run.version))
	}
	rules.atMostEntries(mostRestartRules)
	for rule := range rules.each() {
		action, codes := rule.at("action"), rule.at("exitCodes")
		action.requireOneOf("Restart", "RestartAllContainers")
		if action.Text() == "RestartAllContainers" {
			action.needs(restartAllContainers, action.described())
		}
		if codes.require() {
			codes.at("operator").requireOneOf("In", "NotIn")
			codes.at("values").atMostEntries(mostExitCodes)
		}
	}
}

func (p *pod) checkResizePolicy(c container) {
	for policy := range c.at("resizePolicy").each() {
		restart := policy.at("restartPolicy")
		policy.at("resourceName").requireOneOf("cpu", "memory")
		restart.requireOneOf("NotRequired", "RestartContainer")
		switch {
		case restart.Text() != "RestartContainer":
		case p.spec.Get("restartPolicy").Text() == "Never":
			restart.refuse("a pod with restartPolicy Never cannot restart a container to resize it", "use NotRequired")
		case c.isInit && !c.isSidecar() && restart.has(strictInitResizing):
			restart.refuse("an init container cannot be restarted to resize it", "use NotRequired")
		}
	}
	c.at("resizePolicy").unique("resourceName")
}
