package source

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"refit/internal/test/testenv"
)

const anyURL = "https://example.com/a.yaml"

func TestRetries(t *testing.T) {
	start := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC) // of synctest's clock
	reset := func(after time.Duration) http.Header {
		return http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {fmt.Sprint(start.Add(after).Unix())}}
	}
	for name, c := range map[string]struct {
		status, failures, wantTries int
		header                      http.Header
		body, wantError             string
		wantWait                    time.Duration
	}{
		"one 502":             {status: 502, failures: 1, wantTries: 2},
		"seconds":             {status: 429, failures: 2, wantTries: 3, header: http.Header{"Retry-After": {"7"}}, wantWait: 14 * time.Second},
		"a date":              {status: 500, failures: 1, wantTries: 2, header: http.Header{"Retry-After": {start.Add(time.Minute).Format(http.TimeFormat)}}, wantWait: time.Minute},
		"nonsense":            {status: 503, failures: 1, wantTries: 2, header: http.Header{"Retry-After": {"-soon"}}},
		"a limit that resets": {status: 403, failures: 1, wantTries: 2, header: reset(20 * time.Second), wantWait: 20 * time.Second},
		"always down":         {status: 503, failures: 99, wantTries: maxTries, wantError: "503 Service Unavailable; try again later"},
		"too long a wait":     {status: 429, failures: 99, wantTries: 1, header: http.Header{"Retry-After": {"3600"}}, wantError: "rate limit, so try again in 1h0m0s"},
		"a limit for an hour": {status: 403, failures: 99, wantTries: 1, header: reset(time.Hour), wantError: "rate limit, so try again in 1h0m0s"},
		"a limit in words":    {status: 403, failures: 99, wantTries: 1, body: "a secondary Rate Limit", wantError: "rate limit, so try again later"},
		"a login":             {status: 403, failures: 99, wantTries: 1, wantError: "valid credentials"},
		"no file":             {status: 404, failures: 99, wantTries: 1, wantError: "check the version"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				tries := 0
				var progress strings.Builder
				reader := Reader{Progress: &progress, Transport: testenv.Transport(func(w http.ResponseWriter, _ *http.Request) {
					if tries++; tries <= c.failures {
						maps.Copy(w.Header(), c.header)
						http.Error(w, c.body, c.status)
					}
				})}
				_, err := reader.Read(t.Context(), []string{withCredentials(anyURL)})
				if c.wantError != "" {
					wantError(t, err, c.wantError)
				} else if err != nil {
					t.Error(err)
				}
				if waited := time.Since(start); tries != c.wantTries || c.wantWait != 0 && waited != c.wantWait {
					t.Errorf("%d tries in %v, want %d in %v", tries, waited, c.wantTries, c.wantWait)
				}
				if strings.Count(progress.String(), "trying again") != tries-1 || strings.Contains(progress.String(), "hunter2") {
					t.Errorf("after %d tries, the progress is %q", tries, &progress)
				}
			})
		})
	}
}

func TestWaitingCanBeCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		_, err := Reader{Transport: testenv.Transport(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "60")
			w.WriteHeader(http.StatusTooManyRequests)
		})}.Get(ctx, Request{URL: anyURL})
		if !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}
