package value

import "fmt"

// TLC stops when it compares two values whose first difference is one of kind. This file defines that relation.

// maxShownLength is the number of bytes of a value that an IncomparableError shows.
const maxShownLength = 300

// IncomparableError reports a comparison at which TLC stops.
type IncomparableError struct {
	store *Store
	// a and b are the compared values, and x and y their incomparable subvalues. If y is None, b is a set whose
	// elements cannot be compared with a.
	a, b, x, y Value
}

func (e *IncomparableError) Error() string {
	switch {
	case e.y == None:
		return fmt.Sprintf("cannot compare %s, with the elements of %s", e.describe(e.a), e.format(e.b))
	case e.x == e.a:
		return fmt.Sprintf("cannot compare %s, with %s", e.describe(e.a), e.describe(e.b))
	}
	return fmt.Sprintf("cannot compare %s with %s: that compares %s", e.format(e.a), e.format(e.b), e.DescribePair())
}

// DescribePair names the two incomparable subvalues and their kinds.
func (e *IncomparableError) DescribePair() string {
	return e.describe(e.x) + ", with " + e.describe(e.y)
}

func (e *IncomparableError) format(v Value) string {
	text, _ := e.store.FormatUpTo(maxShownLength, v)
	return text
}

func (e *IncomparableError) describe(v Value) string {
	kind := v.Kind().String()
	switch {
	case v.IsTypedModel():
		kind = "a typed model value"
	case e.store.IsSeq(v):
		kind = "a sequence"
	case e.store.IsRecord(v):
		kind = "a record"
	}
	return kind + ", " + e.format(v)
}

// RejectElement returns the error for testing v against a set whose elements all have another kind. It is nil if v is
// an untyped model value.
func (s *Store) RejectElement(v, set Value) error {
	if v.IsUntypedModel() {
		return nil
	}
	return &IncomparableError{store: s, a: v, b: set}
}

// AreIncomparable reports whether a and b cannot be compared whatever their contents: the kinds differ and neither is
// an untyped model value, or they are model values of two types.
func (s *Store) AreIncomparable(a, b Value) bool {
	if a.IsUntypedModel() || b.IsUntypedModel() {
		return false
	}
	if a.Kind() == KindModel && b.Kind() == KindModel {
		return s.names.getModelType(a) != s.names.getModelType(b)
	}
	return a.comparisonKind() != b.comparisonKind()
}

// AreAlwaysComparable reports whether any two values of the given kinds are comparable.
func (s *Store) AreAlwaysComparable(kinds Kinds) bool {
	others := kinds &^ (1 << KindModel)
	return others < 1<<KindSet && others&(others-1) == 0 && (others == kinds || !s.names.hasTypedModels())
}

// Comparison is the outcome of comparing two canonical values up to their first difference.
type Comparison struct {
	// X and Y are the subvalues at which the comparison ends.
	X, Y Value
	// IsIncomparable is set if TLC stops there.
	IsIncomparable bool
	// IsIrregular is set if the comparison involves a typed model value, or functions with different kinds of domain.
	// The order of Compare does not group such values by comparability, and the outcome may depend on which operand is
	// on the left. Otherwise, a value that lies between two incomparable values is incomparable with one of them.
	IsIrregular bool
}

// Classify compares a with b as TLC does for a = b.
func (s *Store) Classify(a, b Value) Comparison {
	isIrregular := false
	for a != b && a.Kind() == b.Kind() && a.Kind() >= KindSet {
		x, y := s.node(a), s.node(b)
		if x[1] != y[1] && s.haveDifferentDomainKinds(x[1], y[1]) {
			if s.areDomainsIncomparable(x[1], y[1]) {
				return Comparison{a, b, true, true}
			}
			isIrregular = true
		}
		if uint32(x[0]) != uint32(y[0]) {
			break
		}
		a, b = findDifferentWords(x, y)
	}
	if a.Kind() == b.Kind() && a.Kind() != KindModel {
		return Comparison{a, b, false, isIrregular}
	}
	isIncomparable := s.AreIncomparable(a, b)
	if s.names.hasTypedModels() && (a.Kind() == KindModel || b.Kind() == KindModel) {
		isIrregular = isIrregular || isIncomparable || a.IsUntypedModel() != b.IsUntypedModel()
	}
	return Comparison{a, b, isIncomparable, isIrregular}
}

