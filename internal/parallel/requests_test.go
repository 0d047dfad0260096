package parallel

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func TestRequestsKeepTheirOrderAndStopAtAnError(t *testing.T) {
	errNegative := errors.New("negative")
	var calls int
	double := func(_ context.Context, n int) (int, error) {
		calls++
		if n < 0 {
			return 0, errNegative
		}
		return 2 * n, nil
	}
	if got, err := Requests(t.Context(), 1, []int{3, 1, 2}, double); err != nil || !slices.Equal(got, []int{6, 2, 4}) {
		t.Errorf("got %v, %v", got, err)
	}
	calls = 0
	if got, err := Requests(t.Context(), 1, []int{-1, 1, 2, 3, 4}, double); got != nil || !errors.Is(err, errNegative) || calls > 2 {
		t.Errorf("got %v, %v in %d calls", got, err, calls)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if got, err := Requests(cancelled, 1, []int{1}, double); got != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled: %v, %v", got, err)
	}
}

func TestAnswersKeepAnError(t *testing.T) {
	var answers Answers[string, int]
	errDown := errors.New("down")
	for _, outcome := range []error{errDown, nil} {
		if _, err := answers.Get("key", func() (int, error) { return 0, outcome }); !errors.Is(err, errDown) {
			t.Errorf("got %v", err)
		}
	}
}
