package engine

import (
	"fmt"
	"runtime/debug"
)

// PanicError is a panic that RunAndRecover recovered. It wraps ErrInternal.
type PanicError struct {
	Message string
	Stack   []byte
}

func (p *PanicError) Error() string { return ErrInternal.Error() + ": " + p.Message }
func (p *PanicError) Unwrap() error { return ErrInternal }

// RunAndRecover calls work and returns a panic in it as a *PanicError. Every goroutine of a check runs under it,
// because a panic that leaves a goroutine terminates the program that called the check.
func RunAndRecover(work func() error) (err error) {
	defer func() {
		switch recovered := recover().(type) {
		case nil:
		case *PanicError: // propagated from another goroutine
			err = recovered
		default:
			err = &PanicError{fmt.Sprint(recovered), debug.Stack()}
		}
	}()
	return work()
}

// RecoverPanic is RunAndRecover for a function that returns a result.
func RecoverPanic[Result any](work func() (Result, error)) (result Result, err error) {
	err = RunAndRecover(func() (err error) {
		result, err = work()
		return err
	})
	return result, err
}
