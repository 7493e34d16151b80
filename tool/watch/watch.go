// Package watch runs a check, or another command, again whenever one of its files is saved.
package watch

import (
	"context"
	"errors"
	"slices"
	"time"

	"bmc/bmc"
	"bmc/engine"
	"bmc/tla/modules"
)

// retryTimeout limits the retry of the last counterexample, which is useful only if it is much faster than the check.
const retryTimeout = 50 * time.Millisecond

// Update is a result for the most recently saved version of the spec.
type Update struct {
	Result bmc.Result
	// Previous is the last full result for input that was accepted, if there is one.
	Previous *bmc.Result
	// Provisional marks a failure that was found by following the last counterexample. It is confirmed, but may not be
	// shortest. The full result follows.
	Provisional bool
}

// Job runs a command once. It passes each batch of files that it has read, or tried to, to onLoad. It must print nothing
// once ctx is done, because the files have then changed.
type Job func(ctx context.Context, onLoad LoadHandler) error

// LoadHandler is a value for Options.OnInputs. It is safe for concurrent use.
type LoadHandler func(inputs modules.Inputs, err error)

// Repeat runs job now and after each save of paths or of its inputs, until ctx ends or job fails. A save cancels the job
// in progress. Jobs never overlap.
func Repeat(ctx context.Context, paths []string, job Job) error {
	watcher, err := newFileWatcher(paths)
	if err != nil {
		return err
	}
	for err == nil && ctx.Err() == nil {
		watcher.restoreWorkingDirectory()
		err = runUntilChange(ctx, watcher, job)
	}
	return errors.Join(err, watcher.notifier.Close())
}

// runUntilChange runs job, and returns when one of its inputs changes.
func runUntilChange(ctx context.Context, watcher *fileWatcher, job Job) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	loaded, finished := make(chan loadedInputs), make(chan error, 1)
	onLoad := func(inputs modules.Inputs, err error) {
		select {
		case loaded <- loadedInputs{slices.Concat(inputs.Files, inputs.MissingFiles), err != nil}:
		case <-ctx.Done():
		}
	}
	go func() {
		err := engine.RunAndRecover(func() error { return job(ctx, onLoad) })
		if err != nil {
			cancel()
		}
		finished <- err
	}()
	err := watcher.waitForChange(ctx, loaded)
	cancel()
	return errors.Join(err, <-finished)
}

// Run is Repeat for a check, which first retries the last counterexample.
func Run(ctx context.Context, opts bmc.Options, notify func(Update) error) error {
	paths, err := ListPaths(opts)
	if err != nil {
		return err
	}
	opts.Vacuity, opts.Explain.IsEnabled = true, true
	s := session{opts: opts, notify: notify}
	return Repeat(ctx, paths, s.check)
}

// ListPaths returns the paths to watch for the spec of opts. It omits the spec of a built-in model, which is not on disk.
func ListPaths(opts bmc.Options) ([]string, error) {
	switch err := opts.Validate(); {
	case err != nil:
		return nil, err
	case bmc.ResolvePaths(opts).FS == nil:
		return bmc.ListNamedInputs(opts), nil
	case opts.Config == "":
		return nil, bmc.NewUsageError("a built-in model has no files to watch: `bmc models %s` writes them out", opts.Spec)
	}
	return append([]string{opts.Config}, opts.Lib...), nil
}

type session struct {
	opts   bmc.Options
	notify func(Update) error
	// previous is the last result for input that loaded, and lastFailure the last result that had a counterexample.
	previous, lastFailure *bmc.Result
}

func (s *session) check(ctx context.Context, onLoad LoadHandler) error {
	started := time.Now()
	limited, cancel := s.opts.WithTimeout(ctx)
	defer cancel()
	spec, err := bmc.Load(limited, s.opts)
	onLoad(bmc.GetInputs(spec, err), err)
	if err != nil {
		return s.sendUpdate(ctx, Update{Result: bmc.NewErrorResult(err, s.opts.Bound)})
	}
	if s.lastFailure != nil {
		retryOptions := s.opts
		retryOptions.Timeout = retryTimeout
		if retried, fails := retryCounterexample(limited, spec.Model, s.lastFailure, retryOptions); fails {
			if err := s.sendUpdate(ctx, Update{retried, s.previous, true}); err != nil {
				return err
			}
		}
	}
	result := bmc.CheckModel(limited, spec.Model, s.opts)
	result.Elapsed = time.Since(started)
	update := Update{Result: result, Previous: s.previous}
	if ctx.Err() == nil {
		s.previous = &result
		if len(result.Trace) > 0 {
			s.lastFailure = &result
		}
	}
	return s.sendUpdate(ctx, update)
}

func (s *session) sendUpdate(ctx context.Context, update Update) error {
	if ctx.Err() != nil {
		return nil // the update is about files that have changed since
	}
	return s.notify(update)
}
