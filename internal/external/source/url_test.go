package source

import (
	"net/url"
	"testing"
)

func TestRedact(t *testing.T) {
	const plain = "https://example.com/a.yaml"
	for location, want := range map[string]string{
		"vendor/me@v1.yaml?token=1":                        "vendor/me@v1.yaml?token=1",
		"https://example.com:8443/repo@v1/a.yaml":          "https://example.com:8443/repo@v1/a.yaml",
		"https://me:hunter2@example.com/repo@v1/a.yaml":    "https://example.com/repo@v1/a.yaml",
		"https://hunter2@example.com/a.yaml":               plain,
		"https://me@example.com:p@ss@example.com/a.yaml":   plain,
		"https://me:hun/ter2@example.com/a.yaml":           plain,
		"https://me:/hunter2@example.com/a.yaml":           plain,
		"https://me:12#hunter2@example.com/a.yaml":         plain,
		"https://me:12?hunter2@example.com/a.yaml":         plain,
		"https://me:100%@example.com/a.yaml":               plain,
		plain + "#access_token=hunter2":                    plain,
		plain + "?token=hunter2":                           plain,
		plain + "?X-Amz-Date=1&X-Amz-Signature=hunter2":    plain,
		plain + "?%74oken=hunter2":                         plain,
		plain + "?t=a1b2c3d4e5f6a7b8c9":                    plain,
		plain + "?a=1;token=hunter2":                       plain,
		plain + "?ref=v1&private_token=hunter2&raw=true":   plain + "?ref=v1&raw=true",
		plain + "?ref=0123456789abcdef0123456789abcdef012": plain + "?ref=0123456789abcdef0123456789abcdef012",
	} {
		if got := Redact(location); got != want || Redact(got) != got {
			t.Errorf("Redact(%q) = %q, want %q", location, got, want)
		}
	}
}

func TestIsURL(t *testing.T) {
	for location, want := range map[string]bool{"https://example.com": true, "HTTP://example.com": true, "http.yaml": false, "oci://example.com": false} {
		if IsURL(location) != want {
			t.Errorf("IsURL(%q) = %t", location, !want)
		}
	}
}

func TestRawAddress(t *testing.T) {
	for page, want := range map[string]string{
		"https://github.com/OWNER/REPO/blob/v1/deploy/a.yaml": "https://raw.githubusercontent.com/OWNER/REPO/v1/deploy/a.yaml",
		"https://example.com/group/sub/repo/-/blob/v1/a.yaml": "https://example.com/group/sub/repo/-/raw/v1/a.yaml",
		"https://example.com/a.yaml":                          "",
	} {
		if got := rawAddress(page); got != want {
			t.Errorf("rawAddress(%q) = %q, want %q", page, got, want)
		}
	}
}

func TestNoRedirectFromHTTPSToHTTP(t *testing.T) {
	_, err := redirect(&url.URL{Scheme: "https", Host: "example.com"}, "http://example.com/a.yaml")
	wantError(t, err, "from https to plain http")
}
