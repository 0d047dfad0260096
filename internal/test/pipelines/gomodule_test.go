package pipelines

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"refit/internal/test/testenv"
)

const importer = `package main

import (
	"fmt"

	"refit/overlay"
)

func main() { fmt.Printf("%s", overlay.New().Bytes()) }
`

// The working tree becomes a repository that git takes for the recipe's host. Other modules come from the module cache.
func importFromGit(r recipe) {
	if os.Getenv("REFIT_TEST_ALL") == "" {
		r.Skip("needs REFIT_TEST_ALL=1: it compiles refit again, from a module cache that go mod tidy has filled")
	}
	caches, err := exec.Command(testenv.Tool(r, "go"), "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		r.Fatal(err)
	}
	buildCache, moduleCache, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	host := r.TempDir()
	repository := filepath.Join(host, "platform", "refit.git")
	r.git("init", "--bare", "--initial-branch=main", repository)
	r.git("-C", testenv.Root(), "--git-dir="+repository, "--work-tree=.", "add", "--all")
	r.git("-C", testenv.Root(), "--git-dir="+repository, "--work-tree=.", "commit", "-m", "Start")
	r.git("config", "--global", "url.file://"+host+"/.insteadOf", "https://git.example.com/")
	r.env = append(r.env, "GOCACHE="+buildCache, "GOPROXY=file://"+moduleCache+"/cache/download", "GOSUMDB=off",
		"GOFLAGS=-modcacherw -trimpath -buildvcs=false", "GOTOOLCHAIN=local")
	r.run("go", "telemetry", "off") // or its child process writes into HOME while that is being removed

	r.write("main.go", importer)
	r.run("go", "mod", "init", "example.com/importer")
	r.follow()
	r.wantText(r.read("go.mod"), "replace refit => git.example.com/platform/refit.git v0.0.0-")
	r.wantText(r.run("go", "run", "."), header)
}
