package kube

import (
	"slices"
	"strconv"

	"refit/internal/yaml/tree"
)

// NodePorts returns those that a Service states, each once.
func NodePorts(service *tree.Value) (ports []string) {
	stated := []*tree.Value{service.Get("spec", "healthCheckNodePort")}
	for _, port := range service.Get("spec", "ports").Items() {
		stated = append(stated, port.Get("nodePort"))
	}
	for _, port := range stated {
		if number, _ := port.Int(); number > 0 {
			ports = append(ports, strconv.FormatInt(number, 10))
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}
