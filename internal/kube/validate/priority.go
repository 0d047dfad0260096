package validate

// Outranks reports whether the PriorityClass a is known to be higher than b. The name "" stands for no class.
func (c *Context) Outranks(a, b string) bool {
	high, isKnown := c.priorityOf(a)
	low, isOtherKnown := c.priorityOf(b)
	_, isSystem := systemPriorities[a]
	// No class that a cluster may add reaches the system's.
	return a != "" && isKnown && (isOtherKnown && high > low || !isOtherKnown && isSystem)
}

func (c *Context) priorityOf(name string) (value int64, isKnown bool) {
	if value, isSystem := systemPriorities[name]; isSystem || name == "" {
		return value, true
	}
	return c.one(indexKey{kind: "PriorityClass", name: name}).Get("value").Int()
}
