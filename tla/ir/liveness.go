package ir

// LivenessQuery selects the behaviors that a search reports as violations of Model.Liveness. The zero value is the
// query of an ordinary check.
type LivenessQuery struct {
	Kind LivenessQueryKind
	// MaxPrefixSteps limits the length of the prefix for FairLassoWithPrefix. It may be AnyLength.
	MaxPrefixSteps int
}

// AnyLength is the MaxPrefixSteps that sets no limit.
const AnyLength = -1

// LivenessQueryKind is the kind of a LivenessQuery. A bad prefix is a finite behavior all of whose continuations violate
// a property.
type LivenessQueryKind uint8

// The kinds of query.
const (
	LassoOrPrefix       LivenessQueryKind = iota // a fair lasso, or a bad prefix followed by stuttering that need not be fair
	FairLasso                                    // a fair lasso
	FairLassoWithPrefix                          // a fair lasso whose stem contains a bad prefix
)

// HasConstraints reports whether m has a CONSTRAINT or an ACTION_CONSTRAINT.
func (m *Model) HasConstraints() bool { return len(m.Constraints)+len(m.ActionConstraints) > 0 }
