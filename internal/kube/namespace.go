package kube

// MayShareNamespace reports whether objects that state these namespaces may be in the same one. One that states none fits any.
func MayShareNamespace(a, b string) bool { return a == b || a == "" || b == "" }
