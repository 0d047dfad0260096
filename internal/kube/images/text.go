package images

import (
	"cmp"
	"slices"
	"strings"

	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// deepest bounds documents inside the strings of documents.
const deepest = 3

// text finds the images in one string, which may be a reference, a flag, a list, a script or a whole file.
func (w *walker) text(text string, at *spot) string {
	if end := strings.IndexAny(text, "= \n"); isFlag(text) && end > 0 && text[end] == '=' && !strings.Contains(text, " -") {
		value := at.within(text[:end])
		value.name = text[:end]
		return text[:end+1] + w.text(text[end+1:], value)
	}
	if !strings.ContainsAny(text, "/:=.") && !mayMentionImage(at.name) {
		return text
	}
	if !strings.ContainsAny(text, separators) && keyLength(text) == 0 {
		return w.whole(text, at)
	}
	finds := findWords(text, at.name)
	if len(finds) > 0 || strings.Contains(text, "image") || strings.Contains(text, "repository") || strings.Contains(text, "registry") {
		if rewritten, ok := w.documents(text, at); ok {
			return rewritten
		}
	}
	var result strings.Builder
	done := 0
	for _, f := range finds {
		result.WriteString(text[done:f.start])
		part := at.within(cmp.Or(f.key, shortName(f.text)))
		part.name = nameUnder(at.name, f.key)
		result.WriteString(w.visitText(f.text, part, f.certainty))
		done = f.start + len(f.text)
	}
	return result.String() + text[done:]
}

// whole takes a string that is one word. More is believed of it than of a word among others.
func (w *walker) whole(text string, at *spot) string {
	scheme, rest := cutScheme(text, at.name)
	reference, certainty := judgePrefix(rest, at)
	isPrefix := certainty != noImage
	if !isPrefix {
		certainty = judge(rest, at.name)
	}
	if certainty != noImage && scheme != "" || certainty == noImage && isVersionedOfficial(rest, at.name) {
		certainty = Mentioned
	}
	if certainty != noImage && at.step.IsIndex && at.label == "" {
		at.label = shortName(rest)
	}
	if certainty = positional(certainty, at.name); isPrefix {
		return scheme + w.visitAs(rest, reference, at, certainty)
	}
	return scheme + w.visitText(rest, at, certainty)
}

// cutScheme takes the scheme off a URL that names an image. Most oci:// URLs name a chart.
func cutScheme(text, name string) (scheme, rest string) {
	if scheme, rest, isURL := strings.Cut(text, "://"); isURL && (scheme == "docker" || scheme == "oci" && meaningOf(name) == isImage) {
		return scheme + "://", rest
	}
	return "", text
}

// positional holds back an image that nothing names, since it may be what a command copies or inspects.
func positional(certainty Certainty, name string) Certainty {
	if name != "" {
		return certainty
	}
	if certainty == Sure {
		return Mentioned
	}
	return noImage
}

// documents walks text that is JSON or YAML, and reports whether it is.
func (w *walker) documents(text string, at *spot) (string, bool) {
	start := strings.TrimSpace(text)
	isDocument := strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") || strings.Contains(text, ": ") || strings.HasPrefix(start, "- ")
	if !isDocument || at.depth == deepest {
		return "", false
	}
	chunks, err := yamledit.Split(text)
	parsed := make([]*yamledit.Document, len(chunks))
	for i := 0; err == nil && i < len(chunks); i++ {
		if parsed[i], err = yamledit.Parse(chunks[i].Body); err == nil && !isData(parsed[i].Value()) {
			return "", false
		}
	}
	if err != nil {
		return "", false
	}
	inside := at.within("")
	inside.depth++
	var result strings.Builder
	for i, document := range parsed {
		body := chunks[i].Body
		if wanted := w.value(document.Value(), inside); wanted != document.Value() {
			// Text that cannot be edited safely stays, and whoever reads the result finds the image as it was.
			if spliced, err := document.Splice(wanted); err == nil {
				body = spliced.Text
			}
		}
		result.WriteString(chunks[i].Marker + body)
	}
	return result.String(), true
}

// isData tells a document from a script or a sentence that happens to read as YAML.
func isData(v *tree.Value) bool {
	return !v.IsScalar() && !slices.ContainsFunc(v.Keys(), func(key string) bool { return strings.ContainsAny(key, " =") })
}

const separators = " \t\r\n\"'`,;=[]|<>\\"

// word is a part of a text between separators.
type word struct {
	text  string
	start int
	// key is what the word is the value of: key=word, key: word or --key word.
	key       string
	certainty Certainty
}

// findWords returns the words of a text that are images. name is what the whole text is called.
func findWords(text, name string) (finds []word) {
	isList := true
	for _, w := range valueWords(text) {
		if w.certainty = judge(w.text, nameUnder(name, w.key)); w.certainty == Mentioned && w.key == "" && strings.Contains(text, " ") {
			w.certainty = noImage // any word of a sentence could be a bare name
		}
		if w.certainty != noImage {
			finds = append(finds, w)
		} else if w.key == "" {
			isList = false
		}
	}
	for i, f := range finds {
		if f.key == "" && (!isList && meaningOf(name) < mentionsImage || name == "") {
			finds[i].certainty = positional(f.certainty, "")
		}
	}
	return slices.DeleteFunc(finds, func(f word) bool { return f.certainty == noImage })
}

// valueWords cuts a text into words, and leaves out keys, flags, comment lines and whatever is a part of a URL.
func valueWords(text string) (words []word) {
	key, inURL := "", false
	for at := 0; at < len(text); {
		if c := text[at]; strings.IndexByte(separators, c) >= 0 {
			inURL = inURL && strings.IndexByte("=;[]", c) >= 0
			if c == '\n' || c == ';' {
				key = ""
			}
			at++
			continue
		}
		rest := text[at:]
		if rest[0] == '#' {
			line, _, _ := strings.Cut(rest, "\n")
			at += len(line)
			continue
		}
		w := word{text: rest, start: at, key: key}
		if end := strings.IndexAny(rest, separators); end >= 0 {
			w.text = rest[:end]
		}
		if length := keyLength(w.text); length > 0 {
			w.text = w.text[:length]
		}
		at += len(w.text)
		next := strings.TrimLeft(text[at:], " \"'\\")
		isKey := strings.HasPrefix(next, "=") || strings.HasPrefix(next, ":") || strings.HasSuffix(w.text, ":") || isFlag(w.text)
		switch inURL = inURL || strings.Contains(w.text, "://"); {
		case w.text == ":" || w.text == "-":
		case isKey && !inURL:
			key = strings.Trim(w.text, "{(:")
		case inURL:
			words, key = append(words, word{key: key}), ""
		default:
			if !strings.ContainsAny(w.text, "({") {
				w.text = strings.TrimRight(w.text, ")}.")
			}
			words, key = append(words, w), ""
		}
	}
	return words
}

// keyLength returns how much of a word such as python:example.com/runner:3 is a key with its colon, or 0.
func keyLength(word string) int {
	key, rest, _ := strings.Cut(word, ":")
	if rest == "" || !isLetter(rune(rest[0])) || strings.ContainsAny(key, "/@") || !strings.Contains(hostOf(rest), ".") || !strings.Contains(rest, ":") {
		return 0
	}
	return len(key) + 1
}
