package source

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"refit/internal/text/textfmt"
)

const (
	defaultTimeout = 30 * time.Second
	// maxDownloadTime ends a slow download that neither stalls nor reaches the size limit.
	maxDownloadTime = 10 * time.Minute
	maxRedirects    = 10
	downloadHint    = "try again, or download the file and name the copy"
)

func (b *batch) addURL(ctx context.Context, location string) error {
	file := File{Name: Redact(location)}
	if !isWellFormed(location) {
		return file.wrapError(errors.New("this is not a valid URL; percent-encode any special character in it, also in a password"))
	}
	data, err := b.download(ctx, location)
	if err != nil {
		return file.wrapError(err)
	}
	err = b.add(file, data)
	if raw := rawAddress(file.Name); raw != "" && errors.Is(err, errWebPage) {
		return file.wrapError(fmt.Errorf("this is an HTML page that shows the file; use %s", raw))
	}
	return err
}

func (b *batch) download(ctx context.Context, location string) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	m := startProgressMeter(cmp.Or(b.Timeout, defaultTimeout), cancel)
	defer m.stop()
	if b.Progress != nil {
		defer m.report(b.Progress, Redact(location))()
	}

	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true}
	defer transport.CloseIdleConnections()
	response, err := get(ctx, transport, location)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, explainStatus(response.StatusCode)
	}

	m.expect(response.ContentLength)
	data, err := readAll(io.TeeReader(response.Body, m), response.ContentLength, b.room)
	if err != nil && !errors.Is(err, errTooLarge) {
		return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("the download was cut off after %s; %s", m, downloadHint))
	}
	return data, err
}

// get follows redirects itself: http.Client quotes their targets in its errors,
// and hands each URL's query to the next server as the Referer.
func get(ctx context.Context, transport http.RoundTripper, location string) (*http.Response, error) {
	for range maxRedirects + 1 {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
		if err != nil {
			return nil, errBadRedirect
		}
		request.Header.Set("User-Agent", "refit")
		if user := request.URL.User; user != nil {
			password, _ := user.Password()
			request.SetBasicAuth(user.Username(), password)
		}
		response, err := transport.RoundTrip(request)
		if err != nil {
			return nil, explainConnection(request.URL.Host, err)
		}
		target := response.Header.Get("Location")
		if response.StatusCode/100 != 3 || target == "" {
			return response, nil
		}
		response.Body.Close()
		if location, err = redirect(request.URL, target); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("the server redirected more than %d times; check that the address needs no login", maxRedirects)
}

var errBadRedirect = errors.New("the server redirected to something that is not an http(s) URL; check the address")

// redirect resolves a Location header. Credentials go along only to the same server.
func redirect(from *url.URL, target string) (string, error) {
	to, err := from.Parse(target)
	switch {
	case err != nil || !IsURL(to.String()):
		return "", errBadRedirect
	case from.Scheme == "https" && to.Scheme == "http":
		return "", errors.New("the server redirected from https to plain http, where anyone could alter the file; download it yourself and name the copy")
	case to.User == nil && to.Scheme == from.Scheme && to.Host == from.Host:
		to.User = from.User
	}
	return to.String(), nil
}

func explainStatus(status int) error {
	hint := downloadHint
	switch status {
	case http.StatusNotFound, http.StatusGone:
		hint = "check the version and the file name in the URL; a private file also needs credentials"
	case http.StatusUnauthorized, http.StatusForbidden:
		hint = "give the URL with valid credentials, as https://USER:TOKEN@HOST/PATH; they are never saved"
	case http.StatusProxyAuthRequired:
		hint = "put the proxy's credentials in HTTPS_PROXY or HTTP_PROXY"
	}
	return fmt.Errorf("the server answered %s; %s", strings.TrimSpace(fmt.Sprint(status, " ", http.StatusText(status))), hint)
}

func explainConnection(host string, err error) error {
	hint := "check the address, the network and HTTPS_PROXY"
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		hint = "if a private authority signed it, add that to the system's trust store (on Linux, SSL_CERT_FILE will do)"
	} else if netErr, ok := errors.AsType[*net.OpError](err); ok && netErr.Op == "proxyconnect" {
		hint = "check HTTPS_PROXY, HTTP_PROXY and NO_PROXY"
	}
	// What net/http quotes is a server's or a variable's own text, which may hold credentials.
	cause, _, _ := strings.Cut(err.Error(), `"`)
	if errors.Is(err, io.EOF) {
		cause = "the connection closed without an answer"
	}
	return fmt.Errorf("cannot download from %s: %s; %s", textfmt.Printable(host), textfmt.Printable(strings.TrimRight(cause, ": ")), hint)
}
