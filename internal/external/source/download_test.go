package source

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// TestMain sets the proxy first, since net/http reads the variables once. Loopback addresses bypass it.
func TestMain(m *testing.M) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "proxied: ", r.URL) }))
	defer proxy.Close()
	for name, value := range map[string]string{"HTTP_PROXY": proxy.URL, "NO_PROXY": ""} {
		os.Setenv(name, value)
		os.Setenv(strings.ToLower(name), value)
	}
	m.Run()
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func withCredentials(address string) string {
	return strings.Replace(address, "://", "://alias:hunter2@", 1) + "?token=hunter2"
}

func redirectTo(target string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", target)
		w.WriteHeader(http.StatusFound)
	}
}

func TestCredentialsFollowRedirectsOnlyToTheSameServer(t *testing.T) {
	storage := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "leaked: %q", r.Header.Get("Authorization")+r.Referer())
	})
	origin := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hunter2" {
			w.WriteHeader(http.StatusUnauthorized)
		} else if r.URL.Path == "/latest" {
			redirectTo("http://"+r.Host+"/v1")(w, r)
		} else {
			redirectTo(storage)(w, r)
		}
	})
	var progress strings.Builder
	files, err := Reader{Progress: &progress}.Read(t.Context(), []string{withCredentials(origin + "/latest")})
	if want := []File{{Name: origin + "/latest", Text: `leaked: ""`}}; err != nil || !slices.Equal(files, want) {
		t.Errorf("got %v, %v, want %v", files, err, want)
	}
	if progress.Len() > 0 {
		t.Errorf("a quick download reported %q", &progress)
	}
}

func TestDownloadErrors(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()

	for want, handler := range map[string]http.HandlerFunc{
		"404 Not Found; check the version": http.NotFound,
		"403 Forbidden; give the URL":      func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) },
		"/owner/repo/raw/v1/a.yaml":        func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!DOCTYPE html><html>") },
		"cut off after 5 bytes of 99 bytes": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "99")
			fmt.Fprint(w, "a: 1\n")
		},
		"cut off after 5 bytes;": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, "a: 1\n")
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		},
		"closed without an answer":      func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"larger than the limit":         func(w http.ResponseWriter, _ *http.Request) { _, _ = io.Copy(w, endless{}) },
		"larger than the limit of":      func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "99999999999") },
		"redirected more than 10 times": redirectTo("/again?token=hunter2"),
		"not an http(s) URL":            redirectTo("http://alias:hunter2%@127.0.0.1/"),
		"is not an http(s) URL":         redirectTo("file:///a.yaml"),
		"check the address, the":        redirectTo(withCredentials(closed.URL + "/a")),
		"trust store":                   redirectTo(withCredentials(untrusted.URL + "/a")),
	} {
		address := serve(t, handler) + "/owner/repo/blob/v1/a.yaml"
		_, err := Reader{}.Read(t.Context(), []string{withCredentials(address)})
		wantError(t, err, address+": ", want)
		if text := fmt.Sprint(err); strings.Contains(text, "hunter2") || strings.Contains(text, "alias") {
			t.Errorf("credentials in %q", text)
		}
	}
}

func TestMalformedURL(t *testing.T) {
	_, err := Reader{}.Read(t.Context(), []string{"http://alias:hun/ter2@127.0.0.1/a.yaml"})
	wantError(t, err, "http://127.0.0.1/a.yaml: this is not a valid URL")
}

func TestSilentServerTimesOut(t *testing.T) {
	for _, sendsHeader := range []bool{false, true} {
		address := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if sendsHeader {
				w.(http.Flusher).Flush()
			}
			<-r.Context().Done()
		})
		_, err := Reader{Timeout: 50 * time.Millisecond}.Read(t.Context(), []string{address})
		wantError(t, err, "timed out: the server sent nothing for 50ms")
	}
}

type lineChannel chan string

func (c lineChannel) Write(line []byte) (int, error) {
	c <- string(line)
	return len(line), nil
}

func TestSlowDownloadReportsProgress(t *testing.T) {
	progress := make(lineChannel, 10)
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "a: ")
		w.(http.Flusher).Flush()
		fmt.Fprint(w, <-progress)
	})
	files, err := Reader{Progress: progress}.Read(t.Context(), []string{withCredentials(address)})
	if want := "a: downloading " + address + ": "; err != nil || !strings.HasPrefix(files[0].Text, want) {
		t.Errorf("got %v, %v, want %q", files, err, want)
	}
}

func TestProxyVariables(t *testing.T) {
	address := &url.URL{Scheme: "http", Host: "releases.example.com", Path: "/a.yaml"}
	if proxy, _ := http.ProxyFromEnvironment(&http.Request{URL: address}); proxy.String() != os.Getenv("HTTP_PROXY") {
		t.Fatalf("the request would go to %v, not to the test's proxy", proxy)
	}
	files, err := Reader{}.Read(t.Context(), []string{address.String()})
	if err != nil || files[0].Text != "proxied: "+address.String() {
		t.Errorf("got %v, %v", files, err)
	}
}
