// Package hostpath moves a folder of the host in a pod: in its hostPath volumes, and wherever a mount,
// flag or variable names that folder as the host sees it.
package hostpath

import (
	"path"
	"strings"

	"refit/internal/text/lazy"
)

// Kubelet is where the kubelet keeps its files, unless its --root-dir says otherwise.
const Kubelet = "/var/lib/kubelet"

// devicePlugins is built into the kubelet, and does not follow --root-dir.
const devicePlugins = Kubelet + "/device-plugins"

// Folders maps old folders of the host to new ones. All are absolute and clean.
type Folders map[string]string

// Below returns the rest of file, which is "" or starts with a slash, if file is folder or lies in it.
func Below(file, folder string) (rest string, isBelow bool) {
	rest, hasPrefix := strings.CutPrefix(file, strings.TrimSuffix(folder, "/"))
	return rest, hasPrefix && folder != "" && (rest == "" || rest[0] == '/')
}

// IsBelow reports whether file is folder, or lies in it.
func IsBelow(file, folder string) bool {
	_, isBelow := Below(file, folder)
	return isBelow
}

// folderOf returns the deepest old folder that holds file, or "".
func (f Folders) folderOf(file string) (deepest string) {
	for old := range f {
		if IsBelow(file, old) && len(old) > len(deepest) {
			deepest = old
		}
	}
	return deepest
}

// isFixed reports whether file stays although the kubelet's folder around it moves.
func (f Folders) isFixed(file string) bool {
	return IsBelow(file, devicePlugins) && f.folderOf(file) == Kubelet
}

// moved returns where a path of the host ends up. One that is there already stays, even inside its old folder.
func (f Folders) moved(file string) string {
	old := f.folderOf(file)
	if old == "" || f.isFixed(file) || IsBelow(f[old], old) && IsBelow(file, f[old]) {
		return file
	}
	return f[old] + file[len(old):]
}

// pathPattern finds an absolute path that stands alone, follows a separator, or is a socket's URL.
var pathPattern = lazy.Regexp(`(?:\b[A-Za-z]:/[\w./-]*)|(?:://|^|[^\w./-])(/[\w./-]*)`)

// replacePaths passes each absolute path in text through change. A Windows path is none.
func replacePaths(text string, change func(file string) string) string {
	var out strings.Builder
	done := 0
	for _, match := range pathPattern().FindAllStringSubmatchIndex(text, -1) {
		if start, end := match[2], match[3]; start >= 0 {
			out.WriteString(text[done:start] + change(text[start:end]))
			done = end
		}
	}
	return out.String() + text[done:]
}

// Mentions reports whether text holds a path that moves.
func (f Folders) Mentions(text string) bool { return replacePaths(text, f.moved) != text }

func samePath(a, b string) bool { return path.Clean(a) == path.Clean(b) }
