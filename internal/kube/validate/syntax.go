package validate

import (
	"fmt"
	"net/netip"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
)

// syntax is a kind of name, with refit's wording for apimachinery's rule.
type syntax struct {
	noun, hint string
	validate   func(string) []string
	// Runs of letters and digits, joined by single separators, are valid up to shortName bytes.
	// So most names skip the regular expressions of validate. A syntax without separators has no such shortcut.
	separators string
	upperCase  bool
}

const shortName = 63

var (
	labelKey = &syntax{
		noun: "label key", validate: content.IsLabelKey, upperCase: true, separators: "-_.",
		hint: `use up to 63 letters, digits, "-", "_" and ".", with a letter or digit at each end, after an optional lower-case prefix such as "example.com/"`,
	}
	labelValue = &syntax{
		noun: "label value", validate: content.IsLabelValue, upperCase: true, separators: "-_.",
		hint: `use up to 63 letters, digits, "-", "_" and ".", with a letter or digit at each end`,
	}
	annotationKey = &syntax{
		noun: "annotation key", upperCase: true, separators: "-_.", hint: labelKey.hint,
		validate: func(key string) []string { return content.IsLabelKey(strings.ToLower(key)) },
	}
	dnsLabel = &syntax{
		noun: "DNS label", validate: validation.IsDNS1123Label, separators: "-",
		hint: `use up to 63 lower-case letters, digits and "-", with a letter or digit at each end`,
	}
	dnsName = &syntax{
		noun: "DNS name", validate: validation.IsDNS1123Subdomain, separators: "-.",
		hint: `use up to 253 lower-case letters, digits, "-" and ".", with a letter or digit at each end`,
	}
	dataKey = &syntax{
		noun: "data key", validate: validation.IsConfigMapKey, upperCase: true, separators: "-_.",
		hint: `use up to 253 letters, digits, "-", "_" and "."`,
	}
	envName = &syntax{
		noun: "variable name", validate: validation.IsRelaxedEnvVarName, upperCase: true, separators: "-_.",
		hint: `use printable ASCII characters other than "="`,
	}
	strictEnvName = &syntax{noun: envName.noun, validate: validation.IsEnvVarName}
	searchDomain  = &syntax{
		noun: "search domain", hint: `use lower-case letters, digits, "-", "_" and "."`,
		validate: func(domain string) []string {
			if domain == "." {
				return nil
			}
			return validation.IsDNS1123SubdomainWithUnderscore(strings.TrimSuffix(domain, "."))
		},
	}
	strictSearchDomain = &syntax{
		noun:     searchDomain.noun,
		validate: func(domain string) []string { return validation.IsDNS1123Subdomain(strings.TrimSuffix(domain, ".")) },
	}
	headerName = &syntax{
		noun: "header name", validate: validation.IsHTTPHeaderName, upperCase: true, separators: "-",
		hint: `use letters, digits and "-"`,
	}
	portName = &syntax{
		noun: "port name", validate: validation.IsValidPortName,
		hint: `use up to 15 lower-case letters, digits and single "-", with at least one letter; write a number without quotes`,
	}
	ingressHost = &syntax{
		noun: "host", hint: `use a lower-case DNS name, which may start with "*.", and no address or port`,
		validate: func(host string) []string {
			if _, err := netip.ParseAddr(host); err == nil {
				return []string{"an address"}
			}
			return validation.IsDNS1123Subdomain(strings.TrimPrefix(host, "*."))
		},
	}
	controllerName = &syntax{
		noun: "controller name", hint: `use a domain and a path, such as "example.com/ingress"`,
		validate: func(name string) []string {
			domain, rest, _ := strings.Cut(name, "/")
			if rest == "" {
				return []string{"no path"}
			}
			return validation.IsDNS1123Subdomain(domain)
		},
	}
	provisionerName   = &syntax{noun: "provisioner name", validate: annotationKey.validate, hint: labelKey.hint}
	serviceName       = &syntax{noun: "Service name", validate: validation.IsDNS1123Label, hint: dnsLabel.hint}
	strictServiceName = &syntax{noun: serviceName.noun, validate: validation.IsDNS1035Label}
)

func (s *syntax) accepts(text string) bool {
	plain := text
	if prefix, name, ok := strings.Cut(text, "/"); ok && (s == labelKey || s == annotationKey) && dnsName.isPlain(prefix) {
		plain = name
	}
	return s.isPlain(plain) || len(s.validate(text)) == 0
}

func (s *syntax) isPlain(text string) bool {
	if s.separators == "" || len(text) > shortName {
		return false
	}
	inWord := false
	for i := range len(text) {
		switch c := text[i]; {
		case 'a' <= c && c <= 'z', '0' <= c && c <= '9', s.upperCase && 'A' <= c && c <= 'Z':
			inWord = true
		case inWord && strings.IndexByte(s.separators, c) >= 0:
			inWord = false
		default:
			return false
		}
	}
	return inWord
}

// is refuses a value that is set and breaks the syntax.
func (f *field) is(s *syntax) {
	if f.isSet() && !s.accepts(f.Text()) {
		f.refuse(fmt.Sprintf("%s is not a valid %s", f.described(), s.noun), s.hint)
	}
}

// isRelaxed checks a value that must meet the strict syntax in versions without a feature.
func (f *field) isRelaxed(strict *syntax, since feature, relaxed *syntax) {
	f.is(relaxed)
	if !f.has(since) && relaxed.accepts(f.Text()) && !strict.accepts(f.Text()) {
		f.needs(since, fmt.Sprintf("the %s %s", strict.noun, f))
	}
}

// isEmptyOr is for the fields where "" means unset.
func (f *field) isEmptyOr(s *syntax) {
	if f.Text() != "" {
		f.is(s)
	}
}

func (f *field) mustBe(s *syntax) {
	if f.require() {
		f.is(s)
	}
}

// keyIs checks the key that f lies under.
func (f *field) keyIs(s *syntax) {
	if !s.accepts(f.name()) {
		f.refuse(fmt.Sprintf("%q is not a valid %s", f.name(), s.noun), s.hint)
		f.becauseOf(f.name())
	}
}

// isLocalPath refuses a path that could leave the folder it is relative to.
func (f *field) isLocalPath() {
	if !staysInFolder(f.Text()) {
		f.refuse(f.described()+" leaves its folder", `use a relative path without ".."`)
	}
}

func staysInFolder(file string) bool { return !path.IsAbs(file) && !hasDotDot(file) }

func hasDotDot(file string) bool {
	return strings.Contains(file, "..") && slices.Contains(strings.Split(file, "/"), "..")
}
