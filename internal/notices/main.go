// Notices writes the licences of all that is linked into refit, from the module cache, for a release to carry.
//
//	go run ./internal/notices FILE GOOS...
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: notices FILE GOOS...")
	}
	linked, err := linkedPackages(os.Args[2:])
	if err != nil {
		log.Fatal(err)
	}
	text, err := notices(linked)
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(os.Args[1], []byte(text), 0o644); err != nil {
		log.Fatal(err)
	}
}

// module is a Go module, or the standard library.
type module struct{ title, folder string }

// linkedPackages returns the folders of the packages that refit has on any of the systems, by module.
func linkedPackages(systems []string) (map[module][]string, error) {
	const format = "{{if .Standard}}Go standard library\t{{context.GOROOT}}\t{{.Dir}}" +
		"{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Version}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}"
	linked := map[module][]string{}
	for _, system := range systems {
		list := exec.Command("go", "list", "-deps", "-f", format, "refit/cmd/refit")
		list.Env, list.Stderr = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0"), os.Stderr
		out, err := list.Output()
		if err != nil {
			return nil, fmt.Errorf("listing the packages for %s: %w", system, err)
		}
		for line := range strings.Lines(string(out)) {
			cells := strings.Split(strings.TrimSpace(line), "\t")
			m := module{cells[0], cells[1]}
			linked[m] = append(linked[m], cells[2])
		}
	}
	return linked, nil
}

func notices(linked map[module][]string) (string, error) {
	var text strings.Builder
	text.WriteString("refit is built with the software below. Each part is under its own licence.\n")
	for _, m := range slices.SortedFunc(maps.Keys(linked), func(a, b module) int { return strings.Compare(a.title, b.title) }) {
		files, err := m.licenceFiles(linked[m])
		if err != nil {
			return "", err
		}
		for _, name := range files {
			content, err := os.ReadFile(filepath.Join(m.folder, name))
			if err != nil {
				return "", err
			}
			fmt.Fprintf(&text, "\n==== %s: %s\n\n%s\n", m.title, filepath.ToSlash(name), strings.Trim(string(content), "\r\n"))
		}
	}
	return text.String(), nil
}

var (
	licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|unlicense)`)
	noticeName  = regexp.MustCompile(`(?i)^(notice|patents)`)
	// licenceSection is the heading under which a README states the licence.
	licenceSection = regexp.MustCompile(`(?im)^#+ *licen[cs]e`)
)

// licenceFiles looks in each package's folder and in those above it, since copied code keeps its own licence beside it.
func (m module) licenceFiles(packages []string) (files []string, err error) {
	folders := map[string]bool{".": true}
	for _, folder := range packages {
		for folder, err = filepath.Rel(m.folder, folder); err == nil && !folders[folder]; folder = filepath.Dir(folder) {
			folders[folder] = true
		}
		if err != nil {
			return nil, err
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		entries, err := os.ReadDir(filepath.Join(m.folder, folder))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if name := entry.Name(); !entry.IsDir() && filepath.Ext(name) != ".go" && (licenceName.MatchString(name) || noticeName.MatchString(name)) {
				files = append(files, filepath.Join(folder, name))
			}
		}
	}
	if slices.ContainsFunc(files, func(file string) bool { return filepath.Dir(file) == "." && licenceName.MatchString(file) }) {
		return files, nil
	}
	if readme, _ := os.ReadFile(filepath.Join(m.folder, "README.md")); licenceSection.Match(readme) {
		return append(files, "README.md"), nil
	}
	return nil, fmt.Errorf("%s states no licence in %s, so refit cannot be released with it", m.title, m.folder)
}