func (s *Store) haveDifferentDomainKinds(left, right Value) bool {
	x, y := s.node(left)[0], s.node(right)[0]
	return left != s.empty && right != s.empty && (getElementKinds(x) != getElementKinds(y) || (x^y)&sequenceFlag != 0)
}

// areDomainsIncomparable reports whether TLC rejects functions on two nonempty domains without comparing their keys. A
// record requires a record on its right, and the indices of a sequence are not compared with model values.
func (s *Store) areDomainsIncomparable(left, right Value) bool {
	x, y := s.node(left)[0], s.node(right)[0]
	if getElementKinds(x) == 1<<KindString {
		return getElementKinds(y)&(1<<KindString) == 0
	}
	if y&sequenceFlag != 0 {
		x, y = y, x
	}
	return x&sequenceFlag != 0 && getElementKinds(y) == 1<<KindModel && uint32(x) == uint32(y)
}

// CheckEquality returns the error, if any, of a = b for canonical values.
func (s *Store) CheckEquality(a, b Value) error {
	if c := s.Classify(a, b); c.IsIncomparable {
		return &IncomparableError{s, a, b, c.X, c.Y}
	}
	return nil
}

// SearchOrder is the order of the operands when TLC compares a value with the elements of a set. It matters for a
// record and a sequence of different sizes, which TLC rejects only if the record is on the left.
type SearchOrder uint8

// The search orders.
const (
	EitherOrder  SearchOrder = iota // the order depends on how TLC built the set, so a failure in either order counts
	ValueFirst                      // the binary search of a sorted set
	ElementFirst                    // the linear search of an unsorted set
)

// InOrder returns a copy of s that searches explicit sets in the given order. The default is EitherOrder.
func (s *Enumerator) InOrder(order SearchOrder) *Enumerator {
	ordered := *s
	ordered.order = order
	return &ordered
}

func (s *Enumerator) checkElement(v, elem Value) error {
	switch s.order {
	case ValueFirst:
		return s.CheckEquality(v, elem)
	case ElementFirst:
		return s.CheckEquality(elem, v)
	}
	return s.checkPair(v, elem)
}

// checkPair is CheckEquality for both orders of the operands.
func (s *Store) checkPair(a, b Value) error {
	if c := s.Classify(a, b); !c.IsIncomparable && !c.IsIrregular {
		return nil
	}
	if err := s.CheckEquality(a, b); err != nil {
		return err
	}
	return s.CheckEquality(b, a)
}

func (s *Store) checkPairs(v Value, others []Value) error {
	for _, other := range others {
		if err := s.checkPair(v, other); err != nil {
			return err
		}
	}
	return nil
}

// Search is a binary search for v in an ascending list of pairwise comparable values. It fails if v is incomparable
// with one of them. Unless a comparison is irregular, v is then incomparable with a neighbor, and a binary search
// visits both neighbors.
func (s *Store) Search(sorted []Value, v Value) (index int, found bool, err error) {
	low, high, isChecked := 0, len(sorted), false
	for low < high {
		middle := (low + high) / 2
		if sorted[middle] == v {
			return middle, true, nil
		}
		c := s.Classify(v, sorted[middle])
		if (c.IsIncomparable || c.IsIrregular) && !isChecked {
			if err := s.checkPairs(v, sorted); err != nil {
				return 0, false, err
			}
			isChecked = true
		}
		if s.Compare(c.X, c.Y) < 0 {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low, false, nil
}

// CheckMissingKey returns the error, if any, of updating the function f at a key outside its domain. A record or a
// function on an interval rejects even an untyped model value.
func (s *Enumerator) CheckMissingKey(f, key Value) error {
	domain := s.Domain(f)
	if key.Kind() == KindModel && (s.node(domain)[0]&denseFlag != 0 || s.Kinds(domain) == 1<<KindString) {
		return &IncomparableError{store: s.Store, a: key, b: domain}
	}
	_, err := s.InOrder(ElementFirst).Member(key, domain)
	return err
}
