package source

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// MaxErrors is the number of errors after which a pass stops recovering.
const MaxErrors = 100

// ErrorList is two or more errors. errors.As finds the first.
type ErrorList []*Error

func (l ErrorList) Error() string { return fmt.Sprintf("%v (and %d more)", l[0], len(l)-1) }

func (l ErrorList) Unwrap() error { return l[0] }

// JoinErrors returns nil, the only error of list, or an ErrorList. That has the files in the order of their first
// errors, and the errors of each file in source order.
func JoinErrors(list []*Error) error {
	switch len(list) {
	case 0:
		return nil
	case 1:
		return list[0]
	}
	ranks := map[*File]int{}
	for i, err := range slices.Backward(list) {
		ranks[err.Span.Origin().File] = i
	}
	return ErrorList(slices.SortedStableFunc(slices.Values(list), func(a, b *Error) int {
		first, second := a.Span.Origin(), b.Span.Origin()
		return cmp.Or(cmp.Compare(ranks[first.File], ranks[second.File]), cmp.Compare(first.Start, second.Start))
	}))
}

// ListErrors returns the errors that err wraps. An err that wraps no *Error becomes one without a position.
func ListErrors(err error) []*Error {
	if err == nil {
		return nil
	}
	if list, ok := errors.AsType[ErrorList](err); ok {
		return list
	}
	if single, ok := errors.AsType[*Error](err); ok {
		return []*Error{single}
	}
	return []*Error{{Message: err.Error()}}
}
