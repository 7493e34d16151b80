package throttle_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"bmc/internal/throttle"
)

func TestPauseAndResume(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limiter := throttle.NewWorkerLimiter(0)
		results := make(chan error, 1)
		go func() { results <- limiter.WaitUntilRunnable(t.Context()) }()
		synctest.Wait()
		if len(results) > 0 {
			t.Fatal("WaitUntilRunnable returned while the limiter allowed no worker")
		}
		limiter.SetWorkers(2)
		if err := <-results; err != nil || limiter.Workers() != 2 {
			t.Errorf("expected no error and 2 workers, actual %v and %d", err, limiter.Workers())
		}
	})
}

func TestCancellationEndsPause(t *testing.T) {
	expected := errors.New("canceled by the test")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(expected)
	for _, limiter := range []*throttle.WorkerLimiter{nil, throttle.NewWorkerLimiter(0), throttle.NewWorkerLimiter(1)} {
		if actual := limiter.WaitUntilRunnable(ctx); !errors.Is(actual, expected) {
			t.Errorf("%d workers: expected the cancellation cause, actual %v", limiter.Workers(), actual)
		}
	}
}
