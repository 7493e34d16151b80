package source

import (
	"errors"
	"fmt"
)

// ErrInternal marks a bug in bmc, as opposed to an error in its input.
var ErrInternal = errors.New("internal error")

// thrownError carries an error from Throw to Catch.
type thrownError struct{ err error }

// Throw aborts a recursive pass over source text. The package's entry point must defer Catch.
func (e *Error) Throw() { Throw(e) }

// Throw is (*Error).Throw for any error.
func Throw(err error) { panic(thrownError{err}) }

// Catch, when deferred, converts a Throw into *err. Any other panic becomes an ErrInternal at *currentSpan, which the
// pass updates to the text that it is processing.
func Catch(err *error, currentSpan *Span) {
	if caught := recover(); caught != nil {
		*err = ConvertPanic(caught, *currentSpan)
	}
}

// ConvertPanic returns the error that Catch makes of a result of recover.
func ConvertPanic(caught any, currentSpan Span) error {
	if thrown, ok := caught.(thrownError); ok {
		return thrown.err
	}
	return fmt.Errorf("%w: %w", ErrInternal, Errorf(currentSpan, "%v", caught))
}
