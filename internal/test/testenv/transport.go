package testenv

import (
	"net/http"
	"net/http/httptest"
)

// Transport answers every request itself, whatever the host, so that nothing reaches the network.
type Transport http.HandlerFunc

// RoundTrip implements [http.RoundTripper].
func (t Transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	recorder := httptest.NewRecorder()
	t(recorder, r)
	return recorder.Result(), nil
}
