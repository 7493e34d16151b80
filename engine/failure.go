package engine

import (
	"cmp"
	"slices"

	"bmc/tla/eval"
	"bmc/tla/ir"
)

// Cause is the kind of a failure.
type Cause uint8

// The causes. A failed Assert counts as StepAssertion in Init and Next only; elsewhere it is an error like any other.
const (
	StepAssertion   Cause = iota // in Init, or in an action on the last state
	StepError                    // likewise
	ConstraintError              // in a constraint on the last state or the last step
	CheckError                   // while evaluating Model.Checks[Check]
	Violation                    // of Model.Checks[Check]
	Deadlock
	Lasso // violates Model.Liveness[Check]
	// LivenessError is in a part of Model.Liveness[Check] or of the fairness, on the last state or the last step.
	LivenessError
	// BadPrefix is a finite behavior all of whose continuations violate Model.Liveness[Check], and one of them is fair.
	// An engine returns it as a Lasso, and replay converts it.
	BadPrefix
)

// ClassifyStepError returns the cause of an evaluation error in Init or Next.
func ClassifyStepError(evalError *eval.Error) Cause {
	if evalError.Assertion {
		return StepAssertion
	}
	return StepError
}

// IsStepError reports whether c is an evaluation error in Init or Next.
func (c Cause) IsStepError() bool { return c == StepAssertion || c == StepError }

// IsTemporal reports whether c is a violation of, or an error in, one of Model.Liveness.
func (c Cause) IsTemporal() bool { return c >= Lasso }

// IsTemporalViolation reports whether c is a violation of one of Model.Liveness.
func (c Cause) IsTemporalViolation() bool { return c == Lasso || c == BadPrefix }

// Failure is a behavior that fails, in TLA+ values. It is replayed before it is reported.
type Failure struct {
	Cause Cause
	Check int
	// States is empty when Init itself fails.
	States []eval.State
	// Loop, for a Lasso, is the index of the state that the last state repeats.
	Loop int
	// LoopsUnderView is true if the last state only has the same trusted VIEW as the state at Loop.
	LoopsUnderView bool
	// Choices[i], if present, restricts the choices of the step to States[i], or to the error after the last state,
	// so that replay need not enumerate a wide set.
	Choices []eval.Chooser
	// IsShortest is true if no failure has a smaller depth. The scheduler sets it.
	IsShortest bool
}

// Depth returns the smallest bound at which the failure is detected.
func (f *Failure) Depth() int {
	if f.Cause.IsStepError() {
		return len(f.States)
	}
	return len(f.States) - 1
}

// CompareFailures orders the failures of model by precedence: by depth, and then by Rank. The least is reported.
func CompareFailures(model *ir.Model, a, b *Failure) int {
	return cmp.Or(cmp.Compare(a.Depth(), b.Depth()), cmp.Compare(Rank(model, a.Cause, a.Check), Rank(model, b.Cause, b.Check)))
}

// Rank orders the failures of one depth, lowest first: errors in a step or a constraint, then the invariants and
// properties in the config's order, then deadlock. An error in a formula precedes its violation.
func Rank(model *ir.Model, cause Cause, check int) int {
	// Each safety check is preceded by one position for each liveness property.
	stride := len(model.Liveness) + 1
	var position int
	switch cause {
	case StepAssertion, StepError, ConstraintError:
		return int(cause)
	case CheckError, Violation:
		position = check*stride + len(model.Liveness)
	case LivenessError, Lasso, BadPrefix:
		position = countPrecedingChecks(model, model.Liveness[check].Name)*stride + check
	case Deadlock:
		position = (len(model.Checks) + 1) * stride
	}
	if cause == Violation || cause.IsTemporalViolation() {
		return int(CheckError) + 2*position + 1
	}
	return int(CheckError) + 2*position
}

// countPrecedingChecks returns the number of model.Checks that are not part of a property listed after the named one.
func countPrecedingChecks(model *ir.Model, property string) int {
	laterProperties, count := model.Properties[slices.Index(model.Properties, property)+1:], len(model.Checks)
	for count > 0 && slices.Contains(laterProperties, model.Checks[count-1].Name) {
		count--
	}
	return count
}
