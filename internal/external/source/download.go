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
	// sniffLength is all that [http.DetectContentType] looks at.
	sniffLength  = 512
	downloadHint = "try again, or download the file and name the copy"
)

var errMalformedURL = errors.New("this is not a valid URL; percent-encode any special character in it, also in a password")

// Request is one GET.
type Request struct {
	URL string
	// Accept and UserAgent are headers, and may be "".
	Accept, UserAgent string
	// Limit is the most bytes to take, past which the error is [ErrTooLarge]. With 0 only the start of the body is read.
	Limit int
}

func (b *batch) addURL(ctx context.Context, location string) error {
	file := File{Name: Redact(location)}
	data, err := b.bytesAt(ctx, location)
	if err != nil {
		return file.wrapError(err)
	}
	err = b.add(file, data)
	if raw := rawAddress(file.Name); raw != "" && errors.Is(err, ErrWebPage) {
		return file.wrapError(fmt.Errorf("this is an HTML page that shows the file; use %s", raw))
	}
	if err == nil && !b.Offline {
		b.Cache.put(location, b.files[len(b.files)-1].Text)
	}
	return err
}

func (b *batch) bytesAt(ctx context.Context, location string) ([]byte, error) {
	if b.Offline {
		return b.Cache.bytesAt(location, b.Preferred, b.room)
	}
	return b.download(ctx, location, max(b.room, 1))
}

// Probe returns the error that downloading a URL would begin with, or nil if there is a file.
func (r Reader) Probe(ctx context.Context, location string) error {
	// Not every server answers a HEAD request as it would a GET.
	start, err := r.download(ctx, location, 0)
	if err == nil && errors.Is(checkFormat(start), ErrWebPage) {
		err = ErrWebPage
	}
	if err != nil {
		return File{Name: location}.wrapError(err)
	}
	return nil
}

// try makes one attempt at a request.
func (r Reader) try(ctx context.Context, request Request) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	m := startProgressMeter(cmp.Or(r.Timeout, defaultTimeout), cancel)
	defer m.stop()
	m.watch = r.Watch
	if r.Progress != nil {
		defer m.report(r.Progress, Redact(request.URL))()
	}

	if r.Transport == nil {
		transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true}
		defer transport.CloseIdleConnections()
		r.Transport = transport
	}
	response, err := r.follow(ctx, request)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, statusErrorOf(response)
	}
	if request.Limit == 0 {
		start, _ := io.ReadAll(io.LimitReader(response.Body, sniffLength)) // the download itself reports a cut
		return start, nil
	}

	m.expect(response.ContentLength)
	data, err := readAll(io.TeeReader(response.Body, m), response.ContentLength, request.Limit)
	if err != nil && !errors.Is(err, ErrTooLarge) {
		return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("the download was cut off after %s; %s", m, downloadHint))
	}
	return data, err
}

// follow follows redirects itself: http.Client quotes their targets in its errors,
// and hands each URL's query to the next server as the Referer.
func (r Reader) follow(ctx context.Context, first Request) (*http.Response, error) {
	location := first.URL
	for redirects := range maxRedirects + 1 {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
		if err != nil {
			return nil, errBadRedirect
		}
		request.Header.Set("User-Agent", cmp.Or(first.UserAgent, "refit"))
		if first.Accept != "" {
			request.Header.Set("Accept", first.Accept)
		}
		if redirects == 0 && r.GitHubToken != "" && isGitHubAPI(request.URL) {
			request.Header.Set("Authorization", "Bearer "+r.GitHubToken)
		}
		if user := request.URL.User; user != nil {
			password, _ := user.Password()
			request.SetBasicAuth(user.Username(), password)
		}
		response, err := r.Transport.RoundTrip(request)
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
