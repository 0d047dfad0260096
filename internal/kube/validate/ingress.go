package validate

import (
	"math"
	"strings"
)

func checkIngress(spec *field) {
	if backend := spec.at("defaultBackend"); backend.isSet() {
		checkBackend(backend)
	} else if spec.Get("rules").Len() == 0 {
		spec.refuse("the Ingress has neither rules nor a defaultBackend", "add one of them")
	}
	spec.at("ingressClassName").is(dnsName)
	for rule := range spec.at("rules").each() {
		rule.at("host").isEmptyOr(ingressHost)
		if http := rule.at("http"); http.isSet() {
			http.at("paths").requireEntries()
		}
		for route := range rule.at("http", "paths").each() {
			checkRoute(route)
		}
	}
}

func checkRoute(route *field) {
	kind, path := route.at("pathType"), route.at("path")
	if kind.IsUnset() {
		kind.refuse("an entry of paths needs a value for pathType", "set it to Prefix, Exact or ImplementationSpecific")
	}
	kind.oneOf("Prefix", "Exact", "ImplementationSpecific")
	if (kind.Text() == "Prefix" || kind.Text() == "Exact" || path.Text() != "") && !strings.HasPrefix(path.Text(), "/") {
		path.refuse(path.described()+" is not absolute", `start it with "/"`)
	}
	checkBackend(route.at("backend"))
}

func checkBackend(backend *field) {
	backend.exactlyOne("service", "resource")
	if resource := backend.at("resource"); resource.isSet() {
		resource.at("kind").require()
		resource.at("name").require()
	}
	service := backend.at("service")
	if !service.isSet() {
		return
	}
	service.at("name").mustBe(serviceName)
	name, number := service.at("port", "name"), service.at("port", "number")
	name.isEmptyOr(portName)
	number.between(0, math.MaxUint16)
	if (name.Text() == "") == (number.intOr(0) == 0) {
		service.at("port").refuse("the Service's port needs either a name or a number", "set just one of them")
	}
}
