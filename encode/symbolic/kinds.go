package symbolic

import "bmc/tla/value"

// Kinds is a set of value kinds.
type Kinds uint16

// KindsOf is the set of one kind.
func KindsOf(kind value.Kind) Kinds { return 1 << kind }

// Kinds lists the kinds that v may have.
func (v *Value) Kinds() Kinds {
	if v.kinds != 0 {
		return v.kinds
	}
	var kinds Kinds
	for _, alt := range v.Alts {
		kinds |= KindsOf(alt.Value.Kind())
	}
	if v.Num != 0 {
		kinds |= KindsOf(value.KindInt)
	}
	if v.Set != nil {
		kinds |= KindsOf(value.KindSet)
	}
	if v.Func != nil {
		kinds |= KindsOf(value.KindFunc)
	}
	v.kinds = kinds
	return kinds
}

// IsKind is the condition that v has the given kind.
func (a *Algebra) IsKind(v *Value, kind value.Kind) Lit {
	switch kinds := v.Kinds(); {
	case kinds&KindsOf(kind) == 0:
		return False
	case kinds == KindsOf(kind):
		return True
	case kind == value.KindInt && v.Num != 0:
		return v.IsNum
	case kind == value.KindSet && v.Set != nil:
		return v.IsSet
	case kind == value.KindFunc && v.Func != nil:
		return v.IsFunc
	}
	is := False
	for _, alt := range v.Alts {
		if alt.Value.Kind() == kind {
			is = a.Or(is, alt.Guard)
		}
	}
	return is
}

// RequireKind raises an error unless v has the given kind.
func (a *Algebra) RequireKind(v *Value, kind value.Kind) { a.Fail(a.IsKind(v, kind).Not()) }

// isRejected is the condition that v cannot be tested against a set whose elements all have the given kind.
func (a *Algebra) isRejected(v *Value, kind value.Kind) Lit {
	rejected := False
	for _, class := range a.getKindClasses(v) {
		if class.Value.Kind() != kind {
			rejected = a.Or(rejected, class.Guard)
		}
	}
	return rejected
}

// hasKeyOf is the condition that a present key of t has one of the given kinds.
func (a *Algebra) hasKeyOf(t *Table, kinds Kinds) Lit {
	some := False
	for kind := value.KindModel; kind <= value.KindFunc; kind++ {
		if t.Kinds()&kinds&KindsOf(kind) == 0 {
			continue
		}
		for _, entry := range t.Entries {
			some = a.Or(some, a.And(entry.Present, a.IsKind(entry.Key, kind)))
		}
	}
	return some
}

// hasOnlyKeysOf is the condition that t is not empty, and that every present key has one of the given kinds.
func (a *Algebra) hasOnlyKeysOf(t *Table, kinds Kinds) Lit {
	return a.And(a.hasKeyOf(t, kinds), a.hasKeyOf(t, ^kinds).Not())
}

// getKindClasses returns one representative for each class of v's values that are incomparable with the same values.
func (a *Algebra) getKindClasses(v *Value) []Alt {
	if v.classes != nil {
		return v.classes
	}
	v.classes = []Alt{}
	for _, alt := range v.Alts {
		if alt.Value.IsTypedModel() {
			v.classes = append(v.classes, alt)
		}
	}
	for kind := value.KindBool; kind <= value.KindFunc; kind++ {
		if is := a.IsKind(v, kind); is != False {
			v.classes = append(v.classes, Alt{a.getRepresentative(kind), is})
		}
	}
	return v.classes
}

func (a *Algebra) getRepresentative(kind value.Kind) value.Value {
	switch kind {
	case value.KindBool:
		return value.True
	case value.KindInt:
		return value.Int(0)
	case value.KindString:
		return a.Store.String("")
	case value.KindSet:
		return a.Store.Set(nil)
	default:
		return a.Store.Tuple(nil)
	}
}

// Compare is the TLA+ operator x = y: comparing incomparable values is an error.
func (a *Algebra) Compare(x, y *Value) Lit {
	if s, t := x.Kinds(), y.Kinds(); s&t&KindsOf(value.KindSet) != 0 {
		if failures := a.Capture(func() { a.requireSortableValue(x); a.requireSortableValue(y) }); failures.Any != False {
			a.Raise(failures, a.bothHaveKind(x, y, value.KindSet))
		}
	}
	a.Raise(a.forEquality().getComparisonFailures(x, y))
	return a.Equal(x, y)
}
