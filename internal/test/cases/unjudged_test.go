package cases

import (
	"strings"
	"testing"
)

func TestAChangeThatIsNotJudgedIsNamed(t *testing.T) {
	const old = `{apiVersion: v1, kind: Service, metadata: {name: web, labels: {version: "1"}}, spec: {type: ClusterIP, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: helpers}, data: {image: "example.com/helper:1.0"}}
`
	compare := func(oldAndNew ...string) Result {
		return New(t, Files{"a.yaml": old, "b.yaml": strings.NewReplacer(oldAndNew...).Replace(old)}).Run("compare", "a.yaml", "b.yaml", "--format", "markdown")
	}
	compare("ClusterIP", "LoadBalancer").WantStdout("does not judge", "Service//web").WantNowhere("routine")
	compare("helper:1.0", "helper:1.1", `"1"`, `"2"`).WantStdout("A routine update").WantNowhere("does not judge")
}

func TestABundleOfProgramsHasNoVersionOfItsOwn(t *testing.T) {
	var documents []string
	for _, version := range []string{"3.1.0", "0.9.0", "12.0.1", "1.4.0"} {
		documents = append(documents, "{apiVersion: v1, kind: ServiceAccount, metadata: {name: v"+version+", labels: {app.kubernetes.io/version: "+version+"}}}\n")
	}
	c := New(t, Files{"bundle.yaml": Release(documents...), "v0.2.0.yaml": Release(documents[1:]...)})
	c.Run("compare", "bundle.yaml", "v0.2.0.yaml").WantStdout("bundle.yaml → v0.2.0").WantNowhere("downgrade")
}

func TestAReleaseDoesNotTakeASidecarsVersion(t *testing.T) {
	run := func(name, image string) string {
		return "{apiVersion: v1, kind: Pod, metadata: {name: " + name + "}, spec: {containers: [{name: main, image: example.com/org/" + image + "}]}}\n"
	}
	c := New(t, Files{
		"a.yaml": Release(run("kube-board", "board:v2.7.0"), run("board-scraper", "scraper:v1.0.8")),
		"b.yaml": Release(run("kube-board", "board:v3.0.0"), run("board-scraper", "scraper:v1.0.0")),
		"c.yaml": Release(run("kube-board", "pause:3.1"), run("board-scraper", "alpine:3.12")),
	})
	c.Run("compare", "a.yaml", "b.yaml").WantStdout("v2.7.0 → v3.0.0").WantNowhere("downgrade")
	c.Run("compare", "a.yaml", "c.yaml").WantStdout("v2.7.0 → c.yaml")
}

func TestARefusedChangeIsNotAlsoCalledUnjudged(t *testing.T) {
	const class = "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: "
	c := New(t, Files{"a.yaml": class + "a.example.com}\n", "b.yaml": class + "b.example.com}\n"})
	c.Run("compare", "a.yaml", "b.yaml").WantStdout("[immutable]").WantNowhere("does not judge")
}
