package engine

import (
	"errors"

	"bmc/tla/source"
)

// ErrInternal marks a bug in the checker itself, such as engines that disagree or a trace that does not replay.
var ErrInternal = source.ErrInternal

// ErrNoInitialState says that no state satisfies Init, so that a pass would mean nothing.
var ErrNoInitialState = errors.New("no state satisfies the initial predicate")

// ErrMemory is wrapped by the error of a search or a check that exceeds its memory budget.
var ErrMemory = errors.New("out of memory")

// ErrRedundant is returned by an engine of a portfolio that would only repeat the search of another.
var ErrRedundant = errors.New("another engine performs the same search")

// IsConclusive reports whether err ends the check, because no other engine could give a valid answer instead.
func IsConclusive(err error) bool {
	return errors.Is(err, ErrInternal) || errors.Is(err, ErrNoInitialState)
}
