package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"refit/internal/text/textfmt"
)

const (
	maxTries = 4
	// maxRetryTime leaves room for the one minute that a rate limit commonly asks for.
	maxRetryTime = 90 * time.Second
)

// Get returns the body of a URL, and tries again while the server is busy or failing. It does not use the cache.
func (r Reader) Get(ctx context.Context, request Request) ([]byte, error) {
	switch {
	case !isWellFormed(request.URL):
		return nil, errMalformedURL
	case r.Offline:
		return nil, errors.New("this needs the network; leave out --offline")
	}
	var last *StatusError
	attempt := func() ([]byte, error) {
		data, err := r.try(ctx, request)
		if errors.As(err, &last) && last.isTemporary() {
			return nil, err
		}
		return data, backoff.Permanent(err)
	}
	announce := func(_ error, wait time.Duration) {
		if r.Progress != nil {
			fmt.Fprintf(r.Progress, "%s: %s; trying again in %v\n", textfmt.Printable(Redact(request.URL)), last.Answer(), wait.Round(time.Second/10))
		}
	}
	return backoff.Retry(ctx, attempt, backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(maxRetryTime), backoff.WithNotify(announce))
}

// StatusError is an answer other than 200 OK.
type StatusError struct {
	Status int
	// Hint says what to do about it.
	Hint string

	isRateLimit bool
	// retryAfter is how long the server asks to be left alone, or 0.
	retryAfter time.Duration
}

func (e *StatusError) Error() string { return e.Answer() + "; " + e.Hint }

// Unwrap tells [backoff.Retry] how long to wait.
func (e *StatusError) Unwrap() error {
	if e.retryAfter <= 0 {
		return nil
	}
	return &backoff.RetryAfterError{Duration: e.retryAfter}
}

// Answer says what the server said.
func (e *StatusError) Answer() string {
	return strings.TrimSpace(fmt.Sprint("the server answered ", e.Status, " ", http.StatusText(e.Status)))
}

// IsMissing reports whether the server has no such file.
func (e *StatusError) IsMissing() bool {
	return e.Status == http.StatusNotFound || e.Status == http.StatusGone
}

// IsDenied reports whether the server wants credentials, or other ones.
func (e *StatusError) IsDenied() bool {
	return e.Status == http.StatusUnauthorized || e.Status == http.StatusForbidden && !e.isRateLimit
}

func (e *StatusError) isTemporary() bool {
	return e.Status == http.StatusTooManyRequests || e.Status/100 == 5 || e.isRateLimit && e.retryAfter > 0
}

func statusErrorOf(response *http.Response) *StatusError {
	e := &StatusError{Status: response.StatusCode, Hint: downloadHint, isRateLimit: isRateLimit(response), retryAfter: retryAfter(response.Header)}
	when := "later"
	if e.retryAfter > 0 {
		when = "in " + e.retryAfter.Round(time.Second).String()
	}
	switch {
	case e.isRateLimit:
		e.Hint = "this is its rate limit, so try again " + when
	case e.isTemporary():
		e.Hint = "try again " + when + ", or download the file and name the copy"
	case e.IsMissing():
		e.Hint = "check the version and the file name in the URL; a private file also needs credentials"
	case e.IsDenied():
		e.Hint = "give the URL with valid credentials, as https://USER:TOKEN@HOST/PATH; they are never saved"
	case e.Status == http.StatusProxyAuthRequired:
		e.Hint = "put the proxy's credentials in HTTPS_PROXY or HTTP_PROXY"
	}
	return e
}

// isRateLimit also knows the 403 with which GitHub reports one, in a header or only in words.
func isRateLimit(response *http.Response) bool {
	if response.StatusCode != http.StatusForbidden {
		return response.StatusCode == http.StatusTooManyRequests
	}
	start, _ := io.ReadAll(io.LimitReader(response.Body, 4<<10))
	return response.Header.Get("Retry-After") != "" || response.Header.Get("X-RateLimit-Remaining") == "0" ||
		bytes.Contains(bytes.ToLower(start), []byte("rate limit"))
}

func retryAfter(header http.Header) time.Duration {
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date)
	}
	if reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64); err == nil && header.Get("X-RateLimit-Remaining") == "0" {
		return time.Until(time.Unix(reset, 0))
	}
	return 0
}
