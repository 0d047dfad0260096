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

func TestQueryParametersAreKeptOrTheURLIsNotSaved(t *testing.T) {
	for want, parameters := range map[secrecy][]string{
		ordinary: {"name=cert-manager-crds-v1", "chart=kube_prometheus_k8s_v1beta1", "build=nightly-20260101-amd64", "path=deploy/auth-token.yaml",
			"api-version=7.1", "raw", "k8s-version=Q2xpZW50IFZlcnNpb246IHY="},
		doubtful: {"key=deploy/a.yaml", "design=ha", "user=me", "t=a1b2c3d4e5f6a7b8c9", "u=550e8400-e29b-41d4-a716-446655440000", "q=Zm9vYmFy-a8Kd93jfQ_x"},
		credential: {"token=x", "sig=x", "Signature=x", "api_key=x", "AWSAccessKeyId=x", "Key-Pair-Id=x", "X-Amz-Date=1", "key=a1b2c3d4e5f6a7b8c9",
			"password=", "a=1;token=x", "auth=eD0="},
	} {
		for _, parameter := range parameters {
			location := "https://example.com/a.yaml?" + parameter
			if isKept := Redact(location) == location; isKept != (want == ordinary) || CanBeSaved(location) != (want != doubtful) {
				t.Errorf("%s: kept %t, can be saved %t", parameter, isKept, CanBeSaved(location))
			}
		}
	}
}
