// Command corpus downloads the real releases that sources.tsv lists into FOLDER/releases.
// Each belongs to the project in its URL, under the licence beside it.
//
//	go run ./internal/test/corpus FOLDER
package main

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

//go:embed sources.tsv
var table string

// source is a row of the table. If it has a chart, url is an archive with that chart inside.
type source struct{ file, licence, url, chart, sha256 string }

func sources() []source {
	var all []source
	for line := range strings.Lines(table) {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		all = append(all, source{cells[0], cells[1], cells[2], cells[3], cells[4]})
	}
	return all[1:]
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 || strings.HasPrefix(os.Args[1], "-") {
		log.Fatal("usage: go run ./internal/test/corpus FOLDER")
	}
	if err := fetchAll(sources(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

// fetchAll goes on after a failure, and leaves alone the files that are already right.
func fetchAll(all []source, corpus string) error {
	var errs []error
	for _, s := range all {
		if err := s.fetch(filepath.Join(corpus, "releases", s.file)); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", s.file, err))
		}
	}
	return errors.Join(errs...)
}

func (s source) isContent(data []byte) bool {
	return fmt.Sprintf("%x", sha256.Sum256(data)) == s.sha256
}

func (s source) fetch(path string) error {
	if data, err := os.ReadFile(path); err == nil && s.isContent(data) {
		return nil
	}
	data, err := download(s.url)
	if err == nil && s.chart != "" {
		data, err = renderChart(data, s.chart)
	}
	if err != nil {
		return err
	}
	if !s.isContent(data) {
		return fmt.Errorf("what %s gives does not have the listed SHA-256", s.url)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

func download(url string) ([]byte, error) {
	response, err := (&http.Client{Timeout: 5 * time.Minute}).Get(url)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}

// renderChart gives the listed bytes with Helm 4.2.0, which .ci/tools installs.
func renderChart(archive []byte, chart string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "refit-chart-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	unpack := exec.Command("tar", "-xzf", "-", "--strip-components=1", "-C", dir)
	unpack.Stdin, unpack.Stderr = bytes.NewReader(archive), os.Stderr
	if err := unpack.Run(); err != nil {
		return nil, fmt.Errorf("tar: %w", err)
	}
	render := exec.Command("helm", "template", "testing", filepath.Join(dir, chart))
	render.Stderr = os.Stderr
	return render.Output()
}
